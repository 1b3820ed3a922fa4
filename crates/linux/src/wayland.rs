//! What a Wayland desktop does not let an ordinary program do.
//!
//! XWayland is not used as a way around it: it would reach some windows and silently miss others.

use std::time::{Duration, Instant};

use desktop::{
    Code, Display, Error, Image, Input, InputEvent, Overlay, PersonEvent, Point, Presence, Rect,
    Result, Screen, Sprite, Workspace,
};

/// Whether this process runs in a Wayland session.
pub fn is_session() -> bool {
    match std::env::var("XDG_SESSION_TYPE").as_deref() {
        Ok("wayland") => true,
        Ok("x11") => false,
        _ => std::env::var_os("WAYLAND_DISPLAY").is_some_and(|display| !display.is_empty()),
    }
}

/// `doing` completes "does not let a program …".
pub fn refusal(doing: &str) -> Error {
    Code::Unsupported.because(format!(
        "Wayland does not let a program {doing}; use Act, Click or Type on a label or target \
         with background=true, or log in to an X11 session"
    ))
}

/// Stands in for the pointer, the keyboard and the screen.
pub struct Withheld;

impl Input for Withheld {
    fn pointer(&self) -> Result<Point> {
        Err(refusal("see the pointer"))
    }

    fn send(&self, _: &[InputEvent]) -> Result<()> {
        Err(refusal("use the pointer or the keyboard"))
    }

    fn type_text(&self, _: &str) -> Result<()> {
        Err(refusal("use the keyboard"))
    }

    fn exclusive(&self, _: Instant) -> Result<Box<dyn std::any::Any>> {
        Err(refusal("use the pointer or the keyboard"))
    }
}

impl Presence for Withheld {
    fn watch(&self, _: Box<dyn Fn(PersonEvent) + Send + Sync>) -> Result<()> {
        Err(refusal("use or watch the pointer and the keyboard"))
    }

    fn anything_held(&self) -> bool {
        false
    }
}

impl Overlay for Withheld {
    fn show(&self, _: Vec<Sprite>) {}

    fn flash(&self, _: Vec<Sprite>, _: Duration) {}
}

impl Screen for Withheld {
    fn check_available(&self) -> Result<()> {
        Ok(())
    }

    fn displays(&self) -> Result<Vec<Display>> {
        Err(refusal("place things on the displays"))
    }

    fn workspaces(&self) -> Vec<Workspace> {
        Vec::new()
    }

    fn capture(&self, _: Rect) -> Result<Image> {
        Err(refusal("capture the screen"))
    }

    fn capture_method(&self) -> &'static str {
        "none"
    }
}
