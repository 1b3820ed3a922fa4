//! A driver for each kind of control.
//!
//! A driver knows what has to be true afterwards. It tries the control's own interface, then the
//! keyboard or the pointer, and moves on to the next only when the last has provably done nothing.

pub(crate) mod branch;
pub(crate) mod choice;
mod control;
pub(crate) mod date;
mod delegate;
pub(crate) mod file_dialog;
pub(crate) mod menu;
mod number;
pub(crate) mod pager;
mod popup;
pub(crate) mod seek;
pub(crate) mod selection;
pub(crate) mod sheet;
mod sight;
pub(crate) mod state;
pub(crate) mod text;
pub(crate) mod value;

pub(crate) use control::{Control, PAGE_STEADY_TIME};
