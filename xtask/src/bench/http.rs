//! Streamable HTTP, on the loopback interface.

use std::thread;
use std::time::{Duration, Instant};

use lab::{App, Desktop, Reply, Value, json};
use ureq::Agent;
use ureq::http::Response;

use super::servers::REST;
use super::servers::Server::Deskhand;
use super::sheet::{Figure, Sheet};
use super::timing;
use crate::board::Board;
use crate::usage;

const CLIENTS: usize = 32;
const CALLS: usize = 10_000;
const PROTOCOL_VERSION: &str = "2025-06-18";

pub fn measure(sheet: &mut Sheet) {
    let desktop = Desktop::linux();
    let board = Board::open(&desktop, "Board");
    let mut stdio = Deskhand.start(&desktop);
    board.snapshot(&mut stdio);

    let flags = ["--transport=streamable-http", "--host=127.0.0.1", "--port=0"];
    let server = App::spawn(Deskhand.command(&desktop).args(flags));
    let announcement = server.wait_for_output("listening on");
    let url = announcement.rsplit(' ').next().expect("an address");

    sheet.under("Linux: what HTTP adds to a call", 2.0, || {
        let check = |reply: &Reply| _ = reply.assert_contains("ready");
        let direct = timing::call(&mut stdio, "ControlStatus", &json!({}), check);
        let mut session = Session::open(url);
        let remote = timing::median(|_| {
            let start = Instant::now();
            check(&session.call("ControlStatus", json!({})));
            start.elapsed()
        });
        Figure::ms(remote.value - direct.value)
    });

    sheet.under("Linux: 32 HTTP clients, 10,000 calls without an error, added memory", 1.0, || {
        let mut sessions: Vec<_> = (0..CLIENTS).map(|_| Session::open(url)).collect();
        let [warm, end] = [CALLS / 5, CALLS].map(|calls| {
            thread::scope(|scope| {
                for session in &mut sessions {
                    scope.spawn(|| session.observe(calls.div_ceil(CLIENTS)));
                }
            });
            thread::sleep(REST);
            usage::resident(server.pid())
        });
        Figure::mb(end - warm)
    });
}

struct Session {
    agent: Agent,
    url: String,
    id: Option<String>,
    requests: u64,
}

impl Session {
    fn open(url: &str) -> Self {
        let config =
            Agent::config_builder().proxy(None).timeout_recv_body(Some(Duration::from_secs(60)));
        let agent = config.timeout_recv_response(Some(Duration::from_secs(60))).build().into();
        let mut session = Self { agent, url: url.into(), id: None, requests: 0 };
        let hello = json!({
            "protocolVersion": PROTOCOL_VERSION,
            "capabilities": {},
            "clientInfo": {"name": "bench", "version": "1"},
        });
        let response = session
            .post(json!({"jsonrpc": "2.0", "id": 0, "method": "initialize", "params": hello}));
        let id = response.headers().get("mcp-session-id");
        session.id = id.and_then(|id| id.to_str().ok()).map(Into::into);
        session.post(json!({"jsonrpc": "2.0", "method": "notifications/initialized"}));
        session
    }

    fn observe(&mut self, calls: usize) {
        for number in 0..calls {
            let (tool, arguments, expected) = match number % 4 {
                0 => ("Snapshot", json!({"window": "Board"}), "Key 6"),
                1 => ("Window", json!({"mode": "list"}), "Board"),
                2 => ("DisplayInventory", json!({}), "1280"),
                _ => ("ControlStatus", json!({}), "ready"),
            };
            self.call(tool, arguments).assert_contains(expected);
        }
    }

    fn call(&mut self, tool: &str, arguments: Value) -> Reply {
        self.requests += 1;
        let (id, params) = (self.requests, json!({"name": tool, "arguments": arguments}));
        let request = json!({"jsonrpc": "2.0", "id": id, "method": "tools/call", "params": params});
        let body = self.post(request).into_body().read_to_string().expect("a body");
        let lines = body.lines().map(|line| line.trim_start_matches("data:"));
        let mut messages = lines.filter_map(|line| serde_json::from_str::<Value>(line).ok());
        let mut answer = messages.find(|message| message["id"] == id).expect("an answer");
        let reply = Reply::new(answer["result"].take());
        assert!(!reply.is_error(), "{tool} failed: {reply}");
        reply
    }

    fn post(&self, message: Value) -> Response<ureq::Body> {
        let mut request = self.agent.post(&self.url).content_type("application/json");
        request = request.header("accept", "application/json, text/event-stream");
        request = request.header("mcp-protocol-version", PROTOCOL_VERSION);
        if let Some(id) = &self.id {
            request = request.header("mcp-session-id", id);
        }
        request.send(message.to_string()).expect("the server accepts the request")
    }
}
