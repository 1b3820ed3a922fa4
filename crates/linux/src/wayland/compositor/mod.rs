//! What each compositor tells about windows, and how it is asked to change them.

pub mod extension;
mod frames;
mod gnome;
mod kwin;
mod matching;
mod script;
pub mod sway;

use desktop::{
    Coverage, Point, Rect, Result, Window, WindowCommand, WindowId, WindowKind, Workspace,
};

use super::Family;
use super::outputs::Output;
use crate::atspi::Atspi;
use crate::surface::{Composited, Surface};

/// How far into its shadow a window takes clicks, for resizing.
const RESIZE_BORDER: i32 = 12;

pub(super) trait Compositor: Send + Sync {
    fn scene(&self, outputs: &[Output]) -> Result<Scene>;

    fn command(&self, window: &Window, command: WindowCommand) -> Result<()>;

    /// What a click at `point` would reach, given the `scene` of a moment ago.
    fn at(&self, scene: &Scene, point: Point) -> Result<Option<WindowId>> {
        Ok(scene.front_at(point))
    }

    /// Which of the keymap's layouts is in use, and whether Caps Lock is on, as far as it tells.
    fn keyboard(&self) -> (Option<u32>, Option<bool>) {
        (None, None)
    }

    /// Whether the keys go to an X11 app, as far as it tells.
    fn is_x11_focused(&self) -> bool {
        false
    }

    /// How it is reached, or why windows cannot be arranged and what would help.
    fn route(&self) -> Result<String>;
}

/// `pid` is the compositor's process.
pub(super) fn of(family: Family, atspi: Atspi, pid: u32) -> Box<dyn Compositor> {
    match family {
        Family::Gnome => Box::new(gnome::Shell::new(atspi, pid)),
        Family::Kde => Box::new(kwin::KWin::default()),
        Family::Sway => Box::new(sway::Sway::new(atspi, pid)),
        Family::Other => Box::new(frames::Frames::new(atspi)),
    }
}

/// The desktop at one moment.
#[derive(Default)]
pub(super) struct Scene {
    /// From front to back.
    pub toplevels: Vec<Toplevel>,
    pub coverage: Coverage,
    /// Whether menus are among the toplevels, with their places.
    pub has_popups: bool,
    pub pointer: Option<Point>,
    pub workspaces: Vec<Workspace>,
    pub work_areas: Vec<Rect>,
}

#[derive(Clone, Debug)]
pub(super) struct Toplevel {
    pub window: Window,
    pub surface: Surface,
    pub is_modal: bool,
    /// False for what can be in the way of a click, but is no window to work in.
    pub is_listed: bool,
}

impl Toplevel {
    fn new(window: Window, surface: Surface, is_modal: bool) -> Self {
        Self { window, surface, is_modal, is_listed: true }
    }
}

impl Scene {
    pub fn get(&self, id: WindowId) -> Option<&Toplevel> {
        self.toplevels.iter().find(|toplevel| toplevel.window.id == id)
    }

    /// A menu whose place is unknown may be anywhere, and gets the next click in any case.
    fn front_at(&self, point: Point) -> Option<WindowId> {
        let holds = |Toplevel { window, surface, .. }: &&Toplevel| match window.kind {
            _ if !window.state.is_shown() => false,
            WindowKind::Hint => false,
            WindowKind::Popup => window.bounds.is_empty() || window.bounds.contains(point),
            _ => {
                let is_on_border = surface.whole.contains(point)
                    && window.bounds.grown(RESIZE_BORDER).contains(point);
                window.bounds.contains(point) || is_on_border && !window.bounds.is_empty()
            }
        };
        self.toplevels.iter().find(holds).map(|toplevel| toplevel.window.id)
    }
}

/// A surface with these rectangles, of which the unknown ones are empty.
fn surface(outputs: &[Output], whole: Rect, content: Rect, decorated: Rect) -> Surface {
    let area = if content.is_empty() { whole } else { content };
    let shared = |output: &&Output| output.bounds.intersection(area).map_or(0, Rect::area);
    let output = outputs.iter().max_by_key(shared);
    let (unit, pixel) = output.map_or((1.0, 1.0), |output| (output.unit(), output.pixel()));
    Surface { whole, content, wayland: Some(Composited { decorated, unit, pixel }) }
}

/// That of a window that nothing places.
fn nowhere() -> Surface {
    surface(&[], Rect::default(), Rect::default(), Rect::default())
}
