//! The text of every reply, as `Display` for the typed results.

mod change;
pub(crate) mod document;
mod element;
mod observation;
mod outcome;
mod report;
mod snapshot;
