use lab::{App, Desktop, json, run, wait_eq, wait_until};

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
    serve(&desktop).ok("Type", json!({"target": "edit", "text": text, "method": "keys"}));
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

#[test]
fn a_new_server_puts_back_the_keymap_that_a_killed_one_changed() {
    let desktop = Desktop::linux();
    let entry = fixture(&desktop, "entry", &["3"], "Entry");
    output(&desktop, "xdotool key shift");
    let (before, mut killed) = (keymap(&desktop), serve(&desktop));
    killed.begin(
        "Type",
        json!({"window": "Entry", "text": "控制电脑".repeat(10_000), "method": "keys"}),
    );
    wait_until("typing is under way", || !content(&entry).is_empty());
    wait_until("it is caught with a key borrowed", || {
        desktop.thaw(killed.process());
        desktop.freeze(killed.process());
        // Frozen while it has grabbed the X server, it holds up every other client.
        let seen = run(desktop.command("sh").args(["-c", "timeout 3 xkbcomp -xkb $DISPLAY -"]));
        seen.code == Some(0) && seen.stdout != before
    });
    killed.process().kill();

    serve(&desktop).ok("Type", json!({"window": "Entry", "text": "next 控", "clear": true}));
    assert_eq!(content(&entry), "next 控");
    assert!(keymap(&desktop) == before, "the layout has changed");
}

#[test]
fn an_input_method_does_not_compose_typed_text_and_is_on_again_afterwards() {
    let desktop = Desktop::linux();
    let daemon = ["--panel=disable", "--emoji-extension=disable"];
    let _ibus = App::spawn(desktop.command("ibus-daemon").args(daemon));
    let engine = || run(desktop.command("ibus").arg("engine")).stdout;
    wait_until("Korean is chosen", || {
        run(desktop.command("ibus").args(["engine", "hangul"]));
        engine() == "hangul\n"
    });
    let mut command = desktop.python("tests/fixtures/entry.py");
    let entry = desktop.launch(command.arg("3").env("GTK_IM_MODULE", "ibus"), "Entry");
    wait_until("keys are composed", || {
        output(&desktop, "xdotool key Hangul g k s space");
        content(&entry).contains('한')
    });

    serve(&desktop).ok("Type", json!({"window": "Entry", "text": "gks rmf", "clear": true}));
    assert_eq!(content(&entry), "gks rmf");
    assert_eq!(engine(), "hangul\n");
}

#[test]
fn no_key_is_sent_while_gnome_or_kde_has_locked_the_screen() {
    for service in ["org.gnome.ScreenSaver", "org.freedesktop.ScreenSaver"] {
        let desktop = Desktop::linux();
        let entry = fixture(&desktop, "entry", &["3"], "Entry");
        let mut server = serve(&desktop);
        let mut lock = App::spawn(desktop.python("tests/fixtures/screen_saver.py").arg(service));
        lock.wait_for_output("locked");
        let refusal = server.call("Type", json!({"window": "Entry", "text": "locked"}));
        assert_eq!(refusal.code(), "DESKTOP_UNAVAILABLE");
        lock.kill();
        server.wait_for_reply("Type", json!({"window": "Entry", "text": "open"}), "Effect");
        assert_eq!(content(&entry), "open");
    }
}
