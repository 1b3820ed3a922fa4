//! Every decision that deskhand makes about a desktop.
//!
//! An [`Engine`] sits on one back end for the life of the process. Each call gets a
//! [`CallContext`], and passes it to a function of [`observe`] or [`action`], which returns data.
//! `render` turns that into a reply's text. Input goes out only through [`control`], which keeps
//! the lease and the record of held keys.

#![forbid(unsafe_code)]

pub mod action;
pub mod control;
pub mod describe;
pub mod observe;
pub mod picture;
pub mod text;

mod client;
mod context;
#[cfg(test)]
mod fake;
mod input;
mod locate;
mod model;
mod reader;
mod render;
mod settings;
#[cfg(test)]
mod tests;
mod watch;
mod widget;

pub use client::ClientState;
pub use context::{CallContext, Detail, Engine, Keep, Trace};
pub use locate::{By, Locator};
pub use model::change::Change;
pub use model::chord::Chord;
pub use model::summary::{ElementName, ElementSummary, WindowSummary};
pub use model::target::Target;
pub use settings::{AppPolicy, Settings};
