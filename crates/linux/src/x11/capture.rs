//! Reads the screen's pixels, with the overlay moved out of the way.

use std::fs::File;
use std::os::unix::fs::FileExt;
use std::sync::Arc;
use std::time::{Duration, Instant};
use std::{io, thread};

use desktop::{Code, Error, Image, Rect};
use parking_lot::Mutex;
use rustix::fs::{MemfdFlags, memfd_create};
use x11rb::connection::{Connection, RequestConnection};
use x11rb::protocol::shm::{self, ConnectionExt as _};
use x11rb::protocol::xproto::{ConfigureWindowAux, ConnectionExt as _, ImageFormat};
use x11rb::reexports::x11rb_protocol::parse_display::parse_display;

use super::overlay::{OFFSTAGE, Stage};
use super::server::{Answer, Server, unless_gone};
use super::stack::{self, Floating};

/// A compositor does not tell when it has repainted. It gets two frames, and longer while the
/// overlay is still to be seen.
const FRAME: Duration = Duration::from_millis(17);
const REPAINT_TIMEOUT: Duration = Duration::from_millis(500);

pub(super) struct Camera {
    server: Arc<Server>,
    stage: Arc<Stage>,
    /// Whether pixels can come through shared memory instead of the socket.
    pub shares_memory: bool,
    film: Mutex<Option<Film>>,
}

/// Memory that the server has mapped. It is kept, as mapping it takes longer than filling it.
struct Film {
    memory: File,
    segment: shm::Seg,
    size: usize,
}

impl Camera {
    pub fn new(server: Arc<Server>, stage: Arc<Stage>) -> Self {
        let extension = server.conn.extension_information(shm::X11_EXTENSION_NAME);
        let shares_memory = extension.is_ok_and(|it| it.is_some())
            && parse_display(None).is_ok_and(|display| display.host.is_empty());
        Self { server, stage, shares_memory, film: Mutex::default() }
    }

    /// `area` must be within the root window.
    pub fn shoot(&self, area: Rect) -> Answer<Image> {
        let depth = self.server.conn.setup().roots[self.server.screen].root_depth;
        if !matches!(depth, 24 | 32) {
            let message = format!("the screen has {depth}-bit colour, and captures need 24-bit");
            return Err(Code::Unsupported.because(message).into());
        }
        let changed = self.stage.lock();
        let pixels = if self.server.is_composited()? {
            self.shoot_composited(area, *changed)?
        } else {
            // The server fills in what the overlay covered from the pixels that it keeps.
            let _alone = self.server.grab()?;
            let _aside = Aside::put(&self.server, self.overlays(area)?)?;
            self.pixels(area)?
        };
        drop(changed);
        Ok(Image::from_bgrx(area.width() as u32, area.height() as u32, pixels))
    }

    fn shoot_composited(&self, area: Rect, changed: Option<Instant>) -> Answer<Vec<u8>> {
        let overlays = self.overlays(area)?;
        let parts = overlays.iter().filter_map(|it| it.area.intersection(area));
        let Some(sample) = parts.reduce(Rect::union) else {
            thread::sleep(
                changed.map_or(Duration::ZERO, |at| (2 * FRAME).saturating_sub(at.elapsed())),
            );
            return self.pixels(area);
        };
        let covered = self.pixels(sample)?;
        let _aside = Aside::put(&self.server, overlays)?;
        let deadline = Instant::now() + REPAINT_TIMEOUT;
        thread::sleep(FRAME);
        while self.pixels(sample)? == covered && Instant::now() < deadline {
            thread::sleep(FRAME / 4);
        }
        thread::sleep(FRAME);
        self.pixels(area)
    }

    fn overlays(&self, area: Rect) -> Answer<Vec<Floating>> {
        let mut windows = stack::floating(&self.server)?;
        windows.retain(|window| window.is_overlay && window.area.touches(area));
        Ok(windows)
    }

    fn pixels(&self, area: Rect) -> Answer<Vec<u8>> {
        let Server { conn, root, .. } = &*self.server;
        let (x, y) = (area.left as i16, area.top as i16);
        let (width, height) = (area.width() as u16, area.height() as u16);
        let format = ImageFormat::Z_PIXMAP;
        if self.shares_memory {
            let size = usize::from(width) * usize::from(height) * 4;
            let mut kept = self.film.lock();
            if let Some(small) = kept.take_if(|film| film.size < size) {
                conn.shm_detach(small.segment)?;
            }
            let film = match &mut *kept {
                Some(film) => film,
                none => none.insert(self.new_film(size)?),
            };
            let copy =
                conn.shm_get_image(*root, x, y, width, height, !0, format.into(), film.segment, 0)?;
            // A server in another container or from before MIT-SHM 1.2 refuses.
            if unless_gone(copy.reply())?.is_some() {
                let mut pixels = vec![0; size];
                film.memory.read_exact_at(&mut pixels, 0).map_err(|error| unshared(&error))?;
                return Ok(pixels);
            }
        }
        Ok(conn.get_image(format, *root, x, y, width, height, !0)?.reply()?.data)
    }

    fn new_film(&self, size: usize) -> Answer<Film> {
        let (memory, theirs) = shared_memory(size).map_err(|error| unshared(&error))?;
        let segment = self.server.conn.generate_id()?;
        self.server.conn.shm_attach_fd(segment, theirs, false)?;
        Ok(Film { memory, segment, size })
    }
}

/// Two handles of the same memory.
fn shared_memory(size: usize) -> io::Result<(File, File)> {
    let memory = File::from(memfd_create("deskhand-capture", MemfdFlags::CLOEXEC)?);
    memory.set_len(size as u64)?;
    Ok((memory.try_clone()?, memory))
}

fn unshared(error: &io::Error) -> Error {
    Error::io("share memory with the X server", error)
}

/// Windows that are off the screen until this is dropped.
struct Aside<'a> {
    server: &'a Server,
    windows: Vec<Floating>,
}

impl<'a> Aside<'a> {
    fn put(server: &'a Server, windows: Vec<Floating>) -> Answer<Self> {
        let aside = Self { server, windows };
        aside.move_each(|_| OFFSTAGE)?;
        Ok(aside)
    }

    fn move_each(&self, left: impl Fn(&Floating) -> i32) -> Answer<()> {
        for floating in &self.windows {
            let moved = ConfigureWindowAux::new().x(left(floating));
            self.server.conn.configure_window(floating.window, &moved)?;
        }
        self.server.sync()
    }
}

impl Drop for Aside<'_> {
    fn drop(&mut self) {
        // This fails only when the display is gone.
        let _ = self.move_each(|floating| floating.area.left);
    }
}
