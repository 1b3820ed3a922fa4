//! A terminal's program owns its line, and may never show what it was sent.

use std::fs;

use lab::{App, Desktop, json, wait_eq};

fn lxterminal(desktop: &Desktop, script: &str) -> App {
    let command = format!("bash {}", desktop.write("script.sh", script).display());
    let mut terminal = desktop.command("lxterminal");
    desktop.launch(terminal.args(["--no-remote", "--title=Console", "-e", &command]), "Console")
}

fn typed(desktop: &Desktop) -> String {
    fs::read_to_string(desktop.path("typed")).unwrap_or_default()
}

#[test]
fn a_command_line_is_not_cleared_by_guesswork() {
    let desktop = Desktop::linux();
    let _terminal = lxterminal(&desktop, "read -ep 'ready ' line; echo \"$line\" > typed; read");
    let mut server = desktop.serve();
    server.wait_for_reply("Read", json!({"window": "Console"}), "ready");
    server.ok("Type", json!({"window": "Console", "text": "first"}));
    let reply = server.call("Type", json!({"window": "Console", "text": "second", "clear": true}));
    assert_eq!(reply.code(), "UNSUPPORTED");
    server.ok("Shortcut", json!({"shortcut": "enter"}));
    wait_eq(|| typed(&desktop), "first\n");
}

#[test]
fn a_password_at_a_prompt_under_a_growing_log_ends_its_call_and_is_not_audited() {
    let (desktop, log) = (Desktop::linux(), "while sleep 0.1; do echo compiling; done");
    let _terminal = lxterminal(&desktop, &format!("{log} & read -s it; echo $it > typed; wait"));
    let audit = desktop.path("audit.jsonl");
    let mut server = desktop.serve_with(&["--audit-log", &desktop.spell(&audit)]);
    server.wait_for_reply("Read", json!({"window": "Console"}), "compiling");
    server.ok("Type", json!({"window": "Console", "text": "CANARY-78", "press_enter": true}));
    wait_eq(|| typed(&desktop), "CANARY-78\n");
    assert!(!fs::read_to_string(audit).unwrap().contains("CANARY"));
}

#[test]
fn characters_outside_the_layout_arrive_in_xterm() {
    let desktop = Desktop::linux();
    let mut xterm = desktop.command("xterm");
    xterm.env("LC_ALL", "C.UTF-8").args(["-T", "Console", "-e", "cat > typed"]);
    let _terminal = desktop.launch(&mut xterm, "Console");
    let (mut server, lines) = (desktop.serve(), ["a|b ~ é 控\n", "ñ ü 水\n", "ø ж 木 ß λ\n"]);
    for line in lines {
        server.ok("Type", json!({"window": "Console", "text": line}));
    }
    wait_eq(|| typed(&desktop), lines.concat());
}
