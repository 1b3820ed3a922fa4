//! The Windows back end.

#![cfg(windows)]
#![allow(unsafe_code, reason = "every Windows API is a foreign call")]

mod accessibility;
mod apps;
mod canvas;
mod com;
mod com_thread;
mod error;
mod events;
mod handle;
mod input;
mod java;
mod manager;
mod msaa;
mod ocr;
mod overlay;
mod presence;
mod process;
mod pump;
mod screen;
mod uia;
mod wide;
mod win32;
mod workers;

use desktop::{Backend, Result};

/// Joins the desktop of this session.
pub fn connect() -> Result<Backend> {
    screen::declare_dpi_awareness();
    Ok(Backend {
        accessibility: Box::new(accessibility::Controls::default()),
        windows: Box::new(manager::Manager::default()),
        input: Box::new(input::SystemInput::default()),
        presence: Box::new(presence::Hooks),
        overlay: Box::new(overlay::LayeredOverlay),
        screen: Box::new(screen::GdiScreen),
        ocr: Box::new(ocr::MediaOcr),
        apps: Box::new(apps::ShellApps),
        consent: None,
    })
}
