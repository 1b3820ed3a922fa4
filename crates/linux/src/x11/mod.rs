//! Windows, input and pixels through the X server.
//!
//! Positions are those of the root window, as AT-SPI's are.

mod capture;
mod covered;
mod devices;
mod events;
mod frame;
mod idle;
mod input;
mod input_method;
mod journal;
mod keyboard;
mod keymap;
mod keysyms;
mod listing;
mod overlay;
mod presence;
mod probe;
mod screen;
mod server;
mod settle;
mod stack;
mod surfaces;
mod windows;

use std::sync::Arc;

use desktop::{Input, Overlay, Presence, Result, Screen, Windows};

pub(crate) use self::probe::has_window_manager;
use self::server::Server;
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
    let settler = Arc::new(settle::Settler::new(server.clone()));
    let parts = Parts {
        windows: Box::new(windows::Ewmh::new(server.clone(), settler.clone())),
        input: Box::new(input::Xtest::new(server.clone(), settler)),
        presence: Box::new(presence::RawInput::new(server.clone())),
        overlay: Box::new(overlay::Sprites::new(server.clone(), stage.clone())),
        screen: Box::new(screen::Randr::new(server.clone(), stage)),
    };
    Ok((parts, Surfaces(server)))
}
