//! The text of every reply, as `Display` for the typed results. Nothing else depends on it.

mod change;
mod element;
