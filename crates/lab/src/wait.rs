//! Waiting on conditions.

use std::fmt::Debug;
use std::time::{Duration, Instant};

/// How long anything may take. It is only ever reached by a failing test, so it allows for a
/// badly overloaded machine; `LAB_TIMEOUT` (seconds) shortens it while debugging.
pub(crate) fn timeout() -> Duration {
    let seconds = std::env::var("LAB_TIMEOUT")
        .map_or(120, |seconds| seconds.parse().expect("LAB_TIMEOUT is a number of seconds"));
    Duration::from_secs(seconds)
}

/// Repeats `attempt` until it succeeds. Its error is what was seen instead, for the panic.
#[track_caller]
pub fn wait_for<T, Seen: Debug>(what: &str, mut attempt: impl FnMut() -> Result<T, Seen>) -> T {
    let (start, timeout) = (Instant::now(), timeout());
    let mut pause = Duration::from_millis(2);
    loop {
        match attempt() {
            Ok(value) => return value,
            Err(seen) if start.elapsed() > timeout => {
                panic!("waited {timeout:?} in vain for: {what}\nlast seen: {seen:#?}")
            }
            Err(_) => std::thread::sleep(pause),
        }
        pause = (pause * 2).min(Duration::from_millis(100));
    }
}

/// Waits until `condition` holds.
#[track_caller]
pub fn wait_until(what: &str, mut condition: impl FnMut() -> bool) {
    wait_for(what, || if condition() { Ok(()) } else { Err(false) });
}

/// Waits until `observe` gives `expected`: an `assert_eq!` for state that takes a moment.
#[track_caller]
pub fn wait_eq<T: PartialEq<U> + Debug, U: Debug>(mut observe: impl FnMut() -> T, expected: U) {
    wait_for(&format!("{expected:?}"), || {
        let seen = observe();
        if seen == expected { Ok(()) } else { Err(seen) }
    });
}
