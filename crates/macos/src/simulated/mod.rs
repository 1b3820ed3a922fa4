//! A Mac in memory, behind the same seam as a real one.
//!
//! Its apps behave as real ones are reported to, where that is not what one would expect; each such
//! habit has a comment. Attributes whose names lack `AX` are an app's own state, which no back end
//! asks for and tests judge by.

pub mod controls;
pub mod editor;
mod element;
mod events;
pub mod finder;
pub mod menus;
pub mod panels;
mod program;
mod services;

use std::sync::Arc;
use std::time::{Duration, Instant};

use desktop::{App, AppCommand, Display, Point, Rect, Result, WindowId};
use parking_lot::{Mutex, MutexGuard};
use tempfile::TempDir;

pub use element::{Event, Fake};
pub use program::Program;

use crate::ax::Value;
use crate::windows::{Manager, Process, RunningApp, Surface, WindowServer, level};

pub const SCREEN: Rect = Rect::new(0, 0, 1440, 900);
pub const WORK_AREA: Rect = Rect::new(0, 25, 1440, 830);

/// A time that no test takes.
pub const AGES: Duration = Duration::from_secs(600);

const WINDOW_SERVER: u32 = 1;

pub fn later() -> Instant {
    Instant::now() + AGES
}

#[derive(Clone)]
pub struct Mac(Arc<Mutex<World>>);

/// Starts an installed app.
type Installer = fn(&Mac) -> Program;

#[derive(Default)]
pub struct World {
    pub displays: Vec<Rect>,
    pub installed: Vec<(&'static str, Installer)>,
    pub clipboard: String,
    pub camera: services::Shutter,
    /// The one in front comes last.
    programs: Vec<Program>,
    /// Front to back.
    layers: Vec<Layer>,
    space: u32,
    /// The open menus, outermost first.
    menus: Vec<Fake>,
    mouse: events::Mouse,
    last_number: u32,
    folder: Option<TempDir>,
}

/// A surface, and what is drawn in it.
struct Layer {
    surface: Surface,
    content: Option<Fake>,
    /// `None` for one that is on every Space, or on none.
    space: Option<u32>,
}

impl Mac {
    pub fn new() -> Self {
        let folder = Some(TempDir::new().unwrap());
        let mac = Self(Arc::new(Mutex::new(World {
            displays: vec![SCREEN],
            folder,
            ..World::default()
        })));
        mac.surface(WINDOW_SERVER, level::MENU_BAR, Rect { bottom: WORK_AREA.top, ..SCREEN }, None);
        mac
    }

    pub fn world(&self) -> MutexGuard<'_, World> {
        self.0.lock()
    }

    pub fn manager(&self) -> Manager<Self> {
        Manager::new(self.clone(), AGES)
    }

    /// Starts an app that has no window yet, behind the others.
    pub fn start(&self, name: &str, bundle_id: &str) -> Program {
        let pid = self.number() + 1_000_000_000;
        let app = App { pid, executable: name.into(), id: Some(bundle_id.into()), name: None };
        let element = Fake::new("AXApplication").flag("regular", true);
        let program = Program { mac: self.clone(), app, element };
        self.world().programs.insert(0, program.clone());
        program
    }

    pub fn front(&self) -> Option<Program> {
        self.world().programs.iter().rfind(|it| it.element.is("regular")).cloned()
    }

    pub fn program(&self, name: &str) -> Option<Program> {
        self.world().programs.iter().find(|it| it.app.executable == name).cloned()
    }

    pub fn space(&self) -> u32 {
        self.world().space
    }

    pub fn change(&self, id: WindowId, change: impl FnOnce(&mut Surface)) {
        self.layer(id, |layer| change(&mut layer.surface));
    }

    pub fn send_to_another_space(&self, id: WindowId) {
        self.layer(id, |layer| layer.space = Some(1));
        self.switch_space(0);
    }

    /// Puts a surface in front of all others of its level.
    fn surface(&self, pid: u32, level: i32, bounds: Rect, content: Option<&Fake>) -> WindowId {
        let (id, space) =
            (WindowId(self.number().into()), (level == level::NORMAL).then(|| self.space()));
        // As without Screen Recording.
        let (title, is_on_screen, is_transparent) = (String::new(), true, false);
        let surface = Surface { id, pid, level, bounds, title, is_on_screen, is_transparent };
        self.world().layers.push(Layer { surface, content: content.cloned(), space });
        self.raise(id);
        id
    }

