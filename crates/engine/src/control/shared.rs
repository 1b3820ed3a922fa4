//! The state that calls, the person's events and the keeper thread meet on.
//!
//! The ledger is locked before the desk, and the back end is never called with the desk locked, so
//! the person's events are taken in even while input is being sent.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::{Duration, Instant};

use desktop::{Backend, PersonEvent};
use parking_lot::{Condvar, Mutex};

use super::lease::Lease;
use super::ledger::Ledger;
use super::signals::Signals;
use super::{Notice, Settings, State};

/// How often the system is asked about a key that seems held, in case its release was missed.
const HELD_RECHECK: Duration = Duration::from_secs(1);

pub type Subscriber = Box<dyn Fn(&Notice) + Send + Sync>;

pub struct Shared {
    pub backend: Arc<Backend>,
    pub settings: Settings,
    pub signals: Signals,
    pub ledger: Mutex<Ledger>,
    pub desk: Mutex<Desk>,
    /// Signalled when the desk changes.
    pub changed: Condvar,
    pub subscribers: Mutex<Vec<Subscriber>>,
}

pub struct Desk {
    pub lease: Lease,
    /// The tickets of the gated calls. The first one runs.
    pub queue: VecDeque<u64>,
    pub next_ticket: u64,
    pub closed: bool,
    /// Whether the keeper has yet to look at a change.
    unseen: bool,
}

impl Shared {
    pub fn new(backend: Arc<Backend>, settings: Settings) -> Self {
        let lease = Lease::new(settings.clone());
        let desk =
            Desk { lease, queue: VecDeque::new(), next_ticket: 0, closed: false, unseen: false };
        Self {
            signals: Signals::start(Arc::clone(&backend)),
            backend,
            settings,
            ledger: Mutex::default(),
            desk: Mutex::new(desk),
            changed: Condvar::new(),
            subscribers: Mutex::default(),
        }
    }

    /// Changes the desk, and wakes whoever waits on it.
    pub fn update<T>(&self, change: impl FnOnce(&mut Desk, Instant) -> T) -> T {
        let mut desk = self.desk.lock();
        let result = change(&mut desk, Instant::now());
        desk.unseen = true;
        self.changed.notify_all();
        result
    }

    pub fn observe(&self, event: PersonEvent) {
        let mut desk = self.desk.lock();
        let before = desk.lease.state();
        desk.lease.observe(event, Instant::now());
        // A mouse reports a thousand times a second, and mostly just puts off the keeper's timer.
        if desk.lease.state() != before || !matches!(event, PersonEvent::Moved { .. }) {
            desk.unseen = true;
            self.changed.notify_all();
        }
    }

    /// Releases what we hold, except what the person holds too.
    pub fn release(&self) {
        let mut ledger = self.ledger.lock();
        let person_holds = self.desk.lock().lease.held().to_vec();
        ledger.release(&*self.backend.input, &person_holds);
    }

    /// The keeper thread: acts on each change of the lease, and sleeps until the next.
    pub fn keep(&self) {
        let mut shown = State::Ready;
        while self.await_change() {
            self.recheck_held();
            let (state, notices) = {
                let lease = &mut self.desk.lock().lease;
                lease.advance(Instant::now());
                (lease.state(), lease.take_notices())
            };
            if !state.is_leased() {
                self.release_unless_leased();
            }
            if std::mem::replace(&mut shown, state) != state {
                self.signals.show(state);
            }
            for notice in &notices {
                self.subscribers.lock().iter().for_each(|subscriber| subscriber(notice));
            }
        }
    }

    /// The call that holds keys may be stuck in an app, so a takeover does not wait for it.
    fn release_unless_leased(&self) {
        let mut ledger = self.ledger.lock();
        let desk = self.desk.lock();
        if !ledger.is_empty() && !desk.lease.state().is_leased() {
            let person_holds = desk.lease.held().to_vec();
            drop(desk);
            ledger.release(&*self.backend.input, &person_holds);
        }
    }

    /// Returns false once there is nothing more to keep.
    fn await_change(&self) -> bool {
        let mut desk = self.desk.lock();
        if !desk.unseen {
            let recheck = (!desk.lease.held().is_empty()).then_some(HELD_RECHECK);
            match desk.lease.next_change(Instant::now()).or(recheck) {
                Some(wait) => _ = self.changed.wait_for(&mut desk, wait),
                None => self.changed.wait(&mut desk),
            }
        }
        desk.unseen = false;
        !desk.closed
    }

    /// A key that is down for the whole idle time may be one whose release was missed.
    fn recheck_held(&self) {
        if !self.desk.lock().lease.awaits_release(Instant::now()) {
            return;
        }
        // The system cannot tell our keys from the person's, so any that is shared goes first.
        self.ledger.lock().release(&*self.backend.input, &[]);
        if !self.backend.presence.anything_held() {
            self.desk.lock().lease.forget_held(Instant::now());
        }
    }
}
