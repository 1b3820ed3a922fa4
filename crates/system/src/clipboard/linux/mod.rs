//! The clipboard of X11 or Wayland, whose content lives in the process that owns it.

mod data_control;
mod encoding;
mod holder;
mod owner;
mod x11;

use std::sync::Arc;

use desktop::{Loan, Result, Selection};

use self::encoding::OWN_MARK;
pub use self::holder::hold;
use self::owner::Owner;
use super::{Content, Format, Item, SIZE_LIMIT, Source, Summary};

#[derive(Clone)]
pub(super) struct Board {
    selection: Arc<dyn Selection>,
    /// Whether only this process may use it, so that no holder can.
    is_granted: bool,
}

/// The selection that any process can reach.
fn connect() -> Result<Arc<dyn Selection>> {
    match desktop::wayland::is_session().then(data_control::DataControl::connect).flatten() {
        Some(control) => Ok(Arc::new(control)),
        None => Ok(Arc::new(x11::X11::connect()?)),
    }
}

impl Board {
    pub fn open(granted: Option<Arc<dyn Selection>>) -> Result<Self> {
        Ok(Self { is_granted: granted.is_some(), selection: granted.map_or_else(connect, Ok)? })
    }

    pub fn summary(&self) -> Result<Summary> {
        let Some(listing) = self.selection.listing()? else {
            let (content, source) = (Content::Nothing, Source::Unknown);
            return Ok(Summary { content, formats: Vec::new(), source, version: 0 });
        };
        let names = &listing.formats;
        let source = match listing.source {
            _ if names.iter().any(|name| name == OWN_MARK) => Source::Deskhand,
            Some(pid) if !holder::is_one(pid) => Source::Process(pid),
            _ => Source::Unknown,
        };
        let content = if names.is_empty() { Content::Undescribed } else { Content::of(names) };
        Ok(Summary { content, formats: Format::among(names), source, version: listing.version })
    }

    pub fn read(&self, format: Format) -> Result<Option<Item>> {
        let offered = self.selection.listing()?.unwrap_or_default().formats;
        for name in
            encoding::names(format).iter().filter(|name| offered.iter().any(|it| it == *name))
        {
            match self.selection.read(name, SIZE_LIMIT)? {
                Some(offer) if offer.bytes.len() > SIZE_LIMIT => {
                    return Err(super::item::too_large());
                }
                Some(offer) => return encoding::decode(format, offer),
                None => {}
            }
        }
        Ok(None)
    }

    pub fn set(&self, item: &Item) -> Result<()> {
        self.own(encoding::encode(item)?, None).map(drop)
    }

    pub fn lend(&self, text: &str, reader: u32) -> Result<impl Loan + Send + use<>> {
        self.own(encoding::lent(text), Some(reader))
    }

    fn own(&self, offers: Vec<desktop::Offer>, reader: Option<u32>) -> Result<Owner> {
        match self.is_granted {
            true => Owner::in_thread(self.selection.clone(), offers, reader),
            false => holder::start(&offers, reader),
        }
    }
}
