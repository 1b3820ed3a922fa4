//! Windows as the apps themselves name them, for Wayland compositors that tell little or nothing.

use std::collections::HashMap;
use std::hash::{BuildHasher as _, BuildHasherDefault, DefaultHasher};
use std::sync::Arc;
use std::time::{Duration, Instant};

use desktop::{Rect, Result, Role, Window, WindowId, WindowKind, WindowState};
use futures_util::future::join_all;
use parking_lot::Mutex;

use super::frames::{Frame, frames, is_proxy};
use super::object::Object;
use super::registry::App;
use super::space::Space;
use super::vocabulary::{Kind, State, Toolkit};
use super::{Atspi, alignment, unresponsive};
use crate::surface::Surface;
use crate::window_list::executable;

/// How long the bus may take to list its apps.
const BUS_TIMEOUT: Duration = Duration::from_secs(3);

/// How long an app may take to name its windows, and how long once it has failed to.
const APP_TIMEOUT: Duration = Duration::from_millis(500);
const SILENT_APP_TIMEOUT: Duration = Duration::from_millis(20);

/// GNOME's own programs, whose frames are the whole screen and the title bars of X11 windows.
const NOT_APPS: [&str; 2] = ["gnome-shell", "mutter-x11-frames"];

/// Lists AT-SPI frames.
pub struct FrameList {
    atspi: Atspi,
    /// By the app's serial. A frozen app keeps the windows that it last named.
    last: Mutex<HashMap<u64, Listed>>,
}

#[derive(Clone, Default)]
struct Listed {
    frames: Vec<Framed>,
    is_silent: bool,
}

/// A frame that is open.
#[derive(Clone)]
pub struct Framed {
    /// It has no bounds.
    pub window: Window,
    pub is_modal: bool,
    /// Where its app says that it is, and the part of that inside its shadow.
    told: Rect,
    inner: Rect,
    app: Arc<App>,
    object: Object,
}

impl Framed {
    /// Its bounds, if it can be what `surface` shows.
    pub fn bounds_on(&self, surface: Surface) -> Option<Rect> {
        let space = alignment::by_size(self.object.toolkit(), self.told, surface);
        let placed = (space != Space::Unknown).then(|| space.to_desktop(self.inner))?;
        // Qt leaves out its title bar, whose border is as thick as at the sides.
        let top = surface.whole.top + placed.left - surface.whole.left;
        Some(if self.object.toolkit() == Toolkit::Qt { Rect { top, ..placed } } else { placed })
    }

    /// Where an X11 app says that it is.
    pub fn told(&self) -> Rect {
        self.told
    }
}

impl FrameList {
    pub fn new(atspi: Atspi) -> Self {
        Self { atspi, last: Mutex::default() }
    }

    /// The frames of the processes that are `wanted`.
    pub fn list(&self, wanted: impl Fn(u32) -> bool) -> Result<Vec<Framed>> {
        let shared = &self.atspi.0;
        let listed = shared.until(Instant::now() + BUS_TIMEOUT, async {
            loop {
                let mut apps = shared.registry.apps().await?;
                if !apps.is_empty() || !shared.registry.apps_are_joining() {
                    apps.retain(|app| wanted(app.pid));
                    let ask = async |app: Arc<App>| (app.serial(), self.ask(app).await);
                    return Ok(join_all(apps.into_iter().map(ask)).await);
                }
                tokio::time::sleep(SILENT_APP_TIMEOUT).await;
            }
        });
        let listed: Result<Vec<_>> = listed.ok_or_else(|| unresponsive("the accessibility bus"))?;
        let listed = listed?;
        let frames = listed.iter().flat_map(|(_, listed)| listed.frames.clone()).collect();
        *self.last.lock() = listed.into_iter().collect();
        Ok(frames)
    }

    /// Makes `frame` the tree of `window`.
    pub fn adopt(&self, window: WindowId, frame: &Framed) {
        self.atspi.0.pairings.adopt(window, &frame.app, &frame.object);
    }

    async fn ask(&self, app: Arc<App>) -> Listed {
        let executable = executable(app.pid).unwrap_or_default();
        if NOT_APPS.contains(&executable.as_str()) {
            return Listed::default();
        }
        let last = self.last.lock().get(&app.serial()).cloned().unwrap_or_default();
        let read = async {
            let open = frames(&app).await.unwrap_or_default().into_iter().filter(is_open);
            join_all(open.map(|frame| describe(&app, &executable, frame, &last.frames))).await
        };
        let timeout = if last.is_silent { SILENT_APP_TIMEOUT } else { APP_TIMEOUT };
        match tokio::time::timeout(timeout, read).await {
            Ok(frames) => Listed { frames, is_silent: false },
            Err(_) => Listed { is_silent: true, ..last },
        }
    }
}

fn is_open(frame: &Frame) -> bool {
    frame.object.toolkit().shows(frame.state) || frame.state.contains(State::ICONIFIED)
}

/// A number for an object that is the same in every process, and fits a JSON number.
pub(super) fn window_id(pid: u32, object: &Object) -> WindowId {
    WindowId(BuildHasherDefault::<DefaultHasher>::new().hash_one((pid, object.path.as_str())) >> 24)
}

async fn describe(app: &Arc<App>, executable: &str, frame: Frame, last: &[Framed]) -> Framed {
    let Frame { object, title, kind, state, extents: told } = frame;
    let inner = match last.iter().find(|last| last.object == object && last.told == told) {
        Some(last) if last.inner != told => last.inner,
        _ if matches!(object.toolkit(), Toolkit::Qt | Toolkit::Gtk4) => told,
        _ => alignment::without_shadow(&object, told).await,
    };
    let (is_modal, is_minimized) = (state.contains(State::MODAL), state.contains(State::ICONIFIED));
    let own = desktop::App { pid: app.pid, executable: executable.into(), ..Default::default() };
    let window = Window {
        id: window_id(app.pid, &object),
        title,
        class: executable.into(),
        // A sandbox's proxy does not say whom it serves.
        app: if is_proxy(app.pid) { desktop::App::default() } else { own },
        bounds: Rect::default(),
        state: if is_minimized { WindowState::Minimized } else { WindowState::Normal },
        kind: match kind.role() {
            Role::ToolTip => WindowKind::Hint,
            Role::Menu => WindowKind::Popup,
            _ if kind == Kind::WINDOW && object.toolkit() != Toolkit::Gtk4 => WindowKind::Popup,
            Role::Pane | Role::Group if !is_modal => WindowKind::Main,
            _ => WindowKind::Dialog,
        },
        owner: None,
        focused: state.contains(State::ACTIVE),
        enabled: true,
        elevated: false,
    };
    Framed { window, is_modal, told, inner, app: app.clone(), object }
}
