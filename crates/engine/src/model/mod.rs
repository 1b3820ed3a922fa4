//! Plain data about a desktop, and pure functions over it.

pub(crate) mod change;
pub(crate) mod chord;
pub(crate) mod labels;
pub(crate) mod summary;
pub(crate) mod target;
pub(crate) mod view;
pub(crate) mod window;
