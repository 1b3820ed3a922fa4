//! What a call waits for before it runs: earlier calls, other servers and the person.

use std::any::Any;
use std::sync::Arc;
use std::time::{Duration, Instant};

use desktop::{Backend, Cancel, Code, Result};
use parking_lot::MutexGuard;

use super::lease::{CLIENT_IDLE_TIMEOUT, Interruptions};
use super::settings::Access;
use super::shared::{LeaseQueue, Shared};

/// How often a waiting call looks at what cannot wake it: its cancellation, and the system.
const POLL_INTERVAL: Duration = Duration::from_millis(20);

/// How long a call waits to see whether a moving mouse takes over, or a held key comes up.
const PENDING_TIMEOUT: Duration = Duration::from_secs(1);

/// How long a call waits for another server to finish with the pointer and keyboard.
const INPUT_LOCK_TIMEOUT: Duration = Duration::from_secs(60);

/// The longest idle time that a call waits out. Clients commonly give up on a call after 60 s.
const MAX_IDLE_WAIT: Duration = Duration::from_secs(30);

/// What an admitted call holds. The fields are given up in this order.
pub struct Grant {
    id: u64,
    pub shared: Arc<Shared>,
    pub access: Access,
    pub at_start: Interruptions,
    _input_lock: Option<Box<dyn Any>>,
    /// Only a gated call has one.
    pub ticket: Option<QueueTicket>,
}

impl Grant {
    /// For a call that needs no lease.
    pub fn ungated(shared: &Arc<Shared>, access: Access, cancel: &Cancel) -> Result<Self> {
        let mut queue = shared.queue.lock();
        if access == Access::Background {
            queue.lease.check_not_stopped(Instant::now())?;
        }
        let (id, at_start) = (queue.new_id(), queue.lease.interruptions());
        queue.running.insert(id, cancel.clone());
        let shared = Arc::clone(shared);
        Ok(Self { id, shared, access, at_start, _input_lock: None, ticket: None })
    }

    /// Waits for the lease, and from [`Access::Arrange`] up for the lock against other servers too.
    pub fn gated(shared: &Arc<Shared>, access: Access, cancel: &Cancel) -> Result<Self> {
        let waiting = WaitingCall::new(shared, cancel);
        let mut ticket = QueueTicket::take(shared);
        let id = ticket.id;
        waiting.until(|queue| queue.tickets.front() == Some(&id))?;
        let input_lock = (access >= Access::Arrange).then(|| waiting.lock_input()).transpose()?;

        let start = Instant::now();
        waiting.until(|queue| !queue.lease.is_contested() || start.elapsed() > PENDING_TIMEOUT)?;
        let at_start = shared.update(|queue, now| {
            queue.lease.begin(now).map(|()| {
                queue.running.insert(id, cancel.clone());
                queue.lease.interruptions()
            })
        })?;
        ticket.leased = true;
        let shared = Arc::clone(shared);
        Ok(Self { id, shared, access, at_start, _input_lock: input_lock, ticket: Some(ticket) })
    }
}

impl Drop for Grant {
    fn drop(&mut self) {
        self.shared.queue.lock().running.remove(&self.id);
    }
}

/// A place in the queue of gated calls.
pub struct QueueTicket {
    shared: Arc<Shared>,
    id: u64,
    leased: bool,
}

impl QueueTicket {
    fn take(shared: &Arc<Shared>) -> Self {
        let mut queue = shared.queue.lock();
        let id = queue.new_id();
        queue.tickets.push_back(id);
        Self { shared: Arc::clone(shared), id, leased: false }
    }
}

impl Drop for QueueTicket {
    fn drop(&mut self) {
        self.shared.update(|queue, now| {
            queue.tickets.retain(|id| *id != self.id);
            if self.leased {
                queue.lease.end(now);
            }
        });
    }
}

struct WaitingCall<'a> {
    shared: &'a Shared,
    cancel: &'a Cancel,
    /// The lease's count of the person's actions when the call arrived.
    actions: u64,
    /// When it stops waiting for the person.
    deadline: Instant,
}

impl<'a> WaitingCall<'a> {
    fn new(shared: &'a Shared, cancel: &'a Cancel) -> Self {
        // The key that approved the call may still be down, and the idle time runs from its release.
        let timeout = shared.settings.idle_timeout.min(MAX_IDLE_WAIT) + 2 * CLIENT_IDLE_TIMEOUT;
        let actions = shared.queue.lock().lease.actions();
        Self { shared, cancel, actions, deadline: Instant::now() + timeout }
    }

    /// Waits until the desktop is free and `ready` holds.
    fn until(&self, ready: impl Fn(&LeaseQueue) -> bool) -> Result<()> {
        let mut queue = self.shared.queue.lock();
        loop {
            self.cancel.check()?;
            queue.check_open()?;
            match queue.lease.check_free(Instant::now()) {
                Ok(()) if ready(&queue) => return Ok(()),
                Err(refusal) if !self.may_wait_for_person(&mut queue) => return Err(refusal),
                _ => _ = self.shared.changed.wait_for(&mut queue, POLL_INTERVAL),
            }
        }
    }

    /// A call waits for a person who has gone still, or who is only talking to the client.
    fn may_wait_for_person(&self, queue: &mut MutexGuard<LeaseQueue>) -> bool {
        let (lease, now) = (&queue.lease, Instant::now());
        let Some(input) = lease.passing_input(now).filter(|_| now < self.deadline) else {
            return false;
        };
        lease.actions() == self.actions && lease.status(now).wait <= MAX_IDLE_WAIT
            || MutexGuard::unlocked(queue, || input.recipient.is_client(&self.shared.backend))
    }

    /// Waits until no other server is sending input and no key is down.
    fn lock_input(&self) -> Result<Box<dyn Any>> {
        let Backend { input, presence, .. } = &*self.shared.backend;
        let start = Instant::now();
        let lock = loop {
            match input.exclusive(Instant::now() + POLL_INTERVAL) {
                Err(error)
                    if error.code == Code::Timeout && start.elapsed() < INPUT_LOCK_TIMEOUT =>
                {
                    self.until(|_| true)?;
                }
                taken => break taken?,
            }
        };

        // A release that failed, as on the lock screen, is tried again.
        self.shared.release();
        let start = Instant::now();
        while self.shared.settings.enabled && presence.anything_held() {
            if start.elapsed() > PENDING_TIMEOUT {
                return Err(self.shared.status().refusal(
                    Code::PhysicalInputHeld,
                    "a key or mouse button is being held down; retry once it is released",
                ));
            }
            self.until(|_| true)?;
            self.cancel.pause(POLL_INTERVAL)?;
        }
        Ok(lock)
    }
}
