//! What an action can do besides its job: hold its app in a dialog, or take the foreground.

use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use desktop::{Action, Result, Role};
use parking_lot::Mutex;
use windows::Win32::UI::WindowsAndMessaging::GUI_INMENUMODE;

use super::Memory;
use crate::win32::Hwnd;
use crate::workers::Pending;
use crate::{error, manager};

/// How often an action that has not returned is checked for a dialog that holds it.
const MODAL_CHECK: Duration = Duration::from_millis(10);

/// Whether an action leaves the foreground as it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Background {
    Never,
    /// Unless the window's provider has been seen to take it.
    Mostly,
    Always,
}

impl Background {
    pub fn always_if(holds: bool) -> Self {
        if holds { Self::Always } else { Self::Never }
    }

    /// For an element that its app's own code operates. Nothing that opens a menu or a list can
    /// do without the focus.
    pub fn of_provider(role: Role, action: &Action) -> Self {
        let drops_down = matches!(role, Role::ComboBox | Role::MenuItem | Role::SplitButton);
        match action {
            Action::Focus => Self::Never,
            Action::Press | Action::Expand if drops_down => Self::Never,
            _ => Self::Mostly,
        }
    }
}

/// Gives the foreground back to `front` if the window of `memory` has just taken it, and sees that
/// its provider is not trusted again.
pub fn keep_in_front(front: Hwnd, memory: &Memory) {
    if front.pid() != memory.window.pid() && manager::foreground() == Some(memory.window) {
        memory.takes_foreground.store(true, Ordering::Relaxed);
        manager::focus(front).ok();
    }
}

/// The actions that return only when the dialog or menu that they opened closes, by process.
#[derive(Default)]
pub struct HeldActions(Mutex<Vec<(u32, Pending<()>)>>);

impl HeldActions {
    /// Starts an action in `window`, and waits until it ends or holds the app.
    pub fn run(
        &self,
        window: Hwnd,
        deadline: Instant,
        start: impl FnOnce() -> Result<Pending<()>>,
    ) -> Result<()> {
        // The item may be in a menu, which closes, while the dialog disables the menu's owner.
        let pid = window.pid();
        let mut free = Hwnd::top_levels();
        free.retain(|each| each.pid() == pid && each.is_visible() && !is_held(*each));
        let pending = start()?;
        loop {
            match pending.wait(deadline.min(Instant::now() + MODAL_CHECK)) {
                Some(result) => return result,
                None if free.iter().any(|&each| each.exists() && is_held(each)) => {
                    self.0.lock().push((pid, pending));
                    return Ok(());
                }
                None if Instant::now() >= deadline => return Err(error::unresponsive()),
                None => {}
            }
        }
    }

    /// Whether one is under way in the process `app`. UI Automation queues its calls behind that.
    pub fn holds(&self, app: u32) -> bool {
        let mut actions = self.0.lock();
        actions.retain(|(_, action)| action.wait(Instant::now()).is_none());
        actions.iter().any(|&(pid, _)| pid == app)
    }
}

fn is_held(window: Hwnd) -> bool {
    !window.is_enabled() || window.thread_info().flags.contains(GUI_INMENUMODE)
}