    fn raise(&self, id: WindowId) {
        let layers = &mut self.world().layers;
        layers.sort_by_key(|it| (std::cmp::Reverse(it.surface.level), it.surface.id != id));
    }

    fn remove_surface(&self, content: &Fake) {
        self.world().layers.retain(|layer| layer.content.as_ref() != Some(content));
    }

    fn layer<T>(&self, id: WindowId, work: impl FnOnce(&mut Layer) -> T) -> Option<T> {
        self.world().layers.iter_mut().find(|layer| layer.surface.id == id).map(work)
    }

    fn switch_space(&self, space: u32) {
        self.world().space = space;
        self.arrange();
    }

    /// Shows what should show. An app lists only its windows on the current Space.
    fn arrange(&self) {
        let World { programs, layers, space, .. } = &mut *self.world();
        for program in programs.iter() {
            let mut listed = Vec::new();
            for layer in layers.iter_mut().filter(|it| it.surface.pid == program.app.pid) {
                let (Some(window), Some(own)) = (&layer.content, layer.space) else { continue };
                let is_put_away = window.is("AXMinimized") || program.element.is("AXHidden");
                layer.surface.is_on_screen = own == *space && !is_put_away;
                if own == *space && window.string("AXRole") == "AXWindow" {
                    listed.push(window.clone());
                }
            }
            program.element.with("AXWindows", Value::Elements(listed));
        }
    }

    fn number(&self) -> u32 {
        let mut world = self.world();
        world.last_number += 1;
        world.last_number
    }

    fn running(&self, pid: u32) -> Option<Program> {
        self.world().programs.iter().find(|it| it.app.pid == pid).cloned()
    }
}

impl WindowServer for Mac {
    type Element = Fake;

    fn surfaces(&self) -> Result<Vec<Surface>> {
        let mut surfaces: Vec<_> =
            self.world().layers.iter().map(|it| it.surface.clone()).collect();
        surfaces.sort_by_key(|surface| !surface.is_on_screen);
        Ok(surfaces)
    }

    fn surface_at(&self, point: Point) -> Result<Option<WindowId>> {
        // The Dock's surface spans the display, and lets clicks through where it draws nothing.
        let drawn = |layer: &Layer| match (&layer.content, layer.surface.level) {
            (Some(dock), level::DOCK) => dock.place(),
            _ => layer.surface.bounds,
        };
        let is_hit = |it: &&Layer| it.surface.is_on_screen && drawn(it).contains(point);
        Ok(self.world().layers.iter().find(is_hit).map(|layer| layer.surface.id))
    }

    fn is_on_another_space(&self, surface: WindowId) -> bool {
        self.layer(surface, |it| it.space).flatten().is_some_and(|own| own != self.space())
    }

    fn displays(&self) -> Result<Vec<Display>> {
        let display = |&bounds: &Rect| Display {
            device: "Display".into(),
            primary: bounds == SCREEN,
            bounds,
            work_area: if bounds == SCREEN { WORK_AREA } else { bounds },
            dpi: 96,
        };
        Ok(self.world().displays.iter().map(display).collect())
    }

    fn process(&self, pid: u32) -> Option<Process> {
        let Program { app, element, .. } = self.running(pid)?;
        Some(Process { app, is_regular: element.is("regular"), is_hidden: element.is("AXHidden") })
    }

    fn running_apps(&self) -> Vec<RunningApp> {
        let entry =
            |it: &Program| RunningApp { pid: it.app.pid, is_regular: it.element.is("regular") };
        self.world().programs.iter().map(entry).collect()
    }

    fn app_element(&self, pid: u32) -> Fake {
        let gone = Fake::default();
        gone.destroy();
        self.running(pid).map_or(gone, |program| program.element)
    }

    fn numbered_element(&self, pid: u32, number: u64) -> Option<Fake> {
        self.running(pid)?.element.listed("AXChildren").get(number as usize).cloned()
    }

    fn keyboard_owners(&self) -> Vec<u32> {
        self.front().map(|program| program.app.pid).into_iter().collect()
    }

    fn activate(&self, pid: u32) {
        self.running(pid).inspect(|program| program.activate());
    }

    fn command_app(&self, pid: u32, command: AppCommand) {
        let Some(program) = self.running(pid) else { return };
        match command {
            AppCommand::Hide => program.hide(),
            AppCommand::Quit => program.quit(),
        }
    }
}
