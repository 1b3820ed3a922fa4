//! A page in a browser, which a test can ask for its state.

use std::process::Command;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};

use parking_lot::Mutex;
use serde_json::Value;

use crate::wait::timeout;
use crate::{App, Desktop, Request, Response, Site, System};

/// Makes the command that opens a URL, such as `Desktop::chromium` or `Desktop::firefox`.
pub type Browser = fn(&Desktop, &str) -> Command;

/// Runs the test's scripts. Each request brings the last answer and waits for the next script.
const BRIDGE: &str = "<script>addEventListener('load', async () => {
    for (let answer = '';;) {
        const reply = await fetch(location.pathname, {method: 'POST', body: answer});
        if (!reply.ok) break;
        const script = await reply.text();
        try { answer = JSON.stringify(await (0, eval)(script)) ?? 'null' }
        catch (error) { answer = JSON.stringify(`${error}`) }
    }
})</script>";

/// A font that Wine has too. It draws no text in one that it lacks.
const WINDOWS_STYLE: &str = "<style>* { font-family: Tahoma !important }</style>";

/// A browser that shows one page at a time. Its title is `Case` unless the page has its own.
pub struct Page {
    _browser: App,
    _site: Site,
    /// What each page has before its body.
    style: &'static str,
    documents: Arc<Mutex<Vec<Arc<Document>>>>,
    scripts: Sender<String>,
    answers: Receiver<String>,
}

/// The site's side of one page, which is served at `/` and its index.
struct Document {
    html: String,
    scripts: Mutex<Receiver<String>>,
    answers: Sender<String>,
}

impl Document {
    fn add(to: &Mutex<Vec<Arc<Self>>>, body: &str) -> (Sender<String>, Receiver<String>) {
        let ((scripts, inbox), (outbox, answers)) = (mpsc::channel(), mpsc::channel());
        let html = format!("<!doctype html><meta charset=utf-8><title>Case</title>{BRIDGE}{body}");
        to.lock().push(Arc::new(Self { html, scripts: Mutex::new(inbox), answers: outbox }));
        (scripts, answers)
    }

    fn respond(&self, request: &Request) -> Option<Response> {
        if request.method == "GET" {
            return Some(Response::html(&self.html));
        }
        if !request.body.is_empty() {
            self.answers.send(request.body.clone()).ok()?;
        }
        Some(Response::new(200, self.scripts.lock().recv().ok()?))
    }
}

impl Page {
    /// Starts a browser on an empty page.
    #[track_caller]
    pub fn start(desktop: &Desktop, browser: Browser) -> Self {
        let documents = Arc::default();
        let (scripts, answers) = Document::add(&documents, "");
        let served = Arc::clone(&documents);
        let site = Site::new(move |request| {
            let index = request.path[1..].parse::<usize>().ok();
            let document = index.and_then(|index| served.lock().get(index).cloned());
            document.and_then(|it| it.respond(request)).unwrap_or(Response::new(404, ""))
        });
        let browser = desktop.launch(&mut browser(desktop, &site.url("/0")), "Case");
        let style = if desktop.system() == System::Windows { WINDOWS_STYLE } else { "" };
        Self { _browser: browser, _site: site, style, documents, scripts, answers }
    }

    /// Goes to a new page with this body, and returns once it has loaded.
    #[track_caller]
    pub fn open(&mut self, body: &str) {
        let index = self.documents.lock().len();
        let (scripts, answers) = Document::add(&self.documents, &format!("{}{body}", self.style));
        self.scripts.send(format!("location = '/{index}'")).expect("the site is there");
        (self.scripts, self.answers) = (scripts, answers);
        self.eval("0");
    }

    /// The value of a script, run in the page. A promise is awaited.
    #[track_caller]
    pub fn eval(&self, script: &str) -> Value {
        self.scripts.send(script.to_owned()).expect("the site is there");
        let Ok(answer) = self.answers.recv_timeout(timeout()) else {
            panic!("the page did not answer {script:?}")
        };
        answer.parse().expect("the bridge sends JSON")
    }
}
