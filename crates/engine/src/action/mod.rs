//! Doing things to the desktop, and finding out what came of them.
//!
//! Each action finds its element afresh, starts a [`Watch`], acts once, and reports.

mod act;
mod arrange;
mod field;
mod launch;
mod menu;
mod native;
mod outcome;
mod pointer;
mod reach;
mod shortcut;
mod typing;
mod watch;

pub use act::{Verb, act};
pub use arrange::{Arranged, arrange, resize, switch};
pub use launch::{Launched, launch, open, spawn};
pub use native::{message, set_text};
pub use outcome::{Done, Effect, Outcome, Position};
pub use pointer::{Click, click, click_each, drag, scroll};
pub use shortcut::press;
pub use typing::{Caret, Typed, Typing, fill_each, type_text, typeable};

pub(crate) use watch::Watch;
