//! What apps themselves draw of their windows, which is what their own positions count from.

use std::sync::Arc;

use desktop::{Rect, WindowId};

use super::frame::{Area, Margins};
use super::server::Server;
use super::stack;

/// A window without the window manager's decorations.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Surface {
    pub whole: Rect,
    /// Without the shadow of a window that decorates itself.
    pub content: Rect,
}

pub(crate) struct Surfaces(pub(super) Arc<Server>);

impl Surfaces {
    /// Where the open menus and tooltips of all apps are.
    pub fn floating(&self) -> Vec<Rect> {
        let floating = stack::floating(&self.0).unwrap_or_default();
        floating.into_iter().filter(|each| !each.is_overlay).map(|each| each.area).collect()
    }

    /// `None` once the window is gone.
    pub fn get(&self, window: WindowId) -> Option<Surface> {
        let window = window.0.try_into().ok()?;
        let (area, margins) =
            (Area::ask(&self.0, window).ok()?, Margins::ask(&self.0, window).ok()?);
        let whole = area.read().ok()??;
        Some(Surface { whole, content: margins.read().ok()?.without_shadow(whole) })
    }
}
