//! An MCP client over raw JSON-RPC, so that tests see exactly what is on the wire.

use std::collections::VecDeque;
use std::io::{BufRead, BufReader};
use std::process::Command;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use crate::wait::timeout;
use crate::{App, Output, Reply, wait_for};

const PROTOCOL_VERSION: &str = "2025-06-18";

/// A server on stdio. Any line it prints that is not JSON-RPC fails the test.
///
/// A slow call is [`begin`](Self::begin), then [`finish`](Self::finish) or
/// [`cancel`](Self::cancel). Between them a test can make other calls, or serve the server's own
/// requests with [`incoming`](Self::incoming) and [`respond`](Self::respond).
pub struct Client {
    process: App,
    lines: Receiver<(Vec<u8>, Instant)>,
    /// Messages that have arrived and that nobody has asked for yet.
    inbox: Vec<Value>,
    last_id: u64,
    handshake: Value,
    traffic: Traffic,
    recent: Recent,
    /// How long a message may take to come.
    pub(crate) timeout: Duration,
}

/// The last few calls and their replies, which a failing test prints.
#[derive(Default)]
struct Recent(VecDeque<String>);

impl Recent {
    fn note(&mut self, tool: &str, reply: &Reply) {
        self.0.push_front(format!("--- {tool} answered\n{:.3000}", reply.text()));
        self.0.truncate(5);
    }
}

impl Drop for Recent {
    fn drop(&mut self) {
        if std::thread::panicking() {
            self.0.iter().rev().for_each(|exchange| eprintln!("{exchange}"));
        }
    }
}

/// What a client has read from its server.
#[derive(Clone, Copy, Debug)]
pub struct Traffic {
    /// The size of all messages.
    pub bytes: usize,
    /// When the latest arrived, which is before the client spent any time on parsing it.
    pub latest: Instant,
}

/// The id of a request that has been sent.
#[derive(Clone, Copy, Debug)]
pub struct Pending(pub u64);

impl Client {
    /// Starts a server and initializes the session.
    #[track_caller]
    pub fn start(command: &mut Command) -> Self {
        let mut client = Self::spawn(command);
        client.initialize(json!({}));
        client
    }

    /// Starts a server and sends nothing.
    #[track_caller]
    pub fn spawn(command: &mut Command) -> Self {
        let (process, stdout) = App::spawn_piped(command);
        let (sender, lines) = mpsc::channel();
        std::thread::spawn(move || {
            let mut lines = BufReader::new(stdout).split(b'\n').map_while(Result::ok);
            lines.try_for_each(|line| sender.send((line, Instant::now())))
        });
        let traffic = Traffic { bytes: 0, latest: Instant::now() };
        let (inbox, recent) = Default::default();
        Self {
            process,
            lines,
            inbox,
            last_id: 0,
            handshake: Value::Null,
            traffic,
            recent,
            timeout: timeout(),
        }
    }

    /// Initializes the session, offering `capabilities` such as `{"sampling": {}}`.
    #[track_caller]
    pub fn initialize(&mut self, capabilities: Value) {
        let params = json!({
            "protocolVersion": PROTOCOL_VERSION,
            "capabilities": capabilities,
            "clientInfo": {"name": "lab", "version": env!("CARGO_PKG_VERSION")},
        });
        self.handshake = result_of(self.request("initialize", params));
        self.notify("notifications/initialized", json!({}));
    }

    /// The server's result for `initialize`.
    pub fn handshake(&self) -> &Value {
        &self.handshake
    }

    /// The entries of `tools/list`.
    #[track_caller]
    pub fn tools(&mut self) -> Vec<Value> {
        let listing = result_of(self.request("tools/list", json!({})));
        listing["tools"].as_array().expect("a list of tools").clone()
    }

    /// The names in `tools/list`.
    #[track_caller]
    pub fn tool_names(&mut self) -> Vec<String> {
        self.tools().iter().map(|tool| tool["name"].as_str().expect("a name").into()).collect()
    }

    /// Calls a tool, which may fail.
    #[track_caller]
    pub fn call(&mut self, tool: &str, arguments: Value) -> Reply {
        let pending = self.begin(tool, arguments);
        let reply = self.finish(pending);
        self.recent.note(tool, &reply);
        reply
    }

    /// Calls a tool, which must succeed.
    #[track_caller]
    pub fn ok(&mut self, tool: &str, arguments: Value) -> Reply {
        let reply = self.call(tool, arguments);
        assert!(!reply.is_error(), "{tool} failed: {reply}");
        reply
    }

    /// Repeats a call until its reply contains `part`.
    #[track_caller]
    pub fn wait_for_reply(&mut self, tool: &str, arguments: Value, part: &str) -> Reply {
        wait_for(part, || {
            let reply = self.call(tool, arguments.clone());
            if reply.contains(part) { Ok(reply) } else { Err(reply) }
        })
    }

