//! Runs work that cannot be interrupted on a thread that the caller can walk away from.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use desktop::{Cancel, Code, Error, Result};

/// How soon a cancellation is noticed.
const POLL_INTERVAL: Duration = Duration::from_millis(20);

/// Room for converting a deeply nested page. Only what is used gets committed.
const STACK_BYTES: usize = 64 << 20;

/// The result of `work`, unless `limit` passes or the call is cancelled first. `doing` completes
/// "could not …". The thread is new, so `work` may choose its own COM apartment or runtime.
pub(crate) fn within<T: Send + 'static>(
    doing: &str,
    limit: Duration,
    cancel: &Cancel,
    work: impl FnOnce() -> Result<T> + Send + 'static,
) -> Result<T> {
    cancel.check()?;
    let (sender, outcome) = mpsc::channel();
    let worker = thread::Builder::new()
        .stack_size(STACK_BYTES)
        .spawn(move || drop(sender.send(work())))
        .map_err(|error| Error::io(doing, &error))?;

    let start = Instant::now();
    while start.elapsed() < limit {
        match outcome.recv_timeout(POLL_INTERVAL) {
            Ok(result) => {
                // A command may exit next, which must not cut the thread's own ending short.
                let _ = worker.join();
                return result;
            }
            Err(RecvTimeoutError::Timeout) => cancel.check()?,
            Err(RecvTimeoutError::Disconnected) => {
                return Err(Code::Io.because(format!("could not {doing}: an internal error")));
            }
        }
    }
    Err(Code::Timeout.because(format!("could not {doing} within {limit:?}")))
}
