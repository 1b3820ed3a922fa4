//! Finder's list and icon views. What it has done to files is its app's `log`.

use desktop::Rect;

use super::menus::{context_menu, item};
use super::{Event, Fake, Mac, Program};
use crate::ax::Value;

const WINDOW: Rect = Rect::new(750, 100, 1350, 500);
const FILES: [&str; 3] = ["Archive", "Notes.txt", "Report.pdf"];

/// A row has no name and no action. The name is a field's value, and its cell opens the file.
pub fn list_view(mac: &Mac) -> Program {
    let (finder, outline) = (mac.start("Finder", "com.apple.finder"), Fake::new("AXOutline"));
    for (line, name) in (0..).zip(FILES) {
        let place = |left, right| {
            Rect::new(WINDOW.left + left, 150 + line * 20, WINDOW.left + right, 170 + line * 20)
        };
        let label = Fake::new("AXTextField")
            .text("AXValue", name)
            .settable(&["AXValue"])
            .at(place(20, 120));
        let kind = Fake::new("AXStaticText").text("AXValue", "Today").at(place(200, 260));
        let cells = [(&label, place(0, 200)), (&kind, place(200, 600))];
        let [first, second] =
            cells.map(|(part, place)| Fake::new("AXCell").at(place).holding(&[part]));
        let row = Fake::new("AXRow").text("AXSubrole", "AXOutlineRow").at(place(0, 600));
        outline
            .adopt(&row.with("AXDisclosureLevel", Value::Number(0.0)).holding(&[&first, &second]));
        file(&finder, name, &row, &first);
    }
    let rows = Value::Elements(outline.listed("AXChildren"));
    show(finder, &outline.with("AXRows", rows.clone()).with("AXVisibleRows", rows))
}

/// A file is an image, in a group of its own.
pub fn icon_view(mac: &Mac) -> Program {
    let (finder, list) = (mac.start("Finder", "com.apple.finder"), Fake::new("AXList"));
    for (column, name) in (0..).zip(FILES) {
        let place = Rect::sized(WINDOW.left + 20 + column * 100, 160, 64, 64);
        let icon = Fake::new("AXImage").text("AXTitle", name).at(place);
        list.adopt(&Fake::new("AXGroup").at(place).holding(&[&icon]));
        file(&finder, name, &icon, &icon);
    }
    show(finder, &list)
}

pub fn selection(finder: &Program) -> String {
    finder.element.linked("selection").map(|it| it.string("file")).unwrap_or_default()
}

fn show(finder: Program, files: &Fake) -> Program {
    finder.window("Documents", WINDOW).1.adopt(&files.at(Rect { top: 150, ..WINDOW }));
    finder
}

fn file(finder: &Program, name: &'static str, entry: &Fake, opener: &Fake) {
    let app = finder.element.clone();
    let select = move |entry: &Fake| {
        app.linked("selection").map(|old| old.flag("AXSelected", false));
        app.link("selection", &entry.flag("AXSelected", true));
    };
    let app = finder.element.clone();
    let log = move |deed: String| drop(app.text("log", &(app.string("log") + &deed)));
    let [opened, moved, trashed] = [&log; 3].map(Clone::clone);
    let open = move |_: &Fake| opened(format!("opened {name}"));
    opener.on(Event::Action("AXOpen"), open.clone());
    entry.text("file", name).flag("AXSelected", false).on(Event::DoubleClick, open);
    entry.on(Event::Click, select.clone()).on(Event::Set("AXSelected"), select);
    entry.on(Event::Drop, move |it| {
        let names =
            it.linked("dropped").unwrap().ancestry().into_iter().map(|it| it.string("file"));
        moved(format!("moved {} to {name}", names.collect::<String>()));
    });
    let trash = item(finder, "Move to Trash", move || trashed(format!("trashed {name}")));
    context_menu(finder, entry, move || vec![trash.clone()]);
}
