use lab::{Desktop, json, wait_eq};

use crate::recorder::{Recorder, spot};

#[test]
fn every_button_clicks_once_or_twice_on_the_very_pixel() {
    let desktop = Desktop::windows();
    let mut recorder = Recorder::launch(&desktop);
    let mut server = desktop.serve();

    for (x, button) in [(0, "left"), (201, "right"), (399, "middle")] {
        let held = if button == "left" { " +left" } else { "" };
        for (y, presses) in [(0, &["down"][..]), (399, &["down", "double"])] {
            let loc = recorder.at(x, y);
            server.ok("Click", json!({"loc": loc, "button": button, "clicks": presses.len()}));
            let at = spot(loc);
            let click =
                |press| [format!("{button} {press} {at}{held}"), format!("{button} up {at}")];
            recorder.expect(&presses.iter().flat_map(click).collect::<Vec<_>>());
        }
    }
}

#[test]
fn a_triple_click_is_one_gesture_and_two_clicks_are_two() {
    let desktop = Desktop::windows();
    let mut recorder = Recorder::launch(&desktop);
    let mut server = desktop.serve();
    let click = |press, loc| {
        [format!("left {press} {} +left", spot(loc)), format!("left up {}", spot(loc))]
    };

    let loc = recorder.at(50, 50);
    server.ok("Click", json!({"loc": loc, "clicks": 3}));
    recorder.expect(&[click("down", loc), click("double", loc), click("down", loc)].concat());

    let loc = recorder.at(250, 250);
    let step = json!({"tool": "Click", "args": {"loc": loc}});
    server.ok("Batch", json!({"steps": [step, step]}));
    recorder.expect(&[click("down", loc), click("down", loc)].concat());
}

#[test]
fn moving_and_hovering_press_nothing() {
    let desktop = Desktop::windows();
    let mut recorder = Recorder::launch(&desktop);
    let mut server = desktop.serve();

    for (tool, args) in [
        ("Move", json!({"loc": recorder.at(17, 333)})),
        ("Click", json!({"loc": recorder.at(333, 17), "clicks": 0})),
    ] {
        server.ok(tool, args.clone());
        let arrival = format!("move ({},{})", args["loc"][0], args["loc"][1]);
        wait_eq(|| recorder.moves().pop(), Some(arrival));
    }
    assert_eq!(server.call("Click", json!({"loc": [-90_000, 5]})).code(), "INVALID_ARGUMENT");
    recorder.expect(&[""; 0]);
}

#[test]
fn a_drag_holds_the_button_along_its_way() {
    let desktop = Desktop::windows();
    let mut recorder = Recorder::launch(&desktop);
    let (from, to) = (recorder.at(20, 30), recorder.at(380, 310));

    desktop.serve().ok("Move", json!({"from_loc": from, "loc": to, "drag": true, "duration": 0.5}));

    recorder.expect(&[format!("left down {} +left", spot(from)), format!("left up {}", spot(to))]);
    let last_held = recorder.moves().into_iter().rfind(|line| line.ends_with("+left"));
    assert_eq!(last_held, Some(format!("move {} +left", spot(to))));
}

#[test]
fn the_wheel_turns_by_whole_notches_and_sideways_with_shift() {
    let desktop = Desktop::windows();
    let mut recorder = Recorder::launch(&desktop);
    let mut server = desktop.serve();
    let loc = recorder.at(120, 80);

    let mut scroll = |axis, direction, times| {
        let args = json!({"loc": loc, "type": axis, "direction": direction, "wheel_times": times});
        server.ok("Scroll", args);
    };
    let notch = |delta, held| format!("wheel {delta} {}{held}", spot(loc));

    for (direction, delta) in [("right", -120), ("left", 120)] {
        scroll("horizontal", direction, 1);
        recorder.expect(&[
            "key down 10 scan 2A +shift",
            &notch(delta, " +shift"),
            "key up 10 scan 2A",
        ]);
    }
    for (direction, times, delta) in [("down", 3, -120), ("up", 1, 120)] {
        scroll("vertical", direction, times);
        recorder.expect(&vec![notch(delta, ""); times]);
    }
}

#[test]
fn multi_select_holds_control_for_each_click() {
    let desktop = Desktop::windows();
    let mut recorder = Recorder::launch(&desktop);
    let locs = [recorder.at(40, 40), recorder.at(40, 140)];

    desktop.serve().ok("MultiSelect", json!({"locs": locs, "keep": true}));

    let control_click = |at: String| {
        [
            "key down 11 scan 1D +ctrl".to_owned(),
            format!("left down {at} +ctrl +left"),
            format!("left up {at} +ctrl"),
            "key up 11 scan 1D".to_owned(),
        ]
    };
    recorder.expect(&locs.map(spot).map(control_click).concat());
}
