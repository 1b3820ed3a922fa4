//! The widgets of GTK 4, Qt, LibreOffice and a file manager.

use lab::{App, Client, Desktop, Value, json, wait_until};

fn act(action: &str, target: &str, value: &str) -> (&'static str, Value) {
    let target = Some(target).filter(|target| !target.is_empty());
    ("Act", json!({"action": action, "target": target, "value": value}))
}

/// Each call has to be confirmed, and the app has to print the state that goes with it.
fn check(script: &str, cases: &[((&str, Value), &str)]) {
    let desktop = Desktop::linux();
    let app = desktop.launch(&mut desktop.python(script), "Widgets");
    let mut server = desktop.serve();
    server.wait_for_reply("Snapshot", json!({}), "Volume");
    for ((tool, arguments), state) in cases {
        let reply = server.ok(tool, arguments.clone());
        app.wait_for_output(&format!("{state}\n"));
        assert!(reply.is_confirmed(), "{arguments}: {reply}");
    }
    let miss = server.call("Act", act("select", "combo box", "Paris").1);
    assert_eq!(miss.assert_contains("Tartu").code(), "NOT_FOUND");
    assert!(!server.ok("Snapshot", json!({})).contains("popup "));
}

#[test]
fn gtk_4() {
    check(
        "tests/widgets/gtk4.py",
        &[
            (act("select", "combo box", "Oslo"), "City=2"),
            (act("set_value", "Volume", "73"), "Volume=73.0"),
            (act("set_value", "Width", "12"), "Width=12.0"),
            (act("menu", "", "Actions > Share > Link"), "Menu=Link"),
            (act("check", "Option 27", ""), "27=True"),
            (("Click", json!({"target": "Town 1500"})), "Town=1500"),
            (("Move", json!({"from_target": "Card", "target": "Done"})), "Drop=card"),
            (act("expand", "Shipping", ""), "Open=True"),
        ],
    );
}

#[test]
fn qt() {
    let drag = json!({"from_target": "To Bergen", "target": "To Oslo", "drop": "after"});
    check(
        "tests/widgets/qt.py",
        &[
            (act("select", "combo box", "Oslo"), "City=Oslo"),
            (act("select", "combo box", "Town 90"), "City=Town 90"),
            (act("set_value", "Volume", "73"), "Volume=73"),
            (act("set_value", "Width", "1,5"), "Width=1.5"),
            (act("menu", "", "Actions > Share > Link"), "Actions=Link"),
            (act("menu", "notes.txt", "Share > Mail"), "Note=Mail"),
            (act("expand", "Photos", ""), "Folders=Photos"),
            (("Move", drag), "Order=['L', 'O', 'B', 'T']"),
            (act("select", "Stops", r#"["To Lund", "To Tartu"]"#), "Stops=[0, 3]"),
        ],
    );
}

fn launch(desktop: &Desktop, program: &str, shows: &str) -> (App, Client) {
    let (app, mut server) = (desktop.launch(&mut desktop.command(program), ""), desktop.serve());
    server.wait_for_reply("Snapshot", json!({}), shows);
    (app, server)
}

#[test]
fn the_widget_factory_of_gtk_4() {
    let desktop = Desktop::start(lab::System::Linux, [1920, 1080]);
    let (_app, mut server) = launch(&desktop, "gtk4-widget-factory", "comboboxentry");
    // Its options have no names, and its field shows the choice.
    assert!(server.ok("Act", act("select", "combo box:1", "Jet McQuack").1).is_confirmed());
    assert_eq!(server.ok("Read", json!({"target": "edit:1"})).text(), "Jet McQuack");
    // Its second slider follows the first.
    assert!(server.ok("Act", act("set_value", "slider:1", "73").1).is_confirmed());
    server.ok("Find", json!({"target": "slider:2"})).assert_contains(r#"[value:"73"]"#);
    server.ok("Act", act("menu", "button:1", "About Widget Factory").1);
    desktop.wait_for_window("About");
}

#[test]
fn a_file_is_dragged_into_a_folder() {
    let desktop = Desktop::linux();
    let (file, kept) =
        (desktop.write("files/report.txt", ""), desktop.write("files/Archive/old", ""));
    let _app = desktop.launch(desktop.command("thunar").arg(desktop.path("files")), "files");
    let mut server = desktop.serve();
    // Only its list view has a tree.
    server.ok("Shortcut", json!({"shortcut": "ctrl+2", "window": "files"}));
    server.wait_for_reply("Snapshot", json!({}), "report.txt");
    server.ok("Move", json!({"from_target": "report.txt", "target": "Archive"}));
    wait_until("the file has moved", || {
        kept.with_file_name("report.txt").exists() && !file.exists()
    });
}

#[test]
fn a_stroke_passes_through_its_path_with_its_button_and_keys() {
    let desktop = Desktop::linux();
    let app = desktop.launch(desktop.python("tests/fixtures/canvas.py").arg("Canvas"), "Canvas");
    let [left, top, ..] = app.window().area;
    let [start, corner, end] = [[50, 50], [200, 50], [200, 200]].map(|[x, y]| [left + x, top + y]);
    let stroke = json!({"drag": true, "from_loc": start, "path": [corner], "loc": end, "button": "right", "modifiers": "shift"});
    desktop.serve().ok("Move", stroke);
    app.wait_for_output("release");
    let events: Vec<Value> = app.stdout().lines().map(|line| line.parse().unwrap()).collect();
    let has = |kind: &str, at: [i32; 2]| {
        events
            .iter()
            .any(|it| it["kind"] == kind && it["at"] == json!(at) && it["held"] == json!(["shift"]))
    };
    assert!(has("press", start) && has("motion", corner) && has("release", end), "{events:?}");
    assert!(events.iter().filter(|it| it["kind"] == "press").all(|it| it["what"] == "3"));
}

#[test]
fn words_in_pixels_are_a_target_in_a_window_and_its_menu() {
    let desktop = Desktop::linux();
    let mut editor = desktop.command("mousepad");
    let _app = desktop.launch(editor.env("NO_AT_BRIDGE", "1"), "Mousepad");
    let mut server = desktop.serve();
    server.wait_for_reply("Read", json!({"mode": "ocr"}), r#" "Search""#);
    server.ok("Click", json!({"target": r#"ocr "Help""#}));
    server.wait_for_reply("Read", json!({"mode": "ocr"}), "About");
    server.ok("Click", json!({"target": r#"ocr "About""#}));
    desktop.wait_for_window("About");
}
