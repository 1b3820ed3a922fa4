//! What an action says of itself.

use std::fmt;

use desktop::Point;

use crate::locate::Found;

/// How sure it is that an action did something.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Effect {
    /// The change was read back.
    Confirmed,
    /// It was not, and this may say what was seen instead.
    Sent(Option<String>),
}

impl Effect {
    pub(crate) fn doubt(remark: impl Into<String>) -> Self {
        Self::Sent(Some(remark.into()))
    }

    pub(crate) fn unknown() -> Self {
        Self::doubt(
            "The app has not answered, so the outcome is unknown. Look before repeating it.",
        )
    }

    pub(crate) fn confirmed_if(read_back: bool) -> Self {
        if read_back { Self::Confirmed } else { Self::Sent(None) }
    }
}

/// The lines that follow an action's first sentence.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Outcome {
    /// Whether it was read back.
    pub effect: Effect,
    /// What changed, a line each.
    pub changes: Vec<String>,
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.effect {
            Effect::Confirmed => f.write_str("Effect: confirmed")?,
            Effect::Sent(None) => f.write_str("Effect: sent")?,
            Effect::Sent(Some(remark)) => write!(f, "Effect: sent\n{remark}")?,
        }
        self.changes.iter().try_for_each(|change| write!(f, "\n{change}"))
    }
}

/// Where an action was done. On Wayland, nothing has a known place.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position(Option<Point>);

impl Position {
    pub(super) fn of(found: &Found) -> Self {
        Self((!found.window.bounds.is_empty()).then(|| found.centre()))
    }
}

impl From<Point> for Position {
    fn from(point: Point) -> Self {
        Self(Some(point))
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            Some(point) => point.fmt(f),
            None => f.write_str("the element"),
        }
    }
}

/// An action that was done somewhere.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Done {
    /// Where: the point that was used, or else the centre of the element.
    pub point: Position,
    /// What came of it.
    pub outcome: Outcome,
}
