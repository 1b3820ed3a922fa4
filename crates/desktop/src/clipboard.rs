//! Borrowing the clipboard for one paste, and the form that a clipboard has on Linux.

use std::sync::Arc;
use std::time::Duration;

use crate::Result;

/// A system's clipboard.
pub trait Clipboard: Send + Sync {
    /// Puts `text` there for the process `reader`, marked to stay out of any history, and keeps
    /// every format of what was there. If it fails, nothing has changed.
    fn lend(&self, text: &str, reader: u32) -> Result<Box<dyn Loan>>;

    /// What ends a row in text that this system's spreadsheets paste as cells.
    fn row_end(&self) -> &'static str {
        "\r\n"
    }
}

/// Text that is on the clipboard in place of the person's own content.
///
/// A slow app may still paste, and must not get that content. So if this is dropped, the text stays
/// until it has been taken or [`LOAN_LIMIT`] has passed.
pub trait Loan {
    /// Whether its reader has asked for the text. `None` if that cannot be told.
    fn is_taken(&self) -> Option<bool>;

    /// Puts the old content back, unless someone has copied since.
    fn end(self: Box<Self>) -> Result<()>;
}

/// The longest that a [`Loan`] lasts.
pub const LOAN_LIMIT: Duration = Duration::from_secs(60);

/// The clipboard of a Linux desktop. Its content stays with its owner, who gives it on request.
pub trait Selection: Send + Sync {
    /// What is on offer, unless it is empty.
    fn listing(&self) -> Result<Option<Listing>>;

    /// The content in one format, unless its owner declines. It stops once it has more than `limit`
    /// bytes.
    fn read(&self, format: &str, limit: usize) -> Result<Option<Offer>>;

    /// Becomes the owner, and reports to `sink` from then on. With no `offers`, it empties it.
    fn own(&self, offers: Vec<Offer>, sink: OwnerSink) -> Result<()>;
}

/// What a [`Selection`] has.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Listing {
    /// The names of its formats. There are none if its owner does not answer.
    pub formats: Vec<String>,
    /// The process that copied it, if the system tells.
    pub source: Option<u32>,
    /// Differs once someone else has copied.
    pub version: i64,
}

/// Content in one format.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Offer {
    /// The name that it is asked for by.
    pub format: String,
    /// The content.
    pub bytes: Vec<u8>,
    /// The atom and the bits in a unit, where an X11 owner answered with a type of its choice.
    pub x11_type: Option<(u32, u8)>,
}

impl Offer {
    /// `bytes`, which are what `format` says.
    pub fn new(format: impl Into<String>, bytes: impl Into<Vec<u8>>) -> Self {
        Self { format: format.into(), bytes: bytes.into(), x11_type: None }
    }
}

/// Takes what happens to an owner. It never blocks.
pub type OwnerSink = Arc<dyn Fn(OwnerEvent) + Send + Sync>;

/// What happens to the owner of a [`Selection`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum OwnerEvent {
    /// Someone has asked for the content.
    Read {
        /// In which format.
        format: String,
        /// Which process, if the system tells.
        reader: Option<u32>,
    },
    /// Someone else has copied, or the desktop has gone.
    Replaced,
}
