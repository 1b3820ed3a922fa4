//! An editor like TextEdit, which goes on running when its last document closes.

use std::fs;

use desktop::Rect;

use super::controls::{button, focus, text_area};
use super::menus::{bar, enabled_if, item, submenu};
use super::{Event, Fake, Mac, Program, panels};

/// Starts it behind the others, with an empty document.
pub fn start(mac: &Mac) -> Program {
    let editor = mac.start("TextEdit", "com.apple.TextEdit");
    let command = |title, run: fn(&Program)| {
        let program = editor.clone();
        item(&editor, title, move || run(&program))
    };
    let program = editor.clone();
    let is_edited =
        move || program.is_in_front() && program.windows().iter().any(|it| it.is("edited"));
    let save = enabled_if(&command("Save…", save), is_edited.clone());
    let shout = enabled_if(&command("Make Upper Case", make_upper_case), is_edited);
    let new = command("New", |editor| drop(document(editor, "Untitled", "")));
    bar(
        &editor,
        &[
            ("File", &[&new, &command("Open…", open), &save]),
            ("Edit", &[&submenu(&editor, "Transformations", &[&shout])]),
        ],
    );
    document(&editor, "Untitled", "");
    editor
}

/// Opens a window, and returns its text area.
pub fn document(editor: &Program, title: &str, text: &str) -> Fake {
    let bounds = Rect::new(100, 100, 700, 500).shifted(30 * editor.windows().len() as i32, 0);
    let ((_, window), program) = (editor.window(title, bounds), editor.clone());
    let own = window.on(Event::Edit, |it| drop(it.flag("edited", true)));
    let close = button("", Rect::sized(bounds.left + 8, 106, 14, 14), move |_| program.close(&own));
    let area = text_area("", text, Rect { top: 130, ..bounds });
    window
        .holding(&[&close.text("AXSubrole", "AXCloseButton"), &area])
        .link("AXCloseButton", &close);
    focus(&area);
    area
}

/// The text area of the document in front.
pub fn text(editor: &Program) -> Fake {
    editor.windows()[0].linked("responder").unwrap()
}

fn save(editor: &Program) {
    let area = text(editor);
    panels::save(editor, &editor.windows()[0], move |path| {
        fs::write(path, area.string("kept")).unwrap()
    });
}

fn open(editor: &Program) {
    let program = editor.clone();
    panels::open(editor, &editor.windows()[0], move |path| {
        let name = path.file_name().unwrap().to_string_lossy();
        document(&program, &name, &fs::read_to_string(&path).unwrap_or_default());
    });
}

fn make_upper_case(editor: &Program) {
    let upper = text(editor).string("kept").to_uppercase();
    text(editor).text("AXValue", &upper).text("kept", &upper);
}
