//! Getting the pointer and the keys to where they are meant to go.

mod cover;
mod focus;
mod keyboard;
mod paste;
mod pointer;
mod reach;

pub(crate) use cover::check_not_behind_modal;
pub(crate) use focus::{bring_forward, keys_target, point_target};
pub(crate) use keyboard::Keyboard;
pub(crate) use paste::Paste;
pub(crate) use pointer::Pointer;
pub(crate) use reach::{Aim, aim, hidden, scroll_into_view};
