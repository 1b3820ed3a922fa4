//! LibreOffice Calc.

use std::fs;

use lab::{Office, Value, json};

use crate::Job;

fn set(cells: &str, value: &str) -> Value {
    json!({"action": "set_value", "target": format!("cell \"{cells}\""), "value": value})
}

fn read(cells: &str, mode: &str) -> Value {
    json!({"target": format!("cell \"{cells}\""), "mode": mode})
}

#[test]
fn orders_get_totals_and_a_summary_on_a_second_sheet() {
    let rows = (1..=300).map(|row| format!("Town {row}\t{row}\t2"));
    let mut calc =
        Office::sheet(&Vec::from_iter(["Town\tCount\tPrice".into()].into_iter().chain(rows)));
    calc.look_for(r#"A2: ["Town 1","1","2"]"#);
    let (saved, mut job) = (calc.desktop.path("totals.fods"), Job::new(&mut calc.server));

    job.call("Find", json!({"target": r#""Town 250""#})).assert_contains(r#"cell "A251""#);
    job.act("Act", set("D2:D301", "=B2*C2"));
    let block = "Region\tCode\nNorthwest\t1\nNorth\t007\n\"No\"\t=SUM(D2:D301)";
    job.act("Act", set("H1", block)).assert_contains(r#"I3: "007" as "7""#);
    job.call("Read", read("H4:I4", "formula")).assert_contains("=SUM(D2:D301)");
    job.act("Act", json!({"action": "menu", "value": "Sheet > Insert Sheet at End..."}));
    job.act(
        "Type",
        json!({"target": "edit", "text": "Summary", "clear": true, "press_enter": true}),
    );
    job.act("Act", set("A1", "Total\t=$S.I4")).assert_contains("A1:B1");
    job.act("Act", json!({"action": "menu", "value": "File > Save As..."}));
    job.act("Act", json!({"action": "choose_file", "value": saved}));

    let body = Office::saved_body(&saved);
    assert!(body.contains("of:=[.B301]*[.C301]") && body.contains(r#"table:name="Summary""#));
    let cells = Office::paragraphs(&body);
    assert_eq!(cells[..9], ["Town", "Count", "Price", "Region", "Code", "Town 1", "1", "2", "2"]);
    let regions: Vec<_> = cells.iter().filter(|cell| cell.contains("No")).collect();
    assert_eq!(regions, ["Northwest", "North", "\"No\""]);
    assert_eq!(cells[cells.len() - 2..], ["Total", "90300"]);
}

#[test]
fn ranges_are_typed_selected_read_and_cleared() {
    let mut calc = Office::sheet(&["Northwest\t1", "keep\t2"]);
    calc.look_for("keep");
    let server = &mut calc.server;
    let typed =
        server.ok("Type", json!({"target": r#"cell "A3""#, "text": "North\t3\nthe end\t4\n"}));
    assert!(typed.is_confirmed(), "{typed}");
    server.ok("Type", json!({"window": "work", "text": "next", "press_enter": true}));
    server.ok("Act", json!({"action": "select", "target": r#"cell "A2:B3""#}));
    assert_eq!(server.ok("Read", json!({"mode": "selection"})).text(), "A2:B3\nkeep\t2\nNorth\t3");
    server.wait_for_reply("Read", json!({"target": "status bar"}), "Sum: 5");
    server.ok("Read", json!({"mode": "table", "offset": -1})).assert_contains(r#"5: ["next"]"#);
    server.ok("Read", read("A1:B1", "format")).assert_contains(r#"B1: "1" [font:"#);

    for (refused, code) in
        [(set("A1:Z999", "x"), "TOO_LARGE"), (set("A1:A3", "a\nb"), "INVALID_ARGUMENT")]
    {
        assert_eq!(server.call("Act", refused).code(), code);
    }
    assert!(server.ok("Act", set("A1:B1", "")).is_confirmed());
    assert_eq!(server.ok("Read", read("A1:B1", "text")).text(), "\t");
    let replace =
        json!({"action": "replace_text", "target": r#"cell "A2""#, "value": "ep", "with": "pt"});
    assert!(server.ok("Act", replace).is_confirmed());
    assert_eq!(calc.save(), ["kept", "2", "North", "3", "the end", "4", "next"]);
}

#[test]
fn a_click_grows_the_app_by_under_a_megabyte() {
    const CLICKS: usize = 10;
    let mut calc = Office::sheet(&["a\tb\tc\td\te\tf"; 300]);
    calc.look_for("A9:");
    let pid =
        calc.server.ok("Window", json!({"mode": "find", "window": "work"})).json()[0]["pid"].take();
    let kilobytes = || -> usize {
        let status = fs::read_to_string(format!("/proc/{pid}/status")).unwrap();
        status.split("RssAnon:").nth(1).unwrap().split_whitespace().next().unwrap().parse().unwrap()
    };
    let before = kilobytes();
    for row in 2..2 + CLICKS {
        assert!(
            calc.server.ok("Click", json!({"target": format!("cell \"B{row}\"")})).is_confirmed()
        );
    }
    assert!(kilobytes().saturating_sub(before) < CLICKS * 1_000, "{before} to {} kB", kilobytes());
}
