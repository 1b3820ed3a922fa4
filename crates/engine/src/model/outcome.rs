//! What came of an action.

use desktop::{Code, Error, Rect};
use serde::Serialize;

use super::change::Change;
use super::summary::{ElementName, ElementSummary, WindowSummary};
use crate::text::{quoted, shortened_to};

/// The most characters of a value in a `MISMATCH`. It may be the only copy of what was replaced.
const VALUE_LIMIT: usize = 10_000;

/// The verdict on an action that did not fail.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "effect", rename_all = "snake_case")]
pub enum Effect {
    /// The change was read back.
    Confirmed {
        /// The text as the app shows it, if that differs from what was entered.
        #[serde(skip_serializing_if = "Option::is_none")]
        formatted: Option<String>,
    },
    /// Each cell was read back, and the sheet has made its own of some.
    #[serde(rename = "confirmed")]
    Converted {
        /// Those cells.
        converted: Vec<Conversion>,
    },
    /// The input was delivered, and no more is known.
    Sent(Doubt),
}

/// A cell that shows something other than it was given.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Conversion {
    /// Its address.
    pub cell: String,
    /// What it was given.
    pub given: String,
    /// What it shows.
    pub shown: String,
}

/// Why an action is not confirmed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "reason", content = "seen", rename_all = "snake_case")]
pub enum Doubt {
    /// The window shows what it showed before.
    NoChange,
    /// The window or the control does not tell its state.
    Unreadable,
    /// The text went to a password field.
    Secret,
    /// The app takes keys as commands, as a terminal or a calculator does.
    Consumed,
    /// The field's text changes by itself.
    Changing,
    /// The app has not answered.
    Unanswered,
    /// The value was set without the events that a page's script listens for.
    PageState,
    /// The text shows, but went in without the keys that tell its app of an edit.
    AppState,
    /// The element went away before it could be read.
    Gone,
    /// The app has opened a dialog.
    Asks,
    /// It shows this, which may be its own format for the number or the option.
    ShownAs(String),
    /// The app chose these bounds for its window.
    OtherBounds(Rect),
    /// The window did not close.
    StillOpen,
    /// The app has no window left, but has not ended.
    StillRunning,
    /// The dialog closed, but nothing is at the path that it was given.
    NoFile,
    /// The app has opened no window.
    NoWindow,
}

impl Effect {
    /// Confirmed, exactly as it was asked for.
    pub const CONFIRMED: Self = Self::Confirmed { formatted: None };

    /// Whether the change was read back.
    pub fn is_confirmed(&self) -> bool {
        !matches!(self, Self::Sent(_))
    }

    pub(crate) fn confirmed_if(was_read_back: bool, otherwise: Doubt) -> Self {
        if was_read_back { Self::CONFIRMED } else { Self::Sent(otherwise) }
    }

    /// The verdict on this step and the `next` together, which is that of the less sure.
    #[must_use]
    pub(crate) fn and(self, next: Self) -> Self {
        if self.is_confirmed() && next != Self::CONFIRMED { next } else { self }
    }
}

/// The verdict on an action, and what it changed.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Outcome {
    /// The verdict.
    #[serde(flatten)]
    pub effect: Effect,
    /// The changes in the window, nearest to the element first.
    pub changes: Vec<Change>,
    /// How many more there are.
    pub more_changes: usize,
    /// The changes among windows.
    pub windows: Vec<WindowChange>,
}

/// A change to a window, as a client is told of it.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct WindowChange {
    /// The window as it is now, or was last.
    #[serde(flatten)]
    pub window: WindowSummary,
    /// What happened to it.
    #[serde(flatten)]
    pub event: WindowEvent,
}

/// What happened to a window.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "change", rename_all = "snake_case")]
pub enum WindowEvent {
    /// It has opened.
    Opened {
        /// Whether it took the focus.
        focused: bool,
        /// What it shows.
        elements: Vec<ElementSummary>,
        /// How many more it shows.
        more_elements: usize,
    },
    /// It has closed.
    Closed,
    /// It has taken the focus.
    Focused,
    /// It has another title.
    Renamed {
        /// The window before.
        was: WindowSummary,
    },
}

/// The app has settled, and `element` holds something other than what was asked for.
pub(crate) fn mismatch(element: &ElementName, wanted: &str, saw: &str) -> Error {
    Code::Mismatch
        .because(format!(
            "{element} reads {}, not {}; look before going on",
            quoted(saw),
            quoted(wanted)
        ))
        .with("wanted", shortened_to(wanted, VALUE_LIMIT))
        .with("saw", shortened_to(saw, VALUE_LIMIT))
}

/// `error` with the text that the failed action replaced, if it replaced any.
pub(crate) fn with_old_value(error: Error, was: &str) -> Error {
    if was.is_empty() { error } else { error.with("was", shortened_to(was, VALUE_LIMIT)) }
}
