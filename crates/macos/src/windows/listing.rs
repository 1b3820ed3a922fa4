//! Decides which surfaces are windows, and of what kind.

use std::collections::HashMap;
use std::sync::Arc;

use desktop::{App, Display, Point, Rect, Window, WindowId, WindowKind, WindowState};

use super::app_frames::{AppFrames, Frame};
use super::menus::Handle;
use super::server::{Process, Surface, level};
use crate::ax::Element;

/// In points, with room above that of a display with a notch.
const TALLEST_MENU_BAR: i32 = 50;
const USUAL_MENU_BAR: i32 = 24;

/// All that is known of the desktop at one moment.
pub struct Scene<E> {
    pub surfaces: Vec<Surface>,
    pub processes: HashMap<u32, Process>,
    pub apps: HashMap<u32, Arc<AppFrames<E>>>,
    pub keyboard_owners: Vec<u32>,
    pub displays: Vec<Display>,
    /// Empty where only the focus matters.
    pub status_items: Arc<[(Handle, Rect)]>,
}

/// The panels of status items, and floating strips, share their levels with the bar and its icons.
/// Those reach below a display's top strip, which the bar does not even while it is put away.
pub fn is_in_menu_bar(surface: &Surface, displays: &[Display]) -> bool {
    let reaches_down = |Display { bounds, .. }: &Display| {
        Rect { top: bounds.top + TALLEST_MENU_BAR, ..*bounds }.touches(surface.bounds)
    };
    matches!(surface.level, level::MENU_BAR | level::STATUS_ITEM)
        && surface.bounds.height() <= TALLEST_MENU_BAR
        && !displays.iter().any(reaches_down)
}

/// Whether it shows a status item. The system may draw it for any app, so its owner says nothing.
pub fn is_icon(surface: &Surface, displays: &[Display]) -> bool {
    surface.level == level::STATUS_ITEM && is_in_menu_bar(surface, displays)
}

/// A surface that is no window, for the app lists to judge.
pub fn bare_window(surface: &Surface, app: App, kind: WindowKind) -> Window {
    Window {
        id: surface.id,
        title: surface.title.clone(),
        class: String::new(),
        app,
        bounds: surface.bounds,
        state: WindowState::Normal,
        kind,
        owner: None,
        focused: false,
        enabled: true,
        elevated: false,
    }
}

/// Whether a surface could be a window, going by what the window server says alone.
pub fn is_candidate(surface: &Surface, displays: &[Display]) -> bool {
    let is_in_a_window_layer = match surface.level {
        level::NORMAL => true,
        _ if is_in_menu_bar(surface, displays) => false,
        level::DESKTOP_ICONS | level::NORMAL..level::OVERLAY => surface.is_on_screen,
        _ => false,
    };
    let is_a_speck = surface.bounds.width() <= 1 || surface.bounds.height() <= 1;
    is_in_a_window_layer && !surface.is_transparent && !is_a_speck
}

impl<E: Element> Scene<E> {
    /// Every window, front to back, with the menus that belong to none.
    pub fn windows(&self, is_on_another_space: impl Fn(WindowId) -> bool) -> Vec<Window> {
        let focused = self.focused();
        let window = |surface: &Surface| {
            let (process, frame) = (self.processes.get(&surface.pid)?, self.frame(surface));
            let is_focused = focused == Some(surface.id);
            let kind = self.kind(surface, is_focused)?;
            let title = frame.map(|frame| &frame.title).filter(|title| !title.is_empty());
            let class = frame.map(|it| if it.subrole.is_empty() { &it.role } else { &it.subrole });
            Some(Window {
                id: surface.id,
                title: match title.unwrap_or(&surface.title) {
                    untold if untold.is_empty() && kind == WindowKind::Panel => {
                        process.name().into()
                    }
                    title => title.clone(),
                },
                class: class.cloned().unwrap_or_default(),
                app: process.app.clone(),
                // The Dock's surface spans its display.
                bounds: frame
                    .filter(|_| kind == WindowKind::Panel)
                    .map_or(surface.bounds, |it| it.bounds),
                state: self.state(surface, process, &is_on_another_space),
                kind,
                owner: self.owner(surface),
                focused: is_focused,
                enabled: kind == WindowKind::Popup || !self.is_blocked(surface),
                elevated: false,
            })
        };
        let mut windows: Vec<_> = self.candidates().filter_map(window).collect();
        let items = self.status_items.iter().filter_map(|&(handle, bounds)| {
            Some(handle.window(self.processes.get(&handle.pid)?, Some(bounds)))
        });
        let menus: Vec<_> = items.chain(self.lone_menu_bars(&windows)).collect();
        // Only a window in full screen lies over them, and the desktop would pass for another.
        let desktop = windows.iter().position(|window| window.kind == WindowKind::Desktop);
        let place = desktop.unwrap_or(windows.len());
        windows.splice(place..place, menus);
        self.unclaimed_icons().chain(windows).collect()
    }

