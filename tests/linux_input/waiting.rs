use lab::{Client, Desktop, Pending, Value, json};

use crate::apps::{fixture, serve};

fn begin_with_progress(server: &mut Client, tool: &str, arguments: Value) -> Pending {
    let call = json!({"name": tool, "arguments": arguments, "_meta": {"progressToken": tool}});
    let pending = server.send("tools/call", call);
    server.receive("progress", |message| message["params"]["progressToken"] == tool);
    pending
}

#[test]
fn long_waits_report_progress_block_nothing_and_can_be_cancelled() {
    let desktop = Desktop::linux();
    let mut server = serve(&desktop);
    let never = json!({"condition": "active_window", "window_name": "Never", "timeout": 120});
    let waits = [
        begin_with_progress(&mut server, "Wait", json!({"duration": 600})),
        begin_with_progress(&mut server, "WaitFor", never),
    ];
    server.ok("Move", json!({"loc": [10, 20]}));
    assert_eq!(desktop.person().pointer(), [10, 20]);
    server.ok("Wait", json!({"duration": 1})).assert_contains("Waited for 1 seconds.");
    for wait in waits {
        assert!(!server.is_answered(wait));
        server.cancel(wait);
    }
    assert_eq!(server.close().code, Some(0));
}

#[test]
fn a_wait_ends_when_another_call_makes_it_true() {
    let desktop = Desktop::linux();
    let _order = fixture(&desktop, "order", &[], "Order");
    let mut server = serve(&desktop);
    let city = "edit \"City\"";
    let filled =
        json!({"condition": "value_equals", "target": city, "text": "Oslo", "timeout": 120});
    let wait = begin_with_progress(&mut server, "WaitFor", filled);
    server.ok("Type", json!({"target": city, "text": "Oslo"}));
    server.finish(wait).assert_contains("WaitFor condition 'value_equals' satisfied");
}

#[test]
fn each_condition_holds_only_when_it_is_true() {
    let desktop = Desktop::linux();
    let _order = fixture(&desktop, "order", &[], "Order");
    let mut server = serve(&desktop);
    server.ok("Click", json!({"target": "edit \"City\""}));
    for (condition, met, unmet) in [
        ("text_exists", "quantity", "price"),
        ("active_window", "Order", "Invoice"),
        ("element_exists", "Discard", "Submit"),
        ("element_enabled", "Gift", "Submit"),
        ("focused_element", "City", "Name"),
        ("element_gone", "Submit", "Discard"),
    ] {
        server.ok("WaitFor", json!({"condition": condition, "text": met, "timeout": 120}));
        let reply =
            server.call("WaitFor", json!({"condition": condition, "text": unmet, "timeout": 0.2}));
        assert_eq!(reply.code(), "TIMEOUT", "{condition}");
        assert!(reply.message().starts_with("Timed out after"), "{reply}");
    }
}

#[test]
fn a_timeout_says_what_was_seen_instead() {
    let desktop = Desktop::linux();
    let _canvas = fixture(&desktop, "canvas", &["Canvas"], "Canvas");
    let mut server = serve(&desktop);
    server.ok("WaitFor", json!({"condition": "active_window", "text": "Canvas", "timeout": 120}));
    let other = json!({"condition": "active_window", "text": "Invoice", "timeout": 0.2});
    server.call("WaitFor", other).assert_contains("Canvas");
}
