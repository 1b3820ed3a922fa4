//! How a verdict and its changes are written.

use std::fmt::{self, Display, Formatter};

use crate::model::outcome::{Conversion, Doubt, Effect, Outcome, WindowChange, WindowEvent};
use crate::text::quoted;

const CONVERSIONS_SHOWN: usize = 20;

impl Display for Effect {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Confirmed { formatted: None } => f.write_str("Effect: confirmed"),
            Self::Confirmed { formatted: Some(text) } => {
                write!(f, "Effect: confirmed\nThe app shows it as {}.", quoted(text))
            }
            Self::Converted { converted } => {
                write!(
                    f,
                    "Effect: confirmed\nThe sheet shows {} of them in its own way:",
                    converted.len()
                )?;
                for Conversion { cell, given, shown } in converted.iter().take(CONVERSIONS_SHOWN) {
                    write!(f, "\n  {cell}: {} as {}", quoted(given), quoted(shown))?;
                }
                match converted.len().saturating_sub(CONVERSIONS_SHOWN) {
                    0 => Ok(()),
                    more => write!(f, "\n  ... and {more} more; Read shows them"),
                }
            }
            Self::Sent(doubt) => write!(f, "Effect: sent\n{doubt}"),
        }
    }
}

impl Display for Doubt {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::NoChange => "No effect was seen.",
            Self::Unreadable => "The result cannot be read back.",
            Self::Secret => "A password field is never read back.",
            Self::Consumed => "The app took the keys, and does not show them as a field's text.",
            Self::Changing => "The text changes by itself, so it cannot be read back.",
            Self::Unanswered => {
                "The app has not answered, so the outcome is unknown. Look before repeating it."
            }
            Self::PageState => "A page's own state may differ from its field.",
            Self::AppState => {
                "The field shows it, but its app may not have noticed; without `background` it is typed."
            }
            Self::Gone => "It is gone now.",
            Self::Asks => "The app is waiting for an answer to a dialog.",
            Self::ShownAs(text) => return write!(f, "It shows {}.", quoted(text)),
            Self::OtherBounds(bounds) => return write!(f, "The app chose the bounds {bounds}."),
            Self::StillOpen => "The window is still open.",
            Self::StillRunning => "The app is still running.",
            Self::NoFile => {
                "The dialog closed, but no file is at that path yet; the app may have added an \
                 extension, or may ask something first."
            }
            Self::NoWindow => "No window of it has appeared yet; WaitFor active_window can wait.",
        })
    }
}

impl Display for WindowChange {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let window = &self.window;
        match &self.event {
            WindowEvent::Closed => write!(f, "{window} closed"),
            WindowEvent::Focused => write!(f, "{window} took focus"),
            WindowEvent::Renamed { was } => write!(f, "{was} is now {window}"),
            WindowEvent::Opened { focused, elements, more_elements } => {
                let focus = if *focused { " and took focus" } else { "" };
                write!(
                    f,
                    "{window} opened{focus} [handle:{}] [pid:{}]",
                    window.handle, window.pid
                )?;
                elements.iter().try_for_each(|element| write!(f, "\n+ {element}"))?;
                write_remainder(f, *more_elements)
            }
        }
    }
}

/// Writes a line for each change, after a line break.
pub(super) fn write_changes(f: &mut Formatter<'_>, outcome: &Outcome) -> fmt::Result {
    outcome.changes.iter().try_for_each(|change| write!(f, "\n{change}"))?;
    write_remainder(f, outcome.more_changes)?;
    outcome.windows.iter().try_for_each(|change| write!(f, "\n{change}"))
}

fn write_remainder(f: &mut Formatter<'_>, count: usize) -> fmt::Result {
    if count == 0 { Ok(()) } else { write!(f, "\n... and {count} more; Snapshot shows them") }
}
