//! Whole tasks in apps and widgets that others wrote, judged by the apps' own state.

use std::fs;

use lab::{Client, Compositor, Desktop, Form, Value, json, wait_eq};

use crate::start;

fn act(action: &str, target: &str, value: &str) -> Value {
    json!({"action": action, "target": Some(target).filter(|it| !it.is_empty()), "value": value})
}

fn press_each(server: &mut Client, keys: &[&str]) {
    let click = |key| json!({"tool": "Click", "args": {"target": format!("button {key:?}")}});
    server.ok("Batch", json!({"steps": Vec::from_iter(keys.iter().map(click))}));
}

/// Each call has to be confirmed, and the app has to print the state that goes with it.
fn operate(compositor: Compositor, script: &str, cases: &[(&str, Value, &str)]) {
    let (desktop, mut server) = start(compositor);
    let app = desktop.launch(&mut desktop.python(script), "Widgets");
    server.wait_for_reply("Snapshot", json!({}), ") slider");
    for (tool, arguments, state) in cases {
        let reply = server.ok(tool, arguments.clone());
        app.wait_for_output(&format!("{state}\n"));
        assert!(reply.is_confirmed(), "{arguments}: {reply}");
    }
}

fn write_and_save(compositor: Compositor, editor: &str, title: &str, save_as: &str) {
    let (desktop, mut server) = start(compositor);
    let _app = desktop.launch(&mut desktop.command(editor), title);
    server.wait_for_reply("Snapshot", json!({}), ") edit");
    let (text, file) = ("Dear Åse,\nthe 控 costs 5 €.", desktop.path("letter.txt"));
    assert!(server.ok("Type", json!({"target": "edit:1", "text": text})).is_confirmed());
    server.ok("Act", act("menu", "", save_as));
    assert!(server.ok("Act", act("choose_file", "", &desktop.spell(&file))).is_confirmed());
    wait_eq(|| fs::read_to_string(&file).unwrap_or_default().trim_end().to_owned(), text);
}

under! {
    [gnome, plain_gnome, kde, sway]
    fn a_letter_is_written_and_saved_in_gtk_3(compositor: Compositor) {
        write_and_save(compositor, "mousepad", "Mousepad", "File > Save As");
    }

    [gnome, plain_gnome, kde, sway]
    fn a_letter_is_written_and_saved_in_qt(compositor: Compositor) {
        write_and_save(compositor, "featherpad", "Untitled", "File > Save As");
    }

    [gnome, plain_gnome, kde, sway]
    fn a_product_is_worked_out_in_gtk_4(compositor: Compositor) {
        let (desktop, mut server) = start(compositor);
        let _app = desktop.launch(&mut desktop.command("gnome-calculator"), "Calculator");
        server.wait_for_reply("Snapshot", json!({}), r#") button "7""#);
        press_each(&mut server, &["3", "7", "×", "2", "4", "="]);
        server.wait_for_reply("Snapshot", json!({}), "888");
    }

    [gnome, plain_gnome, kde, sway]
    fn a_form_is_filled_in_chromium(compositor: Compositor) {
        let (desktop, mut server) = start(compositor);
        let mut form = Form::in_browser(&desktop, Desktop::chromium);
        server.wait_for_reply("Snapshot", json!({}), r#") button "Save""#);
        server.ok("Type", json!({"target": r#"edit "City""#, "text": "Tromsø", "clear": true}));
        server.ok("Act", act("select", "Size", "Large"));
        server.ok("Act", act("check", r#"check box "Gift""#, ""));
        server.ok("Click", json!({"target": r#"button "Save""#}));
        let wanted = json!(["Tromsø", "Large", true, ["Save"]]);
        wait_eq(|| json!(["City", "Size", "Gift", "pressed"].map(|it| form.state()[it].clone())), wanted);
    }

    [gnome, plain_gnome, kde, sway]
    fn lists_menus_and_drags_work_in_gtk_4(compositor: Compositor) {
        operate(compositor, "tests/widgets/gtk4.py", &[
            ("Act", act("select", "combo box", "Oslo"), "City=2"),
            ("Act", act("set_value", "slider", "73"), "Volume=73.0"),
            ("Act", act("menu", "", "Actions > Share > Link"), "Menu=Link"),
            ("Click", json!({"target": "Town 300"}), "Town=300"),
            ("Move", json!({"from_target": "Card", "target": "Done"}), "Drop=card"),
        ]);
    }

    [gnome, plain_gnome, kde, sway]
    fn lists_menus_and_drags_work_in_qt(compositor: Compositor) {
        let drag = json!({"from_target": "To Bergen", "target": "To Oslo", "drop": "after"});
        operate(compositor, "tests/widgets/qt.py", &[
            ("Act", act("select", "combo box", "Oslo"), "City=Oslo"),
            ("Act", act("select", "combo box", "Lund"), "City=Lund"),
            ("Move", drag, "Order=['L', 'O', 'B', 'T']"),
            ("Act", act("select", "Stops", r#"["To Lund", "To Tartu"]"#), "Stops=[0, 3]"),
        ]);
    }
}

/// These desktops have the newer GTK 4 that tells both.
#[test]
fn an_alert_is_a_dialog_and_a_slider_gives_its_words() {
    let desktop = Desktop::wayland(Compositor::Sway);
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/wayland/facts_gtk.py");
    let _app = desktop.launch(&mut desktop.python(script), "Facts");
    let snapshot = desktop.serve().wait_for_reply("Snapshot", json!({}), ") slider");
    snapshot.assert_contains(r#"dialog "Too hot""#).assert_contains(r#"[value:"Cold"]"#);
}
