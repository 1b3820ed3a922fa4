//! Windows, input and pixels through the X server.
//!
//! Positions are those of the root window, as AT-SPI's are.

mod capture;
mod covered;
mod devices;
mod events;
mod frame;
mod input;
mod journal;
mod keyboard;
mod keymap;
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

use desktop::Result;

pub(crate) use self::probe::has_window_manager;
use self::server::Server;
use crate::Parts;
use crate::atspi::Atspi;

/// Connects to the display that `DISPLAY` names.
pub(crate) fn connect() -> Result<Parts> {
    let server = Arc::new(Server::connect()?);
    let stage = Arc::new(overlay::Stage::default());
    let settler = Arc::new(settle::Settler::new(server.clone()));
    Ok(Parts {
        windows: Box::new(windows::Ewmh::new(server.clone(), settler.clone())),
        input: Box::new(input::Xtest::new(server.clone(), settler)),
        presence: Box::new(presence::RawInput::new(server.clone())),
        overlay: Box::new(overlay::Sprites::new(server.clone(), stage.clone())),
        screen: Box::new(screen::Randr::new(server.clone(), stage)),
        atspi: Atspi::new(Box::new(surfaces::Geometry(server))),
        consent: None,
    })
}
