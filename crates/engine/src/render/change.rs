//! How a change is written.

use std::fmt::{self, Display, Formatter};

use crate::model::change::Change;

impl Display for Change {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Added(element) => write!(f, "+ {element}"),
            Self::Altered(element) => write!(f, "~ {element}"),
            Self::Removed(element) => write!(f, "- {element}"),
        }
    }
}
