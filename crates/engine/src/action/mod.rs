//! Doing things to the desktop, and finding out what came of them.
//!
//! Each action finds its element afresh, starts a tracker, acts once, and returns a [`Report`].

mod act;
mod arrange;
mod arrival;
mod cells;
mod changes;
mod choose_file;
mod click;
mod drag;
mod launch;
mod movement;
mod multi_select;
mod native;
mod shortcut;
mod tracker;
mod typing;
mod whole_app;

pub use act::{Verb, act};
pub use arrange::{arrange, resize, switch};
pub use click::{Click, click, hover};
pub use drag::{Drag, Side, drag};
pub use launch::{Spawned, launch, open, spawn};
pub use movement::scroll;
pub use multi_select::{MultiSelect, multi_select};
pub use native::{message, set_text};
pub use shortcut::press;
pub use typing::{fill_each, type_text};
pub use whole_app::{hide, quit};

pub use crate::model::outcome::{Conversion, Doubt, Effect, Outcome, WindowChange, WindowEvent};
pub use crate::model::report::{Arrangement, Deed, Report, Typed, VerbName};
pub use crate::widget::text::{Caret, Method, Typing, typeable};
