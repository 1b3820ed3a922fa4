//! Shows sprites as windows that take no input, drawn on a thread of their own.
//!
//! Under a compositor they blend. Without one they are cut to shape, and while they show the
//! server is asked to keep every window's pixels, so that a capture can have what is under them.

use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, OnceLock};
use std::thread;
use std::time::{Duration, Instant};

use desktop::{Image, Overlay, Sprite};
use parking_lot::Mutex;
use x11rb::connection::{Connection, RequestConnection};
use x11rb::protocol::composite::{ConnectionExt as _, Redirect};
use x11rb::protocol::shape::{ConnectionExt as _, SK, SO};
use x11rb::protocol::xproto::{
    AtomEnum, ClipOrdering, Colormap, ColormapAlloc, ConfigureWindowAux, ConnectionExt as _,
    CreateGCAux, CreateWindowAux, GcontextWrapper, ImageFormat, PixmapWrapper, PropMode, Rectangle,
    Visualid, Window, WindowClass,
};
use x11rb::rust_connection::RustConnection;
use x11rb::wrapper::ConnectionExt as _;

use super::server::{self, Answer, Server, coordinate};

/// Tells the overlay of any deskhand server from other windows.
pub(super) const WM_CLASS: &str = "deskhand-overlay\0deskhand-overlay\0";
/// Left of every screen. Compositors fade a window that is unmapped, but not one that is moved.
pub(super) const OFFSTAGE: i32 = -0x7000;

/// When the overlay last changed. A capture holds the lock, so that it does not change meanwhile.
pub(super) type Stage = Mutex<Option<Instant>>;

pub(super) struct Sprites {
    server: Arc<Server>,
    stage: Arc<Stage>,
    painter: OnceLock<Sender<Order>>,
}

enum Order {
    Show(Vec<Sprite>),
    Flash(Vec<Sprite>, Instant),
}

impl Sprites {
    pub fn new(server: Arc<Server>, stage: Arc<Stage>) -> Self {
        Self { server, stage, painter: OnceLock::new() }
    }

    fn order(&self, order: Order) {
        let painter = self.painter.get_or_init(|| {
            let (sender, orders) = mpsc::channel();
            let (server, stage) = (self.server.clone(), self.stage.clone());
            thread::spawn(move || {
                if let Err(fault) = paint(&server, &stage, &orders) {
                    fault.log("the overlay cannot be shown");
                }
            });
            sender
        });
        // A painter that has stopped has said why.
        let _ = painter.send(order);
    }
}

impl Overlay for Sprites {
    fn show(&self, sprites: Vec<Sprite>) {
        self.order(Order::Show(sprites));
    }

    fn flash(&self, sprites: Vec<Sprite>, duration: Duration) {
        self.order(Order::Flash(sprites, Instant::now() + duration));
    }
}

fn paint(server: &Server, stage: &Stage, orders: &Receiver<Order>) -> Answer<()> {
    let mut painter = Painter::open(server)?;
    let (mut steady, mut flash, mut flash_ends) = (Vec::new(), Vec::new(), None::<Instant>);
    loop {
        let left = flash_ends.map(|end| end.saturating_duration_since(Instant::now()));
        let first = match orders.recv_timeout(left.unwrap_or(Duration::MAX)) {
            Ok(order) => Some(order),
            Err(RecvTimeoutError::Timeout) => None,
            Err(RecvTimeoutError::Disconnected) => return Ok(()),
        };
        for order in first.into_iter().chain(orders.try_iter()) {
            match order {
                Order::Show(sprites) => steady = sprites,
                Order::Flash(sprites, end) => (flash, flash_ends) = (sprites, Some(end)),
            }
        }
        if flash_ends.take_if(|end| *end <= Instant::now()).is_some() {
            flash.clear();
        }
        painter.show(steady.iter().chain(&flash), stage)?;
    }
}

struct Painter<'a> {
    server: &'a Server,
    /// Our own, so that large pictures hold up no call.
    conn: RustConnection,
    /// The visual with an alpha channel, if there is one.
    translucent: Option<(Visualid, Colormap)>,
    shown: Vec<(Sprite, Window)>,
    keeping_pixels: bool,
}

impl<'a> Painter<'a> {
    fn open(server: &'a Server) -> Answer<Self> {
        let (conn, screen) = server::open()?;
        let depths = &conn.setup().roots[screen].allowed_depths;
        let visual = depths.iter().filter(|it| it.depth == 32).find_map(|it| it.visuals.first());
        let mut translucent = None;
        if let Some(visual) = visual {
            let colormap = conn.generate_id()?;
            conn.create_colormap(ColormapAlloc::NONE, colormap, server.root, visual.visual_id)?;
            translucent = Some((visual.visual_id, colormap));
        }
        Ok(Self { server, conn, translucent, shown: Vec::new(), keeping_pixels: false })
    }

