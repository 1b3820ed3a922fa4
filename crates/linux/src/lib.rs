//! The Linux back end: trees over AT-SPI, and windows, input and pixels through X11.
#![cfg(target_os = "linux")]

mod apps;
mod atspi;
mod bus;
mod headless;
mod helper;
mod memory;
mod ocr;
mod screen_lock;
mod wayland;
mod x11;

use desktop::{Backend, Result};

use atspi::{Atspi, FrameList};
pub use headless::Headless;
use wayland::Withheld;

/// The desktop of this session. On Wayland it has trees and their actions, and no pointer, keyboard
/// or pixels.
pub fn connect() -> Result<Backend> {
    memory::give_back_large_blocks();
    let (atspi, parts) = if wayland::is_session() {
        let atspi = Atspi::on_wayland()?;
        let parts = x11::Parts {
            windows: Box::new(FrameList::new(atspi.clone())),
            input: Box::new(Withheld),
            presence: Box::new(Withheld),
            overlay: Box::new(Withheld),
            screen: Box::new(Withheld),
        };
        (atspi, parts)
    } else {
        let (parts, surfaces) = x11::connect()?;
        (Atspi::on_x11(surfaces)?, parts)
    };
    let x11::Parts { windows, input, presence, overlay, screen } = parts;
    Ok(Backend {
        accessibility: Box::new(atspi),
        windows,
        input,
        presence,
        overlay,
        screen,
        ocr: Box::new(ocr::Tesseract),
        apps: Box::new(apps::DesktopEntries::new()),
    })
}
