//! Windows, from two witnesses. The window server knows every surface and their order, and never
//! hangs. Only an app knows which of its surfaces are dialogs, minimized or focused.

mod app_frames;
mod command;
mod listing;
mod menus;
mod poller;
mod root;
mod server;
#[cfg(test)]
mod tests;

use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use std::time::{Duration, Instant};

use desktop::{
    App, AppCommand, ChangeSink, ChildWindow, Code, Display, Error, FileDialogs, Key, Point, Rect,
    Result, Subscription, Window, WindowCommand, WindowId, WindowKind, WindowState, Windows,
};
use parking_lot::Mutex;

use app_frames::AppFrames;
use listing::{Scene, bare_window, is_candidate, is_icon, is_in_menu_bar, work_area};
use menus::{Handle, StatusItems};
use poller::Poller;
pub use root::Root;
pub use server::{Process, RunningApp, Surface, WindowServer, level};

use crate::ax::{Answer, Browsers, Element, Fault, optional};
use crate::worker;

/// How long a call without a deadline stays for an app's answer.
pub const BRIEF_TIMEOUT: Duration = Duration::from_millis(200);

/// How long the request itself stays open after that.
const REQUEST_TIMEOUT: Duration = Duration::from_secs(2);

/// How many of an app's elements are tried for a window that it does not list.
const NUMBERS_TRIED: u64 = 1_000;

/// The apps that make up the desktop, which are never asked to quit.
const DESKTOP_APPS: [&str; 5] = [
    "com.apple.controlcenter",
    "com.apple.dock",
    "com.apple.finder",
    "com.apple.loginwindow",
    "com.apple.systemuiserver",
];

pub struct Manager<S: WindowServer>(Arc<Shared<S>>);

struct Shared<S: WindowServer> {
    server: S,
    poller: Poller<AppFrames<S::Element>>,
    status_items: StatusItems,
    roots: Mutex<HashMap<WindowId, Root<S::Element>>>,
    /// Where windows were before we maximized them, which macOS has no notion of.
    former_bounds: Mutex<HashMap<WindowId, Rect>>,
    browsers: Browsers<S::Element>,
    brief_timeout: Duration,
}

impl<S: WindowServer> Clone for Manager<S> {
    fn clone(&self) -> Self {
        Self(Arc::clone(&self.0))
    }
}

impl<S: WindowServer> Manager<S> {
    pub fn new(server: S, brief_timeout: Duration) -> Self {
        let (roots, former_bounds) = Default::default();
        let (poller, browsers) = (Poller::new(brief_timeout), Browsers::new());
        let status_items = StatusItems::new(brief_timeout);
        Self(Arc::new(Shared {
            server,
            poller,
            status_items,
            roots,
            former_bounds,
            browsers,
            brief_timeout,
        }))
    }

    /// They are kept here because moving a browser's window disturbs its page.
    pub fn browsers(&self) -> &Browsers<S::Element> {
        &self.0.browsers
    }

    /// The root that the last listing found.
    pub fn listed_root(&self, window: WindowId) -> Option<Root<S::Element>> {
        self.0.roots.lock().get(&window).cloned()
    }

    /// Whether its app's menu commands are known to go to `window`, or to need none.
    pub fn gets_menu_commands(&self, window: WindowId) -> bool {
        Handle::of(window).is_some()
            || self.listed_root(window).is_some_and(|it| !it.yields_to_another)
    }

