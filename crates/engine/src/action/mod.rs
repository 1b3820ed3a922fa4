//! Doing things to the desktop, and finding out what came of them.
//!
//! Each action finds its element afresh, starts a [`Watch`], acts once, and reports.

mod act;
mod field;
mod menu;
mod outcome;
mod pointer;
mod reach;
mod shortcut;
mod typing;
mod watch;

pub use act::{Verb, act};
pub use outcome::{Done, Effect, Outcome, Position};
pub use pointer::{Click, click, click_each, drag, scroll};
pub use shortcut::press;
pub use typing::{Caret, Typed, Typing, fill_each, type_text, typeable};

pub(crate) use field::contents as field_contents;
pub(crate) use watch::Watch;
