//! What a recording adds to a call, and what a run of many rows takes.

use lab::{App, Client, Desktop, Form, Reply, System, json, wait_until};

use super::sheet::{Figure, Sheet};
use super::{SCREEN, timing};
use crate::usage;

const PAIRS: usize = 200;
const ROWS: usize = 1_000;

/// The rows after which memory is read. Labels and pictures have levelled off by the first.
const MEMORY_ROWS: [usize; 2] = [300, 990];

/// A server with a desktop of its own, since it would take another's clicks for the app's own doing.
struct Side {
    server: Client,
    snapshot: Reply,
    _form: Form,
    desktop: Desktop,
}

impl Side {
    fn start(flags: &[&str]) -> Self {
        let desktop = Desktop::start(System::Linux, SCREEN);
        let _form = Form::native(&desktop);
        let mut server =
            Client::start(desktop.command(lab::release_build(System::Linux)).args(flags));
        let snapshot = server.wait_for_reply("Snapshot", json!({}), "Save");
        Self { server, snapshot, _form, desktop }
    }

    /// The seconds that one call takes.
    fn time(&mut self, tool: &str, round: usize) -> f64 {
        // A second click on one spot would wait, lest it make a double click.
        let [x, y] = self.snapshot.line("edit \"Amount\"").point;
        let arguments = match tool {
            "Type" => json!({"loc": [x + round as i32 % 2 * 20, y], "text": round, "clear": true}),
            _ => json!({"label": self.snapshot.label("button \"Save\"")}),
        };
        let (reply, took) = timing::timed(&mut self.server, |server| server.ok(tool, arguments));
        assert!(reply.is_confirmed(), "{reply}");
        took.as_secs_f64()
    }
}

pub fn recording(sheet: &mut Sheet) {
    let mut sides = [&["serve"][..], &["serve", "--record", "steps.json"]].map(Side::start);
    for tool in ["Click", "Type"] {
        sheet.under(&format!("Linux: what recording adds to {tool}"), 10.0, || {
            // The two take turns, so that both meet the same load.
            let pair = |round| sides.each_mut().map(|side| side.time(tool, round));
            let (plain, recorded) = (0..PAIRS).map(pair).map(<(_, _)>::from).unzip();
            Figure::new((usage::median(recorded) / usage::median(plain) - 1.0) * 100.0, "%")
        });
    }
    let recording = std::fs::read_to_string(sides[1].desktop.path("steps.json")).expect("a file");
    assert_eq!(recording.matches("\"target\"").count(), 2 * PAIRS);
}

pub fn rows(sheet: &mut Sheet) {
    let desktop = Desktop::start(System::Linux, SCREEN);
    let mut form = Form::native(&desktop);
    let steps = json!([
        {"tool": "Type", "args": {"target": "edit \"Amount\"", "text": "${amount}", "clear": true}},
        {"tool": "Click", "args": {"target": "button \"Save\""}},
        {"tool": "WaitFor", "args": {"condition": "text_exists", "text": "Saved ${amount} times"}},
    ]);
    desktop.write("steps.json", json!({"version": 2, "steps": steps}).to_string());
    desktop.write(
        "rows.csv",
        (1..=ROWS).fold("amount\n".to_owned(), |all, row| format!("{all}{row}\n")),
    );
    let flags = "run steps.json --data rows.csv --report out.html --junit out.xml".split(' ');
    let mut run = App::spawn(desktop.command(lab::release_build(System::Linux)).args(flags));

    sheet.under("Linux: memory that a run gains from row 300 to row 990", 1.0, || {
        let mut memory = Vec::new();
        for row in (10..ROWS).step_by(10) {
            wait_until("ten more rows are done", || run.stdout().contains(&format!("Row {row}:")));
            memory.extend(MEMORY_ROWS.contains(&row).then(|| usage::resident(run.pid())));
        }
        Figure::mb(memory[1] - memory[0])
    });
    sheet.under("Linux: the report of 1,000 rows", 20.0, || {
        run.finish().success();
        assert_eq!(form.state()["pressed"].as_array().map(Vec::len), Some(ROWS));
        Figure::mb(desktop.path("out.html").metadata().expect("a report").len() as f64 / 1e6)
    });
}
