//! The macOS back end: trees through the Accessibility API, and input and pixels through Quartz.
//!
//! Only `native` calls Apple's frameworks, and it only converts. All else is plain Rust, over plain
//! data and the traits of `system`, so it runs on Linux too, against a simulated Mac.
#![cfg(any(target_os = "macos", all(test, unix)))]
#![cfg_attr(not(target_os = "macos"), allow(dead_code, reason = "`native` is the caller"))]

mod ax;
mod bundles;
mod coordinates;
mod input;
mod lock;
mod mosaic;
#[cfg(target_os = "macos")]
mod native;
mod permission;
mod records;
mod screen;
#[cfg(test)]
mod simulated;
mod spawn;
mod system;
#[cfg(test)]
mod tests;
mod windows;
mod worker;

#[cfg(target_os = "macos")]
pub use native::{connect, run};
