//! A person takes the desktop back. Their stand-in exists on Linux hosts only.

use lab::{Client, Desktop, Reply, json, wait_eq, wait_until};

use crate::pad::{NOTES, Pad, assert_nothing_held, state};

/// Longer than any test, so that the desktop stays the person's.
const LONG_IDLE: [&str; 2] = ["--control-idle-timeout", "3600"];

/// The pad, with the person's pointer over it, and a server that is watching.
fn scene(desktop: &Desktop, flags: &[&str]) -> (Pad, Client) {
    let pad = Pad::launch(desktop);
    desktop.person().move_to(pad.blank(0));
    let mut server = desktop.serve_with(flags);
    state(&mut server);
    (pad, server)
}

fn shake_until(desktop: &Desktop, mut noticed: impl FnMut() -> bool) {
    wait_until("the shaking is noticed", || {
        [60, -60].repeat(8).into_iter().for_each(|step| desktop.person().move_by(step, 0));
        noticed()
    });
}

#[track_caller]
fn assert_preempted(reply: &Reply) {
    assert_eq!(reply.code(), "CONTROL_PREEMPTED", "{reply}");
    let status = &reply.json()["status"];
    assert_eq!(status["state"], "user");
    assert!(status["executed_steps"].as_u64() > Some(0), "{reply}");
}

lab::on_both! {
    fn a_key_stops_a_long_type_and_reaches_its_app(desktop: &Desktop) {
        let (pad, mut server) = scene(desktop, &LONG_IDLE);
        let typing = server.begin("Type", json!({"target": NOTES, "text": "Ab".repeat(10_000), "method": "keys"}));
        wait_until("typing starts", || pad.field("Notes").0 > 0);
        desktop.person().tap("z");

        let reply = server.finish(typing);
        assert_preempted(&reply);
        reply.assert_contains("of 20000 characters");
        assert_nothing_held(desktop);
        wait_until("the person's key arrives", || pad.field("Notes").1.contains(['z', 'Z']));
        assert!(pad.field("Notes").0 < 20_000);
    }

    fn shaking_stops_a_drag_and_releases_its_button(desktop: &Desktop) {
        let (pad, mut server) = scene(desktop, &LONG_IDLE);
        let drag = pad.begin_drag(desktop, &mut server);
        shake_until(desktop, || server.is_answered(drag));
        assert_preempted(&server.finish(drag));
        assert_nothing_held(desktop);
    }

    fn a_button_that_the_person_holds_too_stays_down_until_they_let_go(desktop: &Desktop) {
        let (pad, mut server) = scene(desktop, &LONG_IDLE);
        let drag = pad.begin_drag(desktop, &mut server);
        desktop.person().press("left button");
        assert_preempted(&server.finish(drag));
        assert_eq!(desktop.held(), ["left button"]);
        desktop.person().release("left button");
        assert_nothing_held(desktop);
    }

    fn jitter_fails_no_call(desktop: &Desktop) {
        let (pad, mut server) = scene(desktop, &[]);
        let drag = pad.begin_drag(desktop, &mut server);
        let mut step = 1;
        wait_until("the jitter is noticed", || {
            step = -step;
            desktop.person().move_by(0, step);
            state(&mut server) == "takeover_pending"
        });
        let reply = server.finish(drag);
        assert!(!reply.is_error(), "{reply}");
        server.ok("Type", json!({"target": NOTES, "text": "steady"}));
        pad.expect("Notes", "steady");
    }

    fn the_chord_stops_a_batch_and_background_work(desktop: &Desktop) {
        let (pad, mut server) = scene(desktop, &LONG_IDLE);
        let step = |text| json!({"tool": "Type", "args": {"target": NOTES, "text": text}});
        let steps = json!([step("first"), {"tool": "Wait", "args": {"duration": 300}}, step("!")]);
        let batch = server.begin("Batch", json!({"steps": steps}));
        pad.expect("Notes", "first");
        desktop.person().tap("ctrl+alt+shift+backspace");

        assert_preempted(&server.finish(batch));
        let unseen = json!({"target": NOTES, "text": "", "background": true});
        wait_until("background work is refused", || {
            let reply = server.call("Type", unseen.clone());
            reply.is_error() && reply.code() == "USER_CONTROL"
        });
        assert_eq!(pad.field("Notes").1, "first");
    }

    fn observing_and_background_work_go_on_while_the_person_is_active(desktop: &Desktop) {
        let (pad, mut server) = scene(desktop, &LONG_IDLE);
        shake_until(desktop, || state(&mut server) == "user");

        let refusal = server.call("Click", json!({"loc": pad.blank(0)}));
        assert_eq!(refusal.code(), "USER_CONTROL");
        assert!(refusal.json()["status"]["wait_seconds"].as_f64() > Some(3000.0));
        let label = server.ok("Snapshot", json!({})).label(NOTES);
        server.ok("Type", json!({"label": label, "text": "aside", "background": true}));
        pad.expect("Notes", "aside");
        assert_eq!(pad.presses(), 0);
    }

    fn the_stricter_policies_make_more_wait_for_the_person(desktop: &Desktop) {
        let calls = [
            ("DisplayInventory", json!({})),
            ("Clipboard", json!({"mode": "set", "text": "x"})),
        ];
        for (policy, refused) in [("balanced", [false, true]), ("strict", [true, true])] {
            let flags = [LONG_IDLE, ["--control-policy", policy]].concat();
            let (_pad, mut server) = scene(desktop, &flags);
            shake_until(desktop, || state(&mut server) == "user");
            let replies = calls.clone().map(|(tool, arguments)| server.call(tool, arguments));
            assert_eq!(replies.map(|reply| reply.contains("USER_CONTROL")), refused, "{policy}");
        }
    }

    fn control_returns_after_the_idle_time_and_the_client_is_told(desktop: &Desktop) {
        let (pad, mut server) = scene(desktop, &["--control-idle-timeout", "0.5"]);
        desktop.person().tap("shift");
        for event in ["USER_CONTROL", "AI_CONTROL_AVAILABLE"] {
            let notice = server.incoming("notifications/message")["params"].take();
            assert_eq!([&notice["level"], &notice["logger"]], ["notice", "windows-mcp.control"]);
            assert_eq!(notice["data"]["event"], event);
        }
        wait_eq(|| state(&mut server), "ready");
        server.ok("Type", json!({"target": NOTES, "text": "back"}));
        pad.expect("Notes", "back");
    }

    fn a_key_held_since_before_the_server_started_refuses_input(desktop: &Desktop) {
        let pad = Pad::launch(desktop);
        desktop.person().press("shift");
        wait_eq(|| desktop.held(), ["shift"]);
        let mut server = desktop.serve_with(&["--control-idle-timeout", "0.1"]);
        let click = json!({"loc": pad.blank(0)});
        assert_eq!(server.call("Click", click.clone()).code(), "PHYSICAL_INPUT_HELD");
        desktop.person().release("shift");
        wait_until("a click is let in", || !server.call("Click", click.clone()).is_error());
        wait_eq(|| pad.presses(), 1);
    }

    fn without_control_the_person_stops_nothing(desktop: &Desktop) {
        let (pad, mut server) = scene(desktop, &["--no-control"]);
        desktop.person().tap("shift");
        server.ok("Type", json!({"target": NOTES, "text": "regardless"}));
        pad.expect("Notes", "regardless");
        assert_eq!(state(&mut server), "disabled");
    }
}
