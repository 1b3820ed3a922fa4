//! Plain data about a desktop, and pure functions over it.

pub(crate) mod cells;
pub(crate) mod change;
pub(crate) mod chord;
pub(crate) mod date;
pub(crate) mod evidence;
pub(crate) mod facts;
pub(crate) mod history;
pub(crate) mod labels;
pub(crate) mod observation;
pub(crate) mod outcome;
pub(crate) mod phrase;
pub(crate) mod readback;
pub(crate) mod report;
pub(crate) mod sightings;
pub(crate) mod snapshot;
pub(crate) mod summary;
pub(crate) mod target;
pub(crate) mod terminal;
pub(crate) mod view;
pub(crate) mod window;
