//! A client asks the person before each call, and their answer must not break that call.

use lab::{Client, Desktop, json, wait_until};

use crate::pad::{NOTES, Pad, state};

/// A server under a client that has a window.
fn serve_in_client(desktop: &Desktop, idle_seconds: &str) -> Client {
    let mut client = desktop.python("tests/control/client_gtk.py");
    client.arg(desktop.deskhand_path()).args(["serve", "--control-idle-timeout", idle_seconds]);
    let mut server = Client::start(&mut client);
    desktop.wait_for_window("Chat");
    server.wait_for_reply("Snapshot", json!({"window": "Chat"}), "edit");
    server
}

fn approve(desktop: &Desktop, server: &mut Client) {
    let [left, top, ..] = desktop.wait_for_window("Chat").area;
    desktop.person().move_to([left + 50, top + 50]);
    desktop.person().tap("left button");
    wait_until("the client has the focus", || desktop.wait_for_window("Chat").active);
    state(server);
}

#[test]
fn a_call_runs_after_a_click_in_the_client_and_its_keys_do_not_go_there() {
    let desktop = Desktop::linux();
    let mut server = serve_in_client(&desktop, "3600");
    let pad = Pad::launch(&desktop);
    server.wait_for_reply("Snapshot", json!({}), NOTES);

    approve(&desktop, &mut server);
    server.ok("Type", json!({"target": NOTES, "text": "Oslo"}));
    approve(&desktop, &mut server);
    server.ok("Shortcut", json!({"shortcut": "x"}));
    pad.expect("Notes", "Oslox");
    assert!(!server.process().stderr().contains("message"));
}

#[test]
fn a_call_waits_out_other_input_and_does_not_follow_the_focus() {
    let desktop = Desktop::linux();
    let mut form = lab::Form::native(&desktop);
    let (before, pad) = (form.state(), Pad::launch(&desktop));
    let mut server = desktop.serve_with(&["--control-idle-timeout", "2"]);
    server.wait_for_reply("Snapshot", json!({"window": "Pad"}), NOTES);
    server.ok("Click", json!({"window": "Pad", "target": NOTES}));

    let [left, top, width, height] = desktop.wait_for_window("Profile").area;
    desktop.person().move_to([left + width - 5, top + height - 5]);
    desktop.person().tap("left button");
    wait_until("the person is in the form", || desktop.wait_for_window("Profile").active);
    let reply = server.call("Shortcut", json!({"shortcut": "x"}));
    if reply.is_error() {
        assert_eq!(reply.code(), "NOT_FOREGROUND");
        reply.assert_contains("Pad").assert_contains("Profile");
    } else {
        pad.expect("Notes", "x");
    }
    assert_eq!(form.state(), before);
}
