//! One call's right to run, and the only way to send input.

use std::any::Any;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use desktop::{App, Cancel, ChangeSink, Code, Error, Input, InputEvent, Rect, Result};

use super::lease::Interruptions;
use super::ledger::Ledger;
use super::shared::Shared;
use super::{Access, State, Status, client};

/// How soon a pausing call notices a takeover.
const REACTION: Duration = Duration::from_millis(10);

/// Lets one call run. Dropping it lets the next gated call in.
///
/// It stays on the thread that was admitted, as the lock against other servers does.
pub struct Permit {
    cancel: Cancel,
    steps: AtomicU64,
    grant: Option<Grant>,
}

/// What a permit holds when there is a desktop. The fields are given up in this order.
pub(super) struct Grant {
    pub shared: Arc<Shared>,
    pub access: Access,
    pub at_start: Interruptions,
    pub _exclusive: Option<Box<dyn Any>>,
    pub turn: Option<Turn>,
}

/// A place in the queue of gated calls.
pub(super) struct Turn {
    shared: Arc<Shared>,
    pub ticket: u64,
    pub leased: bool,
}

impl Turn {
    pub fn join(shared: &Arc<Shared>) -> Self {
        let mut desk = shared.desk.lock();
        let ticket = desk.next_ticket;
        desk.next_ticket += 1;
        desk.queue.push_back(ticket);
        Self { shared: Arc::clone(shared), ticket, leased: false }
    }
}

impl Drop for Turn {
    fn drop(&mut self) {
        self.shared.update(|desk, now| {
            desk.queue.retain(|ticket| *ticket != self.ticket);
            if self.leased {
                desk.lease.end(now);
            }
        });
    }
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
        let desk = grant.shared.desk.lock();
        if desk.closed {
            return Err(closing());
        }
        let current = desk.lease.interruptions();
        let stopped = if grant.turn.is_some() {
            current.takeovers != grant.at_start.takeovers
        } else {
            grant.access == Access::Background && current.chords != grant.at_start.chords
        };
        if stopped { Err(self.preempted(&desk.lease.status(Instant::now()))) } else { Ok(()) }
    }

    /// Waits for `duration`, or fails as soon as [`Self::check`] would.
    pub fn pause(&self, duration: Duration) -> Result<()> {
        let can_be_stopped = |grant: &Grant| grant.turn.is_some() || grant.access.changes();
        let slice =
            if self.grant.as_ref().is_some_and(can_be_stopped) { REACTION } else { duration };
        let start = Instant::now();
        loop {
            self.check()?;
            match duration.saturating_sub(start.elapsed()) {
                Duration::ZERO => return Ok(()),
                left => self.cancel.pause(left.min(slice))?,
            }
        }
    }

    /// Like [`Self::pause`], but a call of [`Self::waker`]'s sink ends it early.
    pub fn sleep(&self, duration: Duration) -> Result<()> {
        let start = Instant::now();
        loop {
            self.check()?;
            let left = duration.saturating_sub(start.elapsed());
            if left.is_zero() || self.cancel.sleep(left.min(REACTION))? {
                return self.check();
            }
        }
    }

    /// Ends this call's [`Self::sleep`], from any thread.
    pub fn waker(&self) -> ChangeSink {
        let cancel = self.cancel.clone();
        Arc::new(move || cancel.wake())
    }

    /// How many keys and buttons the person has pressed since the server started.
    pub fn person_presses(&self) -> u64 {
        self.grant.as_ref().map_or(0, |grant| grant.shared.desk.lock().lease.presses())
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
            shared.signals.flash(area);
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

pub(super) fn closing() -> Error {
    Code::Cancelled.because("the server is shutting down")
}

/// Sends input under a permit. Dropping it releases every key and button.
pub struct InputGuard<'a> {
    permit: &'a Permit,
    shared: &'a Shared,
}

impl InputGuard<'_> {
    /// Sends `events` as one step.
    pub fn send(&self, events: &[InputEvent]) -> Result<()> {
        self.step(|ledger, input| ledger.send(input, events))
    }

    /// Types a few characters as one step.
    pub fn type_text(&self, text: &str) -> Result<()> {
        self.step(|_, input| input.type_text(text))
    }

    fn step(&self, send: impl FnOnce(&mut Ledger, &dyn Input) -> Result<()>) -> Result<()> {
        // Checking under the ledger's lock means that no press can follow a takeover's release.
        let mut ledger = self.shared.ledger.lock();
        self.permit.check()?;
        send(&mut ledger, &*self.shared.backend.input)?;
        self.permit.steps.fetch_add(1, Ordering::Relaxed);
        Ok(())
    }
}

impl Drop for InputGuard<'_> {
    fn drop(&mut self) {
        self.shared.release();
    }
}
