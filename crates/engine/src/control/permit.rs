//! One call's right to run, and the only way to send input.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use desktop::{App, Cancel, ChangeSink, Code, Error, Input, InputEvent, Rect, Result, WindowId};

use super::admission::Grant;
use super::client;
use super::held::HeldInput;
use super::settings::Access;
use super::shared::Shared;
use super::status::{State, Status};

/// Lets one call run. Dropping it lets the next gated call in.
///
/// It stays on the thread that was admitted, as the lock against other servers does.
pub struct Permit {
    cancel: Cancel,
    steps: AtomicU64,
    grant: Option<Grant>,
}

impl Permit {
    /// For a call that has no desktop: only cancelling stops it, and it has no input.
    pub fn ungated(cancel: &Cancel) -> Self {
        Self::new(cancel, None)
    }

    pub(super) fn new(cancel: &Cancel, grant: Option<Grant>) -> Self {
        Self { cancel: cancel.clone(), steps: AtomicU64::new(0), grant }
    }

    /// Fails once the call is cancelled or the person has taken over.
    pub fn check(&self) -> Result<()> {
        self.cancel.check()?;
        let Some(grant) = &self.grant else { return Ok(()) };
        let queue = grant.shared.queue.lock();
        queue.check_open()?;
        let current = queue.lease.interruptions();
        let stopped = if grant.ticket.is_some() {
            current.takeovers != grant.at_start.takeovers
        } else {
            grant.access == Access::Background && current.chords != grant.at_start.chords
        };
        if stopped { Err(self.preempted(&queue.lease.status(Instant::now()))) } else { Ok(()) }
    }

    /// Waits for `duration`, or fails as soon as [`Self::check`] would.
    pub fn pause(&self, duration: Duration) -> Result<()> {
        let (start, mut woken) = (Instant::now(), false);
        self.check()?;
        while let Some(left) = duration.checked_sub(start.elapsed()) {
            woken |= self.cancel.sleep(left)?;
            self.check()?;
        }
        if woken {
            // The next `sleep` must not miss it.
            self.cancel.wake();
        }
        Ok(())
    }

    /// Like [`Self::pause`], but a call of [`Self::waker`]'s sink ends it early.
    pub fn sleep(&self, duration: Duration) -> Result<()> {
        self.check()?;
        self.cancel.sleep(duration)?;
        self.check()
    }

    /// Ends this call's [`Self::sleep`], from any thread.
    pub fn waker(&self) -> ChangeSink {
        let cancel = self.cancel.clone();
        Arc::new(move || cancel.wake())
    }

    /// Whether the call was admitted to change something.
    pub fn changes(&self) -> bool {
        self.grant.as_ref().is_some_and(|grant| grant.access.changes())
    }

    /// Whether the person has the desktop.
    pub fn is_persons_turn(&self) -> bool {
        let status =
            self.grant.as_ref().map(|grant| grant.shared.queue.lock().lease.status(Instant::now()));
        status.is_some_and(|status| status.state == State::Person)
    }

    /// How many keys and buttons the person has pressed since the server started.
    pub fn person_presses(&self) -> u64 {
        self.grant.as_ref().map_or(0, |grant| grant.shared.queue.lock().lease.presses())
    }

    /// Whether `app` is the MCP client that started this server, or the terminal that runs either.
    pub fn is_client(&self, app: &App) -> bool {
        let windows = self.grant.as_ref().map(|grant| &*grant.shared.backend.windows);
        windows.is_some_and(|windows| client::is_client(windows, app))
    }

    /// Shows the person that `area` was captured. It does not wait for the drawing.
    pub fn flash(&self, area: Rect) {
        if let Some(Grant { shared, .. }) = &self.grant
            && shared.settings.enabled
            && shared.settings.flash
        {
            shared.indicator.flash(area);
        }
    }

    /// The pointer and the keyboard, for a call admitted with [`Access::Input`].
    pub fn input(&self) -> Result<InputGuard<'_>> {
        self.check()?;
        match &self.grant {
            Some(Grant { access: Access::Input, shared, .. }) => {
                Ok(InputGuard { permit: self, shared })
            }
            _ => Err(Code::PolicyDenied.because(
                "this needs the pointer or the keyboard, which this call may not use; \
                 retry without `background`",
            )),
        }
    }

    fn preempted(&self, status: &Status) -> Error {
        let steps = self.steps.load(Ordering::Relaxed);
        let cause = match status.state {
            State::Unavailable => "the desktop was locked or disconnected",
            _ => "the person took over",
        };
        let mut fields = status.to_json();
        fields["executed_steps"] = steps.into();
        Code::ControlPreempted
            .because(format!(
                "{cause} after {steps} input step(s); wait until ControlStatus says ready, and \
                 take a new Snapshot before repeating anything"
            ))
            .with("status", fields)
    }
}

/// Sends input under a permit. Dropping it releases every key and button, and restores the
/// keyboard, so one guard should last for a whole text.
pub struct InputGuard<'a> {
    permit: &'a Permit,
    shared: &'a Shared,
}

impl InputGuard<'_> {
    /// Sends `events` as one step.
    pub fn send(&self, events: &[InputEvent]) -> Result<()> {
        self.step(|held, input| held.send(input, events))
    }

    /// Types a few characters as one step.
    pub fn type_text(&self, text: &str) -> Result<()> {
        self.step(|_, input| input.type_text(text))
    }

    /// See [`Input::type_text_in`].
    pub fn type_text_in(&self, window: WindowId, text: &str) -> Result<bool> {
        self.step(|_, input| input.type_text_in(window, text))
    }

    fn step<T>(&self, send: impl FnOnce(&mut HeldInput, &dyn Input) -> Result<T>) -> Result<T> {
        // Checking under this lock means that no press can follow a takeover's release.
        let mut held = self.shared.held.lock();
        self.permit.check()?;
        let sent = send(&mut held, &*self.shared.backend.input)?;
        self.permit.steps.fetch_add(1, Ordering::Relaxed);
        Ok(sent)
    }
}

impl Drop for InputGuard<'_> {
    fn drop(&mut self) {
        self.shared.release();
        self.shared.backend.input.restore_keyboard();
    }
}
