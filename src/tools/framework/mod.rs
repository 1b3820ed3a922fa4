//! What a tool is, and how a name and loose JSON become a call to one.
//!
//! A tool declares its arguments once, as a Rust type. Its [`shape::Shape`] is read from that
//! type, and gives the published schema, the coercion and the error messages.

mod arguments;
mod call;
mod schema;
mod shape;
mod tool;
mod toolbox;

pub use call::{Call, Caller, Sampling};
pub use tool::{Definition, Hints, Inputs, Prepared, Reply, Tool};
pub use toolbox::Toolbox;