    fn icons(&self) -> impl Iterator<Item = &Surface> {
        self.surfaces.iter().filter(|it| it.is_on_screen && is_icon(it, &self.displays))
    }

    /// As hints, which are blanked but never read.
    fn unclaimed_icons(&self) -> impl Iterator<Item = Window> {
        let is_claimed = |icon: &Surface| {
            let item = self.item_at(icon.bounds.centre());
            item.is_some_and(|(_, bounds)| bounds.width() * 2 > icon.bounds.width())
        };
        let unclaimed = self.icons().filter(move |it| !it.is_transparent && !is_claimed(it));
        unclaimed.map(|icon| bare_window(icon, App::unidentified(), WindowKind::Hint))
    }

    /// None where two apps claim the point, as when a busy app's last answer is out of date.
    fn item_at(&self, point: Point) -> Option<(Handle, Rect)> {
        let mut items = self.status_items.iter().filter(|(_, bounds)| bounds.contains(point));
        let first = *items.next()?;
        items.all(|(other, _)| other.pid == first.0.pid).then_some(first)
    }

    /// That of the app in front if none of `windows` has its keys, and of each app that has none.
    fn lone_menu_bars(&self, windows: &[Window]) -> Vec<Window> {
        let has_focus = windows.iter().any(|window| window.focused);
        let in_front = self.keyboard_owners.last().filter(|_| !has_focus);
        let has_window =
            |pid| windows.iter().any(|it| it.app.pid == pid && it.state != WindowState::Hidden);
        let strip = self.displays.first().map(|display| {
            let height = (display.work_area.top - display.bounds.top).max(USUAL_MENU_BAR);
            Rect { bottom: display.bounds.top + height, ..display.bounds }
        });
        let bar = |(&pid, process): (&u32, &Process)| {
            let bounds = strip.filter(|_| in_front == Some(&pid));
            let is_lone = process.is_regular && (bounds.is_some() || !has_window(pid));
            is_lone.then(|| Handle { pid, item: None }.window(process, bounds))
        };
        let mut bars: Vec<_> = self.processes.iter().filter_map(bar).collect();
        bars.sort_by_key(|bar| (!bar.focused, bar.id));
        bars
    }

    /// The window that gets a click on the surface `hit`.
    pub fn window_under(&self, hit: WindowId, point: Point) -> WindowId {
        let Some(surface) = self.surfaces.iter().find(|surface| surface.id == hit) else {
            return hit;
        };
        let mut windows = self.windows(|_| false);
        if is_in_menu_bar(surface, &self.displays) {
            // An item that the notch or a menu's title has displaced still tells of a place.
            let may_be_item = surface.level == level::STATUS_ITEM || self.icons().next().is_none();
            let item = self.item_at(point).filter(|_| may_be_item);
            let focused = windows.iter().find(|it| it.focused && surface.level == level::MENU_BAR);
            return item.map(|(handle, _)| handle.id()).or(focused.map(|it| it.id)).unwrap_or(hit);
        }
        windows.retain(|window| window.state.is_shown() && window.kind != WindowKind::Hint);
        // A full-screen window's tool bar has a surface of its own, as has a panel's remote content.
        let is_its_part = |window: &&Window| {
            window.bounds == surface.bounds
                || window.app.pid == surface.pid && window.bounds.contains(point)
        };
        let itself = windows.iter().find(|window| window.id == hit);
        itself.or_else(|| windows.iter().find(is_its_part)).map_or(hit, |window| window.id)
    }

    pub fn frame(&self, surface: &Surface) -> Option<&Frame<E>> {
        self.apps.get(&surface.pid)?.frame_of(surface)
    }

    pub fn candidates(&self) -> impl Iterator<Item = &Surface> {
        self.surfaces.iter().filter(|surface| is_candidate(surface, &self.displays))
    }

    fn on_screen(&self) -> impl Iterator<Item = &Surface> {
        self.candidates().filter(|surface| surface.is_on_screen)
    }

    fn surface_of(&self, element: &E) -> Option<WindowId> {
        let shows_it = |it: &&Surface| self.frame(it).is_some_and(|it| it.element == *element);
        self.on_screen().find(shows_it).map(|surface| surface.id)
    }

    fn focused(&self) -> Option<WindowId> {
        self.keyboard_owners.iter().find_map(|pid| {
            let key = self.apps.get(pid).and_then(|app| app.key.as_ref());
            let is_plausible = |it: &&Surface| {
                it.pid == *pid
                    && matches!(it.level, level::NORMAL | level::DESKTOP_ICONS)
                    && !self.is_remote_content(it)
            };
            let foremost = || self.on_screen().find(is_plausible).map(|surface| surface.id);
            key.and_then(|key| self.surface_of(key)).or_else(foremost)
        })
    }

