//! The system's Open and Save panels.

use std::path::{Path, PathBuf};

use desktop::Rect;

use super::controls::{button, field, focus};
use super::events::ENTER;
use super::{Event, Fake, Program};
use crate::input::flag;

const GO_TO_FOLDER: Event = Event::Key(5, flag::COMMAND | flag::SHIFT);

/// The small form, which has no list of files. A slash in the name makes no folder.
pub fn save(
    program: &Program,
    window: &Fake,
    write: impl Fn(PathBuf) + Clone + Send + Sync + 'static,
) {
    let name =
        field("Save As", "Untitled", part(window, 1)).text("AXIdentifier", "saveAsNameTextField");
    let typed = name.clone();
    let sheet = panel(program, window, "Save", move |place| {
        write(place.join(typed.string("kept").replace('/', ":")));
    });
    sheet.text("AXIdentifier", "save-panel").adopt(&name);
    focus(&name);
}

pub fn open(
    program: &Program,
    window: &Fake,
    read: impl Fn(PathBuf) + Clone + Send + Sync + 'static,
) {
    panel(program, window, "Open", read).text("AXIdentifier", "open-panel");
}

fn panel(
    program: &Program,
    window: &Fake,
    verb: &str,
    accept: impl Fn(PathBuf) + Clone + Send + Sync + 'static,
) -> Fake {
    let sheet = program.sheet(window, window.place().grown(-30), &[]);
    let (own, closing) =
        (sheet.text("place", &program.mac.path("").to_string_lossy()), program.clone());
    let accept = button(verb, part(window, 4), move |_| {
        accept(own.string("place").into());
        closing.close(&own);
    });
    let program = program.clone();
    sheet
        .adopt(&accept.text("AXIdentifier", "OKButton"))
        .on(GO_TO_FOLDER, move |it| go_to(&program, it))
}

/// A sheet on the panel, which goes to as much of the path as exists.
fn go_to(program: &Program, panel: &Fake) {
    let path =
        field("Path", "/an/earlier/path", part(panel, 1)).text("AXIdentifier", "PathTextField");
    let sheet = program.sheet(panel, panel.place().grown(-30), &[&path]);
    let (program, panel) = (program.clone(), panel.clone());
    focus(&path.on(ENTER, move |it| {
        let typed = it.string("kept");
        let nearest = Path::new(&typed).ancestors().find(|it| it.exists()).unwrap();
        panel.text("place", &nearest.to_string_lossy());
        program.close(&sheet);
    }));
}

fn part(frame: &Fake, row: i32) -> Rect {
    Rect::sized(frame.place().left + 80, frame.place().top + 40 + row * 30, 200, 22)
}