    fn show<'s>(&mut self, sprites: impl Iterator<Item = &'s Sprite>, stage: &Stage) -> Answer<()> {
        let composited = self.server.is_composited()?;
        let mut stale = std::mem::take(&mut self.shown);
        for sprite in sprites.filter(|sprite| !sprite.image.rgba.is_empty()) {
            let window = match stale.iter().position(|(shown, _)| shown == sprite) {
                Some(index) => stale.swap_remove(index).1,
                None => self.create(sprite, composited)?,
            };
            self.shown.push((sprite.clone(), window));
        }

        // Captures wait for the stage, so the pictures are delivered first.
        self.conn.sync()?;
        let mut changed = stage.lock();
        let keep_pixels = !composited && !self.shown.is_empty();
        if keep_pixels && !self.keeping_pixels {
            self.conn.composite_redirect_subwindows(self.server.root, Redirect::AUTOMATIC)?;
        }
        for &(_, window) in &self.shown {
            self.conn.map_window(window)?;
        }
        for (_, window) in stale {
            self.conn.configure_window(window, &ConfigureWindowAux::new().x(OFFSTAGE))?;
            self.conn.destroy_window(window)?;
        }
        if self.keeping_pixels && !keep_pixels {
            self.conn.composite_unredirect_subwindows(self.server.root, Redirect::AUTOMATIC)?;
        }
        self.keeping_pixels = keep_pixels;
        self.conn.sync()?;
        *changed = Some(Instant::now());
        while let Some(event) = self.conn.poll_for_event()? {
            tracing::trace!("while drawing the overlay: {event:?}");
        }
        Ok(())
    }

    /// The picture is the window's background, which the server repaints by itself.
    fn create(&self, sprite: &Sprite, composited: bool) -> Answer<Window> {
        let (conn, Server { root, atoms, screen, .. }) = (&self.conn, self.server);
        let screen = &conn.setup().roots[*screen];
        let translucent = self.translucent.filter(|_| composited);
        let (depth, (visual, colormap)) = match translucent {
            Some(translucent) => (32, translucent),
            None => (screen.root_depth, (screen.root_visual, screen.default_colormap)),
        };
        let picture = self.upload(&sprite.image, depth)?;
        let attributes = CreateWindowAux::new()
            .override_redirect(1)
            .background_pixmap(picture.pixmap())
            .border_pixel(0)
            .colormap(colormap);
        let window = conn.generate_id()?;
        conn.create_window(
            depth,
            window,
            *root,
            coordinate(sprite.origin.x),
            coordinate(sprite.origin.y),
            sprite.image.width as u16,
            sprite.image.height as u16,
            0,
            WindowClass::INPUT_OUTPUT,
            visual,
            &attributes,
        )?;

        let mode = PropMode::REPLACE;
        conn.change_property8(
            mode,
            window,
            AtomEnum::WM_CLASS,
            AtomEnum::STRING,
            WM_CLASS.as_bytes(),
        )?;
        let kind = [atoms._NET_WM_WINDOW_TYPE_NOTIFICATION];
        conn.change_property32(mode, window, atoms._NET_WM_WINDOW_TYPE, AtomEnum::ATOM, &kind)?;
        conn.change_property32(mode, window, atoms._COMPTON_SHADOW, AtomEnum::CARDINAL, &[0])?;
        let shape = |kind, parts: &[Rectangle]| {
            conn.shape_rectangles(SO::SET, kind, ClipOrdering::UNSORTED, window, 0, 0, parts)
        };
        shape(SK::INPUT, &[])?;
        if translucent.is_none() {
            shape(SK::BOUNDING, &solid_runs(&sprite.image))?;
        }
        Ok(window)
    }

    fn upload(&self, image: &Image, depth: u8) -> Answer<PixmapWrapper<&RustConnection>> {
        const HEADER: usize = 32;
        let (conn, width, height) = (&self.conn, image.width as u16, image.height as u16);
        let picture = PixmapWrapper::create_pixmap(conn, depth, self.server.root, width, height)?;
        let pen = GcontextWrapper::create_gc(conn, picture.pixmap(), &CreateGCAux::new())?;
        let mut pixels = image.rgba.clone();
        for pixel in pixels.as_chunks_mut::<4>().0 {
            let [red, green, blue, alpha] = *pixel;
            let weight = if depth == 32 { u16::from(alpha) } else { 255 };
            let weigh = |channel| (u16::from(channel) * weight / 255) as u8;
            *pixel = [weigh(blue), weigh(green), weigh(red), alpha];
        }
        let stride = usize::from(width) * 4;
        let rows = (conn.maximum_request_bytes() - HEADER) / stride;
        for (index, band) in pixels.chunks(rows * stride).enumerate() {
            let (top, height) = ((index * rows) as i16, (band.len() / stride) as u16);
            let (target, pen) = (picture.pixmap(), pen.gcontext());
            conn.put_image(
                ImageFormat::Z_PIXMAP,
                target,
                pen,
                width,
                height,
                0,
                top,
                0,
                depth,
                band,
            )?;
        }
        Ok(picture)
    }
}

/// The stretches of each row that are at least half opaque.
fn solid_runs(image: &Image) -> Vec<Rectangle> {
    let solid = |pixel: &[u8; 4]| pixel[3] >= 128;
    let mut runs = Vec::new();
    for (y, row) in image.rgba.as_chunks::<4>().0.chunks(image.width as usize).enumerate() {
        let mut x = 0;
        for run in row.chunk_by(|a, b| solid(a) == solid(b)) {
            if solid(&run[0]) {
                runs.push(Rectangle {
                    x: x as i16,
                    y: y as i16,
                    width: run.len() as u16,
                    height: 1,
                });
            }
            x += run.len();
        }
    }
    runs
}
