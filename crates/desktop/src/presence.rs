//! Noticing the person at the keyboard, and being noticed by them.

use std::time::Duration;

use crate::{Held, Image, Point, Result};

/// Watches for input that did not come from a deskhand server.
pub trait Presence: Send + Sync {
    /// Starts reporting to `sink`, and returns once the watch is in place. It is called once.
    ///
    /// The watch costs nothing while nobody types, mends itself when the system drops it, and lets
    /// all input through but the takeover chord. `sink` takes locks, so it never runs in a hook.
    fn watch(&self, sink: Box<dyn Fn(PersonEvent) + Send + Sync>) -> Result<()>;

    /// Whether the person is holding a key or button now. A release can be missed, on the lock
    /// screen for one, so this asks the system. It is only called while we hold nothing.
    fn anything_held(&self) -> bool;
}

/// Something that the person did, or a change in whether that can be seen.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PersonEvent {
    /// A pointing device moved.
    Moved {
        /// Tells one device from another.
        device: u64,
        /// How far, since its last report.
        motion: Motion,
    },
    /// A key or button went down. `None` when it has no name here.
    Pressed(Option<Held>),
    /// A key or button came up.
    Released(Option<Held>),
    /// The wheel turned.
    Scrolled,
    /// Ctrl+Alt+Shift+Backspace.
    TakeoverChord,
    /// Input cannot be watched: the screen is locked, or the session is disconnected.
    Lost,
    /// Input can be watched again.
    Restored,
}

/// The length of one movement.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Motion {
    /// From a mouse, in its own counts before acceleration.
    Units(f64),
    /// From a tablet, touch screen or remote desktop, which report positions.
    Pixels(f64),
}

/// Pictures over all windows. They take no click and no focus, and appear in no capture, window
/// list or tree. No call waits for drawing.
pub trait Overlay: Send + Sync {
    /// Shows `sprites` in place of those from the last call. None hides the overlay.
    fn show(&self, sprites: Vec<Sprite>);

    /// Shows `sprites` as well, for `duration`, in place of any earlier flash.
    fn flash(&self, sprites: Vec<Sprite>, duration: Duration);
}

/// A translucent picture at a place on the desktop.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Sprite {
    /// Its top left corner.
    pub origin: Point,
    /// Its pixels. Where the system cannot blend, those that are at least half opaque are drawn.
    pub image: std::sync::Arc<Image>,
}
