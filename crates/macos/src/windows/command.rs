//! Changes to a window, each of which is a few requests to its app.

use std::time::Instant;

use desktop::Rect;

use super::Root;
use crate::ax::act::{perform, set};
use crate::ax::{Answer, Element, Fault, Value, optional};

const PLACING_ROUNDS: usize = 3;

impl<E: Element> Root<E> {
    pub(super) fn focus(&self, deadline: Instant) -> Answer<()> {
        self.switch_off("AXMinimized", deadline)?;
        // A sheet or a panel can do only some of these.
        optional(self.element.set("AXMain", Value::Flag(true), deadline))?;
        optional(self.element.perform("AXRaise", deadline))?;
        // Since macOS 14, a plain request from a process that is not in front may be ignored.
        self.app.set("AXFrontmost", Value::Flag(true), deadline)
    }

    pub(super) fn minimize(&self, deadline: Instant) -> Answer<()> {
        set(&self.element, "AXMinimized", Value::Flag(true), deadline)
    }

    /// Brings it back from the Dock.
    pub(super) fn show(&self, deadline: Instant) -> Answer<()> {
        optional(self.app.set("AXHidden", Value::Flag(false), deadline))?;
        self.switch_off("AXMinimized", deadline).map(drop)
    }

    /// Whether it was in full screen, on leaving which it takes its old bounds by itself.
    pub(super) fn leave_full_screen(&self, deadline: Instant) -> Answer<bool> {
        self.switch_off("AXFullScreen", deadline)
    }

    pub(super) fn place(&self, bounds: Rect, deadline: Instant) -> Answer<()> {
        let size = Value::Size([bounds.width(), bounds.height()].map(f64::from));
        let position = Value::Point([bounds.left, bounds.top].map(f64::from));
        let mut before = None;
        // macOS 26 may undo one of two changes that follow each other at once.
        for _ in 0..PLACING_ROUNDS {
            // Each step is cut to fit the display that the window is on, so the size is set on both.
            optional(self.element.set("AXSize", size.clone(), deadline))?;
            set(&self.element, "AXPosition", position.clone(), deadline)?;
            optional(self.element.set("AXSize", size.clone(), deadline))?;
            let now = self.element.bounds(deadline)?;
            if now == bounds || before.replace(now) == Some(now) {
                break;
            }
        }
        Ok(())
    }

    pub(super) fn close(&self, deadline: Instant) -> Answer<()> {
        let buttons = self.element.read(&["AXCloseButton", "AXCancelButton"], deadline)?;
        let button = buttons.element("AXCloseButton").or(buttons.element("AXCancelButton"));
        perform(button.ok_or(Fault::Unsupported)?, &["AXPress"], deadline)
    }

    /// Whether `flag` was on.
    fn switch_off(&self, flag: &'static str, deadline: Instant) -> Answer<bool> {
        let was_on = self.element.read(&[flag], deadline)?.is(flag);
        if was_on {
            self.element.set(flag, Value::Flag(false), deadline)?;
        }
        Ok(was_on)
    }
}

/// Bounds for a window that filled `work_area` before we knew it.
pub fn modest_bounds(work_area: Rect) -> Rect {
    let (across, down) = (work_area.width() / 8, work_area.height() / 8);
    let Rect { left, top, right, bottom } = work_area;
    Rect::new(left + across, top + down, right - across, bottom - down)
}
