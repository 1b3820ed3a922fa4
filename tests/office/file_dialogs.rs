//! Each toolkit's dialogs for opening and saving.

use std::fs;

use lab::{Desktop, Value, json, wait_eq};

use crate::Job;

fn choose(path: &str) -> Value {
    json!({"action": "choose_file", "value": path})
}

#[test]
fn notepad_opens_a_file_and_asks_before_replacing_another() {
    let desktop = Desktop::windows();
    let _notepad = desktop.launch(&mut desktop.command("notepad"), "Notepad");
    let [old, other] =
        [("a é.txt", "first"), ("other.txt", "KEEP")].map(|(name, text)| desktop.write(name, text));
    let (mut server, new) = (desktop.serve(), desktop.path("new.txt"));
    assert_eq!(server.call("Act", choose(&desktop.spell(&old))).code(), "NOT_FOUND");
    let mut job = Job::new(&mut server);

    job.call("Shortcut", json!({"shortcut": "ctrl+o"}));
    job.act("Act", choose(&desktop.spell(&old)));
    job.call("Act", json!({"action": "menu", "value": "File > Save As..."}));
    job.call("Act", choose(&desktop.spell(&other))).assert_contains("waiting for an answer");
    job.act("Click", json!({"target": r#"button "No""#}));
    job.act("Act", choose(&desktop.spell(&new)));
    wait_eq(|| fs::read_to_string(&new).unwrap_or_default(), "first");
    assert_eq!(fs::read_to_string(other).unwrap(), "KEEP");
}

#[cfg(target_os = "linux")]
mod linux {
    use lab::Page;

    use super::*;

    fn answers_each_kind(toolkit: &str) {
        let desktop = Desktop::linux();
        let mut server = desktop.serve();
        // Completion would make the one of the other.
        let [file, _] =
            ["in box/r é.txt", "in box/r é.txt.bak"].map(|name| desktop.write(name, "KEEP"));
        let open = |kind| {
            desktop
                .launch(desktop.python("tests/office/chooser.py").args([toolkit, kind]), "Choose")
        };
        for (kind, path) in [
            ("open", &file),
            ("save", &desktop.path("in box/r")),
            ("folder", &desktop.path("in box")),
        ] {
            let (app, path) = (open(kind), desktop.spell(path));
            let reply = server.ok("Act", choose(&path));
            assert!(reply.is_confirmed(), "{kind}: {reply}");
            assert_eq!(app.wait_for_output("in box"), path);
        }
        let app = open("save");
        for (path, code) in [("r.txt", "INVALID_ARGUMENT"), ("/no/such/r.txt", "NOT_FOUND")] {
            assert_eq!(server.call("Act", choose(path)).code(), code);
        }
        let asked = server.ok("Act", choose(&desktop.spell(&file)));
        asked.assert_contains("waiting for an answer").assert_contains("already exists");
        assert_eq!(app.stdout(), "");
    }

    #[test]
    fn gtk_3() {
        answers_each_kind("3.0");
    }

    #[test]
    fn gtk_4() {
        answers_each_kind("4.0");
    }

    #[test]
    fn qt() {
        answers_each_kind("qt");
    }

    #[test]
    fn a_browser_uploads_a_file_in_one_call() {
        for browser in [Desktop::chromium, Desktop::firefox] {
            let desktop = Desktop::linux();
            let (mut page, mut server) = (Page::start(&desktop, browser), desktop.serve());
            page.open(
                "<input type=file id=upload hidden><button onclick=upload.click()>Attach</button>",
            );
            server.wait_for_reply("Snapshot", json!({}), "Attach");
            let mut attach = choose(&desktop.spell(desktop.write("in box/r é.txt", "x")));
            attach["target"] = r#"button "Attach""#.into();
            assert!(server.ok("Act", attach).is_confirmed());
            wait_eq(|| page.eval("upload.files[0]?.name ?? ''"), json!("r é.txt"));
        }
    }
}
