//! The state that calls, the person's events and the monitor thread share.
//!
//! `held` is locked before `queue`, and the back end is never called with `queue` locked, so the
//! person's events are taken in even while input is being sent.

use std::collections::{HashMap, VecDeque};
use std::sync::Arc;
use std::time::Instant;

use desktop::{Backend, Cancel, Code, PersonEvent, Result};
use parking_lot::{Condvar, Mutex};

use super::held::HeldInput;
use super::indicator::Indicator;
use super::lease::Lease;
use super::settings::Settings;
use super::status::{Notice, Status};

pub type Subscriber = Box<dyn Fn(&Notice) + Send + Sync>;

pub struct Shared {
    pub backend: Arc<Backend>,
    pub settings: Settings,
    pub indicator: Indicator,
    pub held: Mutex<HeldInput>,
    pub queue: Mutex<LeaseQueue>,
    /// Signalled when `queue` changes.
    pub changed: Condvar,
    pub subscribers: Mutex<Vec<Subscriber>>,
}

/// The lease, and the calls that have it or wait for it.
pub struct LeaseQueue {
    pub lease: Lease,
    /// The ids of the gated calls. The first one runs.
    pub tickets: VecDeque<u64>,
    /// Every admitted call by its id, so that an interruption can end its sleep.
    pub running: HashMap<u64, Cancel>,
    /// Whether the monitor has yet to look at a change.
    pub dirty: bool,
    last_id: u64,
    closed: bool,
}

impl LeaseQueue {
    pub fn new_id(&mut self) -> u64 {
        self.last_id += 1;
        self.last_id
    }

    pub fn close(&mut self) {
        self.closed = true;
        self.wake_running();
    }

    pub fn check_open(&self) -> Result<()> {
        if self.closed {
            Err(Code::Cancelled.because("the server is shutting down"))
        } else {
            Ok(())
        }
    }

    fn wake_running(&self) {
        self.running.values().for_each(Cancel::wake);
    }
}

impl Shared {
    pub fn new(backend: Arc<Backend>, settings: Settings) -> Self {
        let queue = LeaseQueue {
            lease: Lease::new(settings.clone()),
            tickets: VecDeque::new(),
            running: HashMap::new(),
            dirty: false,
            last_id: 0,
            closed: false,
        };
        Self {
            indicator: Indicator::start(Arc::clone(&backend)),
            backend,
            settings,
            held: Mutex::default(),
            queue: Mutex::new(queue),
            changed: Condvar::new(),
            subscribers: Mutex::default(),
        }
    }

    /// Changes the queue, and wakes whoever waits on it.
    pub fn update<T>(&self, change: impl FnOnce(&mut LeaseQueue, Instant) -> T) -> T {
        let mut queue = self.queue.lock();
        let result = change(&mut queue, Instant::now());
        queue.dirty = true;
        self.changed.notify_all();
        result
    }

    pub fn status(&self) -> Status {
        self.update(|queue, now| {
            queue.lease.advance(now);
            queue.lease.status(now)
        })
    }

    pub fn observe(&self, event: PersonEvent) {
        let (mut queue, now) = (self.queue.lock(), Instant::now());
        let outline = |lease: &Lease| (lease.state(), lease.input_to_check(now).is_some());
        let (before, interruptions) = (outline(&queue.lease), queue.lease.interruptions());
        queue.lease.observe(event, now);
        if queue.lease.interruptions() != interruptions {
            queue.wake_running();
        }
        // A mouse reports a thousand times a second, and mostly just puts off the monitor's timer.
        if outline(&queue.lease) != before || !matches!(event, PersonEvent::Moved { .. }) {
            queue.dirty = true;
            self.changed.notify_all();
        }
    }

    /// Releases what we hold, except what the person holds too.
    pub fn release(&self) {
        let mut held = self.held.lock();
        let person_holds = self.queue.lock().lease.held().to_vec();
        held.release(&*self.backend.input, &person_holds);
    }
}
