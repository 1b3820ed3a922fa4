//! The app lists, for the tools that meet an app as a process and not as a window.

use desktop::{Code, Result, Window};
use engine::AppPolicy;

use crate::tools::Call;

/// Judges processes by their own names and by those of their windows.
pub struct ProcessPolicy<'a> {
    apps: &'a AppPolicy,
    windows: Vec<Window>,
}

impl<'a> ProcessPolicy<'a> {
    /// The policy for this call, unless every app is permitted.
    pub fn of(call: &'a Call) -> Result<Option<Self>> {
        let apps = &call.settings().engine.apps;
        if !apps.restricts() {
            return Ok(None);
        }
        let windows = match call.desktop().connect() {
            Ok(connection) => connection.backend.windows.list_all()?,
            Err(_) => Vec::new(),
        };
        Ok(Some(Self { apps, windows }))
    }

    /// Fails unless the process is permitted. `subject` completes "… is off limits".
    pub fn check(&self, pid: u32, subject: impl std::fmt::Display) -> Result<()> {
        let of_windows = self.windows.iter().map(|window| &window.app).filter(|app| app.pid == pid);
        let mut identities = system::process::identities(pid);
        identities.extend(of_windows.cloned());
        if self.apps.permits_process(&identities) {
            return Ok(());
        }
        Err(Code::PolicyDenied.because(format!(
            "{subject} is off limits by this server's --allow-apps or --deny-apps"
        )))
    }
}
