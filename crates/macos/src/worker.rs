//! Runs work that cannot be interrupted on a thread that the caller can walk away from.

use std::sync::mpsc;
use std::thread;
use std::time::Instant;

/// The result of `work`, if it comes by the deadline. The work goes on either way.
pub fn until<T: Send + 'static>(
    deadline: Instant,
    work: impl FnOnce() -> T + Send + 'static,
) -> Option<T> {
    let (sender, outcome) = mpsc::channel();
    thread::spawn(move || drop(sender.send(work())));
    outcome.recv_timeout(deadline.saturating_duration_since(Instant::now())).ok()
}
