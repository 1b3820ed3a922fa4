//! The window list, made from whatever the compositor tells.

use std::sync::{Arc, Weak};
use std::time::{Duration, Instant};

use desktop::{
    App, ChildWindow, Code, Coverage, Error, FileDialogs, Point, Result, Window, WindowCommand,
    WindowId, WindowKind, WindowState, Windows,
};
use parking_lot::Mutex;

use super::client::Client;
use super::compositor::{self, Compositor, Scene};
use super::{Family, outputs, refusal};
use crate::atspi::Atspi;
use crate::idle::{Idle, WORK_LIMIT};
use crate::surface::{Surface, Surfaces};
use crate::window_list;

/// A tree is placed by the list that was made just before it, unless that is older than this.
const SCENE_LIFETIME: Duration = Duration::from_millis(20);

/// The compositor, and what it last told.
pub(super) struct Toplevels {
    pub family: Family,
    pub client: Result<Arc<Client>>,
    pub atspi: Atspi,
    pub compositor: Box<dyn Compositor>,
    latest: Mutex<Option<(Instant, Arc<Scene>)>>,
}

impl Toplevels {
    pub fn new(family: Family, client: Result<Arc<Client>>) -> Arc<Self> {
        Arc::new_cyclic(|own| {
            let atspi = Atspi::new(Box::new(Geometry(own.clone())));
            let pid = client.as_ref().map_or(0, |client| client.pid);
            let compositor = compositor::of(family, atspi.clone(), pid);
            Self { family, client, atspi, compositor, latest: Mutex::default() }
        })
    }

    /// The desktop as it is now.
    pub fn scene(&self) -> Result<Arc<Scene>> {
        let started = Instant::now();
        let outputs = self.client.as_deref().ok().map(outputs::list).transpose()?;
        let mut scene = self.compositor.scene(&outputs.unwrap_or_default())?;
        relate(&mut scene);
        let scene = Arc::new(scene);
        let mut latest = self.latest.lock();
        if latest.as_ref().is_none_or(|(read, _)| *read < started) {
            *latest = Some((started, scene.clone()));
        }
        Ok(scene)
    }

    /// The desktop as it was a moment ago.
    pub fn recent(&self) -> Result<Arc<Scene>> {
        let latest = self.latest.lock().clone().filter(|(read, _)| read.elapsed() < SCENE_LIFETIME);
        latest.map_or_else(|| self.scene(), |(_, scene)| Ok(scene))
    }

    fn latest(&self) -> Option<Arc<Scene>> {
        self.latest.lock().as_ref().map(|(_, scene)| scene.clone())
    }

    fn window(&self, id: WindowId) -> Result<Window> {
        let closed = || Code::Stale.because(format!("window {id} has closed"));
        Ok(self.scene()?.get(id).ok_or_else(closed)?.window.clone())
    }
}

/// Fills in owners and what modal dialogs block.
fn relate(scene: &mut Scene) {
    let mut windows = Vec::from_iter(scene.toplevels.iter().map(|it| it.window.clone()));
    window_list::settle_owners(&mut windows);
    for modal in scene.toplevels.iter().filter(|it| it.is_modal && it.window.state.is_shown()) {
        window_list::block_behind(&mut windows, modal.window.id);
    }
    scene.toplevels.iter_mut().zip(windows).for_each(|(toplevel, window)| toplevel.window = window);
}

struct Geometry(Weak<Toplevels>);

impl Surfaces for Geometry {
    fn get(&self, window: WindowId) -> Option<Surface> {
        Some(self.0.upgrade()?.latest()?.get(window)?.surface)
    }

    fn floating(&self) -> Option<Vec<Surface>> {
        let scene = self.0.upgrade()?.latest().filter(|scene| scene.has_popups)?;
        let floats = |window: &Window| matches!(window.kind, WindowKind::Popup | WindowKind::Hint);
        Some(scene.toplevels.iter().filter(|it| floats(&it.window)).map(|it| it.surface).collect())
    }

    fn refresh(&self) {
        self.0.upgrade().map(|toplevels| toplevels.recent());
    }
}

pub(super) struct WindowList(pub Arc<Toplevels>);

impl Windows for WindowList {
    fn list(&self) -> Result<Vec<Window>> {
        let mut windows = self.list_all()?;
        windows.retain(|it| !matches!(it.state, WindowState::Elsewhere | WindowState::Hidden));
        Ok(windows)
    }

    fn list_all(&self) -> Result<Vec<Window>> {
        let scene = self.0.scene()?;
        Ok(scene.toplevels.iter().filter(|it| it.is_listed).map(|it| it.window.clone()).collect())
    }

    fn coverage(&self) -> Coverage {
        self.0.latest().map_or(Coverage::Partial, |scene| scene.coverage)
    }

    fn describe(&self, window: WindowId) -> Result<Option<Window>> {
        Ok(self.0.scene()?.get(window).map(|toplevel| toplevel.window.clone()))
    }

    fn foreground(&self) -> Result<Option<WindowId>> {
        Ok(self.list()?.into_iter().find(|window| window.focused).map(|window| window.id))
    }

    fn at(&self, point: Point) -> Result<Option<WindowId>> {
        self.0.compositor.at(&*self.0.scene()?, point)
    }

    fn command(&self, window: WindowId, command: WindowCommand) -> Result<()> {
        self.0.compositor.command(&self.0.window(window)?, command)
    }

    /// Only the compositor can ping a window. But an app's tree is served by the thread that takes
    /// its input, and the scheduler tells when that has nothing left to do.
    fn await_input_taken(&self, window: WindowId, deadline: Instant) -> Result<()> {
        let Toplevels { client, atspi, .. } = &*self.0;
        let scene = self.0.latest().map_or_else(|| self.0.scene(), Ok)?;
        let Some(pid) = scene.get(window).map(|it| it.window.app.pid) else { return Ok(()) };
        let sync = || client.as_ref().map_or(Ok(()), |client| client.sync());
        let idle = Idle { work_limit: Some(WORK_LIMIT), ..Idle::default() };
        sync()?;
        let is_taken = atspi.ping(window, deadline)
            && idle.wait::<Error>(pid, deadline, sync)?
            && atspi.ping(window, deadline);
        is_taken.then_some(()).ok_or_else(|| window_list::has_not_taken_input(window))
    }

    fn processor_time(&self, app: &App) -> Option<Duration> {
        desktop::process::processor_time(app.pid)
    }

    fn file_dialogs(&self) -> FileDialogs {
        window_list::FILE_DIALOGS
    }

    fn children(&self, window: WindowId, _: Instant) -> Result<Vec<ChildWindow>> {
        self.0.window(window).map(|_| Vec::new())
    }

    fn text(&self, window: WindowId, _: Instant) -> Result<String> {
        Ok(self.0.window(window)?.title)
    }

    fn set_text(&self, _: WindowId, _: &str, _: Instant) -> Result<()> {
        Err(refusal("rename another app's window"))
    }

    fn top_level(&self, window: WindowId) -> Result<Option<WindowId>> {
        Ok(self.describe(window)?.map(|window| window.id))
    }
}