    /// The window's root, for which an app that was too slow for the listing is asked again.
    pub fn root(&self, window: WindowId, deadline: Instant) -> Result<Root<S::Element>> {
        let server = &self.0.server;
        if let Some(root) = self.listed_root(window) {
            return Ok(root);
        }
        if let Some(handle) = Handle::of(window) {
            let process = server.process(handle.pid).ok_or_else(|| gone(window))?;
            let root = handle.root(server.app_element(handle.pid), process, deadline)?;
            return root.ok_or_else(|| gone(window));
        }
        let surfaces = server.surfaces()?;
        let surface = find(&surfaces, window)?;
        let (pid, app) = (surface.pid, server.app_element(surface.pid));
        let shown = shown_by(pid, &surfaces, &server.displays()?);
        let mut frames = AppFrames::read(app, &shown, deadline)?;
        // An app lists only its windows on this Space.
        if frames.frame_of(surface).is_none() && server.is_on_another_space(window) {
            let elements = (0..NUMBERS_TRIED).filter_map(|it| server.numbered_element(pid, it));
            frames.search(elements, window, deadline)?;
        }
        server.process(pid).and_then(|it| Root::of(surface, &frames, &it)).ok_or_else(|| {
            Code::NoTree.because(match surface.is_on_screen {
                true => "the app does not describe this window; use Screenshot or Read mode=ocr",
                false => "an app describes only its windows on this Space; focus the window first",
            })
        })
    }

    /// The process that a window belongs to.
    fn pid(&self, window: WindowId) -> Result<u32> {
        let known = Handle::of(window).map(|it| it.pid);
        let known = known.or_else(|| Some(self.listed_root(window)?.process.app.pid));
        known.map_or_else(|| Ok(self.surface(window)?.pid), Ok)
    }

    /// The element of the app that a window belongs to.
    pub fn app(&self, window: WindowId) -> Result<S::Element> {
        Ok(self.0.server.app_element(self.pid(window)?))
    }

    fn whole_scene(&self) -> Result<Scene<S::Element>> {
        let (mut scene, server) = (self.scene()?, &self.0.server);
        let bar = scene.surfaces.iter().filter(|it| is_in_menu_bar(it, &scene.displays));
        scene.status_items = self.0.status_items.list(server, bar.map(|it| it.bounds).collect());
        for &(Handle { pid, .. }, _) in scene.status_items.iter() {
            if !scene.processes.contains_key(&pid) {
                scene.processes.extend(server.process(pid).map(|process| (pid, process)));
            }
        }
        Ok(scene)
    }

    /// All but the status items.
    fn scene(&self) -> Result<Scene<S::Element>> {
        let Shared { server, poller, .. } = &*self.0;
        let (surfaces, displays) = (server.surfaces()?, server.displays()?);
        let (mut processes, mut questions) = (HashMap::new(), HashMap::new());
        let with_surfaces: HashSet<_> =
            surfaces.iter().filter(|it| is_candidate(it, &displays)).map(|it| it.pid).collect();
        let regular = server.running_apps().into_iter().filter(|app| app.is_regular);
        for &pid in with_surfaces.union(&regular.map(|app| app.pid).collect()) {
            let Some(process) = server.process(pid) else { continue };
            let shown = shown_by(pid, &surfaces, &displays);
            if process.is_regular && with_surfaces.contains(&pid) || !shown.is_empty() {
                let app = server.app_element(pid);
                let question =
                    move || AppFrames::read(app, &shown, Instant::now() + REQUEST_TIMEOUT).ok();
                questions.insert(pid, question);
            }
            processes.insert(pid, process);
        }
        let (apps, status_items) = (poller.poll(questions), Arc::default());
        let keyboard_owners = server.keyboard_owners();
        let scene = Scene { surfaces, processes, apps, keyboard_owners, displays, status_items };
        self.remember(&scene);
        Ok(scene)
    }

    fn remember(&self, scene: &Scene<S::Element>) {
        let mut roots = self.0.roots.lock();
        let root = |surface: &Surface| {
            let owner = scene.apps.get(&surface.pid).zip(scene.processes.get(&surface.pid));
            let found = owner.and_then(|(frames, process)| Root::of(surface, frames, process));
            // An app stops listing a window that leaves this Space, but its element stays good.
            let kept = || {
                let root = roots.get(&surface.id).filter(|_| !surface.is_on_screen)?;
                Some(Root { is_key: false, yields_to_another: true, ..root.clone() })
            };
            Some((surface.id, found.or_else(kept)?))
        };
        *roots = scene.candidates().filter_map(root).collect();
        self.0.former_bounds.lock().retain(|window, _| roots.contains_key(window));
    }

