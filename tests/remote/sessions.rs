//! Clients that come, share the desktop, and go.

use lab::{Desktop, Value, json, wait_eq, wait_until};

use crate::wire::{Server, call, initialize};

#[test]
fn each_version_is_served_at_both_paths_with_and_without_sessions() {
    let desktop = Desktop::windowless();
    for flags in [&[][..], &["--stateless-http"]] {
        let server = Server::start(&desktop, flags);
        for version in ["2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25"] {
            let mut hello = server.post(&initialize(version)).path("/mcp/").send();
            assert_eq!(hello.message()["result"]["protocolVersion"], version);
            assert_eq!(hello.header("mcp-session-id").is_some(), flags.is_empty());
            let mut request = server
                .post(&call("ControlStatus", Value::Null))
                .header("Mcp-Protocol-Version", version);
            if let Some(id) = hello.header("mcp-session-id") {
                request = request.header("Mcp-Session-Id", id);
            }
            assert_eq!(request.send().reply().json()["policy"], "relaxed");
        }

        let mut newest = call("ControlStatus", json!({}));
        newest["params"]["_meta"] = json!({
            "io.modelcontextprotocol/protocolVersion": "2026-07-28",
            "io.modelcontextprotocol/clientInfo": {"name": "test", "version": "1"},
            "io.modelcontextprotocol/clientCapabilities": {},
        });
        let request = server.post(&newest).header("Mcp-Protocol-Version", "2026-07-28");
        let request =
            request.header("Mcp-Method", "tools/call").header("Mcp-Name", "ControlStatus");
        assert_eq!(request.send().reply().json()["policy"], "relaxed");
    }
}

#[test]
fn an_ended_session_is_not_found() {
    let desktop = Desktop::windowless();
    let server = Server::start(&desktop, &[]);
    let session = server.session();
    assert_eq!(
        server.request("DELETE", "/mcp").header("Mcp-Session-Id", &session.id).send().status,
        202
    );
    assert_eq!(session.post(&call("ControlStatus", json!({}))).send().status, 404);
}

fn long_drag() -> Value {
    call("Move", json!({"from_loc": [100, 100], "loc": [600, 500], "drag": true, "duration": 10}))
}

/// `connection` is the one that the drag's client is waiting on.
fn assert_breaking_cancels_the_drag(desktop: &Desktop, server: &Server, connection: impl Sized) {
    wait_eq(|| desktop.held(), ["left button"]);
    drop(connection);
    server.process.wait_for_output("Move: CANCELLED");
    wait_until("the button is released", || desktop.held().is_empty());
}

lab::on_both! {
    fn a_vanished_client_leaves_no_button_down_and_the_next_may_act(desktop: &Desktop) {
        let server = Server::start(desktop, &[]);
        let (first, second) = (server.session(), server.session());
        let dragging = first.post(&long_drag()).send();
        wait_eq(|| second.call("ControlStatus", json!({})).json()["state"].clone(), "ai");
        assert_breaking_cancels_the_drag(desktop, &server, dragging);
        second.call("Move", json!({"loc": [50, 50]})).assert_contains("(50,50)");
    }

    fn a_vanished_stateless_client_leaves_no_button_down(desktop: &Desktop) {
        let server = Server::start(desktop, &["--stateless-http"]);
        assert_breaking_cancels_the_drag(desktop, &server, server.post(&long_drag()).send());
    }

    fn a_broken_event_stream_leaves_no_button_down(desktop: &Desktop) {
        let server = Server::start(desktop, &["--transport", "sse"]);
        let mut events = server.request("GET", "/sse").send();
        let path = events.event();
        for message in [initialize("2024-11-05"), long_drag()] {
            assert_eq!(server.post(&message).path(&path).send().status, 202);
        }
        assert_breaking_cancels_the_drag(desktop, &server, events);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn one_clients_snapshot_does_not_use_up_anothers_diff() {
    let desktop = Desktop::linux();
    let _calculator = desktop.launch(&mut desktop.command("galculator"), "galculator");
    let server = Server::start(&desktop, &[]);
    let (watcher, actor) = (server.session(), server.session());
    let seven = lab::wait_for("the keys show", || {
        watcher.call("Snapshot", json!({})).find(r#"button "7""#).ok_or("no such key")
    });
    for _ in 0..3 {
        assert!(!actor.call("Click", json!({"label": seven.label})).is_error());
    }
    wait_until("the actor sees 777", || actor.call("Snapshot", json!({})).contains("777"));
    let diff = watcher.call("Snapshot", json!({"diff": true}));
    assert!(diff.contains("777") && !diff.contains(r#"button "8""#), "{diff}");
}

#[cfg(target_os = "linux")]
#[test]
fn sigterm_answers_running_calls_and_ends_the_server() {
    let desktop = Desktop::windowless();
    let mut server = Server::start(&desktop, &[]);
    let mut wait = call("Wait", json!({"duration": 300}));
    wait["params"]["_meta"] = json!({"progressToken": 1});
    let mut waiting = server.session().post(&wait).send();
    assert_eq!(waiting.message()["method"], "notifications/progress");
    server.process.terminate();
    let answer = std::iter::repeat_with(|| waiting.message()).find(|it| it["id"] == 1).unwrap();
    assert_eq!(lab::Reply::new(answer["result"].clone()).code(), "CANCELLED");
    assert_eq!(server.process.finish().code, Some(0));
}

#[cfg(target_os = "linux")]
#[test]
fn a_selection_is_typed_over_by_a_later_request_with_no_session() {
    let desktop = Desktop::linux();
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/wayland/pad_gtk.py");
    let pad = desktop.launch(desktop.python(script).args(["3", "Pad"]), "Pad");
    let server = Server::start(&desktop, &["--stateless-http"]);
    for (tool, arguments) in [
        ("WaitFor", json!({"condition": "element_exists", "target": "edit"})),
        ("Type", json!({"target": "edit", "text": "one two three"})),
        ("Act", json!({"target": "edit", "action": "select_text", "value": "two"})),
        ("Type", json!({"target": "edit", "text": "2"})),
    ] {
        let reply = server.post(&call(tool, arguments)).send().reply();
        assert!(!reply.is_error(), "{reply}");
    }
    pad.wait_for_output("note one 2 three\n");
}
