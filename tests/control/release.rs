//! Nothing stays down, and nothing is mixed up, however a call ends.

use lab::{Desktop, json, wait_eq};

use crate::pad::{NOTES, Pad, assert_nothing_held, state};

lab::on_both! {
    fn a_cancelled_drag_releases_its_button_and_lets_the_next_call_in(desktop: &Desktop) {
        let (pad, mut server) = (Pad::launch(desktop), desktop.serve());
        let drag = pad.begin_drag(desktop, &mut server);
        server.cancel(drag);
        assert_nothing_held(desktop);
        server.ok("Type", json!({"target": NOTES, "text": "next"}));
        pad.expect("Notes", "next");
    }

    fn a_client_that_vanishes_in_a_drag_leaves_nothing_down(desktop: &Desktop) {
        let (pad, mut server) = (Pad::launch(desktop), desktop.serve());
        pad.begin_drag(desktop, &mut server);
        server.close();
        assert_nothing_held(desktop);
    }

    fn observing_does_not_wait_for_a_gated_call(desktop: &Desktop) {
        let (pad, mut server) = (Pad::launch(desktop), desktop.serve());
        let steps = json!([
            {"tool": "Click", "args": {"loc": pad.blank(0)}},
            {"tool": "Wait", "args": {"duration": 300}},
        ]);
        let batch = server.begin("Batch", json!({"steps": steps}));
        wait_eq(|| pad.presses(), 1);
        let queued = server.begin("Click", json!({"loc": pad.blank(100)}));
        server.ok("Snapshot", json!({})).line(NOTES);
        assert!(!server.is_answered(queued));
        server.cancel(batch);
        wait_eq(|| pad.presses(), 2);
    }

    fn two_servers_neither_interleave_nor_take_each_other_for_a_person(desktop: &Desktop) {
        let pad = Pad::launch(desktop);
        let mut servers = [desktop.serve(), desktop.serve()];
        servers.iter_mut().for_each(|server| assert_eq!(state(server), "ready"));
        let [a, b] = ["a", "b"].map(|letter| letter.repeat(300));
        let typing = |text| json!({"target": NOTES, "text": text, "caret_position": "end", "method": "keys"});
        let calls = [servers[0].begin("Type", typing(&a)), servers[1].begin("Type", typing(&b))];
        for (server, call) in servers.iter_mut().zip(calls) {
            let reply = server.finish(call);
            assert!(!reply.is_error(), "{reply}");
        }
        wait_eq(|| pad.field("Notes").0, 600);
        let text = pad.field("Notes").1;
        assert!(text == format!("{a}{b}") || text == format!("{b}{a}"), "{text}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_server_that_is_told_to_end_in_a_drag_leaves_nothing_down() {
    let desktop = Desktop::linux();
    let (pad, mut server) = (Pad::launch(&desktop), desktop.serve());
    pad.begin_drag(&desktop, &mut server);
    server.process().terminate();
    lab::wait_until("the server ends", || server.process().exit_status().is_some());
    assert_nothing_held(&desktop);
}

lab::on_both! {
    fn a_new_server_releases_what_a_killed_one_held(desktop: &Desktop) {
        let (pad, mut killed) = (Pad::launch(desktop), desktop.serve());
        pad.begin_drag(desktop, &mut killed);
        killed.process().kill();
        assert_eq!(desktop.held(), ["left button"]);
        desktop.serve().ok("Type", json!({"target": NOTES, "text": "next"}));
        assert_nothing_held(desktop);
        pad.expect("Notes", "next");
    }
}
