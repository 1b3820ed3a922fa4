//! A low-level hook that notices when Windows has dropped it.

use std::time::{Duration, Instant};

use desktop::Result;
use windows::Win32::UI::WindowsAndMessaging::{
    HHOOK, HOOKPROC, SetWindowsHookExW, UnhookWindowsHookEx, WINDOWS_HOOK_ID,
};

use crate::error::Context;
use crate::pump;

/// How far Raw Input can lag behind a working hook.
const LAG: Duration = Duration::from_secs(1);

/// An installed hook, which calls its procedure on this thread.
pub struct Hook {
    kind: WINDOWS_HOOK_ID,
    procedure: HOOKPROC,
    handle: HHOOK,
    pub pulse: Pulse,
}

impl Hook {
    /// Puts it first in the system's chain.
    pub fn install(kind: WINDOWS_HOOK_ID, procedure: HOOKPROC) -> Result<Self> {
        // SAFETY: the procedure is a function of this module, which is never unloaded.
        let handle = unsafe { SetWindowsHookExW(kind, procedure, Some(pump::own_module()?), 0) }
            .context("watch the keyboard and mouse")?;
        Ok(Self { kind, procedure, handle, pulse: Pulse::at(Instant::now()) })
    }

    /// Installs it afresh. The new hook is in place before the old one goes.
    pub fn renew(&mut self) -> Result<()> {
        *self = Self::install(self.kind, self.procedure)?;
        Ok(())
    }

    /// Takes it out of the chain, as Windows does to a slow one.
    pub fn remove(&self) {
        // SAFETY: the handle is ours. The call fails harmlessly if Windows has removed the hook.
        let _ = unsafe { UnhookWindowsHookEx(self.handle) };
    }
}

impl Drop for Hook {
    fn drop(&mut self) {
        self.remove();
    }
}

/// Windows removes a slow hook without a word. The sign is that Raw Input goes on reporting events
/// that the hook never saw, and looking for that takes no timer.
#[derive(Debug)]
pub struct Pulse {
    last_call: Instant,
    unseen: u32,
}

impl Pulse {
    /// The state of a hook that was called at `now`.
    pub fn at(now: Instant) -> Self {
        Self { last_call: now, unseen: 0 }
    }

    /// Counts an event from Raw Input, and tells whether the hook has stopped. One unseen event
    /// proves nothing, since it may reach the hook second.
    pub fn has_stopped(&mut self, now: Instant) -> bool {
        self.unseen = self.unseen.saturating_add((now - self.last_call > LAG).into());
        self.unseen > 1
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn two_events_that_the_hook_never_saw_mean_it_has_stopped() {
        let start = Instant::now();
        let mut pulse = Pulse::at(start);
        assert!(!pulse.has_stopped(start + LAG * 2));
        assert!(pulse.has_stopped(start + LAG * 2));
    }

    #[test]
    fn a_backlog_of_events_that_it_has_just_seen_does_not() {
        let start = Instant::now();
        let mut pulse = Pulse::at(start);
        assert!(!(0..100).any(|_| pulse.has_stopped(start + LAG / 2)));
    }
}
