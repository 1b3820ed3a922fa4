//! Whole tasks on Linux apps, each in as few calls as a model would need, and judged from outside.
#![cfg(target_os = "linux")]

#[path = "linux_input/apps.rs"]
mod apps;

use std::fs;

use apps::{fixture, output, records, serve, state};
use lab::{App, Client, Desktop, Reply, Value, json, wait_eq, wait_until};

fn batch(server: &mut Client, steps: &[(&str, Value)]) -> Reply {
    let steps: Vec<_> =
        steps.iter().map(|(tool, args)| json!({"tool": tool, "args": args})).collect();
    server.ok("Batch", json!({"steps": steps}))
}

fn order(desktop: &Desktop) -> App {
    fixture(desktop, "order", &[], "Order")
}

fn saved(path: &std::path::Path) -> String {
    fs::read_to_string(path).unwrap_or_default()
}

#[test]
fn multiply_on_a_calculator_in_one_small_call() {
    let desktop = Desktop::linux();
    let _calculator = desktop.launch(&mut desktop.command("galculator"), "galculator");
    let mut server = serve(&desktop);
    let keys = ["3", "7", "*", "2", "4", "="];
    let reply =
        batch(&mut server, &keys.map(|key| ("Click", json!({"target": format!("{key:?}")}))));
    reply.assert_contains("888");
    assert!(reply.raw().to_string().len() < 1500, "{reply}");

    server.ok("Shortcut", json!({"shortcut": "ctrl+c"}));
    assert_eq!(output(&desktop, "xclip -o -selection clipboard"), "888");
}

#[test]
fn replace_one_sentence_and_save_through_the_file_dialog() {
    let desktop = Desktop::linux();
    let draft = desktop.write("draft.txt", "Dear 😀 team. We ship on Monday. Thanks.\n");
    let _editor = desktop.launch(desktop.command("mousepad").arg(&draft), "draft.txt");
    let copy = desktop.path("final.txt");
    batch(
        &mut serve(&desktop),
        &[
            (
                "Act",
                json!({"target": "edit", "action": "select_text", "value": "We ship on Monday."}),
            ),
            ("Type", json!({"target": "edit", "text": "We ship on Friday."})),
            ("Act", json!({"action": "menu", "value": "File > Save As"})),
            ("Type", json!({"target": "edit \"Name\"", "text": copy, "clear": true})),
            ("Click", json!({"target": "button \"Save\""})),
        ],
    );
    wait_eq(|| saved(&copy), "Dear 😀 team. We ship on Friday. Thanks.\n");
    assert!(saved(&draft).contains("Monday"));
}

#[test]
fn leave_an_open_dialog_to_the_person() {
    let desktop = Desktop::linux();
    let _editor = desktop.launch(&mut desktop.command("mousepad"), "Mousepad");
    let mut server = serve(&desktop);
    server.ok("Act", json!({"action": "menu", "value": "File > Save As"}));
    wait_until("the dialog has the keys", || desktop.wait_for_window("Save As").active);
    server.close();
    desktop.person().tap("escape");
    wait_eq(|| desktop.list_windows().len(), 1);
}

#[test]
fn change_a_line_in_a_qt_editor_and_save_by_its_menu() {
    let desktop = Desktop::linux();
    let settings = desktop.write("app.ini", "host = a\nport = 80\nuser = b\n");
    let _editor = desktop.launch(desktop.command("featherpad").arg(&settings), "app.ini");
    batch(
        &mut serve(&desktop),
        &[
            ("Act", json!({"target": "edit:1", "action": "select_text", "value": "port = 80"})),
            ("Type", json!({"target": "edit:1", "text": "port = 8443"})),
            ("Act", json!({"action": "menu", "value": "File > Save"})),
        ],
    );
    wait_eq(|| saved(&settings), "host = a\nport = 8443\nuser = b\n");
}

