//! The desktop that this process operates, connected on first use.
//!
//! Nothing waits for a desktop at start-up, and the tools that need none work without one.

use std::process::ExitCode;
use std::sync::{Arc, OnceLock};

#[cfg(target_os = "linux")]
use deskhand_linux::connect as backend;
#[cfg(target_os = "macos")]
use deskhand_macos::connect as backend;
#[cfg(windows)]
use deskhand_windows::connect as backend;
use desktop::{Backend, Result};
use engine::Engine;
use engine::control::{Control, Notice};
use parking_lot::Mutex;
use tokio::sync::broadcast;

use crate::config::Settings;

/// How many notices a slow client may fall behind before it misses the oldest.
const NOTICE_BACKLOG: usize = 16;

/// Runs `program`, from the main thread. On macOS the back end keeps that thread for itself.
pub fn host(program: fn() -> ExitCode) -> ExitCode {
    #[cfg(target_os = "macos")]
    return deskhand_macos::run(program);
    #[cfg(not(target_os = "macos"))]
    program()
}

/// A desktop, connected or not yet.
pub struct LazyDesktop {
    settings: Arc<Settings>,
    connection: OnceLock<Connection>,
    connecting: Mutex<()>,
    notices: broadcast::Sender<Notice>,
}

/// A connected desktop.
pub struct Connection {
    /// This system's back end.
    pub backend: Arc<Backend>,
    /// The lease, which every client shares.
    pub control: Control,
    /// What is known of the desktop across calls.
    pub engine: Engine,
}

impl LazyDesktop {
    /// Connects to nothing yet.
    pub fn new(settings: Arc<Settings>) -> Self {
        let notices = broadcast::Sender::new(NOTICE_BACKLOG);
        Self { settings, connection: OnceLock::new(), connecting: Mutex::default(), notices }
    }

    /// The desktop. A failure is not remembered, since a desktop may yet come up.
    pub fn connect(&self) -> Result<&Connection> {
        let _one_at_a_time = self.connecting.lock();
        if let Some(connection) = self.connection.get() {
            return Ok(connection);
        }
        let backend = Arc::new(backend()?);
        let control = Control::start(Arc::clone(&backend), self.settings.control.clone());
        let notices = self.notices.clone();
        control.subscribe(move |notice| _ = notices.send(*notice));
        let engine = Engine::new(
            Arc::clone(&backend),
            Box::new(system::clipboard::Lender(Arc::clone(&backend))),
            self.settings.engine.clone(),
        );
        Ok(self.connection.get_or_init(|| Connection { backend, control, engine }))
    }

    /// Hears each time that the desktop changes hands.
    pub fn notices(&self) -> broadcast::Receiver<Notice> {
        self.notices.subscribe()
    }

    /// Stops every call at its next step, releases whatever is held, and puts back settings.
    pub fn close(&self) {
        if let Some(connection) = self.connection.get() {
            connection.control.close();
            connection.backend.accessibility.close();
        }
    }
}

#[cfg(not(any(windows, target_os = "linux", target_os = "macos")))]
fn backend() -> Result<Backend> {
    Err(desktop::Code::DesktopUnavailable.because("deskhand has no back end for this system"))
}
