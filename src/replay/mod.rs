//! Runs a step file with no model: once, or once for each row of a table.
//!
//! A [`Plan`] is everything that was given, checked as a whole before the first step. The runner
//! turns each of its rows into a [`RowResult`], from which no secret can be read, and the terminal,
//! the [`HtmlReport`] and the [`JunitReport`] are all written from that.

mod arguments;
mod file;
mod html;
mod junit;
mod plan;
mod results;
mod rows;
mod runner;
mod script;
mod source;
mod spool;
pub mod template;
mod variables;

pub use file::{Document, MOST_STEPS, VERSION};
pub use html::HtmlReport;
pub use junit::JunitReport;
pub use plan::Plan;
pub use results::{RowResult, Summary};
pub use runner::Runner;
pub use source::Source;
