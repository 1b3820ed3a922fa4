//! A session on stdio, from its first message to the process's end.

use lab::{Client, Desktop, Pending, Reply, Value, json};

use crate::sdk;

fn modern_meta() -> Value {
    json!({
        "io.modelcontextprotocol/protocolVersion": "2026-07-28",
        "io.modelcontextprotocol/clientInfo": {"name": "test", "version": "1"},
        "io.modelcontextprotocol/clientCapabilities": {},
    })
}

/// Starts a wait that outlasts the test, and returns once it is under way.
fn begin_long_wait(server: &mut Client) -> Pending {
    let call =
        json!({"name": "Wait", "arguments": {"duration": 300}, "_meta": {"progressToken": "p"}});
    let pending = server.send("tools/call", call);
    let progress = server.receive("progress", |it| it["method"] == "notifications/progress");
    assert_eq!(progress["params"]["progressToken"], "p");
    assert_eq!(progress["params"]["total"], 300.0);
    pending
}

#[test]
fn the_official_sdk_lists_and_calls_the_tools() {
    let desktop = Desktop::windowless();
    let mut client = sdk::client(&["stdio", desktop.deskhand_path().to_str().unwrap(), "serve"]);
    client.env("HOME", desktop.home()).env_remove("DISPLAY").env_remove("DBUS_SESSION_BUS_ADDRESS");
    sdk::assert_lists_and_calls(&mut client);
}

#[test]
fn each_protocol_version_is_spoken_as_asked() {
    let desktop = Desktop::windowless();
    for version in ["2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25"] {
        let client = json!({"name": "test", "version": "1"});
        let hello = json!({"protocolVersion": version, "capabilities": {}, "clientInfo": client});
        let result = &Client::spawn(&mut desktop.deskhand(&["serve"])).request("initialize", hello)
            ["result"];
        assert_eq!(result["protocolVersion"], version);
        assert_eq!(
            result["serverInfo"],
            json!({"name": "deskhand", "version": env!("CARGO_PKG_VERSION")})
        );
        assert!(result["instructions"].as_str().unwrap().contains("Snapshot"));
    }
}

#[test]
fn a_client_may_probe_with_discover_and_then_initialize() {
    let desktop = Desktop::windowless();
    let mut server = Client::spawn(&mut desktop.deskhand(&["serve"]));
    assert_eq!(server.request("server/discover", json!({}))["error"]["code"], -32601);
    let found = server.request("server/discover", json!({"_meta": modern_meta()}));
    assert!(
        found["result"]["supportedVersions"].as_array().unwrap().contains(&json!("2026-07-28"))
    );
    server.initialize(json!({}));
    server.ok("ControlStatus", json!({}));
}

#[test]
fn a_client_of_the_newest_version_needs_no_handshake() {
    let desktop = Desktop::windowless();
    let mut server = Client::spawn(&mut desktop.deskhand(&["serve"]));
    let answer =
        server.request("tools/call", json!({"name": "ControlStatus", "_meta": modern_meta()}));
    assert_eq!(Reply::new(answer["result"].clone()).json()["policy"], "relaxed");
}

#[test]
fn a_long_call_reports_progress_and_blocks_no_other() {
    let desktop = Desktop::windowless();
    let mut server = desktop.serve();
    let wait = begin_long_wait(&mut server);
    server.ok("Wait", json!({"duration": 0}));
    assert!(!server.is_answered(wait));
}

#[test]
fn cancelling_a_call_stops_its_work() {
    let desktop = Desktop::windowless();
    let mut server = desktop.serve_with(&["--debug"]);
    let wait = begin_long_wait(&mut server);
    server.cancel(wait);
    server.process().wait_for_output("Wait: CANCELLED");
    assert!(!server.is_answered(wait));
}

#[test]
fn a_piped_script_gets_its_answers() {
    let call = json!({"jsonrpc": "2.0", "id": 1, "method": "tools/list", "params": {"_meta": modern_meta()}});
    let desktop = Desktop::windowless();
    let output =
        lab::run_with_input(&mut desktop.deskhand(&["serve"]), format!("\u{feff}{call}\r\n\r\n"));
    let answer: Value = serde_json::from_str(&output.success()).unwrap();
    assert!(answer["result"]["tools"].is_array());
}

lab::on_both! {
    /// The lab's client fails on any line that is not JSON-RPC.
    fn the_most_verbose_log_stays_off_stdout_and_holds_no_typed_text(desktop: &Desktop) {
        let mut server = Client::start(desktop.deskhand(&["serve", "--debug"]).env("RUST_LOG", "trace"));
        let picture = server.ok("Screenshot", json!({}));
        assert!(picture.image_file().is_some() && picture.raw().get("structuredContent").is_none());
        assert!(server.call("Type", json!({"label": 9999, "text": "CANARY-7731"})).is_error());
        let output = server.close();
        assert!(output.stderr.contains("Screenshot: ok"), "{}", output.stderr);
        assert!(!output.stderr.contains("CANARY-7731"), "{}", output.stderr);
    }

    fn closing_stdin_ends_the_server_and_releases_a_drag(desktop: &Desktop) {
        let mut server = desktop.serve();
        begin_drag(desktop, &mut server);
        assert_eq!(server.close().code, Some(0));
        lab::wait_until("the button is released", || desktop.held().is_empty());
    }
}

fn begin_drag(desktop: &Desktop, server: &mut Client) {
    server.begin(
        "Move",
        json!({"from_loc": [100, 100], "loc": [600, 500], "drag": true, "duration": 10}),
    );
    lab::wait_eq(|| desktop.held(), ["left button"]);
}

#[cfg(target_os = "linux")]
#[test]
fn sigterm_ends_the_server_and_releases_a_drag() {
    let desktop = Desktop::linux();
    let mut server = desktop.serve();
    begin_drag(&desktop, &mut server);
    server.process().terminate();
    let status =
        lab::wait_for("the server ends", || server.process().exit_status().ok_or("it runs"));
    assert_eq!(status.code(), Some(0));
    lab::wait_until("the button is released", || desktop.held().is_empty());
}

#[cfg(target_os = "linux")]
#[test]
fn a_headless_server_brings_its_own_desktop() {
    let desktop = Desktop::none();
    assert_eq!(desktop.serve().call("Screenshot", json!({})).code(), "DESKTOP_UNAVAILABLE");
    let mut server = desktop.serve_with(&["--headless"]);
    assert_eq!(server.ok("DisplayInventory", json!({})).json()[0]["resolution"], "1920x1080");
    assert_eq!(server.close().code, Some(0));
}
