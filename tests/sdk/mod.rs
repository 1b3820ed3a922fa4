//! The official TypeScript SDK, as a client that we did not write.

use std::process::Command;

use lab::{Reply, Value, cache};

/// Node.js, able to load the SDK.
pub fn node() -> Command {
    let mut node = Command::new(cache::node());
    node.env("NODE_PATH", cache::npm_project().join("node_modules"));
    node
}

/// The client script, whose header gives its arguments.
pub fn client(arguments: &[&str]) -> Command {
    let mut node = node();
    node.arg(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/sdk/client.cjs")).args(arguments);
    node
}

#[track_caller]
pub fn assert_lists_and_calls(client: &mut Command) {
    let seen: Value = serde_json::from_str(&lab::run(client).success()).unwrap();
    assert!(seen["tools"].as_array().unwrap().contains(&"Snapshot".into()), "{seen}");
    assert_eq!(Reply::new(seen["good"].clone()).json()["policy"], "relaxed");
    assert_eq!(Reply::new(seen["bad"].clone()).code(), "INVALID_ARGUMENT");
}
