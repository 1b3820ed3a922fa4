//! Each stated limit, and that the server goes on afterwards.

use std::io::Read;
use std::net::TcpStream;

use lab::{Desktop, json, wait_until};

use crate::wire::{KEY, Server};

#[test]
fn a_large_body_is_refused_whether_or_not_it_is_sent() {
    let desktop = Desktop::windowless();
    let server = Server::start(&desktop, &[]);
    assert_eq!(server.hello().header("Content-Length", "1000000000").send().status, 413);
    assert_eq!(server.hello().body(" ".repeat((16 << 20) + 1)).send().status, 413);
    assert_eq!(server.hello().send().status, 200);
}

#[test]
fn a_deep_or_broken_body_is_refused_with_the_reason() {
    let desktop = Desktop::windowless();
    let server = Server::start(&desktop, &[]);
    for (body, reason) in
        [("[".repeat(100_000), "nested more than 128 deep"), ("{".into(), "not valid JSON")]
    {
        let refused = server.hello().body(body).send();
        assert_eq!(refused.status, 400);
        assert!(refused.json()["error"]["message"].as_str().unwrap().contains(reason));
    }
}

#[test]
fn thirty_wrong_keys_brake_an_address() {
    let desktop = Desktop::windowless();
    let server = Server::start(&desktop, &["--auth-key", KEY]);
    for _ in 0..30 {
        assert_eq!(server.hello().bearer("wrong").send().status, 401);
    }
    assert_eq!(server.hello().bearer(KEY).send().status, 429);
}

#[test]
fn the_257th_session_waits_for_another_to_end() {
    let desktop = Desktop::windowless();
    let server = Server::start(&desktop, &[]);
    let sessions: Vec<_> = (0..256).map(|_| server.session()).collect();
    assert_eq!(server.hello().send().status, 503);
    assert!(!sessions[0].call("ControlStatus", json!({})).is_error());
    server.request("DELETE", "/mcp").header("Mcp-Session-Id", &sessions[0].id).send();
    assert_eq!(server.hello().send().status, 200);
}

#[test]
fn the_257th_event_stream_waits_for_another_to_break() {
    let desktop = Desktop::windowless();
    let server = Server::start(&desktop, &["--transport", "sse"]);
    let open = || server.request("GET", "/sse").send();
    let mut streams: Vec<_> = (0..256).map(|_| open()).collect();
    assert_eq!(open().status, 503);
    streams.pop();
    wait_until("there is room again", || open().status == 200);
}

#[test]
fn the_513th_connection_is_closed_and_silent_ones_do_not_last() {
    let desktop = Desktop::windowless();
    let server = Server::start(&desktop, &[]);
    let connect = || TcpStream::connect(&server.authority).unwrap();
    let mut silent: Vec<_> = (0..512).map(|_| connect()).collect();
    assert_eq!(connect().read(&mut [0]).unwrap(), 0);

    let mut last = silent.pop().unwrap();
    last.set_nonblocking(true).unwrap();
    assert!(last.read(&mut [0]).is_err(), "the 512th is still open");
    wait_until("the server closes it", || last.read(&mut [0]).is_ok());
    assert_eq!(server.hello().send().status, 200);
}
