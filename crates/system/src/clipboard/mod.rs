//! The clipboard's content, and who may read it.

mod formats;
mod item;
#[cfg(target_os = "linux")]
mod linux;
#[cfg(target_os = "macos")]
mod macos;
#[cfg(not(target_os = "linux"))]
mod native;
#[cfg(windows)]
mod windows;

use std::sync::Arc;
use std::time::Duration;

use desktop::{Backend, Cancel, Code, Error, Loan, Result};

pub use self::formats::{Content, Format};
pub use self::item::Item;
#[cfg(target_os = "linux")]
use self::linux::Board;
#[cfg(target_os = "linux")]
pub use self::linux::hold;
#[cfg(not(target_os = "linux"))]
use self::native::{Board, store};
use crate::worker;

/// The app that owns the clipboard supplies its content on demand, and may be hung.
const TIMEOUT: Duration = Duration::from_secs(10);

/// The most bytes that are set, or kept during a paste. An image counts four for each pixel.
const SIZE_LIMIT: usize = 128 << 20;

/// What is on the clipboard, as far as can be told without reading it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Summary {
    /// What kind of thing it is.
    pub content: Content,
    /// The forms in which it can be read.
    pub formats: Vec<Format>,
    /// Who put it there.
    pub source: Source,
    /// Differs once someone else has copied.
    version: i64,
}

/// Who put something on the clipboard.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    /// [`Clipboard::set`] did, in this process or another.
    Deskhand,
    /// The process with this id.
    Process(u32),
    /// The system does not say, the app has ended, or a clipboard manager has taken over.
    Unknown,
}

/// This system's clipboard.
pub struct Clipboard(Board);

impl Clipboard {
    /// Reaches it through the desktop's `backend` where that is the way, which may ask the person.
    pub fn open(backend: Option<&Backend>, cancel: &Cancel) -> Result<Self> {
        let consent = backend.and_then(|backend| backend.consent.as_ref());
        let granted = consent.map(|consent| consent.clipboard(cancel)).transpose()?.flatten();
        worker::within("reach the clipboard", TIMEOUT, cancel, || Board::open(granted)).map(Self)
    }

    /// Describes what is on it.
    pub fn summary(&self, cancel: &Cancel) -> Result<Summary> {
        let board = self.0.clone();
        worker::within("read the clipboard", TIMEOUT, cancel, move || board.summary())
    }

    /// What `seen` describes, if it comes in `format`. Concealed content is refused.
    pub fn get(&self, seen: Summary, format: Format, cancel: &Cancel) -> Result<Option<Item>> {
        match seen.content {
            Content::Nothing => return Ok(None),
            Content::Concealed => {
                return Err(Code::PermissionDenied.because(
                    "the clipboard holds a password, or something else that its app marked as \
                     concealed; it can be pasted, but not read",
                ));
            }
            Content::Undescribed => {
                return Err(Code::Unresponsive.because(
                    "the app that owns the clipboard does not say what it holds; try again",
                ));
            }
            _ => {}
        }
        let board = self.0.clone();
        worker::within("read the clipboard", TIMEOUT, cancel, move || {
            let item = board.read(format)?;
            // Newer content has not been judged, and may be a password.
            if board.summary()? != seen {
                return Err(
                    Code::Stale.because("the clipboard changed while it was read; try again")
                );
            }
            Ok(item)
        })
    }

    /// Replaces its content with `item`, which outlives this process. Returns the kind of content
    /// that was there.
    pub fn set(&self, item: Item, cancel: &Cancel) -> Result<Content> {
        item.check()?;
        let (replaced, board) = (self.summary(cancel)?.content, self.0.clone());
        worker::within("set the clipboard", TIMEOUT, cancel, move || board.set(&item))?;
        Ok(replaced)
    }
}

/// A desktop's clipboard, for pasting.
pub struct Lender(pub Arc<Backend>);

impl desktop::Clipboard for Lender {
    fn lend(&self, text: &str, reader: u32) -> Result<Box<dyn Loan>> {
        let (text, cancel) = (text.to_owned(), Cancel::default());
        let Clipboard(board) = Clipboard::open(Some(&self.0), &cancel)?;
        let lend = move || board.lend(&text, reader);
        Ok(Box::new(worker::within("borrow the clipboard", TIMEOUT, &cancel, lend)?))
    }

    fn row_end(&self) -> &'static str {
        // LibreOffice asks how to import text with a line feed, and takes this as it is.
        if cfg!(windows) { "\r\n" } else { "\r" }
    }
}

fn no_desktop(cause: impl std::fmt::Display) -> Error {
    Code::DesktopUnavailable
        .because(format!("there is no clipboard without a desktop session: {cause}"))
}

#[cfg(not(target_os = "linux"))]
fn occupied() -> Error {
    Code::Unresponsive.because("another app is holding the clipboard; try again")
}

fn failure(cause: impl std::fmt::Display) -> Error {
    Code::Io.because(format!("could not use the clipboard: {cause}"))
}
