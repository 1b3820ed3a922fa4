//! The MCP client, against a server on the official Python SDK and against broken ones.

use std::process::Command;

use deskhand_lab::{Client, Reply, cache, json};

fn python(source: &str) -> Command {
    let mut python = Command::new(cache::python());
    python.args(["-c", source]);
    python
}

const SERVER: &str = r#"
import asyncio
from mcp.server.mcpserver import MCPServer

server = MCPServer("gate")
opened = asyncio.Event()

@server.tool()
async def enter() -> str:
    await opened.wait()
    return "entered"

@server.tool()
async def unlock() -> str:
    opened.set()
    return "unlocked"

server.run()
"#;

#[test]
fn replies_find_their_calls_in_any_order() {
    let mut client = Client::start(&mut python(SERVER));
    assert_eq!(client.handshake()["serverInfo"]["name"], "gate");
    assert_eq!(client.tool_names(), ["enter", "unlock"]);

    let entering = client.begin("enter", json!({}));
    assert!(!client.is_answered(entering));
    assert_eq!(client.ok("unlock", json!({})).text(), "unlocked");
    assert_eq!(client.finish(entering).text(), "entered");
    assert_eq!(client.close().code, Some(0));
}

#[test]
#[should_panic(expected = "not JSON-RPC")]
fn a_stray_line_on_stdout_fails_the_test() {
    Client::start(&mut python("input(); print('Welcome!')"));
}

#[test]
#[should_panic(expected = "not JSON-RPC")]
fn a_stray_last_word_fails_the_test() {
    Client::spawn(&mut python("print('Goodbye!', end='')")).close();
}

#[test]
#[should_panic(expected = "the server ended")]
fn a_server_that_dies_fails_the_test_at_once() {
    Client::start(&mut python("input()"));
}

#[test]
fn element_lines_give_their_label_and_point() {
    let text =
        "window \"Orders\"\n  #12 (-120,80) button \"Save (all) \"\n+ #13 (4,5) edit \"City\"";
    let reply = Reply::new(json!({"content": [{"type": "text", "text": text}]}));
    assert_eq!(reply.line("button \"Save").point, [-120, 80]);
    assert_eq!(reply.label("edit"), 13);
    assert_eq!(reply.find("Orders"), None);
}