    /// A sandboxed app's Open and Save panels are drawn by a helper, exactly over the app's own.
    fn is_remote_content(&self, surface: &Surface) -> bool {
        let is_regular = |it: &Surface| self.processes.get(&it.pid).is_some_and(|it| it.is_regular);
        !is_regular(surface)
            && self.on_screen().any(|host| host.bounds == surface.bounds && is_regular(host))
    }

    /// `None` for what would pass for a cover over the windows that show through it.
    fn kind(&self, surface: &Surface, is_focused: bool) -> Option<WindowKind> {
        let frame = self.frame(surface);
        let spans = |display: &Display| surface.bounds.union(display.bounds) == surface.bounds;
        match surface.level {
            level::DESKTOP_ICONS => return Some(WindowKind::Desktop),
            level::DOCK if frame.is_some_and(|frame| frame.role == "AXList") => {
                return Some(WindowKind::Panel);
            }
            _ if is_focused => {}
            1.. if self.displays.iter().any(spans) => return None,
            _ if self.is_remote_content(surface) => return None,
            _ => {}
        }
        let Some(frame) = frame else {
            let has_frames = self.apps.get(&surface.pid).is_some_and(|it| !it.frames.is_empty());
            return Some(match surface.level {
                level::MENU => WindowKind::Popup,
                level::NORMAL if is_focused || !surface.is_on_screen || !has_frames => {
                    WindowKind::Main
                }
                _ => WindowKind::Hint,
            });
        };
        Some(match (frame.role.as_str(), frame.subrole.as_str()) {
            ("AXMenu" | "AXPopover" | "AXScrollArea", _) => WindowKind::Popup,
            ("AXHelpTag", _) => WindowKind::Hint,
            ("AXSheet", _) => WindowKind::Dialog,
            _ if frame.is_modal => WindowKind::Dialog,
            // While it is put away, any window calls itself a dialog.
            _ if !surface.is_on_screen => WindowKind::Main,
            (_, "AXStandardWindow") => WindowKind::Main,
            (_, "AXDialog" | "AXSystemDialog" | "AXFloatingWindow") => WindowKind::Dialog,
            _ if surface.level == level::MENU => WindowKind::Popup,
            _ if surface.level == level::NORMAL && !frame.title.is_empty() => WindowKind::Main,
            // The panel of a status item.
            _ if matches!(surface.level, level::MENU_BAR | level::STATUS_ITEM) => {
                WindowKind::Dialog
            }
            _ if is_focused || surface.level == level::NORMAL => WindowKind::Dialog,
            _ => WindowKind::Hint,
        })
    }

    fn state(
        &self,
        surface: &Surface,
        process: &Process,
        is_on_another_space: impl Fn(WindowId) -> bool,
    ) -> WindowState {
        let frame = self.frame(surface);
        if surface.is_on_screen {
            let fills = work_area(&self.displays, surface.bounds) == Some(surface.bounds);
            let is_maximized = fills || frame.is_some_and(|frame| frame.is_full_screen);
            if is_maximized { WindowState::Maximized } else { WindowState::Normal }
        } else if frame.is_some_and(|frame| frame.is_minimized || process.is_hidden) {
            // A hidden app's windows, too, come back from the Dock.
            WindowState::Minimized
        } else if process.is_regular && is_on_another_space(surface.id) {
            WindowState::Elsewhere
        } else {
            WindowState::Hidden
        }
    }

    fn owner(&self, surface: &Surface) -> Option<WindowId> {
        let (app, frame) = (self.apps.get(&surface.pid)?, self.frame(surface)?);
        let is_ordinary = |other: &&Frame<E>| !other.is_modal && other.role == "AXWindow";
        let blocked = || app.frames.iter().find(is_ordinary).filter(|_| frame.is_modal);
        self.surface_of(frame.parent.as_ref().or_else(|| Some(&blocked()?.element))?)
    }

    /// A sheet blocks its window, and a modal dialog all the windows of its app.
    fn is_blocked(&self, surface: &Surface) -> bool {
        let (Some(app), Some(frame)) = (self.apps.get(&surface.pid), self.frame(surface)) else {
            return false;
        };
        let is_app_modal = |frame: &Frame<E>| frame.is_modal && frame.parent.is_none();
        let is_ordinary = !frame.is_modal && frame.parent.is_none();
        app.sheet_on(&frame.element).is_some() || is_ordinary && app.frames.iter().any(is_app_modal)
    }
}

/// That of the display which holds most of `bounds`.
pub fn work_area(displays: &[Display], bounds: Rect) -> Option<Rect> {
    let share = |display: &&Display| display.bounds.intersection(bounds).map_or(0, Rect::area);
    displays.iter().rev().max_by_key(share).map(|display| display.work_area)
}
