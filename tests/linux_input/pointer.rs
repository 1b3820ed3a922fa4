use lab::{App, Desktop, Value, json, wait_eq};

use crate::apps::{fixture, output, records, serve, state};

/// A blank window, and a point at some distance from its top left corner.
fn canvas(desktop: &Desktop) -> (App, impl Fn(i32, i32) -> [i32; 2] + use<>) {
    let canvas = fixture(desktop, "canvas", &["Canvas"], "Canvas");
    let [left, top, ..] = canvas.window().area;
    (canvas, move |x, y| [left + x, top + y])
}

/// What happened at `point`, apart from the pointer coming there: `press 1`, `scroll down shift`.
fn events_at(canvas: &App, point: [i32; 2]) -> Vec<String> {
    let words = |event: &Value| {
        let held = event["held"].as_array().unwrap().iter().filter(|&held| held != "left");
        let words = [&event["kind"], &event["what"]].into_iter().chain(held);
        words.filter_map(Value::as_str).collect::<Vec<_>>().join(" ")
    };
    let events = records(canvas);
    let there = events.iter().filter(|it| it["at"] == json!(point) && it["kind"] != "motion");
    there.map(words).collect()
}

#[test]
fn each_button_clicks_as_often_as_asked() {
    let desktop = Desktop::linux();
    let (canvas, at) = canvas(&desktop);
    let mut server = serve(&desktop);
    let cases: [(&str, u8, &[&str]); 5] = [
        ("left", 0, &[]),
        ("left", 1, &["press 1", "release 1"]),
        ("right", 1, &["press 3", "release 3"]),
        ("middle", 1, &["press 2", "release 2"]),
        ("left", 2, &["press 1", "release 1", "press 1", "double 1", "release 1"]),
    ];
    for (step, (button, clicks, expected)) in (1..).zip(cases) {
        let point = at(60 * step, 50);
        server.ok("Click", json!({"loc": point, "button": button, "clicks": clicks}));
        assert_eq!(desktop.person().pointer(), point);
        wait_eq(|| events_at(&canvas, point), expected);
    }
}

#[test]
fn left_is_the_primary_button_when_they_are_swapped() {
    let desktop = Desktop::linux();
    let (canvas, at) = canvas(&desktop);
    lab::run(desktop.command("xmodmap").args(["-e", "pointer = 3 2 1 5 4"])).success();
    assert!(output(&desktop, "xmodmap -pp").contains("1              3"));
    let mut server = serve(&desktop);
    server.ok("Click", json!({"loc": at(50, 50)}));
    server.ok("Scroll", json!({"direction": "down"}));
    wait_eq(|| events_at(&canvas, at(50, 50)), ["press 1", "release 1", "scroll down"]);
}

#[test]
fn the_wheel_turns_by_whole_notches() {
    let desktop = Desktop::linux();
    let (canvas, at) = canvas(&desktop);
    let mut server = serve(&desktop);
    server.ok("Scroll", json!({"loc": at(50, 50), "direction": "down", "wheel_times": 3}));
    server.ok("Scroll", json!({"loc": at(90, 50), "direction": "up"}));
    server.ok("Scroll", json!({"loc": at(130, 50), "type": "horizontal", "direction": "right"}));
    wait_eq(|| events_at(&canvas, at(130, 50)), ["scroll right"]);
    assert_eq!(events_at(&canvas, at(50, 50)), ["scroll down"; 3]);
    assert_eq!(events_at(&canvas, at(90, 50)), ["scroll up"]);
    assert_eq!(desktop.held(), [""; 0]);
}

#[test]
fn a_drag_holds_the_button_from_start_to_end() {
    let desktop = Desktop::linux();
    let (canvas, at) = canvas(&desktop);
    let mut server = serve(&desktop);
    server.ok("Move", json!({"loc": at(20, 20)}));
    wait_eq(|| state(&canvas), json!({"kind": "motion", "held": [], "at": at(20, 20)}));

    let (from, to) = (at(40, 40), at(400, 300));
    server.ok("Move", json!({"from_loc": from, "loc": to, "drag": true, "duration": 0.3}));
    wait_eq(|| events_at(&canvas, to), ["release 1"]);
    assert_eq!(events_at(&canvas, from), ["press 1"]);
    let dragged = |event: &Value| event["kind"] == "motion" && event["held"] == json!(["left"]);
    assert!(records(&canvas).iter().any(dragged));
    assert_eq!(desktop.held(), [""; 0]);
}

#[test]
fn multi_select_extends_a_selection_only_with_ctrl() {
    let desktop = Desktop::linux();
    let order = fixture(&desktop, "order", &[], "Order");
    let mut server = serve(&desktop);
    let form = server.ok("Snapshot", json!({}));
    // A GTK list without the focus spends the first Ctrl+click on taking it.
    server.ok("Click", json!({"target": "Apples"}));
    let (locs, labels) = ([form.line("\"Bananas\"").point], [form.label("\"Dates\"")]);
    server.ok("MultiSelect", json!({"locs": locs, "labels": labels, "keep": true}));
    wait_eq(|| state(&order)["fruits"].take(), json!(["Apples", "Bananas", "Dates"]));

    let labels = [form.label("\"Apples\""), form.label("\"Cherries\"")];
    server.ok("MultiSelect", json!({"labels": labels, "press_ctrl": false}));
    wait_eq(|| state(&order)["fruits"].take(), json!(["Cherries"]));
    assert_eq!(desktop.held(), [""; 0]);
}

#[test]
fn a_point_off_the_desktop_is_refused() {
    let desktop = Desktop::linux();
    let before = desktop.person().pointer();
    let reply = serve(&desktop).call("Click", json!({"loc": [5000, 10]}));
    assert_eq!(reply.code(), "INVALID_ARGUMENT");
    assert_eq!(desktop.person().pointer(), before);
}
