//! Displays, their pixels, and the text in them.

use std::time::Instant;

use crate::{Code, Image, Rect, Result, Window};

/// A system's displays.
pub trait Screen: Send + Sync {
    /// Gives `DESKTOP_UNAVAILABLE`, naming the state, when the session is locked, disconnected or
    /// showing a secure prompt. It is asked before every desktop call, so it has to be quick.
    fn check_available(&self) -> Result<()>;

    /// The displays, in a steady order.
    fn displays(&self) -> Result<Vec<Display>>;

    /// The bounds of each display, which every read and every click needs.
    fn areas(&self) -> Result<Vec<Rect>> {
        Ok(self.displays()?.iter().map(|display| display.bounds).collect())
    }

    /// The virtual desktops, or none if the system does not tell.
    fn workspaces(&self) -> Vec<Workspace>;

    /// An opaque image of exactly `area`'s size, without the pointer or our overlay. What no display
    /// covers is black. It waits for no app.
    fn capture(&self, area: Rect) -> Result<Image>;

    /// An opaque image of the bounds of `window`, with its own pixels where others cover it. The
    /// window stays where it is among them.
    fn capture_window(&self, _window: &Window, _deadline: Instant) -> Result<Image> {
        Err(Code::Unsupported.because("this system gives only the pixels that show"))
    }

    /// A word for how captures are made, such as `gdi`.
    fn capture_method(&self) -> &'static str;
}

/// A monitor.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Display {
    /// The system's name for it.
    pub device: String,
    /// Whether it is the main one.
    pub primary: bool,
    /// All of it.
    pub bounds: Rect,
    /// What taskbars and panels leave free.
    pub work_area: Rect,
    /// 96 at 100% scaling.
    pub dpi: u32,
}

/// A virtual desktop.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Workspace {
    /// What the person calls it.
    pub name: String,
    /// Whether it is showing.
    pub active: bool,
}

/// A system's text recognition.
pub trait Ocr: Send + Sync {
    /// The words in `image`, or its phrases if the engine places no less. Gives `UNSUPPORTED`, with
    /// what to install, when there is no engine.
    fn recognize(&self, image: &Image, deadline: Instant) -> Result<Vec<TextLine>>;
}

/// Text found in an image.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TextLine {
    /// What it says.
    pub text: String,
    /// Where it is, counted from the image's top left corner.
    pub bounds: Rect,
}
