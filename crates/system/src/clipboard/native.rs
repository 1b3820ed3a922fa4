//! The clipboard of Windows or macOS, which keeps what it is given.

use std::sync::Arc;

use desktop::{Image, Loan, Result, Selection};

#[cfg(target_os = "macos")]
use super::macos as os;
#[cfg(windows)]
use super::windows as os;
use super::{Format, Item, Summary, failure, no_desktop, occupied};

#[derive(Clone)]
pub(super) struct Board;

impl Board {
    pub fn open(_: Option<Arc<dyn Selection>>) -> Result<Self> {
        Ok(Self)
    }

    pub fn summary(&self) -> Result<Summary> {
        os::summary()
    }

    pub fn read(&self, format: Format) -> Result<Option<Item>> {
        match read(arboard::Clipboard::new().map_err(no_desktop)?.get(), format) {
            Ok(item) => Ok(Some(item)),
            Err(arboard::Error::ContentNotAvailable) => Ok(None),
            Err(arboard::Error::ClipboardOccupied) => Err(occupied()),
            Err(error) => Err(failure(error)),
        }
    }

    pub fn set(&self, item: &Item) -> Result<()> {
        os::set(item)
    }

    pub fn lend(&self, text: &str, reader: u32) -> Result<impl Loan + Send + use<>> {
        os::lend(text, reader)
    }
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

/// Only text gets deskhand's own mark.
pub(super) fn store(item: &Item, set_text: fn(&str) -> Result<()>) -> Result<()> {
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
