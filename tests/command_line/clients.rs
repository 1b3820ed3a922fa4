//! The real clients, with no account and no network, start the server that `connect` gave them.

#![cfg(target_os = "linux")]

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::process::Command;

use lab::{App, Compositor, Desktop, Value, Wayland, cache, json, wait_for};

/// It has both displays, and its X cookie is not in the usual place.
fn session() -> Desktop {
    Desktop::wayland(Wayland { xwayland: true, ..Compositor::PlainGnome.into() })
}

/// Connects `client`, and then has the entry start a script that notes its variables first.
fn connected(client: &str) -> Desktop {
    let desktop = session();
    let (real, program) = (desktop.deskhand_path(), desktop.path("deskhand"));
    fs::copy(&real, &program).unwrap();
    lab::run(desktop.command(&program).args(["connect", client])).success();
    let script = format!("#!/bin/sh\nenv > \"$0.env\"\nexec '{}' \"$@\"\n", real.display());
    fs::write(&program, script).unwrap();
    fs::set_permissions(&program, PermissionsExt::from_mode(0o700)).unwrap();
    desktop
}

fn offline(desktop: &Desktop, program: impl AsRef<Path>) -> Command {
    let mut command = desktop.command("unshare");
    command.args(["--net", "--map-current-user"]).arg(program.as_ref());
    command.current_dir(desktop.home());
    command
}

fn offline_script(desktop: &Desktop, name: &str) -> Command {
    let mut command = offline(desktop, cache::node());
    command.arg(cache::clients().join("node_modules/.bin").join(name));
    command
}

#[track_caller]
fn assert_server_got_the_session(desktop: &Desktop) {
    let got = fs::read_to_string(desktop.path("deskhand.env")).unwrap();
    let all = lab::run(&mut desktop.command("env")).success();
    for name in ["DISPLAY", "XAUTHORITY", "WAYLAND_DISPLAY", "DBUS_SESSION_BUS_ADDRESS"] {
        let wanted = all.lines().find(|line| line.starts_with(&format!("{name}="))).expect(name);
        assert!(got.lines().any(|line| line == wanted), "{wanted} is not in {got}");
    }
}

#[test]
fn claude_code_connects() {
    let desktop = connected("claude-code");
    let claude = cache::clients().join("node_modules/@anthropic-ai/claude-code-linux-x64/claude");
    let list = lab::run(offline(&desktop, claude).args(["mcp", "list"])).success();
    assert!(list.contains("deskhand: ") && list.contains(" Connected"), "{list}");
    assert_server_got_the_session(&desktop);
}

#[test]
fn gemini_cli_connects_in_a_trusted_folder() {
    let desktop = connected("gemini-cli");
    let trusted = json!({desktop.home().to_str().unwrap(): "TRUST_FOLDER"});
    crate::write_home(&desktop, ".gemini/trustedFolders.json", trusted.to_string());
    let output = lab::run(offline_script(&desktop, "gemini").args(["mcp", "list"]));
    let list = output.stdout + &output.stderr;
    assert!(list.contains("deskhand: ") && list.contains("- Connected"), "{list}");
    assert_server_got_the_session(&desktop);
}

#[test]
fn codex_lists_the_tools_and_takes_the_time_limit() {
    let desktop = connected("codex");
    let entry = lab::run(offline_script(&desktop, "codex").args(["mcp", "get", "deskhand"]));
    assert!(entry.success().contains("tool_timeout_sec: 86460"));

    let mut codex = App::spawn(offline_script(&desktop, "codex").arg("app-server"));
    let client = json!({"clientInfo": {"name": "lab", "version": "1"}});
    codex.send(&json!({"id": 1, "method": "initialize", "params": client}).to_string());
    codex.send(&json!({"id": 2, "method": "mcpServerStatus/list", "params": {}}).to_string());
    let servers = wait_for("Codex's servers", || {
        let output = codex.stdout();
        let mut messages = output.lines().flat_map(serde_json::from_str::<Value>);
        messages.find(|message| message["id"] == 2).ok_or(output.clone())
    });
    for name in desktop.serve().tool_names() {
        assert_eq!(servers["result"]["data"][0]["tools"][&name]["name"], name, "{servers}");
    }
    assert_server_got_the_session(&desktop);
}

#[test]
fn a_server_that_was_told_only_of_xwayland_says_what_it_lacks() {
    let desktop = session();
    let mut call = desktop.deskhand(&["call", "Snapshot"]);
    let output = lab::run(call.env_remove("WAYLAND_DISPLAY").env_remove("XDG_SESSION_TYPE"));
    crate::assert_fails(&output, 1, "WAYLAND_DISPLAY");
}
