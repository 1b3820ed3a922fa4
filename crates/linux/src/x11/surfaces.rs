//! What apps themselves draw of their windows, which is what their own positions count from.

use std::sync::Arc;

use desktop::{Rect, WindowId};
use x11rb::protocol::xproto::ConnectionExt as _;

use super::server::{Answer, Server, area_of};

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
        self.ask(window.0.try_into().ok()?).ok()
    }

    fn ask(&self, window: u32) -> Answer<Surface> {
        let Server { conn, root, atoms, .. } = &*self.0;
        let size = conn.get_geometry(window)?;
        let place = conn.translate_coordinates(window, *root, 0, 0)?;
        let shadow = self.0.ask(window, atoms._GTK_FRAME_EXTENTS)?.numbers()?;
        let (size, place) = (area_of(&size.reply()?), place.reply()?);
        let whole =
            Rect::sized(place.dst_x.into(), place.dst_y.into(), size.width(), size.height());
        let [left, right, top, bottom] = std::array::from_fn(|side| {
            shadow.get(side).map_or(0, |&width| i32::from(width as u16))
        });
        let content = Rect::new(
            whole.left + left,
            whole.top + top,
            whole.right - right,
            whole.bottom - bottom,
        );
        Ok(Surface { whole, content })
    }
}
