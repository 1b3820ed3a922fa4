//! The clipboard's content, and who may read it.

mod formats;
mod item;
#[cfg(target_os = "macos")]
mod macos;
#[cfg(windows)]
mod windows;
#[cfg(target_os = "linux")]
mod x11;

use std::time::Duration;

use desktop::{Cancel, Code, Error, Image, Loan, Result};

pub use self::formats::{Content, Format};
pub use self::item::Item;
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

/// What `seen` describes, if it comes in `format`. Concealed content is refused.
pub fn get(seen: Summary, format: Format, cancel: &Cancel) -> Result<Option<Item>> {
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
        let item = match read(arboard::Clipboard::new().map_err(no_desktop)?.get(), format) {
            Ok(item) => Some(item),
            Err(arboard::Error::ContentNotAvailable) => None,
            Err(arboard::Error::ClipboardOccupied) => return Err(occupied()),
            Err(error) => return Err(failure(error)),
        };
        // Newer content has not been judged, and may be a password.
        if os::summary()? != seen {
            return Err(Code::Stale.because("the clipboard changed while it was read; try again"));
        }
        Ok(item)
    })
}

fn read(clipboard: arboard::Get, format: Format) -> Result<Item, arboard::Error> {
    Ok(match format {
        Format::Text => Item::Text(clipboard.text()?),
        Format::Html => Item::Html(clipboard.html()?),
        Format::Files => Item::Files(clipboard.file_list()?),
        Format::Image => {
            let arboard::ImageData { width, height, bytes } = clipboard.image()?;
            Item::Image(Image { width: width as u32, height: height as u32, rgba: bytes.into() })
        }
    })
}

/// Replaces the clipboard's content with `item`, which outlives this process. Returns the kind of
/// content that was there.
pub fn set(item: Item, cancel: &Cancel) -> Result<Content> {
    item.check()?;
    let replaced = summary(cancel)?.content;
    worker::within("set the clipboard", TIMEOUT, cancel, move || os::set(&item))?;
    Ok(replaced)
}

/// For a system whose clipboard keeps what it is given. Only text gets deskhand's own mark.
#[cfg(not(target_os = "linux"))]
fn store(item: &Item, set_text: fn(&str) -> Result<()>) -> Result<()> {
    let mut clipboard = arboard::Clipboard::new().map_err(no_desktop)?;
    match item {
        Item::Text(text) => return set_text(text),
        Item::Html(html) => clipboard.set_html(html, Some(&crate::web::from_html(html)?)),
        Item::Files(paths) => clipboard.set().file_list(paths),
        Item::Image(Image { width, height, rgba }) => {
            let (width, height) = (*width as usize, *height as usize);
            clipboard.set_image(arboard::ImageData { width, height, bytes: rgba.into() })
        }
    }
    .map_err(failure)
}

/// This system's clipboard, for pasting.
pub struct Lender;

impl desktop::Clipboard for Lender {
    fn lend(&self, text: &str, reader: u32) -> Result<Box<dyn Loan>> {
        let text = text.to_owned();
        let lend = move || os::lend(&text, reader);
        Ok(Box::new(worker::within("borrow the clipboard", TIMEOUT, &Cancel::default(), lend)?))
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

fn occupied() -> Error {
    Code::Unresponsive.because("another app is holding the clipboard; try again")
}

fn failure(cause: impl std::fmt::Display) -> Error {
    Code::Io.because(format!("could not use the clipboard: {cause}"))
}
