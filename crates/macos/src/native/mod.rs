//! The calls into Apple's frameworks.
//!
//! AppKit's windows and screens, keyboard layouts and the making of key events belong to the main
//! thread, and go through `main_thread`. Any other thread that touches Objective-C objects drains
//! its own autorelease pool.
#![allow(unsafe_code, reason = "the frameworks are C and Objective-C")]

mod apps;
mod bitmap;
mod capture;
mod convert;
mod element;
mod events;
mod keyboard;
mod main_thread;
mod observer;
mod ocr;
mod overlay;
mod privacy;
mod screen;
mod server;
mod tap;
mod undocumented;

use std::path::PathBuf;

use desktop::{Backend, Result};
use objc2::rc::autoreleasepool;
use objc2_foundation::NSTemporaryDirectory;

pub use main_thread::run;

use crate::records;
use crate::system::{self, System};
use crate::windows::BRIEF_TIMEOUT;

/// The Mac that we run on.
#[derive(Clone, Copy)]
struct Native;

impl System for Native {}

/// Connects to the user's graphical session. It needs the Accessibility permission, and has to be
/// called under [`run`].
pub fn connect() -> Result<Backend> {
    // AppKit ends a process that starts it without a window server.
    records::check_graphical(&screen::session())?;
    privacy::check_accessibility()?;
    main_thread::start_app_kit()?;
    Ok(system::backend(Native, BRIEF_TIMEOUT))
}

/// A file in the user's own temporary folder, whatever a client has done to `TMPDIR`.
fn shared_file(name: &str) -> PathBuf {
    PathBuf::from(autoreleasepool(|_| convert::string(&NSTemporaryDirectory()))).join(name)
}
