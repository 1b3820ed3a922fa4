//! Menus and lists whose entries only pixels show: Qt's popup menus, and GTK 4's older combo boxes.

use desktop::{Button, Result, Window};

use crate::CallContext;
use crate::context::InputTarget;
use crate::input::Pointer;
use crate::locate::pixels;
use crate::model::phrase::Phrase;
use crate::text::{caption, loose};

/// Clicks the entry of `popup` that is called `name`, or else gives the names of all.
pub(super) fn click(
    context: &CallContext,
    popup: &Window,
    name: &str,
) -> Result<Result<(), Vec<String>>> {
    let phrases = pixels::read(context, popup, Some(popup.bounds))?.phrases;
    let Some(entry) = phrases.iter().find(|phrase| loose(caption(&phrase.text())) == loose(name))
    else {
        return Ok(Err(phrases.iter().map(Phrase::text).collect()));
    };
    // Reading took time, in which the popup may have closed.
    let (point, windows) = (entry.bounds().centre(), &context.backend.windows);
    if windows.at(point)? != Some(popup.id) {
        return Ok(Err(Vec::new()));
    }
    Pointer::new(&InputTarget::new(context, popup)?)?.click(point, Button::Left, 1).map(Ok)
}
