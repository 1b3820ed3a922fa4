//! What the system knows of windows without asking their apps.

use desktop::{App, AppCommand, Display, Point, Rect, Result, WindowId};

use crate::ax::Element;

pub trait WindowServer: Send + Sync + 'static {
    type Element: Element;

    /// Those on screen, front to back, and then the rest.
    fn surfaces(&self) -> Result<Vec<Surface>>;

    /// The surface that a click at `point` would reach.
    fn surface_at(&self, point: Point) -> Result<Option<WindowId>>;

    /// Whether it belongs only to Spaces that are not showing.
    fn is_on_another_space(&self, surface: WindowId) -> bool;

    fn displays(&self) -> Result<Vec<Display>>;

    /// `None` for our own, and for one that is no app, such as the window server itself.
    fn process(&self, pid: u32) -> Option<Process>;

    /// Those that may show a window or a status item.
    fn running_apps(&self) -> Vec<RunningApp>;

    fn app_element(&self, pid: u32) -> Self::Element;

    /// An app numbers its elements from 0, in the order in which they are first asked for.
    fn numbered_element(&self, pid: u32, number: u64) -> Option<Self::Element>;

    /// The processes that may be getting the keys, likeliest first. Spotlight, for one, takes them
    /// while another app stays in front. The one in front comes last.
    fn keyboard_owners(&self) -> Vec<u32>;

    /// Unhides an app and asks for it to come to the front.
    fn activate(&self, pid: u32);

    fn command_app(&self, pid: u32, command: AppCommand);
}

/// Something that the window server draws or could draw: a window, a menu, a wallpaper.
#[derive(Clone, Debug, PartialEq)]
pub struct Surface {
    pub id: WindowId,
    pub pid: u32,
    pub level: i32,
    pub bounds: Rect,
    /// Empty without the Screen Recording permission.
    pub title: String,
    pub is_on_screen: bool,
    pub is_transparent: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RunningApp {
    pub pid: u32,
    /// As in [`Process`].
    pub is_regular: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Process {
    pub app: App,
    /// Whether it has an icon in the Dock, which helpers have not.
    pub is_regular: bool,
    pub is_hidden: bool,
}

impl Process {
    /// What the person calls it.
    pub fn name(&self) -> &str {
        self.app.name.as_ref().unwrap_or(&self.app.executable)
    }
}

/// The layers that surfaces are stacked in, from `CGWindowLevel.h`.
pub mod level {
    pub const DESKTOP_ICONS: i32 = i32::MIN + 45;
    pub const NORMAL: i32 = 0;
    pub const DOCK: i32 = 20;
    pub const MENU_BAR: i32 = 24;
    pub const STATUS_ITEM: i32 = 25;
    pub const MENU: i32 = 101;
    /// That of assistive technology, where every deskhand server draws its overlay.
    pub const OVERLAY: i32 = 1500;
}
