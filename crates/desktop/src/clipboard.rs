//! Borrowing the clipboard for one paste.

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
