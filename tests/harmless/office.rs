//! In a sheet and in a document, Select All reaches far beyond the element that has the focus.

use std::fs;
use std::path::PathBuf;

use fastrand::Rng;
use lab::{App, Client, Desktop, Reply, json, wait_for};

use crate::random::call_at;

/// A flat OpenDocument file, open in LibreOffice.
struct Office {
    server: Client,
    file: PathBuf,
    _app: App,
    _desktop: Desktop,
}

impl Office {
    fn open(kind: &str, name: &str, body: &str) -> Self {
        let namespaces = ["office", "table", "text"]
            .map(|name| format!("xmlns:{name}='urn:oasis:names:tc:opendocument:xmlns:{name}:1.0'"));
        let document = format!(
            r#"<?xml version="1.0"?><office:document {} office:version="1.2"
                office:mimetype="application/vnd.oasis.opendocument.{kind}">
                <office:body><office:{kind}>{body}</office:{kind}></office:body></office:document>"#,
            namespaces.join(" ")
        );
        let desktop = Desktop::linux();
        desktop.person().move_to([0, 0]);
        let file = desktop.write(name, document);
        let mut office = desktop.command("soffice");
        let app = desktop.launch(office.args(["--norestore", "--nologo"]).arg(&file), name);
        Self { server: desktop.serve(), file, _app: app, _desktop: desktop }
    }

    /// A sheet with these texts in its first column.
    fn sheet(cells: &[&str]) -> Self {
        let row = |text: &&str| match *text {
            "" => "<table:table-row><table:table-cell/></table:table-row>".to_owned(),
            text => format!(
                "<table:table-row><table:table-cell office:value-type='string'>\
                 <text:p>{text}</text:p></table:table-cell></table:table-row>"
            ),
        };
        let rows: String = cells.iter().map(row).collect();
        let table = format!("<table:table table:name='S'>{rows}</table:table>");
        Self::open("spreadsheet", "work.fods", &table)
    }

    fn look_for(&mut self, part: &str) -> Reply {
        self.server.wait_for_reply("Snapshot", json!({"window": "work.fod"}), part)
    }

    /// Saves, and gives the paragraphs of the file. Each cell that holds something has one.
    fn save(&mut self) -> Vec<String> {
        self.server.ok("Shortcut", json!({"shortcut": "ctrl+s", "window": "work.fod"}));
        let saved = wait_for("the file is saved", || {
            let text = fs::read_to_string(&self.file).unwrap_or_default();
            let is_saved = text.contains("<office:meta>") && text.contains("</office:document>");
            is_saved.then_some(text).ok_or("the old file")
        });
        let body = saved.split_once("<office:body>").expect("a body").1;
        let without_tags = |paragraph: &str| {
            let paragraph = paragraph.split("</text:p>").next().unwrap_or_default();
            paragraph.split('<').filter_map(|part| Some(part.split_once('>')?.1)).collect()
        };
        body.split("<text:p").skip(1).map(without_tags).collect()
    }
}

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
        let (tool, arguments, _) = call_at(&mut random, calc.look_for("KEEP 3").label(&cell));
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
    let mut writer = Office::open("text", "work.fodt", &body);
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
    let point = calc.look_for(r#"[value:"d"]"#).line(r#"cell "A3""#).point;
    calc.server.ok("Type", json!({"loc": point, "text": "here", "press_enter": true}));
    assert_eq!(calc.save(), ["a", "b", "here", "d"]);
}

#[test]
fn a_paragraph_style_is_chosen_from_its_drop_down() {
    let mut office = Office::open("text", "work.fodt", "<text:p>Alpha</text:p>");
    office.look_for("Alpha");
    let choose = json!({"action": "select", "target": "Paragraph Style", "value": "Heading 2"});
    assert!(office.server.ok("Act", choose).is_confirmed());
    office.save();
    assert!(fs::read_to_string(&office.file).unwrap().contains(r#"outline-level="2">Alpha<"#));
}
