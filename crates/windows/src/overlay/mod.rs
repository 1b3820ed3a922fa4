//! The overlay, as layered windows on a thread of their own.
//!
//! Callers only say what should be showing, and the thread catches up. Where Windows will not keep
//! the windows out of captures, a [`Curtain`] hides them for the length of one.

mod pane;

use std::sync::LazyLock;
use std::thread;
use std::time::{Duration, Instant};

use desktop::{Error, Overlay, Rect, Result, Sprite, Window, Windows};
use parking_lot::{Condvar, Mutex};
use windows::Win32::Graphics::Dwm::DwmFlush;
use windows::Win32::System::Threading::{CreateEventW, INFINITE, SetEvent};
use windows::Win32::UI::WindowsAndMessaging::{
    DispatchMessageW, MSG, MsgWaitForMultipleObjects, PM_REMOVE, PeekMessageW, QS_ALLINPUT, WM_NULL,
};

use self::pane::Pane;
use crate::error::Context;
use crate::handle::OwnedHandle;
use crate::manager::Manager;
use crate::pump;
use crate::win32::Hwnd;

/// How long a capture waits for the overlay to leave before it goes ahead anyway.
const HIDING_LIMIT: Duration = Duration::from_secs(2);

/// How long an app that may be hung gets to redraw what the overlay covered.
const REDRAWING_LIMIT: Duration = Duration::from_millis(250);

static SCENE: Mutex<Scene> = Mutex::new(Scene { steady: Vec::new(), flash: None });
static EXPOSURE: Mutex<Exposure> = Mutex::new(Exposure { captures: 0, capturable: false });
static EXPOSURE_CHANGED: Condvar = Condvar::new();

/// The event that wakes the overlay's thread. Both are made when there is first something to show.
static ALARM: LazyLock<Result<OwnedHandle>> =
    LazyLock::new(|| start().inspect_err(|error| tracing::warn!("no overlay: {error}")));

/// What should be showing.
struct Scene {
    steady: Vec<Sprite>,
    flash: Option<(Vec<Sprite>, Instant)>,
}

/// What captures and the overlay have to agree on.
struct Exposure {
    /// How many are under way.
    captures: usize,
    /// Whether the scene has a pane that they would pick up, and it is not hidden.
    capturable: bool,
}

/// The one overlay of this process.
pub struct LayeredOverlay;

impl Overlay for LayeredOverlay {
    fn show(&self, sprites: Vec<Sprite>) {
        SCENE.lock().steady = sprites;
        wake();
    }

    fn flash(&self, sprites: Vec<Sprite>, duration: Duration) {
        SCENE.lock().flash = Some((sprites, Instant::now() + duration));
        wake();
    }
}

/// While it lives, no capture picks up the overlay.
pub struct Curtain(());

impl Curtain {
    /// Returns at once, unless something has to be hidden first.
    pub fn draw() -> Self {
        let mut exposure = EXPOSURE.lock();
        exposure.captures += 1;
        if exposure.capturable {
            wake();
            EXPOSURE_CHANGED.wait_while_for(&mut exposure, |now| now.capturable, HIDING_LIMIT);
        }
        Self(())
    }
}

impl Drop for Curtain {
    fn drop(&mut self) {
        EXPOSURE.lock().captures -= 1;
        if LazyLock::get(&ALARM).is_some() {
            wake();
        }
    }
}

fn start() -> Result<OwnedHandle> {
    // SAFETY: the call takes no pointers, and the new handle is ours alone.
    let alarm = unsafe { CreateEventW(None, false, false, None).map(|it| OwnedHandle::new(it)) }
        .context("create an event")?;
    (thread::Builder::new().name("overlay".into()).spawn(|| ALARM.as_ref().map(run)))
        .map_err(|source| Error::io("start the overlay", &source))?;
    Ok(alarm)
}

fn wake() {
    if let Ok(alarm) = &*ALARM {
        // SAFETY: the handle is never closed.
        let _ = unsafe { SetEvent(alarm.raw()) };
    }
}

