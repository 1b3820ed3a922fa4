//! Where a window's tree starts.

use desktop::{Window, WindowKind};

use super::app_frames::AppFrames;
use super::server::{Process, Surface};
use crate::ax::Element;

#[derive(Clone)]
pub struct Root<E> {
    pub app: E,
    pub process: Process,
    pub element: E,
    /// What hangs in its tree, but is listed as a window itself.
    pub siblings: Vec<E>,
    /// Whether it gets the keys while its app does.
    pub is_key: bool,
    /// Whether it is a main window, but the app's menu commands would go to another.
    pub yields_to_another: bool,
    pub is_file_panel: bool,
}

impl<E: Element> Root<E> {
    pub(super) fn of(surface: &Surface, frames: &AppFrames<E>, process: &Process) -> Option<Self> {
        let frame = frames.frame_of(surface)?;
        let all = frames.frames.iter().map(|frame| &frame.element);
        Some(Self {
            app: frames.app.clone(),
            process: process.clone(),
            element: frame.element.clone(),
            siblings: all.filter(|other| **other != frame.element).cloned().collect(),
            is_key: frames.key.as_ref() == Some(&frame.element),
            yields_to_another: (frame.subrole == "AXStandardWindow" || frame.is_minimized)
                && frames.main.as_ref() != Some(&frame.element),
            is_file_panel: frame.is_file_panel,
        })
    }

    /// Whether the app's menu bar counts as a part of `window`. That does not follow the focus,
    /// or the bar's coming would pass for the effect of a click.
    pub fn shows_menu_bar(&self, window: &Window) -> bool {
        self.process.is_regular
            && match window.kind {
                WindowKind::Main | WindowKind::Desktop => true,
                WindowKind::Dialog => window.owner.is_none() && window.class != "AXFloatingWindow",
                _ => false,
            }
    }
}
