//! Every decision that deskhand makes about a desktop.
//!
//! An [`Engine`] sits on one back end for the life of the process. Each call gets an [`Operator`],
//! and hands it to a function of [`observe`], [`action`] or [`window`]. Input goes out only through
//! [`control`], which keeps the lease and the ledger.

#![forbid(unsafe_code)]

pub mod action;
pub mod control;
pub mod observe;
pub mod picture;
pub mod text;
pub mod window;

mod chord;
mod diff;
#[cfg(test)]
mod fake;
mod labels;
mod locate;
mod operator;
mod reader;
mod settings;
mod target;
#[cfg(test)]
mod tests;
mod view;
mod viewer;

pub use chord::Chord;
pub use locate::{Aim, Spot};
pub use operator::{Engine, Operator, Trace};
pub use settings::{AppPolicy, Settings};
pub use target::Target;
pub use viewer::Viewer;
