//! The same calls to deskhand and to windows-mcp, under Wine.

use lab::{Client, Desktop, System, Value, json, wait_until};

use super::servers::{self, Server::Deskhand, Server::WindowsMcp};
use super::sheet::{Figure, Sheet};
use super::{SCREEN, timing};
use crate::board::{self, Board};
use crate::report::attempt;
use crate::usage;

pub fn measure(sheet: &mut Sheet) {
    let desktop = Desktop::start(System::Windows, SCREEN);
    sheet.beside("Wine: start to `initialize`", &[(WindowsMcp, 50.0)], |server| {
        server.time_start(&desktop)
    });

    // The least that a program with a window takes: Wine's libraries and fonts.
    let empty = usage::resident(desktop.launch(&mut desktop.command("notepad"), "Notepad").pid());

    // Each server watches all input, and would take the other's for a person's. So they take turns.
    let board = Board::open(&desktop, "Board");
    let snapshot = board.snapshot(&mut Deskhand.start(&desktop));
    let key = |round| snapshot.line(&board::key(round % board::KEYS)).point;
    let [note_x, note_y] = snapshot.line(r#"edit "Note""#).point;
    let note = |round: usize| [note_x + [-50, 50][round % 2], note_y];
    let text = |round| format!("fifteen of #{round:03}");

    let input = |client: &mut Client,
                 tool,
                 report: &dyn Fn(usize) -> String,
                 arguments: &dyn Fn(usize) -> Value| {
        timing::median(|round| {
            let (report, arguments) = (report(round), arguments(round));
            let before = board.reports(&report).len();
            let (_, took) = timing::timed(client, |client| client.ok(tool, arguments));
            wait_until(&format!("the board prints {report:?}"), || {
                board.reports(&report).len() > before
            });
            took
        })
    };
    let works: [(&str, f64, Work); 7] = [
        ("Click", 15.0, &|client| {
            let report = |round| format!("press Key {}", round % board::KEYS + 1);
            input(client, "Click", &report, &|round| json!({"loc": key(round)}))
        }),
        ("Type, 15 characters", 10.0, &|client| {
            let arguments = |round| json!({"loc": note(round), "text": text(round), "clear": true});
            input(client, "Type", &|round| format!("text {}", text(round)), &arguments)
        }),
        ("Shortcut", 15.0, &|client| {
            input(client, "Shortcut", &|_| "shortcut".into(), &|_| json!({"shortcut": "f5"}))
        }),
        ("Scroll", 15.0, &|client| {
            input(client, "Scroll", &|_| "wheel".into(), &|_| json!({"loc": board.empty_spot(200)}))
        }),
        ("Registry read", 100.0, &time_registry),
        ("1080p screenshot", 2.0, &|client| Deskhand.time_screenshot(client)),
        ("memory after use, less an empty program's", 5.0, &|client| {
            Figure::mb(servers::memory(client).value - empty)
        }),
    ];

    let [ours, theirs] = [Deskhand, WindowsMcp].map(|server| {
        let mut client = server.start(&desktop);
        works.map(|(_, _, work)| attempt(|| work(&mut client)))
    });
    for ((name, goal, _), (ours, theirs)) in works.into_iter().zip(ours.into_iter().zip(theirs)) {
        sheet.compare(&format!("Wine: {name}"), ours, [(WindowsMcp, goal, theirs)]);
    }
}

type Work<'a> = &'a dyn Fn(&mut Client) -> Figure;

pub fn time_registry(client: &mut Client) -> Figure {
    let path = r"HKLM:\Software\Microsoft\Windows NT\CurrentVersion";
    let read = json!({"mode": "get", "path": path, "name": "ProductName"});
    timing::call(client, "Registry", &read, |reply| _ = reply.assert_contains("Windows 1"))
}
