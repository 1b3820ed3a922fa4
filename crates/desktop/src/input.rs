//! Sending pointer and keyboard input.

use std::time::Instant;

use crate::{Key, Point, Result, WindowId};

/// A system's input queue. Only the engine's `InputGuard` calls it, so that nothing stays down.
pub trait Input: Send + Sync {
    /// Where the pointer is. Gives `UNSUPPORTED` while the system does not tell.
    fn pointer(&self) -> Result<Point>;

    /// Sends `events` in order, with nothing between them where the system allows. If one of them
    /// cannot be expressed, such as a key that this system lacks, none is sent.
    fn send(&self, events: &[InputEvent]) -> Result<()>;

    /// Types exactly `text`, whatever the layout, Caps Lock or input method, and leaves no key
    /// down. The text is a character or a few, and has no control characters.
    fn type_text(&self, text: &str) -> Result<()>;

    /// Whether [`type_text`](Self::type_text) can type `text` now. Some systems take only the keys
    /// of the person's own layout, and give `UNSUPPORTED` for other text.
    fn can_type(&self, _text: &str) -> bool {
        true
    }

    /// Like [`type_text`](Self::type_text), unless `window` has just lost the keys. It says whether
    /// it typed. Only some systems can make the check and the keys one step.
    fn type_text_in(&self, _window: WindowId, text: &str) -> Result<bool> {
        self.type_text(text).map(|()| true)
    }

    /// Undoes what input has changed for its own sake, such as the layout or an input method's
    /// state, once the app has read its keys. Doing so after each key would make typing slow.
    fn restore_keyboard(&self) {}

    /// Keeps other deskhand servers on this desktop from sending input until the guard is dropped,
    /// on the thread that took it, or this process dies. Gives `TIMEOUT` at the deadline. What a
    /// server that died left behind is undone first, where the system can keep a record of it.
    fn exclusive(&self, deadline: Instant) -> Result<Box<dyn std::any::Any>>;

    /// The modifier of shortcuts such as Select All.
    fn command_key(&self) -> Key {
        Key::Control
    }

    /// The chords that put the caret at the start of a field, and at its end.
    fn caret_chords(&self) -> [&'static [Key]; 2] {
        [&[Key::Home], &[Key::End]]
    }

    /// The key that turns the vertical wheel sideways, where apps do not know a horizontal one.
    fn sideways_key(&self) -> Option<Key> {
        None
    }
}

/// One step of input.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum InputEvent {
    /// Put the pointer exactly here.
    MoveTo(Point),
    /// Press a key or button.
    Down(Held),
    /// Release it.
    Up(Held),
    /// Turn the wheel by whole notches; positive is down or right.
    Wheel(Axis, i32),
}

/// Something that stays down until it is released.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Held {
    /// A key.
    Key(Key),
    /// A mouse button.
    Button(Button),
}

/// A mouse button by its meaning: `Left` is the primary one even when the person has swapped them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Button {
    /// Selects and activates.
    Left,
    /// Opens the context menu.
    Right,
    /// The wheel, pressed.
    Middle,
}

/// A direction of scrolling.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Axis {
    /// Up and down.
    Vertical,
    /// Left and right.
    Horizontal,
}

impl Button {
    /// The word for it in arguments and replies.
    pub fn name(self) -> &'static str {
        match self {
            Self::Left => "left",
            Self::Right => "right",
            Self::Middle => "middle",
        }
    }
}

impl Axis {
    /// The word for it in arguments and replies.
    pub fn name(self) -> &'static str {
        match self {
            Self::Vertical => "vertical",
            Self::Horizontal => "horizontal",
        }
    }
}
