//! Pins what each tool and mode may do, so that none joins or changes without a decision.

use engine::control::Access::{self, Arrange, Background, Change, Disturb, Input, Observe, Status};
use serde_json::{Value, json};

use super::Gate;
use crate::config::Settings;
use crate::tools::{self, Definition};

/// The arguments whose value picks what a tool does.
const SELECTORS: [&str; 2] = ["mode", "action"];

/// A tool, its modes, arguments that are valid in all of them, and their access.
fn pinned() -> Vec<(&'static str, &'static str, Value, Access)> {
    let (at, none) = (json!({"loc": [1, 1]}), json!({}));
    let wait = json!({"tool": "Wait", "args": {"duration": 0}});
    let file = json!({"path": "a", "destination": "b", "content": "c"});
    let key = json!({"path": r"HKCU:\a", "name": "b", "value": "c"});
    let window = json!({"window": "a", "text": "b", "window_loc": [0, 0], "message": 0});
    let plain_actions = "press check uncheck expand collapse focus scroll_into_view";
    vec![
        ("Act", plain_actions, json!({"label": 1}), Input),
        ("Act", "set_value select select_text menu", json!({"label": 1, "value": "a"}), Input),
        ("Act", "replace_text", json!({"label": 1, "value": "a", "with": "b"}), Input),
        ("Act", "choose_file", json!({"value": "a"}), Input),
        ("Act", "press", json!({"label": 1, "background": true}), Background),
        ("App", "launch open", json!({"name": "a"}), Disturb),
        ("App", "launch open", json!({"name": "a", "background": true}), Disturb),
        ("App", "launch_executable", json!({"executable": "a"}), Disturb),
        ("App", "resize switch hide quit", json!({"name": "a"}), Arrange),
        ("Batch", "", json!({"steps": [wait]}), Observe),
        ("Batch", "", json!({"steps": [wait, {"tool": "Click", "args": at}, wait]}), Input),
        ("Click", "", at.clone(), Input),
        ("Click", "", json!({"label": 1, "background": true}), Background),
        ("Clipboard", "get", none.clone(), Observe),
        ("Clipboard", "set", json!({"text": "a"}), Disturb),
        ("ControlStatus", "", none.clone(), Status),
        ("DisplayInventory", "", none.clone(), Observe),
        ("FileSystem", "read list info", file.clone(), Observe),
        ("FileSystem", "search", json!({"path": "a", "pattern": "*"}), Observe),
        ("FileSystem", "write copy move delete", file, Change),
        ("Find", "", json!({"target": "a"}), Observe),
        ("Move", "", at.clone(), Input),
        ("MultiEdit", "", json!({"labels": [[1, "a"]]}), Input),
        ("MultiSelect", "", json!({"labels": [1]}), Input),
        ("Notification", "", json!({"title": "a", "message": "b", "app_id": "c"}), Disturb),
        ("PowerShell", "", json!({"command": "a"}), Disturb),
        ("Process", "list", none.clone(), Observe),
        ("Process", "kill", json!({"name": "a"}), Disturb),
        ("Read", "text selection table formula format menu ocr", json!({"label": 1}), Observe),
        ("Registry", "get list", key.clone(), Observe),
        ("Registry", "set delete", key, Change),
        ("Scrape", "", json!({"url": "https://example.com"}), Observe),
        ("Screenshot", "", none.clone(), Observe),
        ("Scroll", "", at, Input),
        ("Shortcut", "", json!({"shortcut": "a"}), Input),
        ("Snapshot", "", none, Observe),
        ("Type", "", json!({"label": 1, "text": "a"}), Input),
        ("Type", "", json!({"label": 1, "text": "a", "background": true}), Background),
        ("Wait", "", json!({"duration": 0}), Observe),
        ("WaitFor", "", json!({"condition": "text_exists", "text": "a"}), Observe),
        ("Window", "list find children text", window.clone(), Observe),
        ("Window", "set_text focus move minimize maximize restore close message", window, Arrange),
    ]
}

/// The argument that picks the tool's mode, with its choices.
fn selector(tool: &Definition) -> Option<(&'static str, Vec<Value>)> {
    let schema = Value::from(tool.schema());
    let choices = |name| schema["properties"][name]["enum"].as_array().cloned();
    SELECTORS.into_iter().find_map(|name| Some((name, choices(name)?)))
}

/// Every pinned call of `tool`.
fn calls(tool: &Definition) -> Vec<(Value, Access)> {
    let rows = pinned().into_iter().filter(|row| tools::local_name(row.0) == tool.name);
    let mut calls = Vec::new();
    for (_, modes, mut arguments, access) in rows {
        for mode in modes.split(' ') {
            if let Some((name, _)) = selector(tool) {
                arguments[name] = mode.into();
            }
            calls.push((arguments.clone(), access));
        }
    }
    calls
}

#[test]
fn every_tool_and_mode_has_its_pinned_access() {
    for tool in tools::all() {
        let (name, calls) = (tool.name, calls(&tool));
        assert!(!calls.is_empty(), "decide what {name} may do, and pin it");
        let has_background = tool.schema()["properties"].get("background").is_some();
        let mut required = Vec::from_iter(has_background.then(|| ("background", true.into())));
        if let Some((selector, choices)) = selector(&tool) {
            required.extend(choices.into_iter().map(|choice| (selector, choice)));
        }
        for (argument, value) in required {
            let is_pinned = calls.iter().any(|(arguments, _)| arguments[argument] == value);
            assert!(is_pinned, "decide what {name} may do with {argument}={value}, and pin it");
        }
        for (arguments, access) in calls {
            let prepared = tool.prepare(arguments.clone()).map(|call| call.access);
            assert_eq!(prepared, Ok(access), "{name} {arguments}");
        }
    }
}

#[test]
fn a_tool_is_hinted_read_only_if_it_never_changes_and_offered_so_if_it_can_observe() {
    let gate = Gate::new(&Settings::from_flags(&[("read-only", "true")]).unwrap());
    for tool in tools::all() {
        let (name, calls) = (tool.name, calls(&tool));
        let observes = |(_, access): &(Value, Access)| !access.changes();
        assert_eq!(tool.hints.read_only, calls.iter().all(observes), "{name}");
        assert_eq!(gate.offer(tool).is_some(), calls.iter().any(observes), "{name}");
    }
}
