//! Every decision that deskhand makes about a desktop.

pub mod control;
pub mod picture;
