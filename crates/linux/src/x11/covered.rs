//! A window's own pixels, whatever lies over it, through the Composite extension.

use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

use desktop::{Code, Image, Window};
use x11rb::protocol::composite::{ConnectionExt as _, Redirect};
use x11rb::protocol::xproto::{self, ConnectionExt as _, ImageFormat};

use super::server::{Answer, Server, area_of};
use super::settle::Settler;
use super::stack;

/// How long a window has to look the same to count as drawn, and how long it gets for that.
const STEADY_TIME: Duration = Duration::from_millis(50);
const DRAWING_TIME: Duration = Duration::from_millis(500);

pub(super) fn capture(server: &Arc<Server>, window: &Window, deadline: Instant) -> Answer<Image> {
    let top = stack::tops(server)?
        .into_iter()
        .find(|top| u64::from(top.window) == window.id.0 && top.mapped);
    let top = top.ok_or_else(|| Code::Stale.because("the window has gone"))?;
    let area = area_of(&server.conn.get_geometry(top.frame)?.reply()?);
    let (width, height) = (area.width() as u16, area.height() as u16);
    let pixels = || -> Answer<_> {
        let image = server
            .conn
            .get_image(ImageFormat::Z_PIXMAP, top.frame, 0, 0, width, height, !0)?
            .reply()?;
        match image.depth {
            24 | 32 => Ok(image.data),
            _ => Err(Code::Unsupported.because("captures need 24-bit colour").into()),
        }
    };
    let pixels = if server.is_composited()? {
        pixels()?
    } else {
        // The window starts with what the screen shows there, until its app has drawn the rest.
        let _own_pixels = Redirection::start(server, top.frame)?;
        Settler::new(Arc::clone(server)).await_input_taken(top.window, deadline)?;
        let (mut last, end) = (pixels()?, deadline.min(Instant::now() + DRAWING_TIME));
        loop {
            thread::sleep(STEADY_TIME);
            let now = pixels()?;
            if std::mem::replace(&mut last, now) == last || Instant::now() >= end {
                break last;
            }
        }
    };
    Ok(Image::from_bgrx(width.into(), height.into(), pixels).cropped(area, window.bounds))
}

/// Has the server keep all of a window's pixels, until it is dropped.
struct Redirection<'a> {
    server: &'a Server,
    frame: xproto::Window,
}

impl<'a> Redirection<'a> {
    fn start(server: &'a Server, frame: xproto::Window) -> Answer<Self> {
        server.conn.composite_redirect_window(frame, Redirect::AUTOMATIC)?.check()?;
        Ok(Self { server, frame })
    }
}

impl Drop for Redirection<'_> {
    fn drop(&mut self) {
        // These fail only when the window or the display is gone.
        let _ = self.server.conn.composite_unredirect_window(self.frame, Redirect::AUTOMATIC);
        let _ = self.server.sync();
    }
}
