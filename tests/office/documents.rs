//! LibreOffice Writer and Impress, and a PDF in Evince.

use lab::{Office, json, run};

use crate::Job;

/// Ten pages, with a table on the third.
fn report() -> Office {
    let cell = |text| format!("<table:table-cell><text:p>{text}</text:p></table:table-cell>");
    let table = format!(
        "<table:table><table:table-column table:number-columns-repeated='2'/>\
         <table:table-row>{}{}</table:table-row></table:table>",
        cell("South"),
        cell("")
    );
    let page = |number| {
        format!(
            "<text:h text:style-name='Break' text:outline-level='1'>Chapter {number}</text:h>\
             <text:p>Shipment {number} leaves the <text:span text:style-name='Red'>depot</text:span>.</text:p>{}",
            if number == 3 { &table } else { "" }
        )
    };
    let mut writer = Office::text(&String::from_iter((1..=10).map(page)));
    writer.look_for("Shipment 1 ");
    writer
}

#[test]
fn a_long_report_is_read_corrected_and_added_to() {
    let mut writer = report();
    let mut job = Job::new(&mut writer.server);
    let on_text = |action, value| json!({"action": action, "target": "document", "value": value});

    let whole = job.call("Read", json!({"target": "document"}));
    whole.assert_contains(
        "--- page 3 ---\n# Chapter 3\nShipment 3 leaves the depot.\n| South |  |\n--- page 4 ---",
    );
    assert!(
        whole.text().ends_with("--- page 10 ---\n# Chapter 10\nShipment 10 leaves the depot."),
        "{whole}"
    );
    job.call("Find", json!({"target": r#"~"shipment 6""#})).assert_contains("Shipment 6 leaves");
    let mut replace = on_text("replace_text", "Shipment 6 leaves");
    replace["with"] = r#"the "diesel" 1/2 leaves"#.into();
    job.act("Act", replace);
    job.act("Act", json!({"action": "replace_text", "target": "document", "value": "Chapter", "with": "Part", "all": true}));
    job.act("Act", on_text("select_text", "3 leaves the depot"));
    let format = job.call("Read", json!({"mode": "format"}));
    let depot = format.text().lines().last().unwrap();
    assert!(depot.starts_with("\"depot\"") && depot.contains("[bold] [color:#ff0000]"), "{format}");
    job.act("Act", json!({"action": "set_value", "target": r#"cell "B1""#, "value": "44"}));
    job.call("Shortcut", json!({"shortcut": "ctrl+end"}));
    job.act("Type", json!({"window": "work", "text": "\ni said \"no\" -- twice\nthe end"}));

    let page = |number| match number {
        3 => vec![
            "Part 3".into(),
            "Shipment 3 leaves the depot.".into(),
            "South".into(),
            "44".into(),
        ],
        6 => vec!["Part 6".into(), r#"the "diesel" 1/2 leaves the depot."#.into()],
        _ => vec![format!("Part {number}"), format!("Shipment {number} leaves the depot.")],
    };
    let added = ["i said \"no\" -- twice", "the end"].map(String::from);
    assert_eq!(writer.save(), Vec::from_iter((1..=10).flat_map(page).chain(added)));
}

#[test]
fn reading_leaves_the_view_and_the_selection_and_the_menus_have_their_shortcuts() {
    let mut writer = report();
    let server = &mut writer.server;
    server.ok("Act", json!({"action": "select_text", "target": "document", "value": "Shipment 7"}));
    server.ok("Read", json!({"window": "work"})).assert_contains("--- page 10 ---");
    assert_eq!(server.ok("Read", json!({"mode": "selection"})).text(), "Shipment 7");
    server.ok("Snapshot", json!({})).assert_contains(r#"[focused] [value:"Shipment 7"#);
    let menus = server.ok("Read", json!({"mode": "menu"}));
    menus.assert_contains("\n\"File\"\n").assert_contains("\n  \"Save\" [shortcut:Ctrl+S]");

    run(writer.desktop.command("soffice").args(["--convert-to", "pdf"]).arg(&writer.file))
        .success();
    let pdf = writer.desktop.path("work.pdf");
    lab::wait_until("the PDF is written", || {
        std::fs::read(&pdf).is_ok_and(|it| it.ends_with(b"%%EOF\n"))
    });
    let _viewer = writer.desktop.launch(writer.desktop.command("evince").arg(&pdf), "work.pdf");
    let read = json!({"window": "work.pdf", "target": "document"});
    writer.server.wait_for_reply("Read", read, "--- page 9 ---\nChapter 9\nShipment 9");
}

#[test]
fn a_slide_gets_a_title_and_bullets() {
    let mut impress = Office::slide();
    impress.look_for("Outliner");
    let mut job = Job::new(&mut impress.server);
    let (title, outline) = (r#"edit ~"Title""#, r#"edit ~"Outliner""#);

    job.act("Act", json!({"action": "set_value", "target": title, "value": "draft"}));
    job.act("Type", json!({"target": outline, "text": "Cost\nDelay\nStaff"}));
    job.act("Act", json!({"action": "set_value", "target": title, "value": "the \"risks\""}));
    job.act("Act", json!({"action": "set_value", "target": outline, "value": "Cost\nTime\nStaff"}));
    job.act(
        "Act",
        json!({"action": "replace_text", "target": title, "value": "the", "with": "our"}),
    );
    job.call("Snapshot", json!({})).assert_contains("risks").assert_contains("Staff");
    // Impress would select other letters than it says.
    let behind_bullet =
        json!({"action": "replace_text", "target": outline, "value": "im", "with": "x"});
    assert_eq!(impress.server.call("Act", behind_bullet).code(), "UNSUPPORTED");
    assert_eq!(impress.save(), ["our \"risks\"", "Cost", "Time", "Staff"]);
}
