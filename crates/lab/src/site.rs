//! A web server on loopback.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{Ipv4Addr, SocketAddr, TcpListener, TcpStream};
use std::sync::Arc;

use parking_lot::Mutex;

use crate::wait_for;

/// Serves until dropped, and remembers every request.
pub struct Site {
    address: SocketAddr,
    requests: Arc<Mutex<Vec<Request>>>,
}

/// A request that a [`Site`] received.
#[derive(Clone, Debug)]
pub struct Request {
    /// `GET`, say.
    pub method: String,
    /// The path, with any query.
    pub path: String,
    /// Names are in lower case.
    pub headers: Vec<(String, String)>,
    /// The body, as text.
    pub body: String,
}

/// What a [`Site`] answers.
#[derive(Clone, Debug)]
pub struct Response {
    status: u16,
    headers: String,
    body: Vec<u8>,
}

impl Site {
    /// Serves HTML pages, each given as a path and its content.
    pub fn pages(pages: &[(&str, &str)]) -> Self {
        let pages: Vec<_> =
            pages.iter().map(|&(path, html)| (path.to_owned(), Response::html(html))).collect();
        Self::new(move |request| {
            let wanted = request.path.split('?').next();
            let page = pages.iter().find(|(path, _)| Some(path.as_str()) == wanted);
            page.map_or_else(|| Response::new(404, "not found"), |(_, page)| page.clone())
        })
    }

    /// Answers each request with `handler`, on a thread of its own.
    pub fn new(handler: impl Fn(&Request) -> Response + Send + Sync + 'static) -> Self {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).expect("a free port");
        let address = listener.local_addr().expect("a bound socket");
        let site = Self { address, requests: Arc::default() };
        let (handler, requests) = (Arc::new(handler), Arc::downgrade(&site.requests));
        std::thread::spawn(move || {
            for mut stream in listener.incoming().flatten() {
                if requests.strong_count() == 0 {
                    break;
                }
                let (handler, requests) = (Arc::clone(&handler), requests.clone());
                std::thread::spawn(move || {
                    let request = Request::read(&stream)?;
                    if let Some(requests) = requests.upgrade() {
                        requests.lock().push(request.clone());
                    }
                    handler(&request).write(&mut stream)
                });
            }
        });
        site
    }

    /// The port it listens on.
    pub fn port(&self) -> u16 {
        self.address.port()
    }

    /// The URL of `path`, which starts with a slash.
    pub fn url(&self, path: &str) -> String {
        format!("http://{}{path}", self.address)
    }

    /// The requests so far, oldest first.
    pub fn requests(&self) -> Vec<Request> {
        self.requests.lock().clone()
    }

    /// Waits for a request whose path starts with `prefix`, and returns the latest.
    #[track_caller]
    pub fn wait_for_request(&self, prefix: &str) -> Request {
        wait_for(&format!("a request for {prefix}"), || {
            let requests = self.requests();
            requests
                .iter()
                .rfind(|request| request.path.starts_with(prefix))
                .cloned()
                .ok_or(requests)
        })
    }
}

impl Drop for Site {
    fn drop(&mut self) {
        // Wakes the listener, which then finds that nobody keeps its requests any more.
        self.requests = Arc::default();
        let _ = TcpStream::connect(self.address);
    }
}

impl Request {
    /// The value of a header, named in lower case.
    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.iter().find(|header| header.0 == name).map(|header| header.1.as_str())
    }

    fn read(stream: &TcpStream) -> io::Result<Self> {
        let mut stream = BufReader::new(stream);
        let mut head = (&mut stream).lines().map_while(Result::ok).take_while(|l| !l.is_empty());
        let first = head.next().unwrap_or_default();
        let [method, path, _] = first.split(' ').collect::<Vec<_>>()[..] else {
            return Err(io::ErrorKind::InvalidData.into());
        };
        let headers = head
            .filter_map(|line| {
                line.split_once(':').map(|(name, value)| (name.to_lowercase(), value.trim().into()))
            })
            .collect();
        let mut request =
            Self { method: method.into(), path: path.into(), headers, body: String::new() };
        let length = request.header("content-length").and_then(|length| length.parse().ok());
        stream.take(length.unwrap_or(0)).read_to_string(&mut request.body)?;
        Ok(request)
    }
}

impl Response {
    /// A response with no headers but its length.
    pub fn new(status: u16, body: impl Into<Vec<u8>>) -> Self {
        Self { status, headers: String::new(), body: body.into() }
    }

    /// A page.
    pub fn html(html: &str) -> Self {
        Self::new(200, html).header("Content-Type", "text/html; charset=utf-8")
    }

    /// Adds a header.
    #[must_use]
    pub fn header(mut self, name: &str, value: &str) -> Self {
        self.headers += &format!("{name}: {value}\r\n");
        self
    }

    fn write(&self, stream: &mut TcpStream) -> io::Result<()> {
        let Self { status, headers, body } = self;
        let length = body.len();
        let head = format!(
            "HTTP/1.1 {status} \r\n{headers}Content-Length: {length}\r\nConnection: close\r\n\r\n"
        );
        stream.write_all(&[head.as_bytes(), body].concat())
    }
}