#[test]
fn follow_a_menu_path_through_a_submenu() {
    let desktop = Desktop::linux();
    let note = desktop.write("note.txt", "quiet words\n");
    let _editor = desktop.launch(desktop.command("mousepad").arg(&note), "note.txt");
    let menu = |path| ("Act", json!({"action": "menu", "value": path}));
    let paths = ["Edit > Select All", "Edit > Convert > To Uppercase", "File > Save"];
    batch(&mut serve(&desktop), &paths.map(menu));
    wait_eq(|| saved(&note), "QUIET WORDS\n");
}

#[test]
fn launch_an_editor_write_and_decline_to_save() {
    let desktop = Desktop::linux();
    let mut server = serve(&desktop);
    let question = batch(
        &mut server,
        &[
            ("App", json!({"name": "mousepad"})),
            ("Type", json!({"target": "edit", "text": "scrap"})),
            ("Window", json!({"mode": "close", "window": "Mousepad"})),
        ],
    );
    server.ok("Click", json!({"label": question.label("button \"Don't Save\"")}));
    wait_eq(|| desktop.list_windows(), []);
}

#[test]
fn fill_in_a_form_with_a_combo_box_and_a_slider() {
    let desktop = Desktop::linux();
    let order = order(&desktop);
    batch(
        &mut serve(&desktop),
        &[
            ("Type", json!({"target": "edit \"Name\"", "text": "Zoë\tKraków"})),
            ("Act", json!({"target": "combo box", "action": "select", "value": "Large"})),
            ("Act", json!({"target": "slider \"Quantity\"", "action": "set_value", "value": "42"})),
            ("Act", json!({"target": "Cherries", "action": "select"})),
        ],
    );
    let expected = json!({
        "name": "Zoë", "city": "Kraków", "size": "Large", "quantity": 42, "gift": false,
        "fruits": ["Cherries"], "status": "Open",
    });
    wait_eq(|| state(&order), expected);
}

#[test]
fn pick_from_a_combo_box_by_clicking_what_the_reply_lists() {
    let desktop = Desktop::linux();
    let order = order(&desktop);
    let mut server = serve(&desktop);
    let opened = server.ok("Click", json!({"target": "combo box"}));
    server.ok("Click", json!({"label": opened.label("\"Medium\"")}));
    wait_eq(|| state(&order)["size"].take(), "Medium");
}

#[test]
fn checking_twice_changes_a_box_once() {
    let desktop = Desktop::linux();
    let order = order(&desktop);
    let mut server = serve(&desktop);
    for action in ["check", "check", "uncheck", "uncheck"] {
        let reply = server.ok("Act", json!({"target": "Gift", "action": action}));
        reply.assert_contains("Effect: confirmed");
    }
    server.ok("Type", json!({"target": "edit \"Name\"", "text": "x"}));
    let gifts = || records(&order).iter().map(|state| state["gift"].clone()).collect::<Vec<_>>();
    wait_eq(gifts, [true, false, false]);
}

#[test]
fn answer_a_modal_dialog_from_the_reply_that_reported_it() {
    let desktop = Desktop::linux();
    let order = order(&desktop);
    let mut server = serve(&desktop);
    for (tool, args, answer, status) in [
        ("Click", json!({"target": "Discard"}), "button \"No\"", "Kept"),
        ("Act", json!({"target": "Discard", "action": "press"}), "button \"Yes\"", "Discarded"),
    ] {
        let question = server.ok(tool, args);
        question.assert_contains("Discard this order?");
        server.ok("Click", json!({"label": question.label(answer)}));
        wait_eq(|| state(&order)["status"].take(), status);
    }
}

#[test]
fn fill_in_a_covered_form_while_the_person_types_elsewhere() {
    let desktop = Desktop::linux();
    let order = order(&desktop);
    let cover = fixture(&desktop, "canvas", &["Cover", "noise"], "Cover");
    wait_until("the cover has the keys", || desktop.wait_for_window("Cover").active);
    let (mut server, person) = (serve(&desktop), desktop.person());
    let pointer = person.pointer();

    person.tap("a");
    let typing =
        json!({"window": "Order", "target": "edit \"City\"", "text": "Oslo", "background": true});
    let pending = server.begin("Type", typing);
    person.tap("b");
    server.finish(pending).assert_contains("Effect: confirmed");
    person.tap("c");
    server.ok("Click", json!({"window": "Order", "target": "Gift", "background": true}));
    person.tap("d");

    wait_eq(
        || ["city", "gift"].map(|field| state(&order)[field].take()),
        [json!("Oslo"), json!(true)],
    );
    let keys =
        || records(&cover).iter().filter_map(|it| it.get("what").cloned()).collect::<Vec<_>>();
    wait_eq(keys, ["a", "b", "c", "d"]);
    assert_eq!(person.pointer(), pointer);
    assert!(desktop.wait_for_window("Cover").active);
}

