//! Desktops that let a program in only once the person has agreed.

use std::sync::Arc;

use crate::{Cancel, Result, Selection, Window};

/// What stands between us and such a desktop. Each right is asked for by the first call that needs
/// it, and only calls that need it wait for the answer.
pub trait Consent: Send + Sync {
    /// Returns once input can be sent. Gives `PERMISSION_DENIED` if the person has refused, and
    /// `TIMEOUT` if they have yet to answer.
    fn input(&self, cancel: &Cancel) -> Result<()>;

    /// The clipboard, if this is the way to it. It fails as [`input`](Self::input) does.
    fn clipboard(&self, cancel: &Cancel) -> Result<Option<Arc<dyn Selection>>>;

    /// Whether `window` may be one that is asking the person now, which only they may answer.
    fn is_asking_in(&self, window: &Window) -> bool;

    /// How things stand with each right, found without asking for any.
    fn findings(&self) -> Vec<Finding>;
}

/// One line of `deskhand doctor`.
#[derive(Clone, Debug, PartialEq)]
pub struct Finding {
    /// What was looked at, in a word.
    pub subject: &'static str,
    /// Whether deskhand is of little use without it.
    pub is_vital: bool,
    /// How it works, or why it does not and how to mend that.
    pub state: Result<String>,
}
