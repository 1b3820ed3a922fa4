//! Shares the desktop between the agent and the person at the keyboard.
//!
//! [`Control`] admits each call and gives it a [`Permit`], and only a permit gives [`InputGuard`]. So no
//! input is sent without the lease, and none bypasses the ledger that releases it. The lease and the
//! ledger are plain state; one keeper thread acts on their changes and otherwise sleeps.

mod artwork;
mod client;
mod lease;
mod ledger;
mod permit;
mod settings;
mod shared;
mod signals;
mod status;
#[cfg(test)]
mod tests;

use std::any::Any;
use std::sync::Arc;
use std::time::{Duration, Instant};

use desktop::{Backend, Cancel, Code, PersonEvent, Result};

use permit::{Grant, Turn};
pub use permit::{InputGuard, Permit};
pub use settings::{Access, Policy, Settings};
use shared::{Desk, Shared};
pub use status::{Notice, State, Status};

/// How often a waiting call looks at what cannot wake it: its cancellation, and the system.
const GLANCE: Duration = Duration::from_millis(20);

/// How long a call waits to see whether a moving mouse takes over, or a held key comes up.
const PATIENCE: Duration = Duration::from_secs(1);

/// How long a call waits for another server to finish with the pointer and keyboard.
const OTHER_SERVER: Duration = Duration::from_secs(60);

/// The lease on one desktop. Dropping it closes it.
pub struct Control {
    shared: Arc<Shared>,
    /// Why there can never be a lease, on a system that does not let input be watched.
    unsupported: Option<desktop::Error>,
}

impl Control {
    /// Starts watching for the person. If that cannot be done, the state is `unavailable`.
    pub fn start(backend: Arc<Backend>, settings: Settings) -> Self {
        let shared = Arc::new(Shared::new(backend, settings));
        let mut unsupported = None;
        if shared.settings.enabled {
            let keeper = Arc::clone(&shared);
            std::thread::spawn(move || keeper.keep());

            // The back end owns the sink, so a strong reference would keep both alive for ever.
            let watcher = Arc::downgrade(&shared);
            let sink = move |event| _ = watcher.upgrade().map(|shared| shared.observe(event));
            if let Err(error) = shared.backend.presence.watch(Box::new(sink)) {
                tracing::warn!("cannot watch for the person; --no-control runs without: {error}");
                shared.observe(PersonEvent::Lost);
                unsupported = (error.code == Code::Unsupported).then_some(error);
            }
        }
        Self { shared, unsupported }
    }

    /// Who has the desktop now.
    pub fn status(&self) -> Status {
        self.shared.update(|desk, now| {
            desk.lease.advance(now);
            desk.lease.status(now)
        })
    }

    /// Calls `subscriber`, which must not block, whenever the desktop changes hands.
    pub fn subscribe(&self, subscriber: impl Fn(&Notice) + Send + Sync + 'static) {
        self.shared.subscribers.lock().push(Box::new(subscriber));
    }

    /// Lets a call in. A gated one waits for those before it, but never for the person.
    pub fn admit(&self, access: Access, cancel: &Cancel) -> Result<Permit> {
        let settings = &self.shared.settings;
        // Even with nobody watched for, two calls must not share the keyboard.
        let policy = if settings.enabled { settings.policy } else { Policy::Relaxed };
        let grant = if policy.gates(access) {
            self.admit_gated(access, cancel)?
        } else {
            self.admit_ungated(access)?
        };
        Ok(Permit::new(cancel, Some(grant)))
    }

    /// Stops every call at its next step and releases all that is held. For the way out.
    pub fn close(&self) {
        self.shared.update(|desk, _| desk.closed = true);
        self.shared.ledger.lock().release(&*self.shared.backend.input, &[]);
        self.shared.signals.show(State::Disabled);
    }

    fn admit_ungated(&self, access: Access) -> Result<Grant> {
        let at_start = if access == Access::Background {
            self.shared.update(|desk, now| {
                desk.lease.check_not_stopped(now).map(|()| desk.lease.interruptions())
            })?
        } else {
            lease::Interruptions::default()
        };
        let shared = Arc::clone(&self.shared);
        Ok(Grant { shared, access, at_start, _exclusive: None, turn: None })
    }

    fn admit_gated(&self, access: Access, cancel: &Cancel) -> Result<Grant> {
        if let Some(error) = &self.unsupported {
            return Err(error.clone());
        }
        let mut turn = Turn::join(&self.shared);
        self.wait_until(cancel, |desk| desk.queue.front() == Some(&turn.ticket))?;
        let exclusive = (access == Access::Input).then(|| self.take_input(cancel)).transpose()?;

        let start = Instant::now();
        self.wait_until(cancel, |desk| !desk.lease.is_contested() || start.elapsed() > PATIENCE)?;
        let at_start = self
            .shared
            .update(|desk, now| desk.lease.begin(now).map(|()| desk.lease.interruptions()))?;
        turn.leased = true;
        let shared = Arc::clone(&self.shared);
        Ok(Grant { shared, access, at_start, _exclusive: exclusive, turn: Some(turn) })
    }

    /// Waits until no other server is sending input and no key is down.
    fn take_input(&self, cancel: &Cancel) -> Result<Box<dyn Any>> {
        let Backend { input, presence, .. } = &*self.shared.backend;
        let start = Instant::now();
        let exclusive = loop {
            match input.exclusive(Instant::now() + GLANCE) {
                Err(error) if error.code == Code::Timeout && start.elapsed() < OTHER_SERVER => {
                    self.wait_until(cancel, |_| true)?;
                }
                taken => break taken?,
            }
        };

        // A release that failed, as on the lock screen, is still owed.
        self.shared.release();
        let start = Instant::now();
        while self.shared.settings.enabled && presence.anything_held() {
            self.wait_until(cancel, |_| true)?;
            if start.elapsed() > PATIENCE {
                return Err(self.status().refusal(
                    Code::PhysicalInputHeld,
                    "a key or mouse button is being held down; retry once it is released",
                ));
            }
            cancel.pause(GLANCE)?;
        }
        Ok(exclusive)
    }

    /// Fails as soon as the call is cancelled or the agent cannot have the desktop.
    fn wait_until(&self, cancel: &Cancel, ready: impl Fn(&Desk) -> bool) -> Result<()> {
        let mut desk = self.shared.desk.lock();
        loop {
            cancel.check()?;
            if desk.closed {
                return Err(permit::closing());
            }
            desk.lease.check_free(Instant::now())?;
            if ready(&desk) {
                return Ok(());
            }
            self.shared.changed.wait_for(&mut desk, GLANCE);
        }
    }
}

impl Drop for Control {
    fn drop(&mut self) {
        self.close();
    }
}
