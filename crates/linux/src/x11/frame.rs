//! Where a window is, with and without its decorations and its shadow.

use desktop::Rect;
use x11rb::cookie::Cookie;
use x11rb::protocol::xproto::{
    self, ConnectionExt as _, GetGeometryReply, TranslateCoordinatesReply,
};
use x11rb::rust_connection::RustConnection;

use super::server::{Answer, Asked, Server, unless_gone};

/// Where a window is on the desktop, without its frame.
pub(super) struct Area<'a> {
    size: Cookie<'a, RustConnection, GetGeometryReply>,
    origin: Cookie<'a, RustConnection, TranslateCoordinatesReply>,
}

impl<'a> Area<'a> {
    pub fn ask(server: &'a Server, window: xproto::Window) -> Answer<Self> {
        Ok(Self {
            size: server.conn.get_geometry(window)?,
            origin: server.conn.translate_coordinates(window, server.root, 0, 0)?,
        })
    }

    pub fn read(self) -> Answer<Option<Rect>> {
        let both = unless_gone(self.origin.reply())?.zip(unless_gone(self.size.reply())?);
        Ok(both.map(|(at, size)| {
            Rect::sized(at.dst_x.into(), at.dst_y.into(), size.width.into(), size.height.into())
        }))
    }
}

/// The window manager's decorations, and the shadow that an app draws inside its own window.
pub(super) struct Margins<'a>([Asked<'a>; 2]);

impl<'a> Margins<'a> {
    pub fn ask(server: &'a Server, window: xproto::Window) -> Answer<Self> {
        Ok(Self([
            server.ask(window, server.atoms._NET_FRAME_EXTENTS)?,
            server.ask(window, server.atoms._GTK_FRAME_EXTENTS)?,
        ]))
    }

    pub fn read(self) -> Answer<Frame> {
        let sides = |asked: Asked| -> Answer<Sides> {
            let sides = asked.numbers()?.first_chunk().copied().unwrap_or_default();
            Ok(sides.map(|side| (side as u16).into()))
        };
        let [decorations, shadow] = self.0;
        Ok(Frame { decorations: sides(decorations)?, shadow: sides(shadow)? })
    }
}

/// Left, right, top and bottom.
type Sides = [i32; 4];

/// Converts between a window's own area and its visible frame.
pub(super) struct Frame {
    decorations: Sides,
    shadow: Sides,
}

impl Frame {
    pub fn decorated(&self, area: Rect) -> Rect {
        grow(area, self.decorations)
    }

    pub fn without_shadow(&self, area: Rect) -> Rect {
        grow(area, self.shadow.map(|side| -side))
    }

    pub fn around(&self, area: Rect) -> Rect {
        self.without_shadow(self.decorated(area))
    }

    pub fn inside(&self, bounds: Rect) -> Rect {
        grow(grow(bounds, self.shadow), self.decorations.map(|side| -side))
    }
}

fn grow(area: Rect, [left, right, top, bottom]: Sides) -> Rect {
    Rect::new(
        area.left.saturating_sub(left),
        area.top.saturating_sub(top),
        area.right.saturating_add(right),
        area.bottom.saturating_add(bottom),
    )
}
