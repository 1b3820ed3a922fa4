//! Starts the server whenever the user logs on: a scheduled task, a launchd agent or a systemd unit.

#[cfg(any(target_os = "macos", test))]
mod agent;
#[cfg(target_os = "macos")]
mod launchd;
#[cfg(windows)]
mod scheduler;
#[cfg(not(any(windows, target_os = "macos")))]
mod systemd;
#[cfg(any(windows, test))]
mod task;

#[cfg(target_os = "macos")]
pub use agent::NAME;
#[cfg(target_os = "macos")]
pub use launchd::{install, is_installed, uninstall};
#[cfg(windows)]
pub use scheduler::{NAME, install, is_installed, uninstall};
#[cfg(not(any(windows, target_os = "macos")))]
pub use systemd::{NAME, install, is_installed, uninstall};

/// What to start.
pub struct Service {
    /// The program's absolute path, then its arguments.
    pub command: Vec<String>,
    /// Whether it waits for the user's desktop, rather than bringing its own.
    pub needs_desktop: bool,
}
