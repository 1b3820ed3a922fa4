//! Fetching a public web page as Markdown.
//!
//! A page may tell the model what to fetch next, so nothing here reaches the person's own machine
//! or network: each hop is checked, and the connection goes to the very address that was checked.

mod address;
mod fetch;
mod markdown;
mod route;

pub use self::fetch::{Page, fetch};
pub(crate) use self::markdown::from_html;