    /// Calls a tool without waiting for its reply.
    #[track_caller]
    pub fn begin(&mut self, tool: &str, arguments: Value) -> Pending {
        self.send("tools/call", json!({"name": tool, "arguments": arguments}))
    }

    /// Waits for the reply to a tool call.
    #[track_caller]
    pub fn finish(&mut self, pending: Pending) -> Reply {
        Reply::new(result_of(self.response(pending)))
    }

    /// Tells the server to give up a request.
    #[track_caller]
    pub fn cancel(&mut self, pending: Pending) {
        self.notify("notifications/cancelled", json!({"requestId": pending.0}));
    }

    /// Whether the response to a request has arrived.
    #[track_caller]
    pub fn is_answered(&mut self, pending: Pending) -> bool {
        self.collect();
        self.inbox.iter().any(|message| answers(message, pending))
    }

    /// Sends any request and returns the whole response, with its `result` or `error`.
    #[track_caller]
    pub fn request(&mut self, method: &str, params: Value) -> Value {
        let pending = self.send(method, params);
        self.response(pending)
    }

    /// Sends any request without waiting.
    #[track_caller]
    pub fn send(&mut self, method: &str, params: Value) -> Pending {
        self.last_id += 1;
        self.write(
            json!({"jsonrpc": "2.0", "id": self.last_id, "method": method, "params": params}),
        );
        Pending(self.last_id)
    }

    /// Waits for the whole response to a request.
    #[track_caller]
    pub fn response(&mut self, pending: Pending) -> Value {
        self.receive(&format!("the response to request {}", pending.0), |message| {
            answers(message, pending)
        })
    }

    /// Sends a notification.
    #[track_caller]
    pub fn notify(&mut self, method: &str, params: Value) {
        self.write(json!({"jsonrpc": "2.0", "method": method, "params": params}));
    }

    /// Waits for the server's next notification or request named `method`.
    #[track_caller]
    pub fn incoming(&mut self, method: &str) -> Value {
        self.receive(method, |message| message["method"] == method)
    }

    /// Takes the server's notifications named `method` that have arrived so far.
    #[track_caller]
    pub fn notifications(&mut self, method: &str) -> Vec<Value> {
        self.collect();
        self.inbox.extract_if(.., |message| message["method"] == method).collect()
    }

    /// Answers a request that [`incoming`](Self::incoming) returned.
    #[track_caller]
    pub fn respond(&mut self, request: &Value, result: Value) {
        self.write(json!({"jsonrpc": "2.0", "id": request["id"], "result": result}));
    }

    /// Waits for the first message that `wanted` accepts, and takes it.
    #[track_caller]
    pub fn receive(&mut self, what: &str, wanted: impl Fn(&Value) -> bool) -> Value {
        let deadline = Instant::now() + self.timeout;
        loop {
            if let Some(index) = self.inbox.iter().position(&wanted) {
                return self.inbox.remove(index);
            }
            match self.lines.recv_timeout(deadline.saturating_duration_since(Instant::now())) {
                Ok(line) => self.accept(line),
                Err(RecvTimeoutError::Timeout) => {
                    panic!("waited in vain for {what}; unread: {:#?}", self.inbox)
                }
                Err(RecvTimeoutError::Disconnected) => panic!("the server ended before {what}"),
            }
        }
    }

    /// What has been read so far.
    pub fn traffic(&self) -> Traffic {
        self.traffic
    }

    /// The server's process: for its standard error, a raw line, or a signal.
    pub fn process(&mut self) -> &mut App {
        &mut self.process
    }

    /// Closes the server's standard input, as a client does to end it, and waits for its exit.
    #[track_caller]
    pub fn close(mut self) -> Output {
        let output = self.process.finish();
        while let Ok(line) = self.lines.recv_timeout(self.timeout) {
            self.accept(line);
        }
        output
    }

    #[track_caller]
    fn write(&mut self, message: Value) {
        self.process.send(&message.to_string());
    }

    #[track_caller]
    fn accept(&mut self, (line, arrival): (Vec<u8>, Instant)) {
        self.traffic = Traffic { bytes: self.traffic.bytes + line.len(), latest: arrival };
        self.inbox.push(parse(&line));
    }

    #[track_caller]
    fn collect(&mut self) {
        while let Ok(line) = self.lines.try_recv() {
            self.accept(line);
        }
    }
}

#[track_caller]
fn parse(line: &[u8]) -> Value {
    match serde_json::from_slice::<Value>(line) {
        Ok(message) if message["jsonrpc"] == "2.0" => message,
        _ => panic!("not JSON-RPC on the server's stdout: {:?}", String::from_utf8_lossy(line)),
    }
}

fn answers(message: &Value, pending: Pending) -> bool {
    message["id"] == pending.0 && message.get("method").is_none()
}

#[track_caller]
fn result_of(mut response: Value) -> Value {
    assert!(response.get("result").is_some(), "the request was refused: {response}");
    response["result"].take()
}
