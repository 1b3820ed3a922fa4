//! Shares the desktop between the agent and the person at the keyboard.
//!
//! [`Control`] admits each call and gives it a [`Permit`], and only a permit gives an
//! [`InputGuard`]. So no input is sent without the lease, and every press is on record for its
//! release. The lease is plain state; a monitor thread acts on its changes and otherwise sleeps.

mod admission;
mod artwork;
mod client;
mod held;
mod indicator;
mod lease;
mod monitor;
mod permit;
mod settings;
mod shared;
mod status;
#[cfg(test)]
mod tests;

use std::sync::Arc;
use std::thread::{self, JoinHandle};
use std::time::Instant;

use desktop::{Backend, Cancel, Code, PersonEvent, Result};
use parking_lot::Mutex;

use admission::Grant;
pub use permit::{InputGuard, Permit};
pub use settings::{Access, Policy, Settings};
use shared::Shared;
pub use status::{Notice, State, Status};

/// The lease on one desktop. Dropping it closes it.
pub struct Control {
    shared: Arc<Shared>,
    monitor: Mutex<Option<JoinHandle<()>>>,
    /// Why there can never be a lease, on a system that does not let input be watched.
    unsupported: Option<desktop::Error>,
}

impl Control {
    /// Starts watching for the person. If that cannot be done, the state is `unavailable`.
    pub fn start(backend: Arc<Backend>, settings: Settings) -> Self {
        let shared = Arc::new(Shared::new(backend, settings));
        let (mut monitor, mut unsupported) = (None, None);
        if shared.settings.enabled {
            let monitored = Arc::clone(&shared);
            monitor = Some(thread::spawn(move || monitor::run(&monitored)));

            // The back end owns the sink, so a strong reference would keep both alive for ever.
            let watcher = Arc::downgrade(&shared);
            let sink = move |event| _ = watcher.upgrade().map(|shared| shared.observe(event));
            if let Err(error) = shared.backend.presence.watch(Box::new(sink)) {
                tracing::warn!("cannot watch for the person; --no-control runs without: {error}");
                shared.observe(PersonEvent::Lost);
                unsupported = (error.code == Code::Unsupported).then_some(error);
            }
        }
        Self { shared, monitor: Mutex::new(monitor), unsupported }
    }

    /// Who has the desktop now.
    pub fn status(&self) -> Status {
        self.shared.status()
    }

    /// Calls `subscriber`, which must not block, whenever the desktop changes hands.
    pub fn subscribe(&self, subscriber: impl Fn(&Notice) + Send + Sync + 'static) {
        self.shared.subscribers.lock().push(Box::new(subscriber));
    }

    /// Lets a call in. A gated one waits for those before it, and for a person who has gone still.
    pub fn admit(&self, access: Access, cancel: &Cancel) -> Result<Permit> {
        let settings = &self.shared.settings;
        // Even with nobody watched for, two calls must not share the keyboard.
        let policy = if settings.enabled { settings.policy } else { Policy::Relaxed };
        if let (Access::Input, Some(consent)) = (access, &self.shared.backend.consent) {
            // Whoever has just pressed Stop is not asked again. A call that waits for their answer
            // has no place in the queue yet, so it holds up no other.
            self.shared.queue.lock().lease.check_not_stopped(Instant::now())?;
            consent.input(cancel)?;
        }
        let grant = match (policy.gates(access), &self.unsupported) {
            (true, Some(error)) => Err(error.clone()),
            (true, None) => Grant::gated(&self.shared, access, cancel),
            (false, _) => Grant::ungated(&self.shared, access, cancel),
        };
        Ok(Permit::new(cancel, Some(grant?)))
    }

    /// Stops every call at its next step and releases all that is held, before the process exits.
    pub fn close(&self) {
        let Shared { backend, held, indicator, .. } = &*self.shared;
        self.shared.update(|queue, _| queue.close());
        held.lock().release(&*backend.input, &[]);
        backend.input.restore_keyboard();
        // The process may exit next, which must not cut a thread's own ending short.
        self.monitor.lock().take().map(JoinHandle::join);
        indicator.show(State::Disabled);
    }
}

impl Drop for Control {
    fn drop(&mut self) {
        self.close();
    }
}
