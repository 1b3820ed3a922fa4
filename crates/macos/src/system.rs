//! The seam between this back end and macOS. `native` fills it with Apple's frameworks, and the
//! tests with a simulated Mac.

use std::time::Duration;

use desktop::{Apps, Backend, Ocr, Overlay, Presence};

use crate::ax::Trees;
use crate::input::{EventQueue, Poster};
use crate::screen::{Camera, Displays};
use crate::windows::{Manager, WindowServer};

/// All that is asked of macOS.
pub trait System:
    WindowServer + EventQueue + Camera + Apps + Ocr + Overlay + Presence + Clone
{
}

/// A listing of windows gives each app `brief_timeout` to answer.
pub fn backend(system: impl System, brief_timeout: Duration) -> Backend {
    let windows = Manager::new(system.clone(), brief_timeout);
    Backend {
        accessibility: Box::new(Trees::new(windows.clone())),
        windows: Box::new(windows),
        input: Box::new(Poster::new(system.clone())),
        screen: Box::new(Displays(system.clone())),
        presence: Box::new(system.clone()),
        overlay: Box::new(system.clone()),
        ocr: Box::new(system.clone()),
        apps: Box::new(system),
        consent: None,
    }
}
