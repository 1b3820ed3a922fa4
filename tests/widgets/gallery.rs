//! The cases in `gallery/`, which each bundle a library from npm.
//!
//! `LAB_CASE` narrows a run to the cases whose names hold it, and prints their replies.

use std::time::Instant;

use lab::{Browser, Client, Desktop, Page, Reply, Site, Value, cache, json, run};
use serde::Deserialize;

#[derive(Deserialize)]
struct Case {
    name: String,
    call: (String, Value),
    /// The widget's state afterwards.
    #[serde(default)]
    want: Value,
    /// The code of the error, if the call has to fail.
    error: Option<String>,
    /// Words that the reply has to hold.
    #[serde(default)]
    says: String,
}

struct Gallery {
    server: Client,
    page: Page,
    files: Site,
    _desktop: Desktop,
}

impl Gallery {
    fn start(library: &str, browser: Browser) -> Self {
        let (desktop, modules) = (Desktop::linux(), cache::widget_libraries().join("node_modules"));
        let mut esbuild = desktop.host_command(cache::node());
        esbuild.arg(modules.join("esbuild/bin/esbuild")).env("NODE_PATH", &modules);
        esbuild.arg(format!("{}/tests/widgets/gallery/{library}.jsx", env!("CARGO_MANIFEST_DIR")));
        esbuild.args(["--bundle", "--minify", "--jsx=automatic", "--log-level=error"]);
        run(esbuild.arg(format!("--outfile={}", desktop.path("all.js").display()))).success();
        let folder = desktop.path("");
        let files = Site::new(move |request| {
            lab::Response::new(
                200,
                std::fs::read(folder.join(&request.path[1..])).unwrap_or_default(),
            )
            .header("Cache-Control", "max-age=600")
            .header(
                "Content-Type",
                if request.path == "/all.css" { "text/css" } else { "text/javascript" },
            )
        });
        Self {
            page: Page::start(&desktop, browser),
            server: desktop.serve(),
            files,
            _desktop: desktop,
        }
    }

    fn load(&mut self, mark: &str) {
        let [style, script] = ["/all.css", "/all.js"].map(|path| self.files.url(path));
        self.page.open(&format!(
            "<link rel=stylesheet href={style}><script src={script}></script>
            <main id=root style=margin:40px></main><p style='position:fixed;right:0;bottom:0'>{mark}</p>
            <output style='position:fixed;left:0;bottom:0'></output>"
        ));
    }

    fn cases(&mut self) -> Vec<Case> {
        self.load("");
        serde_json::from_value(self.page.eval("cases")).unwrap()
    }

    /// What is wrong with the outcome of `case`, if anything is.
    fn attempt(&mut self, case: &Case, is_verbose: bool) -> Option<String> {
        let mark = format!("Case {}", fastrand::u32(..));
        self.load(&mark);
        self.page.eval(&format!("show({})", json!(case.name)));
        let before = self.server.wait_for_reply("Snapshot", json!({"use_dom": true}), &mark);
        let started = Instant::now();
        let reply = self.server.call(&case.call.0, case.call.1.clone());
        let time = started.elapsed();
        let fault = self.judge(case, &reply);
        println!("{} {} {time:.2?}", if fault.is_some() { "FAIL" } else { "ok" }, case.name);
        if is_verbose {
            let after = self.server.call("Snapshot", json!({"use_dom": true}));
            println!("{before}\n{reply}\n{after}");
        }
        fault.map(|fault| format!("{}: {fault}\n{reply}", case.name))
    }

    fn judge(&self, case: &Case, reply: &Reply) -> Option<String> {
        let is_action = !matches!(case.call.0.as_str(), "Read" | "Snapshot");
        let is_honest = match &case.error {
            Some(code) => reply.is_error() && reply.code() == *code,
            None => !reply.is_error() && (!is_action || reply.is_confirmed()),
        };
        let state = self.page.eval("window.state");
        if state != case.want {
            return Some(format!("it holds {state}, not {}", case.want));
        }
        if !is_honest || !reply.contains(&case.says) {
            return Some("the reply is wrong".into());
        }
        // A list may still be fading out.
        let closes = "(async () => { for (let frames = 120; frames-- && leftOpen();) await new Promise(requestAnimationFrame); return !leftOpen() })()";
        (self.page.eval(closes) != true).then(|| "something is left open".into())
    }
}

fn check(library: &str, browser: Browser, only: &[&str]) {
    let mut gallery = Gallery::start(library, browser);
    let (mut cases, part) = (gallery.cases(), std::env::var("LAB_CASE").ok());
    cases.retain(|case| only.is_empty() || only.contains(&case.name.as_str()));
    assert!(cases.len() >= only.len().max(1), "a case is missing");
    cases.retain(|case| {
        part.as_ref().is_none_or(|part| part.split(',').any(|it| case.name.contains(it)))
    });
    let faults: Vec<_> =
        cases.iter().filter_map(|case| gallery.attempt(case, part.is_some())).collect();
    assert!(
        faults.is_empty(),
        "{} of {} failed:\n\n{}",
        faults.len(),
        cases.len(),
        faults.join("\n\n")
    );
}

macro_rules! galleries {
    ($($test:ident: $library:literal, in Firefox $sample:expr;)*) => {$(
        mod $test {
            #[test]
            fn chromium() {
                super::check($library, lab::Desktop::chromium, &[]);
            }

            #[test]
            fn firefox() {
                super::check($library, lab::Desktop::firefox, &$sample);
            }
        }
    )*};
}

galleries! {
    ant_design: "antd", in Firefox ["select", "slider", "tree"];
    assorted: "assorted", in Firefox ["react-select", "SortableJS down", "AG Grid row that is not drawn"];
    bootstrap: "bootstrap", in Firefox ["select", "date", "time", "menu", "drop", "state tags"];
    mantine: "mantine", in Firefox ["select", "submenu"];
    mui: "mui", in Firefox ["select", "autocomplete", "slider", "check box"];
    radix: "radix", in Firefox ["select", "menu", "context menu", "slider"];
    react_aria: "react-aria", in Firefox ["combo box", "date", "tree grid"];
}
