//! The figures whose goal is a plain limit.

use std::fs::File;
use std::io::Write;
use std::thread::sleep;
use std::time::{Duration, Instant, SystemTime};

use lab::{Client, Desktop, System, json, wait_eq, wait_until};

use super::servers::{self, Server::Deskhand};
use super::sheet::{Figure, Sheet};
use super::{SCREEN, timing};
use crate::board::{self, Board};
use crate::usage;

const IDLE: Duration = Duration::from_secs(5);

fn on(system: System, work: &str) -> String {
    format!("{}: {work}", if system == System::Linux { "Linux" } else { "Wine" })
}

pub fn idle(sheet: &mut Sheet, system: System) {
    let desktop = Desktop::start(system, SCREEN);
    if system == System::Linux {
        sheet.under(&on(system, "start to `initialize`"), 15.0, || Deskhand.time_start(&desktop));
    }

    // After a snapshot, the server is connected to the desktop and watches for a person.
    let board = Board::open(&desktop, "Board");
    let mut server = Deskhand.start(&desktop);
    board.snapshot(&mut server);
    sheet.under(&on(system, "idle processor use"), 0.1, || {
        sleep(servers::REST);
        let pid = server.process().pid();
        let (before, start) = (usage::processor_time(pid), Instant::now());
        sleep(IDLE);
        let used = usage::processor_time(pid).checked_sub(before).expect("no thread has ended");
        Figure::new(used.div_duration_f64(start.elapsed()) * 100.0, "%")
    });
    sheet.under(&on(system, "idle memory"), 25.0, || servers::memory(&mut server));
}

pub fn input(sheet: &mut Sheet, system: System) {
    let desktop = Desktop::start(system, SCREEN);
    let board = Board::open(&desktop, "Board");
    let mut server = Client::start(Deskhand.command(&desktop).arg("--control-idle-timeout=0.2"));
    let snapshot = board.snapshot(&mut server);

    sheet.under(&on(system, "click on a label"), 60.0, || {
        timing::median(|round| {
            let label = snapshot.label(&board::key(round % board::KEYS));
            let (_, took) =
                timing::timed(&mut server, |server| server.ok("Click", json!({"label": label})));
            wait_eq(|| board.reports("press").len(), round + 1);
            took
        })
    });
    sheet.under(&on(system, "takeover to the last injected input"), 50.0, || {
        timing::median(|round| takeover(&desktop, &board, &mut server, round))
    });
}

/// Interrupts a drag with a key press. The last input is the release of the mouse button.
fn takeover(desktop: &Desktop, board: &Board, server: &mut Client, round: usize) -> Duration {
    wait_until("the person is idle", || {
        server.ok("ControlStatus", json!({})).json()["state"] != "user"
    });
    let steps = board.reports("drag ").len();
    let from = board.empty_spot(if round.is_multiple_of(2) { 20 } else { 60 });
    let drag = json!({"drag": true, "from_loc": from, "loc": board.empty_spot(460), "duration": 5});
    let drag = server.begin("Move", drag);
    wait_until("the drag is under way", || board.reports("drag ").len() > steps + 3);

    let (person, shortcuts) = (desktop.person(), board.reports("shortcut").len());
    let pressed = SystemTime::now();
    person.tap("f5");
    assert_eq!(server.finish(drag).code(), "CONTROL_PREEMPTED");
    wait_until("the button is released", || desktop.held().is_empty());
    // Once the board has reported a later key, it has reported all of the drag.
    person.tap("f5");
    wait_eq(|| board.reports("shortcut").len(), shortcuts + 2);

    let last = board.reports("drag ").pop().and_then(|time| time.parse().ok()).expect("a time");
    let last = SystemTime::UNIX_EPOCH + Duration::from_secs_f64(last);
    last.duration_since(pressed).expect("the release follows the key press")
}

pub fn system(sheet: &mut Sheet, system: System) {
    let desktop = Desktop::start(system, SCREEN);
    let mut server = Deskhand.start(&desktop);
    if system == System::Windows {
        sheet.under(&on(system, "Registry read"), 5.0, || super::wine::time_registry(&mut server));
    }
    sheet.under(&on(system, "process list"), 50.0, || {
        timing::call(&mut server, "Process", &json!({"mode": "list", "limit": 1000}), |reply| {
            reply.assert_contains("deskhand");
        })
    });
    sheet.under(&on(system, "100 lines of a 1 GB file, added memory"), 1.0, || {
        let mut server = Deskhand.start(&desktop);
        let lines: String = (1..=200).map(|number| format!("line {number}.\n")).collect();
        let [small, large] = [lines.len() as u64, 1 << 30].map(|size| {
            let path = desktop.path(format!("{size}.log"));
            let mut file = File::create(&path).expect("a new file");
            // Text for the first 20 MB, and then a hole, which takes no room on the disk.
            let text = lines.repeat(10_000);
            file.write_all(text.as_bytes()).and_then(|()| file.set_len(size)).expect("room");

            let read = json!({"mode": "read", "path": desktop.spell(&path), "limit": 100});
            let reply = server.ok("FileSystem", read);
            assert!(reply.contains("line 100.") && !reply.contains("line 101."), "{reply}");
            usage::peak(server.process().pid())
        });
        Figure::mb(large - small)
    });
}

pub fn gate(sheet: &mut Sheet) {
    let desktop = Desktop::linux();
    let log = desktop.path("audit.jsonl");
    let mut command = Deskhand.command(&desktop);
    command.args(["--control-policy=strict", "--deny-apps=keepassxc", "--audit-log"]).arg(&log);
    let mut server = Client::start(&mut command);

    sheet.under("Linux: the gate, with lease and audit log", 1.0, || {
        let ping =
            timing::median(|_| timing::timed(&mut server, |s| s.request("ping", json!({}))).1);
        let mut calls = 0;
        let gated = timing::call(&mut server, "Wait", &json!({"duration": 0}), |_| calls += 1);
        assert_eq!(std::fs::read_to_string(&log).expect("a log").lines().count(), calls);
        assert_eq!(server.ok("ControlStatus", json!({})).json()["state"], "ai");
        Figure::ms(gated.value - ping.value)
    });
}