fn run(alarm: &OwnedHandle) {
    let mut panes = Vec::new();
    loop {
        let (sprites, expiry) = SCENE.lock().current(Instant::now());
        let (mut wanted, mut unwanted) = (Vec::new(), panes);
        for sprite in &sprites {
            match unwanted.iter().position(|pane: &Pane| pane.shows(sprite)) {
                Some(index) => wanted.push(unwanted.swap_remove(index)),
                None => wanted.extend(Pane::new(sprite).inspect_err(|e| tracing::warn!("{e}"))),
            }
        }
        present(&mut wanted, unwanted);
        panes = wanted;
        sleep(alarm, expiry);
    }
}

impl Scene {
    /// The sprites to show at `now`, and when that changes by itself.
    fn current(&mut self, now: Instant) -> (Vec<Sprite>, Option<Instant>) {
        self.flash.take_if(|(_, expiry)| *expiry <= now);
        let flashing = self.flash.iter().flat_map(|(sprites, _)| sprites);
        let expiry = self.flash.as_ref().map(|&(_, expiry)| expiry);
        (self.steady.iter().chain(flashing).cloned().collect(), expiry)
    }
}

/// The new panes appear before the old ones go, so that nothing flickers.
fn present(wanted: &mut [Pane], unwanted: Vec<Pane>) {
    let mut exposure = EXPOSURE.lock();
    let capturing = exposure.captures > 0;
    let exposed: Vec<_> = wanted.iter().chain(&unwanted).filter_map(Pane::exposed_area).collect();
    for pane in &mut *wanted {
        pane.set_visible(!(capturing && pane.capturable));
    }
    drop(unwanted);
    let capturable = !capturing && wanted.iter().any(|pane| pane.capturable);
    if exposure.capturable && !capturable {
        await_redrawing(&exposed);
    }
    exposure.capturable = capturable;
    EXPOSURE_CHANGED.notify_all();
}

/// Waits until what lay under the panes that have just left `areas` is on the screen again.
fn await_redrawing(areas: &[Rect]) {
    // Where nothing keeps the pixels of covered windows, their apps have to draw them again. An app
    // that answers twice has been round its message loop.
    let is_uncovered = |window: &Window| {
        window.state.is_shown() && areas.iter().any(|area| area.touches(window.bounds))
    };
    for window in Manager::default().list().into_iter().flatten().filter(is_uncovered) {
        let deadline = Instant::now() + REDRAWING_LIMIT;
        let _ =
            (0..2).try_for_each(|_| Hwnd::from(window.id).send(WM_NULL, 0, 0, deadline).map(drop));
    }
    // The frame that is being composed may still hold the panes, but the next one does not.
    // SAFETY: the calls take no arguments.
    let _ = unsafe { DwmFlush().and_then(|()| DwmFlush()) };
}

/// Waits for the alarm, a message or `until`, and handles the messages.
fn sleep(alarm: &OwnedHandle, until: Option<Instant>) {
    let timeout = until.map_or(INFINITE, pump::milliseconds_until);
    let mut message = MSG::default();
    // SAFETY: the handle is open. `message` outlives the calls, and is dispatched as it came.
    unsafe {
        MsgWaitForMultipleObjects(Some(&[alarm.raw()]), false, timeout, QS_ALLINPUT);
        while PeekMessageW(&mut message, None, 0, 0, PM_REMOVE).as_bool() {
            DispatchMessageW(&message);
        }
    }
}

#[cfg(test)]
mod tests {
    use desktop::{Image, Point};

    use super::*;

    #[test]
    fn a_flash_joins_the_scene_until_it_expires() {
        let image = std::sync::Arc::new(Image::filled(1, 1, [0; 4]));
        let sprite = |x| Sprite { origin: Point::new(x, 0), image: image.clone() };
        let now = Instant::now();
        let expiry = now + Duration::from_secs(1);
        let mut scene = Scene { steady: vec![sprite(1)], flash: Some((vec![sprite(2)], expiry)) };
        assert_eq!(scene.current(now), (vec![sprite(1), sprite(2)], Some(expiry)));
        assert_eq!(scene.current(expiry), (vec![sprite(1)], None));
    }
}
