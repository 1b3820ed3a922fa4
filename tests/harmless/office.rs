//! In a sheet and in a document, Select All reaches far beyond the element that has the focus.

use std::fs;

use fastrand::Rng;
use lab::{Office, json};

use crate::random::call_at;

#[test]
fn each_way_of_writing_a_cell_changes_only_that_cell() {
    let mut calc = Office::sheet(&["Town", "Newark Heights", "a", "b", "c", "d", "e", "Dover"]);
    calc.look_for("Dover");
    let server = &mut calc.server;
    // Calc offers to complete this one from the cell above.
    server.ok("Type", json!({"target": r#"cell "A3""#, "text": "Newark", "press_enter": true}));
    let cleared =
        json!({"target": r#"cell "A4""#, "text": "Salem", "clear": true, "press_enter": true});
    server.ok("Type", cleared);
    server.ok("Act", json!({"target": r#"cell "A5""#, "action": "set_value", "value": "42"}));
    server.ok("MultiEdit", json!({"targets": [[r#"cell "A6""#, "Albany"], [r#"cell "A7""#, ""]]}));
    assert_eq!(calc.save(), ["Town", "Newark Heights", "Newark", "Salem", "42", "Albany", "Dover"]);
}

#[test]
fn random_calls_at_cells_keep_the_cells_between_them() {
    let cells = ["a", "KEEP 1", "b", "KEEP 2", "c", "KEEP 3"];
    let (mut calc, mut random) = (Office::sheet(&cells), Rng::with_seed(12));
    for _ in 0..25 {
        let cell = format!("cell \"A{}\"", 1 + 2 * random.u8(..3));
        let label =
            calc.server.wait_for_reply("Find", json!({"target": cell}), "Found 1").label(&cell);
        let (tool, arguments, _) = call_at(&mut random, label);
        calc.server.call(tool, arguments);
    }
    let (kept, changed): (Vec<_>, _) = calc.save().into_iter().partition(|it| it.contains("KEEP"));
    assert_eq!(kept, ["KEEP 1", "KEEP 2", "KEEP 3"]);
    assert_ne!(changed, ["a", "b", "c"]);
}

#[test]
fn a_sheet_is_read_past_its_gaps_and_an_empty_cell_is_empty() {
    let cells = [&["first"][..], &[""; 70], &["TOTAL"]].concat();
    let mut calc = Office::sheet(&cells);
    calc.look_for("first");
    let table = calc.server.ok("Read", json!({"window": "work", "mode": "table", "limit": 200}));
    table.assert_contains("72 rows").assert_contains("TOTAL");
    assert!(!calc.server.ok("Read", json!({"target": r#"cell "A2""#})).text().ends_with("A2"));
}

#[test]
fn a_paragraph_is_replaced_alone_and_its_selection_is_typed_over() {
    let paragraphs = ["First.", "Second.", "Third.", "Ship to Oslo today.", "Last."];
    let body = paragraphs.map(|text| format!("<text:p>{text}</text:p>")).concat();
    let mut writer = Office::text(&body);
    let seen = writer.look_for("Last.");
    let [second, third, fourth] = ["Second.", "Third.", "Ship to"].map(|text| seen.label(text));
    let server = &mut writer.server;
    server.ok("Act", json!({"label": second, "action": "set_value", "value": "New"}));
    server.ok("Type", json!({"label": third, "text": "Newer", "clear": true}));
    server.ok("Act", json!({"label": fourth, "action": "select_text", "value": "Oslo"}));
    server.ok("Type", json!({"label": fourth, "text": "Bergen"}));
    assert_eq!(writer.save(), ["First.", "New", "Newer", "Ship to Bergen today.", "Last."]);
}

#[test]
fn points_are_right_before_the_pointer_has_been_over_the_window() {
    let mut calc = Office::sheet(&["a", "b", "c", "d"]);
    calc.look_for(r#"A4: ["d"]"#);
    let point = calc.server.ok("Find", json!({"target": r#"cell "A3""#})).line("A3").point;
    calc.server.ok("Type", json!({"loc": point, "text": "here", "press_enter": true}));
    assert_eq!(calc.save(), ["a", "b", "here", "d"]);
}

#[test]
fn a_paragraph_style_is_chosen_from_its_drop_down() {
    let mut office = Office::text("<text:p>Alpha</text:p>");
    office.look_for("Alpha");
    let choose = json!({"action": "select", "target": "Paragraph Style", "value": "Heading 2"});
    assert!(office.server.ok("Act", choose).is_confirmed());
    office.save();
    assert!(fs::read_to_string(&office.file).unwrap().contains(r#"outline-level="2">Alpha<"#));
}