    fn surface(&self, window: WindowId) -> Result<Surface> {
        find(&self.0.server.surfaces()?, window).cloned()
    }

    /// Carries out `command`, taking as long as the app does.
    fn obey(&self, surface: &Surface, command: WindowCommand) -> Result<()> {
        let Shared { server, former_bounds, browsers, .. } = &*self.0;
        let deadline = Instant::now() + REQUEST_TIMEOUT;
        let root = self.root(surface.id, deadline);
        let area = work_area(&server.displays()?, surface.bounds);
        let is_maximized = area == Some(surface.bounds);
        let place = |root: &Root<S::Element>, bounds| {
            browsers.without_animation(&root.app, deadline, || root.place(bounds, deadline))
        };
        let show = |root: &Root<S::Element>, bounds: Option<Rect>| {
            root.show(deadline)?;
            bounds.map_or(Ok(()), |bounds| place(root, bounds))
        };
        let answer = match command {
            // An app without a tree can still come to the front as a whole.
            WindowCommand::Focus => {
                server.activate(surface.pid);
                root.map_or(Ok(()), |root| optional(root.focus(deadline)).map(drop))
            }
            WindowCommand::Place(bounds) => place(&root?, bounds),
            WindowCommand::Minimize => root?.minimize(deadline),
            WindowCommand::Maximize => {
                if !is_maximized {
                    former_bounds.lock().insert(surface.id, surface.bounds);
                }
                show(&root?, area)
            }
            WindowCommand::Restore => {
                let (root, former) = (root?, former_bounds.lock().remove(&surface.id));
                let bounds = former.or(area.map(command::modest_bounds)).filter(|_| is_maximized);
                match root.leave_full_screen(deadline)? {
                    true => Ok(()),
                    false => show(&root, bounds),
                }
            }
            WindowCommand::Close => root?.close(deadline),
        };
        match answer {
            Err(Fault::Unsupported) => Err(Code::Unsupported
                .because("this window does not offer that; use its own buttons or menus")),
            // The caller watches for the outcome.
            Err(Fault::Silent) => Ok(()),
            answer => Ok(answer?),
        }
    }
}

fn find(surfaces: &[Surface], window: WindowId) -> Result<&Surface> {
    surfaces.iter().find(|surface| surface.id == window).ok_or_else(|| gone(window))
}

fn gone(window: WindowId) -> Error {
    Code::Stale.because(format!("window {window} is gone; list the windows again"))
}

fn shown_by(pid: u32, surfaces: &[Surface], displays: &[Display]) -> Vec<Surface> {
    let is_shown = |it: &&Surface| it.pid == pid && it.is_on_screen && is_candidate(it, displays);
    surfaces.iter().filter(is_shown).cloned().collect()
}

impl<S: WindowServer> Windows for Manager<S> {
    fn file_dialogs(&self) -> FileDialogs {
        let path_chord = &[Key::Meta, Key::Shift, Key::Character('g')];
        FileDialogs {
            path_chord,
            name_field: Some("saveAsNameTextField"),
            accept_button: Some("OKButton"),
            ..FileDialogs::default()
        }
    }

    /// A Save panel may show no list of files to be known by.
    fn is_file_dialog(&self, window: WindowId) -> bool {
        self.listed_root(window).is_some_and(|root| root.is_file_panel)
    }

    fn list(&self) -> Result<Vec<Window>> {
        let mut windows = self.list_all()?;
        windows.retain(|it| !matches!(it.state, WindowState::Hidden | WindowState::Elsewhere));
        Ok(windows)
    }

    fn list_all(&self) -> Result<Vec<Window>> {
        Ok(self.whole_scene()?.windows(|window| self.0.server.is_on_another_space(window)))
    }

