//! A running server, and HTTP spoken to it by hand.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::time::Duration;

use lab::{App, Desktop, Reply, Value, json};

pub const KEY: &str = "the-right-key";

pub struct Server {
    pub process: App,
    /// Where MCP is.
    pub url: String,
    /// `127.0.0.1:PORT`.
    pub authority: String,
}

impl Server {
    /// Streamable HTTP, unless `flags` name a transport.
    pub fn start(desktop: &Desktop, flags: &[&str]) -> Self {
        let mut command =
            desktop.deskhand(&["serve", "--host", "127.0.0.1", "--port", "0", "--debug"]);
        if !flags.contains(&"--transport") {
            command.args(["--transport", "streamable-http"]);
        }
        let process = App::spawn(command.args(flags));
        let url = process.wait_for_output("listening on").rsplit(' ').next().unwrap().to_owned();
        Self { authority: url.split('/').nth(2).unwrap().to_owned(), url, process }
    }

    pub fn request(&self, method: &str, path: &str) -> Request {
        let headers = vec![("Host".to_owned(), self.authority.clone())];
        Request {
            to: self.authority.clone(),
            line: format!("{method} {path}"),
            headers,
            body: String::new(),
        }
    }

    pub fn post(&self, message: &Value) -> Request {
        let request = self.request("POST", "/mcp").header("Content-Type", "application/json");
        request.header("Accept", "application/json, text/event-stream").body(message)
    }

    /// A request that opens a session.
    pub fn hello(&self) -> Request {
        self.post(&initialize("2025-11-25"))
    }

    pub fn session(&self) -> Session<'_> {
        let id = self.hello().send().header("mcp-session-id").expect("a session").to_owned();
        let session = Session { server: self, id };
        let ready = json!({"jsonrpc": "2.0", "method": "notifications/initialized"});
        assert_eq!(session.post(&ready).send().status, 202);
        session
    }
}

pub struct Session<'a> {
    server: &'a Server,
    pub id: String,
}

impl Session<'_> {
    pub fn post(&self, message: &Value) -> Request {
        self.server.post(message).header("Mcp-Session-Id", &self.id)
    }

    pub fn call(&self, tool: &str, arguments: Value) -> Reply {
        self.post(&call(tool, arguments)).send().reply()
    }
}

pub fn initialize(version: &str) -> Value {
    let client = json!({"name": "test", "version": "1"});
    let params = json!({"protocolVersion": version, "capabilities": {}, "clientInfo": client});
    json!({"jsonrpc": "2.0", "id": 0, "method": "initialize", "params": params})
}

pub fn call(tool: &str, arguments: Value) -> Value {
    json!({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": tool, "arguments": arguments}})
}

pub struct Request {
    to: String,
    line: String,
    headers: Vec<(String, String)>,
    body: String,
}

impl Request {
    /// Replaces any header of that name.
    pub fn header(mut self, name: &str, value: &str) -> Self {
        self.headers.retain(|(other, _)| other != name);
        self.headers.push((name.to_owned(), value.to_owned()));
        self
    }

    pub fn bearer(self, credential: &str) -> Self {
        self.header("Authorization", &format!("Bearer {credential}"))
    }

    pub fn path(self, path: &str) -> Self {
        Self { line: format!("POST {path}"), ..self }
    }

    pub fn body(self, body: impl ToString) -> Self {
        let body = body.to_string();
        Self { body: body.clone(), ..self }.header("Content-Length", &body.len().to_string())
    }

    /// Returns once the response's head is in. In HTTP/1.0 a body is not chunked.
    pub fn send(self) -> Response {
        let mut stream = TcpStream::connect(&self.to).unwrap();
        stream.set_read_timeout(Some(Duration::from_secs(120))).unwrap();
        let headers: String =
            self.headers.iter().map(|(name, value)| format!("{name}: {value}\r\n")).collect();
        stream
            .write_all(format!("{} HTTP/1.0\r\n{headers}\r\n{}", self.line, self.body).as_bytes())
            .unwrap();

        let mut body = BufReader::new(stream);
        let mut head = (&mut body).lines().map(Result::unwrap).take_while(|line| !line.is_empty());
        let status = head.next().expect("a response").split(' ').nth(1).unwrap().parse().unwrap();
        Response { status, headers: head.collect(), body }
    }
}

/// Dropping it breaks the connection.
pub struct Response {
    pub status: u16,
    pub headers: Vec<String>,
    body: BufReader<TcpStream>,
}

impl Response {
    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.iter().find_map(|line| line.strip_prefix(name)?.strip_prefix(": "))
    }

    pub fn json(mut self) -> Value {
        let mut text = String::new();
        self.body.read_to_string(&mut text).unwrap();
        serde_json::from_str(&text).unwrap_or_else(|_| panic!("{} {text}", self.status))
    }

    /// The data of the next server-sent event.
    pub fn event(&mut self) -> String {
        let mut lines = (&mut self.body).lines().map(Result::unwrap);
        lines.find_map(|line| line.strip_prefix("data: ").map(String::from)).expect("an event")
    }

    pub fn message(&mut self) -> Value {
        serde_json::from_str(&self.event()).unwrap()
    }

    pub fn reply(mut self) -> Reply {
        Reply::new(self.message()["result"].clone())
    }
}
