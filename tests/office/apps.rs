//! Starting and quitting apps, and moving files in a file manager.

use lab::{Desktop, json, wait_until};

use crate::Job;

#[test]
fn the_window_behind_a_splash_screen_is_awaited_and_asked_to_quit() {
    let desktop = Desktop::linux();
    let (mut server, script) =
        (desktop.serve(), concat!(env!("CARGO_MANIFEST_DIR"), "/tests/office/splash.py"));
    let start =
        json!({"mode": "launch_executable", "executable": "/usr/bin/python3", "args": [script]});
    let started = server.ok("App", start).json();
    assert_eq!(started["window"]["title"], "Ledger");
    assert!(started["controls"][0].as_str().unwrap().contains(r#"button "Post""#), "{started}");

    let asked = server.ok("App", json!({"mode": "quit", "name": "Ledger"}));
    asked.assert_contains("Effect: sent").assert_contains("Discard the entry?");
    server.ok("Click", json!({"target": r#"button "No""#}));
    server.ok("Click", json!({"target": r#"button "Post""#}));
    assert!(server.ok("App", json!({"mode": "quit", "name": "Ledger"})).is_confirmed());
    assert_eq!(desktop.list_windows().len(), 0);
}

#[test]
fn files_are_sorted_into_a_folder() {
    let desktop = Desktop::linux();
    let names = ["a.txt", "b.txt", "c.txt", "d.txt"];
    names.iter().for_each(|name| _ = desktop.write(format!("inbox/{name}"), name));
    let outside = desktop.write("elsewhere/e é.txt", "e");
    let _thunar = desktop.launch(desktop.command("thunar").arg(desktop.path("inbox")), "inbox");
    let mut server = desktop.serve();
    let mut job = Job::new(&mut server);

    job.act("Act", json!({"action": "menu", "value": "View > List View"}));
    job.act("Act", json!({"action": "menu", "value": "File > Create Folder..."}));
    job.act("Type", json!({"target": "edit", "text": "done", "clear": true, "press_enter": true}));
    job.act("MultiSelect", json!({"targets": [r#""a.txt""#, r#""b.txt""#, r#""c.txt""#]}));
    job.call("Move", json!({"from_target": r#""b.txt""#, "target": r#""done""#, "drag": true}));
    job.call("WaitFor", json!({"condition": "element_gone", "target": r#""c.txt""#}));
    job.call("Clipboard", json!({"mode": "set", "format": "files", "text": outside}));
    job.call("Shortcut", json!({"shortcut": "ctrl+v"}));

    let paths = ["done/a.txt", "done/b.txt", "done/c.txt", "d.txt", "e é.txt"];
    wait_until("the files are in place", || {
        paths.iter().all(|it| desktop.path("inbox").join(it).exists())
    });
    assert!(outside.exists());
}