#[test]
fn look_at_a_covered_form_without_raising_it() {
    let desktop = Desktop::linux();
    let _order = order(&desktop);
    let _cover = fixture(&desktop, "canvas", &["Cover", "noise"], "Cover");
    wait_until("the cover has the keys", || desktop.wait_for_window("Cover").active);
    let mut server = serve(&desktop);

    let words = server.ok("Read", json!({"window": "Order", "mode": "ocr"}));
    words.assert_contains("Gift").assert_contains("it is behind");
    server.ok("Screenshot", json!({"window": "Order"})).assert_contains("leaves out");
    assert!(desktop.wait_for_window("Cover").active);
}

#[test]
fn see_only_what_changed_since_the_last_snapshot() {
    let desktop = Desktop::linux();
    let order = order(&desktop);
    let mut server = serve(&desktop);
    let gift = server.ok("Snapshot", json!({})).line("\"Gift\"");
    let [x, y] = gift.point;
    output(&desktop, &format!("xdotool mousemove {x} {y} click 1"));
    wait_eq(|| state(&order)["gift"].take(), true);

    let diff = server.ok("Snapshot", json!({"diff": true}));
    assert_eq!(diff.label("[toggle:on]"), gift.label);
    assert!(diff.find("Discard").is_none(), "{diff}");
    assert_eq!(server.ok("Snapshot", json!({"diff": true})).lines(), []);
}

#[test]
fn page_through_a_large_window_and_narrow_to_one_part() {
    let desktop = Desktop::linux();
    let _factory = desktop.launch(&mut desktop.command("gtk3-widget-factory"), "");
    let mut server = serve(&desktop);
    let mut labels = |args| {
        let lines = server.ok("Snapshot", args).lines();
        lines.iter().map(|line| line.label).collect::<Vec<_>>()
    };
    wait_until("the window is laid out", || labels(json!({})).len() > 60);
    let whole = labels(json!({}));
    let pages = [0, 30].map(|offset| labels(json!({"offset": offset, "max_elements": 30})));
    assert_eq!(pages.concat(), whole[..60]);

    let part = server.ok("Snapshot", json!({"target": "table"}));
    part.line("\"Otto\"");
    assert!(part.find("check box \"checkbutton\"").is_none(), "{part}");
}

#[test]
fn open_a_page_of_a_gtk_4_app() {
    let desktop = Desktop::linux();
    let _demo = desktop.launch(&mut desktop.command("gtk4-demo"), "");
    batch(
        &mut serve(&desktop),
        &[
            ("Click", json!({"target": "\"Assistant\""})),
            ("Click", json!({"target": "button \"Run\""})),
        ],
    );
    desktop.wait_for_window("Page 1");
}

#[test]
fn operate_a_window_without_a_tree_by_ocr() {
    let desktop = Desktop::linux();
    let canvas = fixture(&desktop, "canvas", &["Cockpit", "words"], "Cockpit");
    let mut server = serve(&desktop);
    server.ok("Snapshot", json!({})).assert_contains("ocr");

    let read = lab::wait_for("the words are drawn", || {
        let read = server.ok("Read", json!({"window": "Cockpit", "mode": "ocr"}));
        if read.contains("\"Fuel level 73\"") { Ok(read) } else { Err(read) }
    });
    let point = read.text().lines().find_map(|line| line.strip_suffix(") \"Abort mission\""));
    let point = point.unwrap_or_else(|| panic!("no line of its own in {read}"));
    server.ok("Click", json!({"loc": format!("[{}]", &point[1..])}));
    wait_until("the word is hit", || records(&canvas).contains(&json!({"hit": "Abort mission"})));
}
