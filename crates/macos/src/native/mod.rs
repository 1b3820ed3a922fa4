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

use desktop::{Backend, Result};

pub use main_thread::run;

use crate::ax::Trees;
use crate::records;
use crate::windows::{BRIEF_TIMEOUT, Manager};

/// Connects to the user's graphical session. It needs the Accessibility permission, and has to be
/// called under [`run`].
pub fn connect() -> Result<Backend> {
    // AppKit ends a process that starts it without a window server.
    records::check_graphical(&screen::session())?;
    privacy::check_accessibility()?;
    main_thread::start_app_kit()?;
    let windows = Manager::new(server::Quartz, BRIEF_TIMEOUT);
    Ok(Backend {
        accessibility: Box::new(Trees::new(windows.clone())),
        windows: Box::new(windows),
        input: Box::new(events::Poster::default()),
        presence: Box::new(tap::Tap),
        overlay: Box::new(overlay::Panes),
        screen: Box::new(screen::Displays),
        ocr: Box::new(ocr::Vision),
        apps: Box::new(apps::LaunchServices),
        consent: None,
    })
}
