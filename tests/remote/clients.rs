//! Clients that we did not write.

use lab::{Desktop, cache};

use crate::sdk;
use crate::wire::{KEY, Server};

/// Each transport's name in our settings, and in the client script.
const TRANSPORTS: [(&str, &str); 2] = [("streamable-http", "http"), ("sse", "sse")];

lab::on_both! {
    fn the_sdk_connects_over_tls_with_what_auth_made(desktop: &Desktop) {
        let printed = lab::run(&mut desktop.deskhand(&["auth", "--with-tls", "--host", "127.0.0.1"])).success();
        let key = printed.lines().find_map(|line| line.strip_prefix("Key: ")).unwrap();
        for (transport, kind) in TRANSPORTS {
            let server = Server::start(desktop, &["--transport", transport]);
            assert!(server.url.starts_with("https://"));
            let mut client = sdk::client(&[kind, &server.url, "key", key]);
            client.env("NODE_EXTRA_CA_CERTS", desktop.home().join(".deskhand/cert.pem"));
            sdk::assert_lists_and_calls(&mut client);
        }
    }
}

#[test]
fn the_sdk_connects_with_a_key_with_and_without_sessions() {
    let desktop = Desktop::windowless();
    for (kind, flags) in
        [("http", &[][..]), ("http", &["--stateless-http"]), ("sse", &["--transport", "sse"])]
    {
        let server = Server::start(&desktop, &[flags, &["--auth-key", KEY]].concat());
        sdk::assert_lists_and_calls(&mut sdk::client(&[kind, &server.url, "key", KEY]));
    }
}

#[test]
fn the_sdk_finds_its_way_through_oauth() {
    let desktop = Desktop::windowless();
    for (transport, kind) in TRANSPORTS {
        let flags =
            ["--transport", transport, "--oauth-client-id", "app", "--oauth-client-secret", KEY];
        let server = Server::start(&desktop, &flags);
        sdk::assert_lists_and_calls(&mut sdk::client(&[kind, &server.url, "oauth", "app", KEY]));
    }
}

/// docs/remote.md says why the other scenarios do not apply.
#[test]
fn the_conformance_scenarios_for_a_server_of_tools_pass() {
    let desktop = Desktop::windowless();
    let server = Server::start(&desktop, &[]);
    let suite =
        cache::npm_project().join("node_modules/@modelcontextprotocol/conformance/dist/index.js");
    for scenario in [
        "server-initialize",
        "ping",
        "logging-set-level",
        "tools-list",
        "server-sse-multiple-streams",
        "dns-rebinding-protection",
    ] {
        let mut node = sdk::node();
        node.arg(&suite).args(["server", "--url", &server.url, "--scenario", scenario]);
        let report = lab::run(node.current_dir(desktop.path(""))).success();
        assert!(report.contains(" 0 failed") && !report.contains("Passed: 0/"), "{report}");
    }
}
