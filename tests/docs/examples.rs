//! The code blocks, through the real binary. docs/testing.md says what is done with each kind.

use std::cell::LazyCell;
use std::fs;
use std::os::unix::fs::symlink;

use lab::{App, Desktop, Value, json, wait_until};
use pulldown_cmark::{CodeBlockKind, Event, Tag, TagEnd};

use crate::{Page, script};

fn blocks(page: &Page, language: &str) -> Vec<String> {
    let (mut blocks, mut open) = (Vec::new(), None::<String>);
    for event in page.events() {
        match event {
            Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(name))) if *name == *language => {
                open = Some(String::new());
            }
            Event::Text(text) => open.iter_mut().for_each(|block| *block += &text),
            Event::End(TagEnd::CodeBlock) => blocks.extend(open.take()),
            _ => {}
        }
    }
    blocks
}

fn json_values(page: &Page) -> Vec<Value> {
    let parse = |block: &String| {
        let values = serde_json::Deserializer::from_str(block).into_iter();
        let values: Result<Vec<Value>, _> = values.collect();
        values.unwrap_or_else(|error| panic!("{}: {error} in\n{block}", page.path.display()))
    };
    blocks(page, "json").iter().flat_map(parse).collect()
}

fn step_files(page: &Page) -> Vec<String> {
    let is_steps = |value: &&Value| value.get("steps").unwrap_or(value)[0].get("tool").is_some();
    json_values(page).iter().filter(is_steps).map(Value::to_string).collect()
}

fn is_for_windows(example: &str) -> bool {
    example.to_lowercase().contains("notepad")
}

/// What a command passes to deskhand, if it starts it: by name, by path or through `uvx`.
fn deskhand_arguments(words: &[String]) -> Option<&[String]> {
    let is_deskhand = |word: &String| {
        matches!(word.rsplit(['/', '\\']).next(), Some("deskhand" | "deskhand.exe"))
    };
    let program = match words.first()? {
        first if first == "uvx" => words.iter().position(is_deskhand)?,
        first => is_deskhand(first).then_some(0)?,
    };
    Some(&words[program + 1..])
}

/// Every step file that a command names holds `steps`, and every CSV file `rows`.
#[track_caller]
fn assert_works(desktop: &Desktop, arguments: &[String], steps: &str, rows: &str) {
    eprintln!("deskhand {arguments:?}");
    let mut arguments: Vec<_> = arguments.iter().map(String::as_str).collect();
    match arguments[..] {
        ["serve", ..] => {
            if let Some(flag) = arguments.iter().position(|word| *word == "--port") {
                arguments[flag + 1] = "0";
            }
            assert_serves(desktop, &arguments);
        }
        // A step file starts from an empty desktop, whatever the page opened before.
        ["run", ..] => {
            let desktop = if is_for_windows(steps) { Desktop::windows() } else { Desktop::linux() };
            desktop.write(arguments.iter().find(|word| word.ends_with(".json")).unwrap(), steps);
            for table in arguments.iter().filter(|word| word.ends_with(".csv")) {
                desktop.write(table, rows);
            }
            lab::run(&mut desktop.deskhand(&arguments)).success();
        }
        // They get a `systemctl` that agrees to everything and starts nothing.
        ["install" | "uninstall", ..] => {
            let folder = tempfile::tempdir().unwrap();
            symlink("/bin/true", folder.path().join("systemctl")).unwrap();
            lab::run(desktop.deskhand(&arguments).env("PATH", folder.path())).success();
        }
        _ => drop(lab::run(&mut desktop.deskhand(&arguments)).success()),
    }
}

#[track_caller]
fn assert_serves(desktop: &Desktop, arguments: &[&str]) {
    let mut server = App::spawn(desktop.deskhand(arguments).env("DESKHAND_PORT", "0"));
    let client = json!({"name": "docs", "version": "0"});
    let params = json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client});
    let request = json!({"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": params});
    server.send(&request.to_string());
    wait_until("the server answers or listens", || {
        assert_eq!(server.exit_status(), None);
        server.stdout().contains("serverInfo") || server.stderr().contains("listening on")
    });
}

#[test]
fn every_command_works() {
    let pages = Page::all();
    let first_steps = pages.iter().flat_map(step_files).next().unwrap();
    let mut count = 0;
    for page in &pages {
        eprintln!("{}", page.path.display());
        let steps = step_files(page).into_iter().next().unwrap_or_else(|| first_steps.clone());
        let rows = blocks(page, "csv").into_iter().next().unwrap_or_default();
        let (linux, windows) = (LazyCell::new(Desktop::linux), LazyCell::new(Desktop::windows));
        for block in blocks(page, "sh") {
            for words in script::commands(&block) {
                let Some(arguments) = deskhand_arguments(&words) else { continue };
                let desktop = if is_for_windows(&block) { &*windows } else { &*linux };
                assert_works(desktop, arguments, &steps, &rows);
                count += 1;
            }
        }
    }
    assert!(count > 0);
}

#[test]
fn every_step_file_runs_to_its_end() {
    let files: Vec<_> = Page::all().iter().flat_map(step_files).collect();
    assert!(!files.is_empty());
    for steps in files {
        assert_works(&Desktop::none(), &["run", "steps.json"].map(Into::into), &steps, "");
    }
}

#[test]
fn every_client_entry_starts_a_server() {
    let values: Vec<_> = Page::all().iter().flat_map(json_values).collect();
    let entries = values.iter().filter_map(|value| value["mcpServers"].as_object()).flatten();
    let mut count = 0;
    for (_, entry) in entries {
        let words =
            [&entry["command"]].into_iter().chain(entry["args"].as_array().into_iter().flatten());
        let words: Vec<_> = words.flat_map(Value::as_str).map(String::from).collect();
        let Some(arguments) = deskhand_arguments(&words) else { continue };
        assert_serves(&Desktop::none(), &arguments.iter().map(String::as_str).collect::<Vec<_>>());
        count += 1;
    }
    assert!(count > 0);
}

#[test]
fn every_settings_file_is_accepted() {
    let files: Vec<_> = Page::all().iter().flat_map(|page| blocks(page, "toml")).collect();
    assert!(!files.is_empty());
    for settings in files {
        let desktop = Desktop::none();
        fs::write(desktop.path("config.toml"), settings).unwrap();
        assert_serves(&desktop, &["serve", "--config", "config.toml"]);
    }
}
