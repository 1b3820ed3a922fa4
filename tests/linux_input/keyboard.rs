use lab::{App, Desktop, json, wait_eq};

use crate::apps::{fixture, output, records, serve, state};

const FOREIGN: &str = "AI 控制电脑 😀 é";
/// Shifted, behind AltGr, on dead keys, or in another alphabet, depending on the layout.
const AWKWARD: &str = "Zy @{[(~^`'\"<|\\€ß É Жук 12,5";

fn keymap(desktop: &Desktop) -> String {
    let display = output(desktop, "printenv DISPLAY");
    output(desktop, &format!("xkbcomp -xkb {} -", display.trim()))
}

fn types_exactly_under_every_layout(desktop: &Desktop, window: &str, read: impl Fn() -> String) {
    let mut server = serve(desktop);
    for layout in ["us", "de", "ru", "ru,us"] {
        output(desktop, &format!("setxkbmap {layout}"));
        let before = keymap(desktop);
        let text = format!("{FOREIGN} {AWKWARD} {layout}");
        server.ok("Type", json!({"window": window, "text": text, "clear": true}));
        server.ok("Shortcut", json!({"shortcut": "ctrl+s"}));
        wait_eq(|| read().trim_end().to_owned(), text);
        assert!(keymap(desktop) == before, "the {layout} layout has changed");
        assert_eq!(desktop.held(), [""; 0]);
    }
}

fn content(entry: &App) -> String {
    state(entry).as_str().unwrap_or_default().to_owned()
}

#[test]
fn text_arrives_exactly_in_gtk_3() {
    let desktop = Desktop::linux();
    let entry = fixture(&desktop, "entry", &["3"], "Entry");
    types_exactly_under_every_layout(&desktop, "Entry", || content(&entry));
}

#[test]
fn text_arrives_exactly_in_gtk_4() {
    let desktop = Desktop::linux();
    let entry = fixture(&desktop, "entry", &["4"], "Entry");
    types_exactly_under_every_layout(&desktop, "Entry", || content(&entry));
}

#[test]
fn text_arrives_exactly_in_qt() {
    let desktop = Desktop::linux();
    let note = desktop.write("note.txt", "");
    let _editor = desktop.launch(desktop.command("featherpad").arg(&note), "note.txt");
    types_exactly_under_every_layout(&desktop, "note.txt", || {
        std::fs::read_to_string(&note).unwrap_or_default()
    });
}

#[test]
fn caps_lock_changes_no_letter_and_stays_on() {
    let desktop = Desktop::linux();
    let entry = fixture(&desktop, "entry", &["3"], "Entry");
    let mut server = serve(&desktop);
    server.ok("Shortcut", json!({"shortcut": "capslock"}));
    server.ok("Type", json!({"target": "edit", "text": "Mixed Case é É 1!"}));
    wait_eq(|| content(&entry), "Mixed Case é É 1!");
    assert!(output(&desktop, "xset q").contains("Caps Lock:   on"));
}

#[test]
fn long_text_reaches_a_slow_app_and_leaves_the_clipboard_alone() {
    let desktop = Desktop::linux();
    let entry = fixture(&desktop, "entry", &["3", "0.005"], "Entry");
    let picture = desktop.write("copied.png", "not text");
    let mut copy = desktop.command("xclip");
    let _owner = App::spawn(
        copy.args(["-quiet", "-selection", "clipboard", "-t", "image/png"]).arg(picture),
    );

    // Far more characters that the layout lacks than it has unused keys for.
    let ideographs: String = ('\u{4E00}'..).take(120).collect();
    let text = format!("{}{ideographs}", "The quick brown fox. ".repeat(25));
    serve(&desktop).ok("Type", json!({"target": "edit", "text": text}));
    wait_eq(|| content(&entry), text);
    assert_eq!(output(&desktop, "xclip -o -selection clipboard -t image/png"), "not text");
}

#[test]
fn shortcuts_arrive_with_their_modifiers_under_every_layout() {
    let desktop = Desktop::linux();
    let canvas = fixture(&desktop, "canvas", &["Canvas"], "Canvas");
    let mut server = serve(&desktop);
    for layout in ["us", "de", "ru", "ru,us"] {
        output(&desktop, &format!("setxkbmap {layout}"));
        for (shortcut, key, held) in [
            ("ctrl+z", "z", json!(["ctrl"])),
            ("ctrl+shift+t", "T", json!(["ctrl", "shift"])),
            ("alt+left", "Left", json!(["alt"])),
            ("f20", "F20", json!([])),
            ("numpad7", "KP_7", json!([])),
        ] {
            server.ok("Shortcut", json!({"shortcut": shortcut}));
            wait_eq(|| state(&canvas), json!({"kind": "key", "held": held, "what": key}));
        }
        assert_eq!(desktop.held(), [""; 0]);
    }
}

#[test]
fn a_chord_with_a_key_that_x_lacks_presses_nothing() {
    let desktop = Desktop::linux();
    let canvas = fixture(&desktop, "canvas", &["Canvas"], "Canvas");
    let mut server = serve(&desktop);
    assert_eq!(server.call("Shortcut", json!({"shortcut": "ctrl+kana"})).code(), "UNSUPPORTED");
    server.ok("Shortcut", json!({"shortcut": "x"}));
    wait_eq(|| records(&canvas), [json!({"kind": "key", "held": [], "what": "x"})]);
}

#[test]
fn multi_edit_replaces_the_text_of_each_field() {
    let desktop = Desktop::linux();
    let order = fixture(&desktop, "order", &[], "Order");
    let mut server = serve(&desktop);
    server.ok("Type", json!({"target": "edit \"Name\"", "text": "to be replaced"}));
    let form = server.ok("Snapshot", json!({}));
    let [x, y] = form.line("edit \"City\"").point;
    let labels = json!([[form.label("edit \"Name\""), "Åsa"]]);
    server.ok("MultiEdit", json!({"locs": [[x, y, "Tromsø"]], "labels": labels}));
    wait_eq(|| ["name", "city"].map(|field| state(&order)[field].take()), ["Åsa", "Tromsø"]);
}
