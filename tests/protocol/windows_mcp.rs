//! Whatever a prompt written for windows-mcp sends is still understood.

use lab::{Desktop, Value, json};
use serde_json::Map;

/// A tool of windows-mcp 0.8.8.
struct Tool {
    name: &'static str,
    /// The initials of those that are true: read-only, destructive, idempotent, open-world.
    hints: &'static str,
    /// For each argument, the values that it must take. A `*` marks one that is required.
    arguments: Value,
    defaults: Value,
}

fn tools() -> Vec<Tool> {
    let tool = |name, hints, arguments, defaults| Tool { name, hints, arguments, defaults };
    let (flag, point, text) = (json!([true, false]), json!([[10, -5]]), json!(["a"]));
    let picture = json!({
        "use_annotation": flag, "width_reference_line": [4], "height_reference_line": [3],
        "display": [[0, 1]], "region": [[-10, 0, 100, 200]],
    });
    let mut snapshot = picture.clone();
    for name in ["use_vision", "use_dom", "use_ui_tree"] {
        snapshot[name] = flag.clone();
    }
    vec![
        tool("ControlStatus", "RI", json!({}), json!({})),
        tool("DisplayInventory", "RI", json!({}), json!({})),
        tool("Screenshot", "RI", picture, json!({"use_annotation": false})),
        tool(
            "Snapshot",
            "RI",
            snapshot,
            json!({"use_vision": false, "use_dom": false, "use_annotation": true, "use_ui_tree": true}),
        ),
        tool(
            "Click",
            "DO",
            json!({"loc": point, "label": [0], "button": ["left", "right", "middle"], "clicks": [0, 2]}),
            json!({"button": "left", "clicks": 1}),
        ),
        tool(
            "Type",
            "DO",
            json!({"text*": ["a", ""], "loc": point, "label": [3], "clear": flag,
                "caret_position": ["start", "idle", "end"], "press_enter": flag}),
            json!({"clear": false, "caret_position": "idle", "press_enter": false}),
        ),
        tool(
            "Scroll",
            "DO",
            json!({"loc": point, "label": [3], "type": ["vertical", "horizontal"],
                "direction": ["up", "down", "left", "right"], "wheel_times": [3]}),
            json!({"type": "vertical", "direction": "down", "wheel_times": 1}),
        ),
        tool(
            "Move",
            "DO",
            json!({"loc": point, "label": [3], "drag": flag, "from_loc": point, "duration": [0.0, 0.5, 10.0]}),
            json!({"drag": false}),
        ),
        tool("Shortcut", "DO", json!({"shortcut*": ["ctrl+c"]}), json!({})),
        tool(
            "MultiSelect",
            "DO",
            json!({"locs": [[[1, 2], [3, 4]]], "labels": [[1, 2]], "press_ctrl": flag}),
            json!({"press_ctrl": true}),
        ),
        tool(
            "MultiEdit",
            "DO",
            json!({"locs": [[[1, 2, "a"]]], "labels": [[[1, "a"]]]}),
            json!({}),
        ),
        tool("Wait", "RI", json!({"duration*": [2]}), json!({})),
        tool(
            "WaitFor",
            "RI",
            json!({"condition*": ["text_exists", "text", "active_window", "window", "element_exists",
                    "element", "element_enabled", "enabled", "focused_element", "focused"],
                "text": text, "window_name": text, "timeout": [0.5, 120.0], "interval": [0.25, 5.0], "use_dom": flag}),
            json!({"timeout": 10.0, "interval": 0.25, "use_dom": false}),
        ),
        tool(
            "App",
            "DO",
            json!({"mode": ["launch", "launch_executable", "resize", "switch"], "name": text,
                "window_loc": point, "window_size": [[800, 600]], "executable": text,
                "args": [["a", "b c"]], "cwd": text}),
            json!({"mode": "launch"}),
        ),
        tool("PowerShell", "DO", json!({"command*": text, "timeout": [5]}), json!({"timeout": 30})),
        tool(
            "FileSystem",
            "D",
            json!({"mode*": ["read", "write", "copy", "move", "delete", "list", "search", "info"],
                "path*": text, "destination": text, "content": ["a", ""], "pattern": ["*.txt"],
                "recursive": flag, "append": flag, "overwrite": flag, "offset": [1], "limit": [10],
                "encoding": ["utf-8"], "show_hidden": flag}),
            // `overwrite` and `encoding` publish no default: a client that filled it in would
            // change what a write does.
            json!({"recursive": false, "append": false, "show_hidden": false}),
        ),
        tool(
            "Registry",
            "D",
            json!({"mode*": ["get", "set", "delete", "list"], "path*": [r"HKCU:\Software"], "name": text,
                "value": text, "type": ["String", "ExpandString", "Binary", "DWord", "MultiString", "QWord"]}),
            json!({"type": "String"}),
        ),
        tool(
            "Process",
            "D",
            json!({"mode*": ["list", "kill"], "name": text, "pid": [7], "sort_by": ["memory", "cpu", "name"],
                "limit": [5], "force": flag}),
            json!({"sort_by": "memory", "limit": 20, "force": false}),
        ),
        // windows-mcp does not call it destructive, but `set` replaces what the person copied.
        tool("Clipboard", "DI", json!({"mode*": ["get", "set"], "text": text}), json!({})),
        tool(
            "Notification",
            "D",
            json!({"title*": text, "message*": text, "app_id*": text}),
            json!({}),
        ),
        tool(
            "Scrape",
            "RIO",
            json!({"url*": ["https://example.com/"], "query": text, "use_dom": flag, "use_sampling": flag}),
            json!({"use_dom": false, "use_sampling": true}),
        ),
    ]
}

