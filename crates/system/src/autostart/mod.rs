//! Starts the server whenever the user logs on: a scheduled task, or a systemd user unit.

#[cfg(windows)]
mod scheduler;
#[cfg(not(windows))]
mod systemd;
#[cfg(any(windows, test))]
mod task;

#[cfg(windows)]
pub use scheduler::{NAME, install, is_installed, uninstall};
#[cfg(not(windows))]
pub use systemd::{NAME, install, is_installed, uninstall};

/// What to start.
pub struct Service {
    /// The program's absolute path, then its arguments.
    pub command: Vec<String>,
    /// Whether it waits for the user's desktop, rather than bringing its own.
    pub needs_desktop: bool,
}
