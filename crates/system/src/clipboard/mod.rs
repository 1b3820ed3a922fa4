//! The clipboard's text, and who may read it.

mod formats;
#[cfg(target_os = "macos")]
mod macos;
#[cfg(windows)]
mod windows;
#[cfg(target_os = "linux")]
mod x11;

use std::time::Duration;

use desktop::{Cancel, Code, Error, Result};

pub use self::formats::Content;
#[cfg(target_os = "macos")]
use self::macos as os;
#[cfg(windows)]
use self::windows as os;
#[cfg(target_os = "linux")]
use self::x11 as os;
#[cfg(target_os = "linux")]
pub use self::x11::hold;
use crate::worker;

/// The app that owns the clipboard supplies its content on demand, and may be hung.
const TIMEOUT: Duration = Duration::from_secs(10);

/// What is on the clipboard, as far as can be told without reading it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Summary {
    /// What kind of thing it is.
    pub content: Content,
    /// Who put it there.
    pub source: Source,
    /// Differs once someone else has copied.
    version: i64,
}

/// Who put something on the clipboard.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    /// [`set`] did, in this process or another.
    Deskhand,
    /// The process with this id.
    Process(u32),
    /// The system does not say, the app has ended, or a clipboard manager has taken over.
    Unknown,
}

/// Describes what is on the clipboard.
pub fn summary(cancel: &Cancel) -> Result<Summary> {
    worker::within("read the clipboard", TIMEOUT, cancel, os::summary)
}

/// The text of what `seen` describes, if it has any. Concealed content is refused.
pub fn get(seen: Summary, cancel: &Cancel) -> Result<Option<String>> {
    match seen.content {
        Content::Nothing => return Ok(None),
        Content::Concealed => {
            return Err(Code::PermissionDenied.because(
                "the clipboard holds a password, or something else that its app marked as \
                 concealed; it can be pasted, but not read",
            ));
        }
        Content::Undescribed => {
            return Err(Code::Unresponsive
                .because("the app that owns the clipboard does not say what it holds; try again"));
        }
        _ => {}
    }
    worker::within("read the clipboard", TIMEOUT, cancel, move || {
        let text = match arboard::Clipboard::new().map_err(no_desktop)?.get_text() {
            Ok(text) => Some(text),
            Err(arboard::Error::ContentNotAvailable) => None,
            Err(arboard::Error::ClipboardOccupied) => return Err(occupied()),
            Err(error) => return Err(failure(error)),
        };
        // Newer content has not been judged, and may be a password.
        if os::summary()? != seen {
            return Err(Code::Stale.because("the clipboard changed while it was read; try again"));
        }
        Ok(text)
    })
}

/// Replaces the clipboard's content with `text`, which outlives this process. Returns the kind of
/// content that was there.
pub fn set(text: String, cancel: &Cancel) -> Result<Content> {
    if text.contains('\0') {
        return Err(Code::InvalidArgument.because("clipboard text cannot hold a NUL character"));
    }
    let replaced = summary(cancel)?.content;
    worker::within("set the clipboard", TIMEOUT, cancel, move || os::set(&text))?;
    Ok(replaced)
}

fn no_desktop(cause: impl std::fmt::Display) -> Error {
    Code::DesktopUnavailable
        .because(format!("there is no clipboard without a desktop session: {cause}"))
}

fn occupied() -> Error {
    Code::Unresponsive.because("another app is holding the clipboard; try again")
}

fn failure(cause: impl std::fmt::Display) -> Error {
    Code::Io.because(format!("could not use the clipboard: {cause}"))
}
