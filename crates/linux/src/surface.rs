//! What apps themselves draw of their windows, which is what their own positions count from.

use desktop::{Rect, WindowId};

/// A window without the window manager's decorations.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Surface {
    /// Empty if a compositor does not tell.
    pub whole: Rect,
    /// Without the shadow of a window that decorates itself. Empty if a compositor does not tell.
    pub content: Rect,
    pub wayland: Option<Composited>,
}

/// What else it takes to place an app that does not know where its window is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Composited {
    /// With the compositor's own decorations.
    pub decorated: Rect,
    /// How long an app's unit is on the desktop. It is 1 unless GNOME lays monitors out in pixels.
    pub unit: f64,
    /// How long a pixel of the monitor is on the desktop.
    pub pixel: f64,
}

/// The window system, as far as trees need it.
pub(crate) trait Surfaces: Send + Sync {
    /// `None` once the window is gone.
    fn get(&self, window: WindowId) -> Option<Surface>;

    /// The open menus and tooltips of all apps, front to back. `None` where the system does not list
    /// them.
    fn floating(&self) -> Option<Vec<Surface>>;

    /// Catches up with the system, where the other calls do not ask it. It may read trees itself.
    fn refresh(&self) {}
}
