//! Ten tasks on the widgets of npm's libraries, as scripted calls, beside Playwright MCP.

use std::time::Duration;

use lab::{Client, Desktop, Gallery, Site, System, Value, json};

use super::servers::Server::{Deskhand, Playwright};
use super::sheet::{Figure, Sheet};
use super::{SCREEN, timing};

/// A case's name, and the fewest calls that Playwright needs for it short of running code.
type Task = (&'static str, Vec<(&'static str, Value)>);

/// By library.
fn tasks() -> [(&'static str, Vec<Task>); 4] {
    let click = |target: &str| ("browser_click", json!({"target": target}));
    let pick = |role: &str, name: &str| click(&format!("role={role}[name={name:?}]"));
    let (option, item) = (|name| pick("option", name), |name| pick("menuitem", name));
    let drag =
        |from: &str, to: &str| ("browser_drag", json!({"startTarget": from, "endTarget": to}));
    let fill = |target: &str, text: &str| ("browser_type", json!({"target": target, "text": text}));
    let escape = ("browser_press_key", json!({"key": "Escape"}));
    let right_click = ("browser_click", json!({"target": "text=notes.txt", "button": "right"}));
    let open = || click("role=combobox");
    let mui = vec![
        ("select far down", vec![open(), option("Town 170")]),
        ("select several", vec![open(), option("Bergen"), option("Lund"), option("Oslo"), escape]),
        ("autocomplete", vec![fill("role=combobox", "Lund"), option("Lund")]),
        ("menu", vec![pick("button", "Account"), item("Billing")]),
    ];
    let radix = vec![
        ("menu", vec![pick("button", "Actions"), item("Share"), item("Link")]),
        ("context menu", vec![right_click, item("Share"), item("Link")]),
    ];
    let bootstrap = vec![
        ("date", vec![fill("#field", "2027-03-18")]),
        ("drop", vec![drag("text=Card", "text=Done")]),
    ];
    let assorted = vec![
        ("react-select", vec![open(), option("Lund")]),
        ("SortableJS to another list", vec![drag("text='Lund'", "role=list[name='Done']")]),
    ];
    [("mui", mui), ("radix", radix), ("bootstrap", bootstrap), ("assorted", assorted)]
}

#[derive(Default)]
struct Cost {
    calls: usize,
    bytes: usize,
    time: Duration,
}

impl Cost {
    fn add(&mut self, client: &mut Client, tool: &str, arguments: &Value) -> lab::Reply {
        let (reply, took) = timing::timed(client, |client| client.ok(tool, arguments.clone()));
        self.calls += 1;
        self.bytes += arguments.to_string().len() + reply.text().len();
        self.time += took;
        reply
    }
}

pub fn measure(sheet: &mut Sheet) {
    let [mut ours, mut theirs] = [(); 2].map(|()| Cost::default());
    for (library, tasks) in tasks() {
        let [desktop, other] = [(); 2].map(|()| Desktop::start(System::Linux, SCREEN));
        let mut gallery = Gallery::start(&desktop, library, Desktop::chromium);
        let (mut server, mut peer) = (Deskhand.start(&desktop), Playwright.start(&other));
        let cases = gallery.cases();
        for (name, calls) in tasks {
            let case = cases.iter().find(|case| case.name == name).expect(name);
            let site = Site::pages(&[("/", &gallery.html(&[name], "The end"))]);
            let check =
                format!("() => 'is ' + (JSON.stringify(state) == {:?})", case.want.to_string());
            // The first round warms up.
            let [mut unused, mut unused_too] = [(); 2].map(|()| Cost::default());
            for (ours, theirs) in [(&mut unused, &mut unused_too), (&mut ours, &mut theirs)] {
                gallery.show(case, &mut server);
                let reply = ours.add(&mut server, &case.call.0, &case.call.1);
                assert_eq!(gallery.fault(case, &reply), None, "{name}: {reply}");

                peer.ok("browser_navigate", json!({"url": site.url("/")}));
                peer.wait_for_reply("browser_snapshot", json!({}), "The end");
                for (tool, arguments) in &calls {
                    theirs.add(&mut peer, tool, arguments);
                }
                peer.wait_for_reply("browser_evaluate", json!({"function": check}), "is true");
            }
        }
    }
    let mut compare = |what: &str, goal, figure: fn(&Cost) -> Figure| {
        let peers = [(Playwright, goal, Ok(figure(&theirs)))];
        sheet.compare(&format!("Ten page tasks, {what}"), Ok(figure(&ours)), peers);
    };
    compare("calls", 3.0, |cost| Figure::new(cost.calls as f64, ""));
    compare("size", 3.0, |cost| Figure::new(cost.bytes as f64 / 1e3, " KB"));
    compare("time", 1.0, |cost| Figure::ms(cost.time.as_secs_f64() * 1e3));
}
