//! What office work costs: blocks of cells, long texts, and LibreOffice's memory.

use lab::{Desktop, Office, System, json};

use super::servers::Server;
use super::sheet::{Figure, Sheet};
use super::{SCREEN, timing};
use crate::usage;

const CONFIRMED: &str = "Effect: confirmed";
const CLICKS: usize = 20;

pub fn sheet(sheet: &mut Sheet) {
    let mut office = Office::sheet(&["start"]);
    office.look_for("start");
    let mut server = Server::Deskhand.start(&office.desktop);
    let target = r#"cell "A1:J100""#;

    sheet.under("Linux: setting 1,000 cells, over reading them", 3.0, || {
        let set = timing::median(|round| {
            let row = |row| Vec::from_iter((0..10).map(|at| format!("r{round}-{row}-{at}")));
            let value = Vec::from_iter((0..100).map(|at| row(at).join("\t"))).join("\n");
            let block = json!({"action": "set_value", "target": target, "value": value});
            let (reply, took) = timing::timed(&mut server, |server| server.ok("Act", block));
            reply.assert_contains(CONFIRMED);
            took
        });
        let read = timing::call(&mut server, "Read", &json!({"target": target}), |reply| {
            reply.assert_contains("-99-9");
        });
        Figure::new(set.value / read.value, "×")
    });

    sheet.under("Linux: what a click in Calc adds to LibreOffice", 1.0, || {
        let pid = office.desktop.wait_for_window("work.fod").pid.expect("a process");
        let mut click = |row: usize| {
            server
                .ok("Click", json!({"target": format!("cell \"B{row}\"")}))
                .assert_contains(CONFIRMED);
        };
        click(1);
        let before = usage::resident(pid);
        (2..2 + CLICKS).for_each(click);
        Figure::mb((usage::resident(pid) - before) / CLICKS as f64)
    });
}

pub fn paste(sheet: &mut Sheet) {
    let desktop = Desktop::start(System::Linux, SCREEN);
    let _app = desktop.launch(desktop.command("mousepad").arg(desktop.write("note", "")), "note");
    let mut server = Server::Deskhand.start(&desktop);
    server.wait_for_reply("Snapshot", json!({"window": "note"}), "edit");
    let mut time = |method: &str, word: &str| {
        let text = word.repeat(10_000 / word.len());
        let typing = json!({"target": "edit", "text": text, "clear": true, "method": method});
        let (reply, took) = timing::timed(&mut server, |server| server.ok("Type", typing));
        reply.assert_contains(CONFIRMED);
        took
    };
    sheet.under("Linux: 10,000 characters, as a share of the time by keys", 10.0, || {
        let share = time("auto", "fast ").div_duration_f64(time("keys", "slow "));
        Figure::new(share * 100.0, "%")
    });
}
