//! What apps themselves draw of their windows, which is what their own positions count from.

use std::sync::Arc;

use desktop::{Rect, WindowId};

use super::frame::{Area, Margins};
use super::server::Server;

/// A window without the window manager's decorations.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Surface {
    pub whole: Rect,
    /// Without the shadow of a window that decorates itself.
    pub content: Rect,
}

pub(crate) struct Surfaces(pub(super) Arc<Server>);

impl Surfaces {
    /// `None` once the window is gone.
    pub fn get(&self, window: WindowId) -> Option<Surface> {
        let window = window.0.try_into().ok()?;
        let (area, margins) =
            (Area::ask(&self.0, window).ok()?, Margins::ask(&self.0, window).ok()?);
        let whole = area.read().ok()??;
        Some(Surface { whole, content: margins.read().ok()?.without_shadow(whole) })
    }
}
