//! Recording a task, and running step files.
#![cfg(target_os = "linux")]

#[path = "../linux_input/apps.rs"]
#[expect(dead_code, reason = "each server here has flags of its own")]
mod apps;
mod files;
mod recording;
mod reports;
mod rows;
mod tasks;

use std::fs;
use std::process::Command;

use lab::{Client, Desktop, Output, Value, json};

const STEPS: &str = "steps.json";

/// A deskhand that gives apps the time that they need on a busy machine.
fn deskhand(desktop: &Desktop, arguments: &[&str]) -> Command {
    let mut command = desktop.deskhand(arguments);
    command.env("DESKHAND_APP_TIMEOUT", "20");
    command
}

fn recorder(desktop: &Desktop) -> Client {
    Client::start(&mut deskhand(desktop, &["serve", "--record", STEPS]))
}

fn replay(desktop: &Desktop, flags: &[&str]) -> Output {
    lab::run(deskhand(desktop, &["run", STEPS]).args(flags))
}

fn step(tool: &str, arguments: Value) -> Value {
    json!({"tool": tool, "args": arguments})
}

/// A step that adds `text` to the file `done`.
fn append(desktop: &Desktop, text: &str) -> Value {
    let path = desktop.spell(desktop.path("done"));
    step("FileSystem", json!({"mode": "write", "path": path, "content": text, "append": true}))
}

/// Writes a file of version 2, in which step N is on line N + 1.
fn write_steps(desktop: &Desktop, variables: Value, steps: &[Value]) {
    let steps = Vec::from_iter(steps.iter().map(Value::to_string)).join(",\n");
    desktop.write(
        STEPS,
        format!("{{\"version\": 2, \"variables\": {variables}, \"steps\": [\n{steps}]}}"),
    );
}

/// A file of the scratch folder, which is empty if it is not there.
fn read(desktop: &Desktop, name: &str) -> String {
    fs::read_to_string(desktop.path(name)).unwrap_or_default()
}

#[track_caller]
fn assert_fails(output: &Output, code: i32, parts: &[&str]) {
    assert_eq!(output.code, Some(code), "{output:?}");
    assert!(parts.iter().all(|part| output.stderr.contains(part)), "{parts:?} in {output:?}");
}