    fn describe(&self, window: WindowId) -> Result<Option<Window>> {
        if let Some(listed) = self.list_all()?.into_iter().find(|listed| listed.id == window) {
            return Ok(Some(listed));
        }
        // A veil is no window, but the app lists still judge it by its owner.
        let Ok(surface) = self.surface(window) else { return Ok(None) };
        let app = match is_icon(&surface, &self.0.server.displays()?) {
            true => Some(App::unidentified()),
            false => self.0.server.process(surface.pid).map(|process| process.app),
        };
        Ok(app.map(|app| bare_window(&surface, app, WindowKind::Panel)))
    }

    fn foreground(&self) -> Result<Option<WindowId>> {
        let windows = self.scene()?.windows(|_| false);
        Ok(windows.iter().find(|window| window.focused).map(|window| window.id))
    }

    fn at(&self, point: Point) -> Result<Option<WindowId>> {
        let Some(hit) = self.0.server.surface_at(point)? else { return Ok(None) };
        Ok(Some(self.whole_scene()?.window_under(hit, point)))
    }

    fn command(&self, window: WindowId, command: WindowCommand) -> Result<()> {
        match (Handle::of(window), command) {
            (None, _) => {}
            (Some(Handle { pid, item: None }), WindowCommand::Focus) => {
                self.0.server.activate(pid);
                return Ok(());
            }
            _ => {
                return Err(
                    Code::Unsupported.because("this is a menu, and no window; use Act menu")
                );
            }
        }
        let (manager, surface) = (self.clone(), self.surface(window)?);
        let obey = move || manager.obey(&surface, command);
        worker::until(Instant::now() + self.0.brief_timeout, obey).unwrap_or(Ok(()))
    }

    fn command_app(&self, app: &App, command: AppCommand) -> Result<()> {
        let is_desktop = app.id.as_deref().is_some_and(|id| DESKTOP_APPS.contains(&id));
        if is_desktop && command == AppCommand::Quit {
            return Err(Code::Unsupported.because("this app is part of the desktop"));
        }
        self.0.server.command_app(app.pid, command);
        Ok(())
    }

    fn is_running(&self, app: &App) -> bool {
        self.0.server.process(app.pid).is_some()
    }

    /// The app in front tells of its own windows, and of losing the front to any other.
    fn subscribe(&self, sink: ChangeSink) -> Result<Subscription> {
        let pid = self.0.server.keyboard_owners().pop().ok_or(Fault::Unsupported)?;
        Ok(self.0.server.app_element(pid).observe(sink)?)
    }

    /// An app's main thread takes both input and requests. It may answer one request ahead of input
    /// that is already waiting, but looks at its input before the next.
    fn await_input_taken(&self, window: WindowId, deadline: Instant) -> Result<()> {
        let Ok(app) = self.app(window) else { return Ok(()) };
        let round_trip = || -> Answer<()> { optional(app.role(deadline)).map(drop) };
        Ok(round_trip().and_then(|()| round_trip())?)
    }

    fn processor_time(&self, app: &App) -> Option<Duration> {
        desktop::process::processor_time(app.pid)
    }

    /// Views are not windows here, so a window holds none.
    fn children(&self, window: WindowId, _: Instant) -> Result<Vec<ChildWindow>> {
        self.pid(window).map(|_| Vec::new())
    }

    fn text(&self, window: WindowId, _: Instant) -> Result<String> {
        let listed = self.list_all()?.into_iter().find(|listed| listed.id == window);
        listed.map_or_else(|| Ok(self.surface(window)?.title), |listed| Ok(listed.title))
    }

    fn set_text(&self, _: WindowId, _: &str, _: Instant) -> Result<()> {
        Err(Code::Unsupported
            .because("on macOS only an app can retitle its window; for a field, use Act set_value"))
    }

    fn top_level(&self, window: WindowId) -> Result<Option<WindowId>> {
        Ok(find(&self.0.server.surfaces()?, window).ok().map(|surface| surface.id))
    }
}