impl Tool {
    fn arguments(&self) -> impl Iterator<Item = (&str, bool, &[Value])> {
        self.arguments.as_object().unwrap().iter().map(|(name, values)| {
            (name.trim_end_matches('*'), name.ends_with('*'), values.as_array().unwrap().as_slice())
        })
    }
}

/// Equal but for how a number is written.
fn same(left: &Value, right: &Value) -> bool {
    left == right || (left.is_number() && left.as_f64() == right.as_f64())
}

/// The ways in which clients and models write `value`.
fn spellings(value: &Value, is_choice: bool) -> Vec<Value> {
    let quoted =
        |value: &Value| if value.is_string() { value.clone() } else { value.to_string().into() };
    let loose = match value {
        Value::Bool(true) => vec![json!("True"), json!("TRUE")],
        Value::Bool(false) => vec![json!("False"), json!("FALSE")],
        Value::Number(number) => vec![json!(number.as_f64()), json!(format!(" {number} "))],
        Value::Array(items) => vec![items.iter().map(quoted).collect()],
        Value::String(word) if is_choice => {
            vec![json!(word.to_uppercase()), json!(format!(" {} ", word.replace('_', "-")))]
        }
        _ => Vec::new(),
    };
    [vec![value.clone(), quoted(value)], loose].concat()
}

#[test]
#[cfg_attr(target_os = "macos", ignore = "needs Windows or Wine")]
fn every_tool_is_served_with_its_hints_arguments_and_defaults() {
    let served = Desktop::windows().serve().tools();
    let mut faults = Vec::new();
    for tool in tools() {
        let name = tool.name;
        let ours = served.iter().find(|ours| ours["name"] == name).expect(name);
        let hints =
            [('R', "readOnly"), ('D', "destructive"), ('I', "idempotent"), ('O', "openWorld")];
        for (initial, hint) in hints {
            if ours["annotations"][format!("{hint}Hint")] != tool.hints.contains(initial) {
                faults.push(format!("{name} has the wrong {hint} hint"));
            }
        }
        let schema = &ours["inputSchema"];
        for (argument, ..) in tool.arguments() {
            let property = &schema["properties"][argument];
            let default = tool.defaults.get(argument);
            if property.is_null() || default.is_some_and(|it| !same(it, &property["default"])) {
                faults.push(format!("{name}.{argument} is {property}"));
            }
        }
        for required in schema["required"].as_array().into_iter().flatten() {
            if !tool
                .arguments()
                .any(|(argument, is_required, _)| is_required && required == argument)
            {
                faults.push(format!("{name} now requires {required}"));
            }
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

/// Sets of arguments that make a call whole. Each value has to be accepted beside one of them.
fn companions(tool: &str) -> Value {
    match tool {
        "Click" | "Type" | "Move" => json!([{"loc": [1, 1]}, {"loc": [1, 1], "drag": true}]),
        "Scroll" => json!([{}, {"type": "horizontal", "direction": "left"}]),
        "MultiSelect" => json!([{"labels": [1]}]),
        "WaitFor" => json!([{"text": "a"}]),
        "Process" => json!([{}, {"pid": 1}]),
        "Clipboard" => json!([{}, {"text": "a"}]),
        "Registry" => json!([{"name": "a", "value": "1"}]),
        "FileSystem" => json!([{"content": "a", "destination": "a"}, {"pattern": "*"}]),
        "App" => {
            json!([{"name": "a"}, {"mode": "resize"}, {"mode": "launch_executable", "executable": "a"}])
        }
        _ => json!([{}]),
    }
}

/// The calls are prepared and not run, since they would click, kill and delete.
#[test]
fn every_argument_means_the_same_in_each_loose_spelling() {
    let ours = deskhand::tools::all();
    for tool in tools().into_iter().filter(|tool| cfg!(windows) || tool.name != "Registry") {
        let name = deskhand::tools::local_name(tool.name);
        let definition = ours.iter().find(|ours| ours.name == name).expect(name);
        let prepare = |beside: &Value, argument: &str, value: Option<&Value>| {
            let required = tool.arguments().filter(|(_, is_required, _)| *is_required);
            let mut arguments: Map<_, _> =
                required.map(|(name, _, values)| (name.into(), values[0].clone())).collect();
            arguments.extend(beside.as_object().unwrap().clone());
            arguments.remove(argument);
            arguments.extend(value.map(|value| (argument.to_owned(), value.clone())));
            definition
                .prepare(arguments.into())
                .map(|prepared| prepared.arguments[argument].clone())
        };
        let companions = companions(tool.name);
        for (argument, _, values) in tool.arguments() {
            let is_choice = values.len() > 1 && !values.contains(&json!(""));
            for value in values {
                let fits = |beside: &&Value| prepare(beside, argument, Some(value)).is_ok();
                let beside =
                    companions.as_array().unwrap().iter().find(fits).unwrap_or(&companions[0]);
                for spelling in spellings(value, is_choice) {
                    let meant = prepare(beside, argument, Some(&spelling));
                    // WaitFor reads its condition itself, and refuses one that it does not know.
                    let expected = if argument == "condition" { &spelling } else { value };
                    let is_same = meant.as_ref().is_ok_and(|meant| same(meant, expected));
                    assert!(is_same, "{name} {argument}={spelling} gave {meant:?}");
                }
                assert_eq!(
                    prepare(beside, argument, Some(&Value::Null)),
                    prepare(beside, argument, None)
                );
            }
        }
    }
}
