use std::fs;

use lab::{Desktop, json, wait_eq};

use crate::recorder::Recorder;

/// Makes Notepad keep the file in UTF-8.
const BOM: &str = "\u{FEFF}";

/// Types `text` into an empty file in Notepad, and checks what is saved and what is on the clipboard.
#[track_caller]
fn assert_saved_exactly(text: &str) {
    let desktop = Desktop::windows();
    let note = desktop.write("note.txt", BOM);
    let _notepad = desktop.launch(desktop.command("notepad").arg(desktop.spell(&note)), "note");
    let mut server = desktop.serve();
    server.ok("Clipboard", json!({"mode": "set", "text": "the person's own"}));

    server.ok("Type", json!({"target": "edit", "text": text}));
    server.ok("Shortcut", json!({"shortcut": "ctrl+s"}));

    let expected = format!("{BOM}{}", text.replace('\n', "\r\n"));
    wait_eq(|| fs::read_to_string(&note).unwrap_or_default(), expected);
    server.ok("Clipboard", json!({"mode": "get"})).assert_contains("\nthe person's own");
}

#[test]
fn any_script_arrives_exactly_and_the_clipboard_is_untouched() {
    assert_saved_exactly("AI 控制电脑 😀 é\n{braces}\t+^%~ \"quoted\" \\");
}

#[test]
fn two_thousand_characters_arrive_exactly_and_the_clipboard_is_untouched() {
    let lines = (1..).map(|number| format!("{number}: Größe 😀 aaa, the quick brown 狐 jumps.\n"));
    let characters = lines.flat_map(|line| line.chars().collect::<Vec<_>>());
    assert_saved_exactly(&characters.take(2000).collect::<String>());
}

#[test]
fn caps_lock_does_not_change_typed_text() {
    let desktop = Desktop::windows();
    let note = desktop.write("note.txt", BOM);
    let _notepad = desktop.launch(desktop.command("notepad").arg(desktop.spell(&note)), "note");

    let press = |shortcut| json!({"tool": "Shortcut", "args": {"shortcut": shortcut}});
    let typing = json!({"tool": "Type", "args": {"target": "edit", "text": "Mixed Case"}});
    let steps = [press("capslock"), typing, press("capslock"), press("ctrl+s")];
    desktop.serve().ok("Batch", json!({"steps": steps}));

    wait_eq(|| fs::read_to_string(&note).unwrap_or_default(), format!("{BOM}Mixed Case"));
}

#[test]
fn a_shortcut_nests_its_keys_and_gives_each_its_scan_code() {
    let desktop = Desktop::windows();
    let mut recorder = Recorder::launch(&desktop);
    let mut server = desktop.serve();
    let mut press = |shortcut: &str| server.ok("Shortcut", json!({"shortcut": shortcut}));

    press("ctrl+shift+s");
    recorder.expect(&[
        "key down 11 scan 1D +ctrl",
        "key down 10 scan 2A +ctrl +shift",
        "key down 53 scan 1F +ctrl +shift",
        "key up 53 scan 1F +ctrl +shift",
        "key up 10 scan 2A +ctrl",
        "key up 11 scan 1D",
    ]);

    press("rctrl+left");
    recorder.expect(&[
        "key down 11 scan E01D +ctrl",
        "key down 25 scan E04B +ctrl",
        "key up 25 scan E04B +ctrl",
        "key up 11 scan E01D",
    ]);

    press("ctrl++");
    recorder.expect(&[
        "key down 11 scan 1D +ctrl",
        "key down 10 scan 2A +ctrl +shift",
        "key down BB scan 0D +ctrl +shift",
        "key up 10 scan 2A +ctrl",
        "key up BB scan 0D +ctrl",
        "key up 11 scan 1D",
    ]);
}

#[test]
fn a_shortcut_with_a_key_that_does_not_exist_presses_nothing() {
    let desktop = Desktop::windows();
    let mut recorder = Recorder::launch(&desktop);
    let mut server = desktop.serve();

    for shortcut in ["ctrl+nonsense", "ctrl+控"] {
        assert_eq!(
            server.call("Shortcut", json!({"shortcut": shortcut})).code(),
            "INVALID_ARGUMENT"
        );
    }

    server.ok("Shortcut", json!({"shortcut": "f5"}));
    recorder.expect(&["key down 74 scan 3F", "key up 74 scan 3F"]);
}

#[test]
#[cfg(target_os = "linux")]
fn multi_edit_replaces_the_text_of_each_field() {
    let desktop = Desktop::windows();
    let mut notepad = desktop.launch(&mut desktop.command("notepad"), "Notepad");
    let mut server = desktop.serve();
    server.ok("Act", json!({"action": "menu", "value": "File > Page Setup"}));
    let dialog = server.ok("Snapshot", json!({"window": "Page Setup"}));
    let (header, [x, y]) = (dialog.label(r#"edit "Header"#), dialog.line(r#"edit "Footer"#).point);

    server.ok("MultiEdit", json!({"labels": [[header, "Draft"]], "locs": [[x, y, "The end"]]}));

    server.ok("Click", json!({"target": r#"button "OK""#}));
    server.ok("Act", json!({"action": "menu", "value": "File > Exit"}));
    lab::wait_until("Notepad ends", || notepad.exit_status().is_some());
    let query = ["query", r"HKCU\Software\Microsoft\Notepad"];
    let settings = lab::run(desktop.command("reg").args(query)).success();
    for setting in ["szHeader    REG_SZ    Draft", "szTrailer    REG_SZ    The end"] {
        assert!(settings.lines().any(|line| line.trim() == setting), "{settings}");
    }
}
