//! Pages of widgets from npm's libraries. Each `.jsx` file here has the cases of one.

use std::fs;

use serde::Deserialize;

use crate::{Browser, Client, Desktop, Page, Reply, Response, Site, Value, cache, json, run};

/// A widget, one call on it, and what has to come of that.
#[derive(Deserialize)]
pub struct Case {
    /// It is unique in its library.
    pub name: String,
    /// The tool and its arguments.
    pub call: (String, Value),
    /// The widget's state afterwards.
    #[serde(default)]
    pub want: Value,
    /// The code of the error, if the call has to fail.
    pub error: Option<String>,
    /// Words that the reply has to hold.
    #[serde(default)]
    pub says: String,
}

/// A browser with the cases of one library.
pub struct Gallery {
    page: Page,
    files: Site,
    shown: usize,
}

impl Gallery {
    /// The libraries that there are cases for.
    pub const LIBRARIES: [&str; 7] =
        ["antd", "assorted", "bootstrap", "mantine", "mui", "radix", "react-aria"];

    /// Bundles the cases of `library`, and starts a browser.
    #[track_caller]
    pub fn start(desktop: &Desktop, library: &str, browser: Browser) -> Self {
        let (folder, modules) = (
            desktop.path(library),
            cache::installed(cache::widget_libraries()).join("node_modules"),
        );
        let mut esbuild = desktop.host_command(cache::node());
        esbuild.arg(modules.join("esbuild/bin/esbuild")).env("NODE_PATH", &modules);
        esbuild.arg(format!("{}/src/gallery/{library}.jsx", env!("CARGO_MANIFEST_DIR")));
        esbuild.args(["--bundle", "--minify", "--jsx=automatic", "--log-level=error"]);
        run(esbuild.arg(format!("--outfile={}/all.js", folder.display()))).success();
        let files = Site::new(move |request| {
            let kind = if request.path == "/all.css" { "text/css" } else { "text/javascript" };
            Response::new(200, fs::read(folder.join(&request.path[1..])).unwrap_or_default())
                .header("Cache-Control", "max-age=600")
                .header("Content-Type", kind)
        });
        Self { page: Page::start(desktop, browser), files, shown: 0 }
    }

    /// The body of a page that shows the widgets of the cases with these `names`, and ends in `mark`.
    pub fn html(&self, names: &[&str], mark: &str) -> String {
        let [style, script] = ["/all.css", "/all.js"].map(|path| self.files.url(path));
        format!(
            "<link rel=stylesheet href={style}><main id=root style=margin:40px></main>
            <output style='position:fixed;left:0;bottom:0'></output>
            <script src={script}></script><script>show({})</script>
            <p style='position:fixed;right:0;bottom:0'>{mark}</p>",
            json!(names)
        )
    }

    /// All of its cases.
    #[track_caller]
    pub fn cases(&mut self) -> Vec<Case> {
        self.page.open(&self.html(&[], ""));
        serde_json::from_value(self.page.eval("cases")).expect("the cases are well formed")
    }

    /// Shows the widget of `case`, and waits until `server` sees it.
    #[track_caller]
    pub fn show(&mut self, case: &Case, server: &mut Client) -> Reply {
        self.shown += 1;
        let mark = format!("Case {}.", self.shown);
        self.page.open(&self.html(&[&case.name], &mark));
        server.wait_for_reply("Snapshot", json!({"use_dom": true}), &mark)
    }

    /// What is wrong with the widget or with the `reply` after the call of `case`, if anything is.
    #[track_caller]
    pub fn fault(&self, case: &Case, reply: &Reply) -> Option<String> {
        let is_action = !matches!(case.call.0.as_str(), "Read" | "Snapshot");
        let is_true = match &case.error {
            Some(code) => reply.is_error() && reply.code() == *code,
            None => !reply.is_error() && (!is_action || reply.is_confirmed()),
        };
        let state = self.page.eval("window.state");
        if state != case.want {
            return Some(format!("it holds {state}, not {}", case.want));
        }
        if !is_true || !reply.contains(&case.says) {
            return Some("the reply is wrong".into());
        }
        (self.page.eval("closesAll()") != true).then(|| "something is left open".into())
    }
}
