//! Time, behind a trait so that tests can run it themselves.

use std::time::{Duration, Instant};

use desktop::Result;

use crate::control::Permit;

pub(crate) trait Clock: Send + Sync {
    fn now(&self) -> Instant;

    /// Lets up to `duration` pass. A change ends it early, and a cancellation or takeover fails it.
    fn sleep(&self, permit: &Permit, duration: Duration) -> Result<()>;

    /// Lets `duration` pass, within a request that has a deadline of its own.
    fn pause(&self, duration: Duration);
}

pub(crate) struct SystemClock;

impl Clock for SystemClock {
    fn now(&self) -> Instant {
        Instant::now()
    }

    fn sleep(&self, permit: &Permit, duration: Duration) -> Result<()> {
        permit.sleep(duration)
    }

    fn pause(&self, duration: Duration) {
        std::thread::sleep(duration);
    }
}
