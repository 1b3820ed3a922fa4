//! Whole tasks on a Mac's own apps, judged from outside.
//!
//! They need the system in English, and the Accessibility and Screen Recording permissions for
//! the terminal that runs them.
#![cfg(target_os = "macos")]

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use lab::{App, Client, Desktop, Reply, Value, json, run, wait_eq, wait_until};

/// A new instance with no restored windows, which leaves the user's own alone.
fn launch(desktop: &Desktop, app: &str, file: Option<&Path>, title: &str) -> App {
    desktop.launch(desktop.command("open").args(["-n", "-F", "-W", "-a", app]).args(file), title)
}

fn calculator(desktop: &Desktop) -> App {
    launch(desktop, "Calculator", None, "Calculator")
}

fn text_edit(desktop: &Desktop, text: &str) -> (App, PathBuf) {
    let note = desktop.write("note.txt", text);
    (launch(desktop, "TextEdit", Some(&note), "note"), note)
}

/// Shows the folder Inbox, with Report.txt and the folder Archive, in the view that `shortcut` picks.
fn finder(desktop: &Desktop, server: &mut Client, shortcut: &str) {
    desktop.write("Inbox/Report.txt", "Quarterly");
    desktop.write("Inbox/Archive/Old.txt", "");
    run(desktop.command("open").arg(desktop.path("Inbox"))).success();
    desktop.wait_for_window("Inbox");
    server.ok("Shortcut", json!({"window": "Inbox", "shortcut": shortcut}));
}

fn batch(server: &mut Client, steps: &[(&str, Value)]) -> Reply {
    let steps: Vec<_> =
        steps.iter().map(|(tool, args)| json!({"tool": tool, "args": args})).collect();
    server.ok("Batch", json!({"steps": steps}))
}

fn saved(path: &Path) -> String {
    fs::read_to_string(path).unwrap_or_default()
}

fn clipboard(desktop: &Desktop) -> String {
    run(&mut desktop.command("pbpaste")).success()
}

#[test]
fn multiply_on_the_calculator_by_its_buttons() {
    let desktop = Desktop::mac();
    let _calculator = calculator(&desktop);
    let mut server = desktop.serve();
    server.ok("Clipboard", json!({"mode": "set", "text": "nothing yet"}));
    // Calculator remembers its last sum.
    server.ok("Shortcut", json!({"shortcut": "escape 2"}));
    let keys = ["3", "7", "multiply", "2", "4", "equals"];
    batch(&mut server, &keys.map(|key| ("Click", json!({"target": format!("button {key:?}")}))));
    server.ok("Shortcut", json!({"shortcut": "cmd+c"}));
    wait_eq(|| clipboard(&desktop), "888");
    assert_eq!(desktop.held(), [""; 0]);
}

#[test]
fn type_any_text_over_the_old_and_save_with_command_s() {
    let desktop = Desktop::mac();
    // The mark makes TextEdit keep the file in UTF-8.
    let (_editor, note) = text_edit(&desktop, "\u{FEFF}Old");
    let text = "Zoë 控 🦊\n42";
    batch(
        &mut desktop.serve(),
        &[
            ("Type", json!({"target": "edit", "text": text, "clear": true})),
            ("Shortcut", json!({"shortcut": "cmd+s"})),
        ],
    );
    wait_eq(|| saved(&note).replace('\u{FEFF}', ""), text);
}

#[test]
fn type_at_either_end_of_the_text() {
    let desktop = Desktop::mac();
    let (_editor, note) = text_edit(&desktop, "2");
    batch(
        &mut desktop.serve(),
        &[
            ("Type", json!({"target": "edit", "text": "3", "caret_position": "end"})),
            ("Type", json!({"target": "edit", "text": "1", "caret_position": "start"})),
            ("Shortcut", json!({"shortcut": "cmd+s"})),
        ],
    );
    wait_eq(|| saved(&note), "123");
}

#[test]
fn replace_one_word_and_save_through_the_menu_bar() {
    let desktop = Desktop::mac();
    let (_editor, note) = text_edit(&desktop, "We ship on Monday.\n");
    batch(
        &mut desktop.serve(),
        &[
            ("Act", json!({"target": "edit", "action": "select_text", "value": "Monday"})),
            ("Type", json!({"target": "edit", "text": "Friday"})),
            ("Act", json!({"action": "menu", "value": "File > Save"})),
        ],
    );
    wait_eq(|| saved(&note), "We ship on Friday.\n");
}

#[test]
fn write_in_the_background_while_another_app_stays_in_front() {
    let desktop = Desktop::mac();
    let (_editor, note) = text_edit(&desktop, "");
    let _calculator = calculator(&desktop);
    wait_until("Calculator is in front", || desktop.wait_for_window("Calculator").active);
    let mut server = desktop.serve();
    let quietly = json!({"window": "note", "target": "edit", "text": "Quiet", "background": true});
    server.ok("Type", quietly);
    assert!(desktop.wait_for_window("Calculator").active);

    server.ok("App", json!({"mode": "switch", "name": "note"}));
    server.ok("Shortcut", json!({"shortcut": "cmd+s"}));
    wait_eq(|| saved(&note), "Quiet");
}

