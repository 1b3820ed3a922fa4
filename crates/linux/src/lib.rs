//! The Linux back end: trees over AT-SPI, and windows, input and pixels through X11 or Wayland.
#![cfg(target_os = "linux")]

mod apps;
mod atspi;
mod bus;
mod headless;
mod helper;
mod idle;
mod input_method;
mod keysyms;
mod memory;
mod ocr;
mod pixels;
mod screen_lock;
mod surface;
mod wayland;
mod window_list;
mod x11;

use desktop::{Backend, Consent, Input, Overlay, Presence, Result, Screen, Windows};

pub use headless::Headless;
pub use memory::give_back_free_memory;
pub use wayland::{consent_files, extension, forget_refusals};

/// What differs between X11 and Wayland.
struct Parts {
    atspi: atspi::Atspi,
    windows: Box<dyn Windows>,
    input: Box<dyn Input>,
    presence: Box<dyn Presence>,
    overlay: Box<dyn Overlay>,
    screen: Box<dyn Screen>,
    consent: Option<Box<dyn Consent>>,
}

/// The desktop of this session.
pub fn connect() -> Result<Backend> {
    memory::give_back_large_blocks();
    let Parts { atspi, windows, input, presence, overlay, screen, consent } =
        if desktop::wayland::is_session() { wayland::connect() } else { x11::connect() }?;
    Ok(Backend {
        accessibility: Box::new(atspi),
        windows,
        input,
        presence,
        overlay,
        screen,
        ocr: Box::new(ocr::Tesseract),
        apps: Box::new(apps::DesktopEntries::new()),
        consent,
    })
}
