//! Windows, input and pixels through the X server.
//!
//! Positions are those of the root window, as AT-SPI's are.

mod capture;
mod devices;
mod frame;
mod input;
mod keyboard;
mod keymap;
mod keysyms;
mod listing;
mod overlay;
mod presence;
mod screen;
mod server;
mod settle;
mod stack;
mod surfaces;
mod windows;

use std::sync::Arc;

use desktop::{Input, Overlay, Presence, Result, Screen, Windows};

use self::server::Server;
pub(crate) use self::settle::has_window_manager;
pub(crate) use self::surfaces::{Surface, Surfaces};

/// The parts of a back end that X provides.
pub(crate) struct Parts {
    pub windows: Box<dyn Windows>,
    pub input: Box<dyn Input>,
    pub presence: Box<dyn Presence>,
    pub overlay: Box<dyn Overlay>,
    pub screen: Box<dyn Screen>,
}

/// Connects to the display that `DISPLAY` names.
pub(crate) fn connect() -> Result<(Parts, Surfaces)> {
    let server = Arc::new(Server::connect()?);
    let stage = Arc::new(overlay::Stage::default());
    let parts = Parts {
        windows: Box::new(windows::Ewmh::new(server.clone())),
        input: Box::new(input::Xtest::new(server.clone())),
        presence: Box::new(presence::RawInput::new(server.clone())),
        overlay: Box::new(overlay::Sprites::new(server.clone(), stage.clone())),
        screen: Box::new(screen::Randr::new(server.clone(), stage)),
    };
    Ok((parts, Surfaces(server)))
}
