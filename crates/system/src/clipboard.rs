//! The clipboard's text.

use std::time::Duration;

use arboard::Clipboard;
use desktop::{Cancel, Code, Error, Result};
use parking_lot::Mutex;

use crate::worker;

/// The app that owns the clipboard supplies its content on demand, and may be hung.
const PATIENCE: Duration = Duration::from_secs(10);

/// Under X11 the text lives in our process, and only while a handle is open.
static KEPT_OPEN: Mutex<Option<Clipboard>> = Mutex::new(None);

/// The text on the clipboard, unless it is empty or holds something else.
pub fn get(cancel: &Cancel) -> Result<Option<String>> {
    worker::within("read the clipboard", PATIENCE, cancel, || match open()?.get_text() {
        Ok(text) => Ok(Some(text)),
        Err(arboard::Error::ContentNotAvailable) => Ok(None),
        Err(error) => Err(failure(&error)),
    })
}

/// Replaces the clipboard's content with `text`.
pub fn set(text: String, cancel: &Cancel) -> Result<()> {
    if text.contains('\0') {
        return Err(Code::InvalidArgument.because("clipboard text cannot hold a NUL character"));
    }
    worker::within("set the clipboard", PATIENCE, cancel, || {
        let mut clipboard = open()?;
        clipboard.set_text(text).map_err(|error| failure(&error))?;
        *KEPT_OPEN.lock() = Some(clipboard);
        Ok(())
    })
}

fn open() -> Result<Clipboard> {
    Clipboard::new().map_err(|error| {
        Code::DesktopUnavailable
            .because(format!("there is no clipboard without a desktop session: {error}"))
    })
}

fn failure(error: &arboard::Error) -> Error {
    match error {
        arboard::Error::ClipboardOccupied => {
            Code::Unresponsive.because("another app is holding the clipboard; try again")
        }
        _ => Code::Io.because(format!("could not use the clipboard: {error}")),
    }
}
