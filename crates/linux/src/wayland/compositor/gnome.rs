//! GNOME Shell: through our extension if it runs, and otherwise through the Shell's own tree.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use desktop::{
    App, Code, Coverage, Error, Point, Rect, Result, Window, WindowCommand, WindowId, WindowKind,
    WindowState,
};
use parking_lot::Mutex;
use serde_json::json;

use super::{Compositor, Scene, Toplevel, extension, matching, nowhere, script, surface};
use crate::atspi::{Actor, Atspi, FrameList, Framed, Stage};
use crate::surface::Surface;
use crate::wayland::outputs::{Output, layout};

/// The Shell's bar, overview and dialogs, as one window.
const SHELL: WindowId = WindowId(1);

/// How long one reading of the Shell's bar and banners serves. A click asks several times.
const CHROME_LIFETIME: Duration = Duration::from_millis(100);

/// The title bar and the shadow around an X11 window are no thicker.
const X11_FRAME: i32 = 128;

pub(super) struct Shell {
    pid: u32,
    frames: FrameList,
    stage: Stage,
    /// The actor that each frame was last matched with.
    matches: Mutex<HashMap<WindowId, WindowId>>,
    chrome: Mutex<Option<(Instant, Vec<Rect>)>>,
}

impl Shell {
    pub fn new(atspi: Atspi, pid: u32) -> Self {
        let (frames, stage) = (FrameList::new(atspi.clone()), Stage::new(atspi, pid));
        Self { pid, frames, stage, matches: Mutex::default(), chrome: Mutex::default() }
    }

    /// Whether the Shell has the keys, and the scene.
    fn read_stage(&self, outputs: &[Output]) -> Result<(bool, Scene)> {
        let frames = self.frames.list(|_| true)?;
        let (actors, has_keys) = self.stage.actors()?;
        let bounds = |frame: &Framed, actor: &Actor| fit(frame, actor, outputs).map(|fit| fit.0);
        let matches = {
            let mut last = self.matches.lock();
            let is_focused = |frame: &Framed| frame.window.focused;
            let was = |frame: &Framed, actor: &Actor| last.get(&frame.window.id) == Some(&actor.id);
            let fits = |frame: &Framed, actor: &Actor| bounds(frame, actor).is_some();
            let matches = matching::pairs(&frames, &actors, fits, was, is_focused);
            *last =
                matches.iter().map(|&(at, with)| (frames[at].window.id, actors[with].id)).collect();
            matches
        };
        frames.iter().for_each(|frame| self.frames.adopt(frame.window.id, frame));
        let unplaced =
            frames.iter().enumerate().filter(|(at, _)| matches.iter().all(|it| it.0 != *at));
        let unplaced: Vec<_> = unplaced.map(|(_, frame)| frame).collect();

        let focused = matches.iter().find(|&&(at, _)| frames[at].window.focused);
        let (mut toplevels, mut coverage) = (Vec::new(), Coverage::Whole);
        for (place, actor) in actors.iter().enumerate() {
            let frame = matches.iter().find(|it| it.1 == place).map(|it| &frames[it.0]);
            if let Some((frame, (bounds, surface))) =
                frame.and_then(|it| Some((it, fit(it, actor, outputs)?)))
            {
                let state =
                    if actor.is_showing { WindowState::Normal } else { WindowState::Minimized };
                let window = Window { bounds, state, ..frame.window.clone() };
                toplevels.push(Toplevel::new(window, surface, frame.is_modal));
            } else if actor.is_showing && !actor.area.is_empty() {
                // Only its own menus lie over the window that has the focus.
                let over = focused.filter(|it| place < it.1).map(|it| &frames[it.0].window);
                let is_listed = unplaced.iter().all(|frame| bounds(frame, actor).is_none());
                toplevels.push(Toplevel { is_listed, ..nameless(actor, over, outputs) });
                coverage = Coverage::Partial;
            }
        }
        if frames.iter().any(|frame| frame.window.app.pid == 0) {
            coverage = Coverage::Partial;
        }
        // A popup that no actor fits has closed, or is the husk of a menu in its window's tree.
        let is_window =
            |frame: &&&Framed| !matches!(frame.window.kind, WindowKind::Popup | WindowKind::Hint);
        let unplaced = unplaced.iter().filter(is_window);
        toplevels
            .extend(unplaced.map(|it| Toplevel::new(it.window.clone(), nowhere(), it.is_modal)));
        Ok((has_keys, Scene { toplevels, coverage, has_popups: true, ..Scene::default() }))
    }

    /// The portal and the file manager connect through the Shell, whose process their windows then
    /// seem to have.
    fn find_true_owners(&self, scene: &mut Scene) {
        let mut through_shell =
            scene.toplevels.iter_mut().filter(|it| it.window.app.pid == self.pid).peekable();
        let frames =
            through_shell.peek().and_then(|_| self.frames.list(|_| true).ok()).unwrap_or_default();
        let mut found = HashMap::new();
        for Toplevel { window, surface, .. } in through_shell.rev() {
            let is_it =
                |it: &&Framed| it.window.title == window.title && it.bounds_on(*surface).is_some();
            let own = frames.iter().find(is_it).map(|frame| frame.window.app.clone());
            let app = own.or_else(|| found.get(&window.owner?).cloned()).unwrap_or_default();
            found.insert(window.id, app.clone());
            window.app = App { id: window.app.id.take(), ..app };
        }
    }

