//! The macOS back end: trees through the Accessibility API, and input and pixels through Quartz.
//!
//! Only `native` calls the system, and it only converts. All else is plain Rust over two narrow
//! traits, `ax::Element` and `windows::WindowServer`, so its tests run on any host.
#![cfg(any(target_os = "macos", test))]
#![cfg_attr(not(target_os = "macos"), allow(dead_code, reason = "`native` is the caller"))]

mod ax;
mod bundles;
mod coordinates;
mod errand;
#[cfg(test)]
mod fake;
mod input;
#[cfg(target_os = "macos")]
mod native;
mod permission;
mod windows;

#[cfg(target_os = "macos")]
pub use native::{connect, run};
