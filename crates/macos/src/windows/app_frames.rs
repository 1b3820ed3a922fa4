//! What an app says of its own windows, which is what gives surfaces their meaning.

use std::time::Instant;

use desktop::{Rect, WindowId};

use super::server::{Surface, level};
use crate::ax::{Answer, Element, optional};

const FACTS: [&str; 9] = [
    "AXRole",
    "AXSubrole",
    "AXTitle",
    "AXPosition",
    "AXSize",
    "AXMinimized",
    "AXFullScreen",
    "AXModal",
    "AXIdentifier",
];

/// The most frames taken from one app, whatever it claims to have.
const FRAME_LIMIT: usize = 200;

pub struct AppFrames<E> {
    pub app: E,
    pub frames: Vec<Frame<E>>,
    /// The frame that gets the keys while the app does.
    pub key: Option<E>,
    /// The frame that menu commands go to.
    pub main: Option<E>,
}

/// The element that fills a surface.
pub struct Frame<E> {
    pub element: E,
    pub surface: Option<WindowId>,
    pub role: String,
    pub subrole: String,
    pub title: String,
    pub bounds: Rect,
    pub is_minimized: bool,
    pub is_full_screen: bool,
    pub is_modal: bool,
    /// Whether it is the system's own Open or Save panel.
    pub is_file_panel: bool,
    /// For a sheet, the frame that it blocks.
    pub parent: Option<E>,
}

impl<E: Element> Frame<E> {
    fn read(element: E, surface: Option<WindowId>, deadline: Instant) -> Answer<Self> {
        let facts = element.read(&FACTS, deadline)?;
        let surface = match surface {
            Some(surface) => Some(surface),
            None => optional(element.window_number(deadline))?.map(|it| WindowId(it.into())),
        };
        Ok(Self {
            surface,
            role: facts.role().to_owned(),
            subrole: facts.subrole().to_owned(),
            title: facts.text("AXTitle").unwrap_or_default().to_owned(),
            bounds: facts.bounds(),
            is_minimized: facts.is("AXMinimized"),
            is_full_screen: facts.is("AXFullScreen"),
            is_modal: facts.is("AXModal"),
            is_file_panel: matches!(facts.text("AXIdentifier"), Some("open-panel" | "save-panel")),
            parent: None,
            element,
        })
    }
}

impl<E: Element> AppFrames<E> {
    /// `surfaces` are the app's own that are on screen.
    pub fn read(app: E, surfaces: &[Surface], deadline: Instant) -> Answer<Self> {
        let about = app.read(&["AXWindows", "AXFocusedWindow", "AXMainWindow"], deadline)?;
        let [key, main] = ["AXFocusedWindow", "AXMainWindow"].map(|it| about.element(it).cloned());
        let mut found = Self { app, frames: Vec::new(), key, main };
        for window in about.elements("AXWindows").iter().take(FRAME_LIMIT) {
            found.frames.extend(optional(Frame::read(window.clone(), None, deadline))?);
        }
        // The app lists neither sheets nor menus. They cost more to find, so only when one shows.
        if surfaces.iter().any(|it| it.level < level::DOCK && found.frame_of(it).is_none()) {
            found.add_sheets(surfaces, deadline)?;
        }
        for surface in surfaces {
            if found.frame_of(surface).is_none()
                && let Some(Some(element)) = optional(found.filling(surface, deadline))?
            {
                found.frames.extend(optional(Frame::read(element, Some(surface.id), deadline))?);
            }
        }
        Ok(found)
    }

    /// Adds the window that fills `surface`, if it is among `elements`.
    pub fn search(
        &mut self,
        elements: impl Iterator<Item = E>,
        surface: WindowId,
        deadline: Instant,
    ) -> Answer<()> {
        for element in elements {
            if optional(element.role(deadline))?.as_deref() == Some("AXWindow")
                && let Some(frame) = optional(Frame::read(element, None, deadline))?
                && frame.surface == Some(surface)
            {
                self.frames.push(frame);
                break;
            }
        }
        Ok(())
    }

    pub fn frame_of(&self, surface: &Surface) -> Option<&Frame<E>> {
        let by_place = |frame: &&Frame<E>| {
            frame.surface.is_none()
                && frame.bounds == surface.bounds
                && frame.is_minimized != surface.is_on_screen
        };
        let by_number = self.frames.iter().find(|frame| frame.surface == Some(surface.id));
        by_number.or_else(|| self.frames.iter().find(by_place))
    }

    pub fn sheet_on(&self, element: &E) -> Option<&Frame<E>> {
        self.frames.iter().find(|frame| frame.parent.as_ref() == Some(element))
    }

    /// Sheets may have sheets, so those that are found are searched in turn.
    fn add_sheets(&mut self, surfaces: &[Surface], deadline: Instant) -> Answer<()> {
        let mut next = 0;
        while let Some(frame) = self.frames.get(next).filter(|_| next < FRAME_LIMIT) {
            let parent = frame.element.clone();
            next += 1;
            for child in optional(parent.list("AXChildren", deadline))?.unwrap_or_default() {
                if optional(child.role(deadline))?.as_deref() != Some("AXSheet") {
                    continue;
                }
                // Asked for its number, a sheet may give its parent's.
                let bounds = optional(child.bounds(deadline))?;
                let surface = surfaces.iter().find(|it| Some(it.bounds) == bounds).map(|it| it.id);
                if let Some(sheet) = optional(Frame::read(child, surface, deadline))? {
                    if self.key.as_ref() == Some(&parent) {
                        self.key = Some(sheet.element.clone());
                    }
                    self.frames.push(Frame { parent: Some(parent.clone()), ..sheet });
                }
            }
        }
        Ok(())
    }

    /// The menu, popover, drop-down list or Dock that fills `surface`.
    fn filling(&self, surface: &Surface, deadline: Instant) -> Answer<Option<E>> {
        if surface.level == level::DOCK {
            let first = self.app.list("AXChildren", deadline)?.into_iter().next();
            return Ok(first.filter(|it| it.role(deadline).is_ok_and(|role| role == "AXList")));
        }
        let mut filling = None;
        for element in self.app.element_at(surface.bounds.centre(), deadline)?.lineage(deadline) {
            let about = element.read(&["AXRole", "AXPosition", "AXSize"], deadline)?;
            let is_inside = surface.bounds.union(about.bounds()) == surface.bounds;
            match about.role() {
                "AXMenu" | "AXPopover" => return Ok(Some(element)),
                "AXScrollArea" if is_inside => filling = Some(element),
                _ => {}
            }
        }
        Ok(filling)
    }
}