    /// It is listed only while it has the keys, as in the overview.
    fn own_window(&self, outputs: &[Output], has_keys: bool) -> Toplevel {
        let executable = String::from("gnome-shell");
        let window = Window {
            id: SHELL,
            title: "GNOME Shell".into(),
            class: executable.clone(),
            app: App { pid: self.pid, executable, ..App::default() },
            bounds: if has_keys { layout(outputs) } else { Rect::default() },
            state: WindowState::Normal,
            kind: WindowKind::Main,
            owner: None,
            focused: has_keys,
            enabled: true,
            elevated: false,
        };
        // Its tree has true positions, as on X11.
        Toplevel { is_listed: has_keys, ..Toplevel::new(window, Surface::default(), false) }
    }

    fn is_chrome_at(&self, point: Point) -> Result<bool> {
        let mut chrome = self.chrome.lock();
        let (_, areas) = match chrome.take().filter(|(read, _)| read.elapsed() < CHROME_LIFETIME) {
            Some(young) => chrome.insert(young),
            None => chrome.insert((Instant::now(), self.stage.chrome()?)),
        };
        Ok(areas.iter().any(|area| area.contains(point)))
    }
}

/// The bounds and the surface of `frame`, if `actor` can be it.
fn fit(frame: &Framed, actor: &Actor, outputs: &[Output]) -> Option<(Rect, Surface)> {
    let told = frame.told();
    // An X11 app knows where it is, and its actor may have a title bar and a shadow around that.
    let is_inside =
        actor.is_x11 && actor.area.holds(told) && told.grown(X11_FRAME).holds(actor.area);
    let surface = surface(
        outputs,
        actor.area,
        if is_inside { told } else { Rect::default() },
        Rect::default(),
    );
    frame.bounds_on(surface).map(|bounds| (bounds, surface))
}

/// An actor that no app has named. It is a menu of `owner` if there is one.
fn nameless(actor: &Actor, owner: Option<&Window>, outputs: &[Output]) -> Toplevel {
    let window = Window {
        id: actor.id,
        title: String::new(),
        class: String::new(),
        app: owner.map(|owner| owner.app.clone()).unwrap_or_default(),
        bounds: actor.area,
        state: WindowState::Normal,
        kind: if owner.is_some() { WindowKind::Popup } else { WindowKind::Main },
        owner: owner.map(|owner| owner.id),
        focused: false,
        enabled: true,
        elevated: false,
    };
    Toplevel::new(window, surface(outputs, actor.area, Rect::default(), Rect::default()), false)
}

fn needs_extension(lack: &str) -> Error {
    Code::Unsupported
        .because(format!("on GNOME {lack} without deskhand's extension; {}", extension::remedy()))
}

impl Compositor for Shell {
    fn scene(&self, outputs: &[Output]) -> Result<Scene> {
        let (has_keys, mut scene) =
            match extension::ask::<script::Told>(script::SCENE).transpose()? {
                Some(told) => (told.shell_has_keys, told.scene(outputs)),
                None => self.read_stage(outputs)?,
            };
        self.find_true_owners(&mut scene);
        if has_keys {
            scene.toplevels.iter_mut().for_each(|toplevel| toplevel.window.focused = false);
            self.stage.adopt(SHELL).ok();
        }
        scene.toplevels.insert(0, self.own_window(outputs, has_keys));
        Ok(scene)
    }

    fn command(&self, window: &Window, command: WindowCommand) -> Result<()> {
        match extension::ask(&script::command(window.id, command)) {
            Some(done) => done,
            None if command == WindowCommand::Focus && window.focused => Ok(()),
            None => Err(needs_extension(
                "a window comes to the front only by a click on it, and cannot be moved or closed",
            )),
        }
    }

    fn at(&self, scene: &Scene, point: Point) -> Result<Option<WindowId>> {
        let request = json!({"do": "at", "point": [point.x, point.y]}).to_string();
        let (window, is_shell) =
            match extension::ask::<(Option<u64>, bool)>(&request).transpose()? {
                Some((window, is_shell)) => (window.map(WindowId), is_shell),
                None => (scene.front_at(point), self.is_chrome_at(point)?),
            };
        Ok(if is_shell { Some(SHELL) } else { window })
    }

    fn keyboard(&self) -> (Option<u32>, Option<bool>) {
        if let Some(Ok(keyboard)) = extension::ask(r#"{"do":"keyboard"}"#) {
            return keyboard;
        }
        let sources = extension::gsettings(&["get", "org.gnome.desktop.input-sources", "sources"]);
        (sources.is_ok_and(|sources| sources.matches("('").count() <= 1).then_some(0), None)
    }

    fn route(&self) -> Result<String> {
        let told = extension::ask::<script::Told>(script::SCENE);
        told.ok_or_else(|| {
            needs_extension("windows are found by their size, and cannot be focused or moved")
        })??;
        Ok("listed, placed and arranged through deskhand's extension".into())
    }
}
