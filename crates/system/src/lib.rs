//! Files, processes, the shell, the registry, the clipboard, notifications and web pages.
//!
//! Nothing here needs the accessibility tree or the lease. Every function blocks, and those that
//! can take long stop when their [`Cancel`](desktop::Cancel) says so.

#[cfg(windows)]
mod account;
pub mod autostart;
pub mod clipboard;
pub mod container;
pub mod files;
pub mod notification;
pub mod private;
pub mod process;
#[cfg(any(windows, test))]
pub mod registry;
pub mod shell;
pub mod text;
pub mod web;
#[cfg(windows)]
mod win32;
mod worker;