#[test]
fn set_a_documents_text_and_save_it_under_a_new_name() {
    let desktop = Desktop::mac();
    let (_editor, _) = text_edit(&desktop, "Old");
    let copy = desktop.write("Letters/Earlier.txt", "").with_file_name("To Zoe.txt");
    batch(
        &mut desktop.serve(),
        &[
            ("Act", json!({"target": "edit", "action": "set_value", "value": "one\ntwo"})),
            ("Shortcut", json!({"shortcut": "cmd+alt+shift+s"})),
            ("Act", json!({"action": "choose_file", "value": copy})),
        ],
    );
    wait_eq(|| saved(&copy), "one\ntwo");
}

#[test]
fn an_app_with_no_window_makes_one_from_its_menu_and_quits() {
    let desktop = Desktop::mac();
    let (mut editor, _) = text_edit(&desktop, "");
    let mut server = desktop.serve();
    server.ok("Window", json!({"mode": "close", "window": "note"}));
    server.ok("Act", json!({"action": "menu", "value": "File > New"}));
    desktop.wait_for_window("Untitled");
    server.ok("App", json!({"mode": "quit", "name": "Untitled"}));
    wait_until("TextEdit has ended", || editor.exit_status().is_some());
}

#[test]
fn duplicate_a_file_by_its_name_in_finders_list_view() {
    let desktop = Desktop::mac();
    let mut server = desktop.serve();
    finder(&desktop, &mut server, "cmd+2");
    batch(
        &mut server,
        &[
            ("Click", json!({"window": "Inbox", "target": "Report.txt"})),
            ("Act", json!({"window": "Inbox", "action": "menu", "value": "File > Duplicate"})),
            ("Window", json!({"window": "Inbox", "mode": "close"})),
        ],
    );
    wait_eq(|| saved(&desktop.path("Inbox/Report copy.txt")), "Quarterly");
}

#[test]
fn drag_a_file_into_a_folder_in_finders_icon_view() {
    let desktop = Desktop::mac();
    let mut server = desktop.serve();
    finder(&desktop, &mut server, "cmd+1");
    let drag =
        json!({"window": "Inbox", "drag": true, "from_target": "Report.txt", "target": "Archive"});
    server.ok("Move", drag);
    wait_eq(|| saved(&desktop.path("Inbox/Archive/Report.txt")), "Quarterly");
    server.ok("Window", json!({"window": "Inbox", "mode": "close"}));
}

#[test]
fn launch_an_app_behind_another_then_hide_and_quit_it() {
    let desktop = Desktop::mac();
    let (_editor, _) = text_edit(&desktop, "");
    let mut server = desktop.serve();
    server.ok("App", json!({"name": "Calculator", "background": true}));
    assert!(!desktop.wait_for_window("Calculator").active);
    server.ok("App", json!({"mode": "hide", "name": "Calculator"}));
    wait_until("it is hidden", || desktop.list_windows().iter().all(|it| it.title != "Calculator"));
    server.ok("App", json!({"mode": "quit", "name": "Calculator"})).assert_contains("confirmed");
}

#[test]
fn a_frozen_app_costs_only_its_own_window() {
    let desktop = Desktop::mac();
    let (_editor, _) = text_edit(&desktop, "Still readable");
    let calculator = calculator(&desktop);
    desktop.freeze(&calculator);
    let mut server = desktop.serve();
    server.ok("Snapshot", json!({"window": "note"})).assert_contains("Still readable");
    server.ok("Window", json!({"mode": "list"})).assert_contains("Calculator");
}

#[test]
fn a_window_is_placed_in_points_and_read_from_its_pixels() {
    let desktop = Desktop::mac();
    let (_editor, _) = text_edit(&desktop, "Harbour lights");
    let mut server = desktop.serve();
    let place = json!({"mode": "resize", "name": "note", "window_loc": [80, 90], "window_size": [640, 400]});
    server.ok("App", place);
    wait_eq(|| desktop.wait_for_window("note").area, [80, 90, 640, 400]);
    server.ok("Read", json!({"mode": "ocr", "window": "note"})).assert_contains("Harbour lights");
}

#[test]
fn an_app_is_launched_by_its_bundle_id() {
    let desktop = Desktop::mac();
    let mut server = desktop.serve();
    server.ok("App", json!({"name": "com.apple.calculator"}));
    wait_until("Calculator is in front", || desktop.wait_for_window("Calculator").active);
    server.ok("Window", json!({"mode": "close", "window": "Calculator"}));
    wait_until("it is gone", || desktop.list_windows().iter().all(|it| it.title != "Calculator"));
}

#[test]
fn doctor_finds_everything_in_order() {
    let desktop = Desktop::mac();
    let _calculator = calculator(&desktop);
    let report = run(&mut desktop.deskhand(&["doctor"])).success();
    assert!(report.contains("by screencapturekit") && !report.contains("warn"), "{report}");
}

#[test]
fn install_writes_an_agent_that_the_system_can_read() {
    let desktop = Desktop::mac();
    let stand_in = desktop.write("launchctl", "#!/bin/sh\necho $1 >> asked\n[ $1 != print ]\n");
    fs::set_permissions(stand_in, fs::Permissions::from_mode(0o755)).unwrap();
    let deskhand =
        |command| run(desktop.deskhand(&[command]).env("PATH", desktop.path(""))).success();
    let agent = desktop.home().join("Library/LaunchAgents/deskhand.server.plist");

    deskhand("install");
    assert_eq!(saved(&desktop.path("asked")), "print\nenable\nbootstrap\n");
    let mut plutil = desktop.command("plutil");
    plutil.args(["-extract", "ProgramArguments.1", "raw"]).arg(&agent);
    assert_eq!(run(&mut plutil).success().trim(), "serve");
    deskhand("uninstall");
    assert!(!agent.exists());
}
