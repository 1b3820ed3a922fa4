//! Who is turned away.

use lab::{Desktop, json};

use crate::wire::{KEY, Server};

#[test]
fn only_the_key_gets_in() {
    let desktop = Desktop::windowless();
    let server = Server::start(&desktop, &["--auth-key", KEY]);
    let refused = server.hello().send();
    assert_eq!((refused.status, refused.header("www-authenticate")), (401, Some("Bearer")));
    assert!(refused.json()["error"].as_str().unwrap().starts_with("Unauthorized: "));
    for wrong in ["", "the-right-ke", "the-right-keys", "THE-RIGHT-KEY"] {
        assert_eq!(server.hello().bearer(wrong).send().status, 401, "{wrong:?}");
    }
    assert_eq!(server.hello().header("Authorization", &format!("Basic {KEY}")).send().status, 401);
    assert_eq!(server.hello().header("Authorization", &format!("bearer {KEY}")).send().status, 200);
    assert_eq!(server.request("GET", "/health").send().json(), json!({"status": "ok"}));
    assert!(!server.process.stderr().contains(KEY));
}

#[test]
fn both_ends_of_the_older_transport_need_the_key() {
    let desktop = Desktop::windowless();
    let server = Server::start(&desktop, &["--transport", "sse", "--auth-key", KEY]);
    assert_eq!(server.request("GET", "/sse").send().status, 401);
    let mut events = server.request("GET", "/sse").bearer(KEY).send();
    let path = events.event();
    assert_eq!(server.hello().path(&path).send().status, 401);
    assert_eq!(server.hello().path("/messages/?session_id=other").bearer(KEY).send().status, 404);
    assert_eq!(server.hello().path(&path).bearer(KEY).send().status, 202);
}

#[test]
fn another_name_for_a_loopback_server_is_refused() {
    let desktop = Desktop::windowless();
    let server = Server::start(&desktop, &[]);
    assert_eq!(server.hello().header("Host", "rebound.example").send().status, 400);
    assert_eq!(
        server.request("GET", "/health").header("Host", "rebound.example").send().status,
        400
    );
    assert_eq!(server.hello().header("Host", "localhost:9").send().status, 200);
}

#[test]
fn only_a_listed_origin_is_served_and_only_it_gets_cors_headers() {
    let desktop = Desktop::windowless();
    let server = Server::start(&desktop, &["--cors-origins", "https://App.example/"]);
    for (origin, status) in
        [("https://app.example", 200), ("http://app.example", 403), ("null", 403)]
    {
        let preflight = server.request("OPTIONS", "/mcp").header("Origin", origin).send();
        let response = server.hello().header("Origin", origin).send();
        assert_eq!((preflight.status, response.status), (200, status), "{origin}");
        for response in [preflight, response] {
            assert_eq!(
                response.header("access-control-allow-origin"),
                (status == 200).then_some(origin)
            );
            assert_eq!(response.header("access-control-allow-credentials"), None);
        }
    }
}

#[test]
fn without_listed_origins_no_page_is_served() {
    let desktop = Desktop::windowless();
    let server = Server::start(&desktop, &[]);
    let response = server.hello().header("Origin", "http://localhost:3000").send();
    assert_eq!(response.status, 403);
    assert!(!response.headers.iter().any(|header| header.starts_with("access-control")));
}

#[test]
fn the_allowlist_does_not_imply_loopback_or_trust_headers() {
    let desktop = Desktop::windowless();
    let server = Server::start(&desktop, &["--ip-allowlist", "192.0.2.0/24"]);
    let refused = server.hello().header("X-Forwarded-For", "192.0.2.1").send();
    assert_eq!(refused.status, 403);
    assert_eq!(refused.json()["error"], "Forbidden: 127.0.0.1 is not in --ip-allowlist");
    assert_eq!(server.request("GET", "/health").send().status, 200);
    assert_eq!(
        Server::start(&desktop, &["--ip-allowlist", "127.0.0.0/8"]).hello().send().status,
        200
    );
}

/// `doctor` makes the same check as `serve`, and binds nothing whatever it finds.
#[test]
fn a_bind_beyond_loopback_needs_a_credential_or_the_insecure_flag() {
    let desktop = Desktop::windowless();
    let verdict = |flags: &[&str]| {
        let mut doctor = desktop.deskhand(&["doctor", "--transport", "sse", "--host", "0.0.0.0"]);
        let report = lab::run(doctor.args(flags)).stdout;
        report.lines().find(|line| line.contains(" network ")).unwrap().to_owned()
    };
    for flags in [&[][..], &["--ip-allowlist", "127.0.0.1"], &["--auth-key", ""]] {
        let line = verdict(flags);
        assert!(line.starts_with("FAIL") && line.contains("--allow-insecure-remote"), "{line}");
    }
    let oauth = ["--oauth-client-id", "app", "--oauth-client-secret", KEY];
    for flags in [&["--auth-key", KEY][..], &oauth, &["--allow-insecure-remote"]] {
        assert!(verdict(flags).starts_with("ok"), "{flags:?}");
    }
}

#[test]
fn a_taken_port_and_a_bad_certificate_stop_start_up_with_the_cause() {
    let desktop = Desktop::windowless();
    let first = Server::start(&desktop, &[]);
    let junk = desktop.spell(desktop.write("junk.pem", "junk"));
    for (flags, cause) in [
        (vec!["--port", first.authority.rsplit(':').next().unwrap()], "change --host or --port"),
        (
            vec!["--port", "0", "--ssl-certfile", &junk, "--ssl-keyfile", &junk],
            "junk.pem holds no PEM certificate",
        ),
        (vec!["--port", "0", "--ssl-certfile", &junk], "set both or neither"),
    ] {
        let output = lab::run(
            desktop.deskhand(&["serve", "--transport", "sse", "--host", "127.0.0.1"]).args(flags),
        );
        assert!(output.code == Some(2) && output.stderr.contains(cause), "{output:?}");
    }
}
