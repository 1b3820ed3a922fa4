//! The person takes the desktop back.

use lab::{Client, Compositor, Desktop, Pending, json, wait_eq, wait_until};

use crate::let_in;
use crate::pad::{MARK, Pad, Toolkit, on_pad, typing};

/// Longer than any test, so that the desktop stays the person's.
const LONG_IDLE: [&str; 2] = ["--control-idle-timeout", "3600"];

/// The X keycode of Shift.
const SHIFT: &str = "50";

fn scene(compositor: Compositor) -> (Desktop, Client, Pad) {
    let desktop = Desktop::wayland(compositor);
    let mut server = let_in(&desktop, &LONG_IDLE);
    let pad = Pad::open(&desktop, &mut server, Toolkit::Gtk3);
    (desktop, server, pad)
}

pub fn state(server: &mut Client) -> String {
    server.ok("ControlStatus", json!({})).json()["state"].as_str().unwrap().to_owned()
}

/// Starts a slow drag with Shift held, and returns once the pad has both.
pub fn begin_drag(server: &mut Client, pad: &Pad) -> Pending {
    let [x, y] = server.ok("Find", on_pad(MARK)).line(MARK).point;
    let drag = json!({"drag": true, "from_loc": [x - 100, y], "loc": [x + 100, y], "modifiers": "shift", "duration": 10});
    let drag = server.begin("Move", drag);
    wait_eq(|| pad.heard("off by").len(), 1);
    drag
}

/// Starts more keys than any test waits for, and returns once the pad has the first.
pub fn begin_long_text(server: &mut Client, pad: &Pad) -> Pending {
    let mut long = typing(&"Ab".repeat(10_000));
    long["method"] = "keys".into();
    let typing = server.begin("Type", long);
    wait_until("typing starts", || !pad.note().is_empty());
    typing
}

pub fn assert_all_released(pad: &Pad) {
    wait_until("the button comes up", || !pad.heard("let go").is_empty());
    let count = |kind| pad.heard(kind).iter().filter(|code| *code == SHIFT).count();
    wait_until("Shift comes up", || count("down") > 0 && count("up") > 0);
}

under! {
    [gnome, plain_gnome, kde, sway]
    fn the_chord_stops_a_drag_and_then_even_background_calls(compositor: Compositor) {
        let (desktop, mut server, pad) = scene(compositor);
        let drag = begin_drag(&mut server, &pad);
        desktop.seat().tap("ctrl+alt+shift+backspace");
        assert_eq!(server.finish(drag).code(), "CONTROL_PREEMPTED");
        assert_all_released(&pad);
        let press = json!({"window": "Pad", "target": MARK, "background": true});
        server.wait_for_reply("Click", press, "stop chord");
    }

    [gnome, kde, sway]
    fn the_mouse_stops_a_long_text(compositor: Compositor) {
        let (desktop, mut server, pad) = scene(compositor);
        let typing = begin_long_text(&mut server, &pad);
        wait_until("the mouse is noticed", || {
            desktop.seat().move_by(3, 0);
            server.is_answered(typing)
        });
        assert_eq!(server.finish(typing).code(), "CONTROL_PREEMPTED");
        assert!(pad.note().len() < 20_000);
    }

    [gnome, kde, sway]
    fn a_key_is_the_persons_and_another_servers_input_is_not(compositor: Compositor) {
        let (desktop, mut server, pad) = scene(compositor);
        let mut other = desktop.serve();
        other.ok("Type", typing(&"other ".repeat(20)));
        pad.assert_click_lands(&mut server, "after another server's text");
        assert_eq!(state(&mut server), "ai");
        wait_until("the key is noticed", || {
            desktop.seat().tap("a");
            state(&mut server) == "user"
        });
    }

    [gnome, kde, sway]
    fn what_a_killed_server_held_comes_up(compositor: Compositor) {
        // Letting a server in taps Shift, which the pad must not hear.
        let desktop = Desktop::wayland(compositor);
        let mut next = let_in(&desktop, &["--no-control"]);
        let mut server = let_in(&desktop, &[]);
        let pad = Pad::open(&desktop, &mut server, Toolkit::Gtk3);
        begin_drag(&mut server, &pad);
        server.process().kill();
        next.ok("Move", on_pad(MARK));
        assert_all_released(&pad);
    }
}
