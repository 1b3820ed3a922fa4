//! The thread that acts on each change of the lease, and sleeps until the next.

use std::time::{Duration, Instant};

use desktop::Result;

use super::shared::Shared;
use super::status::State;

/// How often the system is asked about a key that seems held, in case its release was missed.
const HELD_POLL_INTERVAL: Duration = Duration::from_secs(1);

/// Returns once the lease is closed.
pub fn run(shared: &Shared) {
    let mut shown = State::Ready;
    while await_change(shared).is_ok() {
        recheck_held(shared);
        check_recipient(shared);
        let (state, notices) = {
            let lease = &mut shared.queue.lock().lease;
            lease.advance(Instant::now());
            (lease.state(), lease.take_notices())
        };
        if !state.is_leased() {
            release_unless_leased(shared);
        }
        if std::mem::replace(&mut shown, state) != state {
            shared.indicator.show(state);
        }
        for notice in &notices {
            shared.subscribers.lock().iter().for_each(|subscriber| subscriber(notice));
        }
    }
}

fn await_change(shared: &Shared) -> Result<()> {
    let mut queue = shared.queue.lock();
    if !queue.dirty {
        let (lease, now) = (&queue.lease, Instant::now());
        let timers = [
            lease.next_change(now),
            lease.input_to_check(now).map(|(_, due)| due),
            (!lease.held().is_empty()).then_some(HELD_POLL_INTERVAL),
        ];
        match timers.into_iter().flatten().min() {
            Some(timeout) => _ = shared.changed.wait_for(&mut queue, timeout),
            None => shared.changed.wait(&mut queue),
        }
    }
    queue.dirty = false;
    queue.check_open()
}

/// A key that is down for the whole idle time may be one whose release was missed.
fn recheck_held(shared: &Shared) {
    if !shared.queue.lock().lease.awaits_release(Instant::now()) {
        return;
    }
    // The system cannot tell our keys from the person's, so any that is shared goes first.
    shared.held.lock().release(&*shared.backend.input, &[]);
    if !shared.backend.presence.anything_held() {
        shared.queue.lock().lease.forget_held(Instant::now());
    }
}

/// Frees the desktop early if the person was only talking to the client. By now the window system
/// has long since given the focus to what they clicked.
fn check_recipient(shared: &Shared) {
    let due = shared.queue.lock().lease.input_to_check(Instant::now());
    if let Some((input, Duration::ZERO)) = due {
        let is_client = input.recipient.is_client(&shared.backend);
        shared.update(|queue, now| queue.lease.note_recipient(input, is_client, now));
    }
}

/// The call that holds keys may be stuck in an app, so a takeover does not wait for it.
fn release_unless_leased(shared: &Shared) {
    let mut held = shared.held.lock();
    let queue = shared.queue.lock();
    if !held.is_empty() && !queue.lease.state().is_leased() {
        let person_holds = queue.lease.held().to_vec();
        drop(queue);
        held.release(&*shared.backend.input, &person_holds);
    }
}
