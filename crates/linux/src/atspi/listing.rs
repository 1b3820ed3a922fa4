//! The window list on Wayland, where only the apps themselves tell which windows they have.

use std::collections::HashMap;
use std::hash::{BuildHasher as _, BuildHasherDefault, DefaultHasher};
use std::sync::Arc;
use std::time::{Duration, Instant};

use desktop::{
    ChildWindow, Code, Point, Rect, Result, Role, Window, WindowCommand, WindowId, WindowKind,
    WindowState, Windows,
};
use futures_util::future::join_all;
use parking_lot::Mutex;

use super::frames::{Frame, frames};
use super::object::Object;
use super::registry::App;
use super::vocabulary::{Kind, State};
use super::{Atspi, unresponsive};
use crate::wayland::refusal;

/// How long the bus may take to list its apps.
const BUS_TIMEOUT: Duration = Duration::from_secs(3);

/// How long an app may take to name its windows, and how long once it has failed to.
const APP_TIMEOUT: Duration = Duration::from_millis(500);
const SILENT_APP_TIMEOUT: Duration = Duration::from_millis(20);

/// Lists AT-SPI frames as windows. They have no places and no stacking order.
pub struct FrameList {
    atspi: Atspi,
    /// By the app's serial. A frozen app keeps the windows that it last named.
    last: Mutex<HashMap<u64, Listed>>,
}

#[derive(Clone)]
struct Listed {
    app: Arc<App>,
    windows: Vec<(Window, Object)>,
    silent: bool,
}

impl FrameList {
    pub fn new(atspi: Atspi) -> Self {
        Self { atspi, last: Mutex::default() }
    }

    async fn ask(&self, app: Arc<App>) -> Listed {
        let last = self.last.lock().get(&app.serial()).cloned();
        let was_silent = last.as_ref().is_some_and(|last| last.silent);
        let timeout = if was_silent { SILENT_APP_TIMEOUT } else { APP_TIMEOUT };
        let Ok(frames) = tokio::time::timeout(timeout, frames(&app)).await else {
            return Listed {
                app,
                windows: last.map_or_else(Vec::new, |l| l.windows),
                silent: true,
            };
        };
        let mut frames = frames.unwrap_or_default();
        frames.retain(|frame| frame.state.intersects(State::SHOWING | State::ICONIFIED));
        let has_modal = frames.iter().any(|frame| frame.state.contains(State::MODAL));
        let windows =
            frames.into_iter().map(|frame| (window(&app, &frame, has_modal), frame.object));
        Listed { windows: windows.collect(), app, silent: false }
    }

    fn find(&self, id: WindowId) -> Result<Option<Window>> {
        Ok(self.list()?.into_iter().find(|window| window.id == id))
    }
}

fn window(app: &App, frame: &Frame, has_modal: bool) -> Window {
    let hash =
        BuildHasherDefault::<DefaultHasher>::new().hash_one((app.pid, frame.object.path.as_str()));
    let program = std::fs::read_link(format!("/proc/{}/exe", app.pid)).unwrap_or_default();
    let executable = program.file_name().unwrap_or_default().to_string_lossy().into_owned();
    let is_modal = frame.state.contains(State::MODAL);
    let is_minimized = frame.state.contains(State::ICONIFIED);
    Window {
        // Short enough to pass through a JSON number.
        id: WindowId(hash >> 24),
        title: frame.title.clone(),
        class: executable.clone(),
        app: desktop::App { pid: app.pid, executable, ..Default::default() },
        bounds: Rect::default(),
        state: if is_minimized { WindowState::Minimized } else { WindowState::Normal },
        kind: match frame.kind.role() {
            Role::ToolTip => WindowKind::Hint,
            Role::Menu => WindowKind::Popup,
            _ if frame.kind == Kind::WINDOW => WindowKind::Popup,
            Role::Pane if !is_modal => WindowKind::Main,
            _ => WindowKind::Dialog,
        },
        owner: None,
        focused: frame.state.contains(State::ACTIVE),
        enabled: is_modal || !has_modal,
        elevated: false,
    }
}

impl Windows for FrameList {
    fn list(&self) -> Result<Vec<Window>> {
        let shared = &self.atspi.0;
        let listed = shared.until(Instant::now() + BUS_TIMEOUT, async {
            loop {
                let apps = shared.registry.apps().await?;
                if !apps.is_empty() || !shared.registry.apps_are_joining() {
                    return Ok(join_all(apps.into_iter().map(|app| self.ask(app))).await);
                }
                tokio::time::sleep(SILENT_APP_TIMEOUT).await;
            }
        });
        let listed: Result<Vec<Listed>> =
            listed.ok_or_else(|| unresponsive("the accessibility bus"))?;
        let listed = listed?;
        let all = || listed.iter().flat_map(|l| l.windows.iter().map(|window| (&l.app, window)));
        shared.pairings.replace(all().map(|(app, (w, frame))| (w.id, app.clone(), frame.clone())));
        let mut windows: Vec<Window> = all().map(|(_, (window, _))| window.clone()).collect();
        windows.sort_by_key(|window| !window.focused);
        *self.last.lock() = listed.into_iter().map(|l| (l.app.serial(), l)).collect();
        Ok(windows)
    }

    fn foreground(&self) -> Result<Option<WindowId>> {
        Ok(self.list()?.into_iter().find(|window| window.focused).map(|window| window.id))
    }

    fn at(&self, _: Point) -> Result<Option<WindowId>> {
        Err(refusal("tell which window is at a point"))
    }

    fn command(&self, _: WindowId, _: WindowCommand) -> Result<()> {
        Err(refusal("focus, move or close another app's window"))
    }

    fn await_input_taken(&self, window: WindowId, deadline: Instant) -> Result<()> {
        let Ok(pairing) = self.atspi.0.pairings.get(window) else { return Ok(()) };
        let answer = self.atspi.0.until(deadline, pairing.root.state());
        answer.map(drop).ok_or_else(|| unresponsive("the app"))
    }

    fn processor_time(&self, app: &desktop::App) -> Option<Duration> {
        desktop::process::processor_time(app.pid)
    }

    fn children(&self, _: WindowId, _: Instant) -> Result<Vec<ChildWindow>> {
        Ok(Vec::new())
    }

    fn text(&self, window: WindowId, _: Instant) -> Result<String> {
        let closed = || Code::Stale.because(format!("window {window} has closed"));
        Ok(self.find(window)?.ok_or_else(closed)?.title)
    }

    fn set_text(&self, _: WindowId, _: &str, _: Instant) -> Result<()> {
        Err(refusal("rename another app's window"))
    }

    fn top_level(&self, window: WindowId) -> Result<Option<WindowId>> {
        Ok(self.find(window)?.map(|window| window.id))
    }
}
