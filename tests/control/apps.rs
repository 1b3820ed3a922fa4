//! `--allow-apps` and `--deny-apps`.

use lab::{Client, Desktop, json};

use crate::pad::{NOTES, Pad};

fn editor(desktop: &Desktop) -> &'static str {
    desktop.pick("mousepad", "notepad")
}

/// Tries every way to the pad, which holds text and has the focus.
fn assert_out_of_reach(desktop: &Desktop, pad: &Pad, server: &mut Client, field: [i32; 2]) {
    let snapshot = server.ok("Snapshot", json!({}));
    assert!(snapshot.lines().is_empty() && !snapshot.contains("private"), "{snapshot}");
    let [x, y] = pad.blank(0);
    let capture = server.ok("Screenshot", json!({})).image();
    assert_ne!(desktop.screenshot().pixel(x as u32, y as u32), [0; 3]);
    assert_eq!(capture.pixel(x as u32, y as u32), [0; 3]);

    let outside = [capture.width - 100, capture.height - 100];
    for (tool, arguments) in [
        ("Snapshot", json!({"window": "Pad"})),
        ("Find", json!({"target": NOTES, "window": "Pad"})),
        ("Read", json!({"target": NOTES, "window": "Pad"})),
        ("Read", json!({"mode": "ocr", "window": "Pad"})),
        ("Window", json!({"mode": "text", "window": "Pad"})),
        ("Window", json!({"mode": "close", "window": "Pad"})),
        ("Act", json!({"target": NOTES, "window": "Pad", "action": "set_value", "value": "x"})),
        ("Type", json!({"target": NOTES, "window": "Pad", "text": "x"})),
        ("Type", json!({"loc": field, "text": "x"})),
        ("MultiEdit", json!({"locs": [[field[0], field[1], "x"]]})),
        ("Click", json!({"loc": [x, y]})),
        ("MultiSelect", json!({"locs": [[x, y]]})),
        ("Scroll", json!({"loc": [x, y]})),
        ("Move", json!({"from_loc": [x, y], "loc": outside, "drag": true})),
        ("Move", json!({"from_loc": outside, "loc": [x, y], "drag": true})),
        ("Shortcut", json!({"shortcut": "x"})),
        ("Batch", json!({"steps": [{"tool": "Shortcut", "args": {"shortcut": "backspace"}}]})),
    ] {
        let reply = server.call(tool, arguments.clone());
        assert!(reply.is_error() && reply.code() == "POLICY_DENIED", "{tool} {arguments}: {reply}");
    }
    for label in 0..10 {
        assert!(server.call("Type", json!({"label": label, "text": "x"})).is_error());
    }
}

lab::on_both! {
    fn a_refused_app_is_neither_read_nor_captured_nor_sent_input(desktop: &Desktop) {
        let (pad, mut free) = (Pad::launch(desktop), desktop.serve_with(&["--no-control"]));
        let field = free.ok("Snapshot", json!({})).line(NOTES).point;
        free.ok("Type", json!({"loc": field, "text": "private"}));

        let python = desktop.pick("python3", "Python.EXE");
        for flags in [["--deny-apps", python], ["--allow-apps", editor(desktop)]] {
            assert_out_of_reach(desktop, &pad, &mut desktop.serve_with(&flags), field);
        }

        // Anything that had been sent would arrive before this does.
        free.ok("Type", json!({"loc": field, "text": "!", "caret_position": "end"}));
        pad.expect("Notes", "private!");
        assert_eq!(pad.presses(), 0);
    }

    fn a_denied_app_is_not_launched_and_others_still_work(desktop: &Desktop) {
        let pad = Pad::launch(desktop);
        // Either of the Linux editors may be the one that opens text.
        let editors = desktop.pick("mousepad,featherpad", "notepad");
        let mut server = desktop.serve_with(&["--deny-apps", editors]);
        let program = desktop.pick("/usr/bin/mousepad", r"C:\windows\notepad.exe");
        let note = desktop.spell(desktop.write("note.txt", "text"));
        for arguments in [
            json!({"mode": "launch_executable", "executable": program}),
            json!({"mode": "open", "name": note}),
        ] {
            let reply = server.call("App", arguments.clone());
            assert!(reply.is_error() && reply.code() == "POLICY_DENIED", "{arguments}: {reply}");
        }
        assert!(server.call("App", json!({"mode": "launch", "name": editor(desktop)})).is_error());

        server.ok("Type", json!({"target": NOTES, "text": "allowed"}));
        pad.expect("Notes", "allowed");
        assert_eq!(desktop.list_windows().len(), 1);
    }
}
