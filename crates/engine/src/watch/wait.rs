//! The one wait. Events only say when to look again: what the look reads is the truth.

use std::time::{Duration, Instant};

use desktop::{App, Backend, Result};

use super::{ChangeFeed, Clock};
use crate::control::Permit;

/// The poll behind the events starts quick, for apps that send none, and slows down.
const FIRST_POLL: Duration = Duration::from_millis(2);
const SLOWEST_POLL: Duration = Duration::from_millis(200);

/// An app is at work if it used this share of a processor over this long.
const WORKING_SHARE: f64 = 0.3;
const WORK_SAMPLE: Duration = Duration::from_millis(150);

/// How a wait on an app ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Waited<T> {
    Answered(T),
    /// The app has nothing left to do, so the answer is not coming.
    Idle,
    /// The app was still at work when the time ran out.
    Busy,
}

/// One call's means of waiting.
pub(crate) struct Waiter<'a> {
    backend: &'a Backend,
    clock: &'a dyn Clock,
    permit: &'a Permit,
    pub feed: ChangeFeed<'a>,
}

impl<'a> Waiter<'a> {
    pub fn new(backend: &'a Backend, clock: &'a dyn Clock, permit: &'a Permit) -> Self {
        Self { backend, clock, permit, feed: ChangeFeed::new(backend, permit.waker()) }
    }

    pub fn now(&self) -> Instant {
        self.clock.now()
    }

    /// Lets `duration` pass, whatever changes meanwhile.
    pub fn pause(&self, duration: Duration) -> Result<()> {
        let end = self.now() + duration;
        while let Some(left) = self.time_until(end) {
            self.clock.sleep(self.permit, left)?;
        }
        self.permit.check()
    }

    /// Asks `probe` until it has an answer, and once more when `timeout` has passed.
    pub fn wait<T>(
        &self,
        timeout: Duration,
        probe: impl FnMut() -> Result<Option<T>>,
    ) -> Result<Option<T>> {
        self.wait_polling(timeout, SLOWEST_POLL, probe)
    }

    /// Like [`Self::wait`], with up to `slowest_poll` between looks.
    pub fn wait_polling<T>(
        &self,
        timeout: Duration,
        slowest_poll: Duration,
        mut probe: impl FnMut() -> Result<Option<T>>,
    ) -> Result<Option<T>> {
        let (end, mut interval) = (self.now() + timeout, FIRST_POLL.min(slowest_poll));
        loop {
            let started = self.now();
            if let Some(answer) = probe()? {
                return Ok(Some(answer));
            }
            let Some(left) = self.time_until(end) else { return Ok(None) };
            self.feed.listen();
            // An app that floods us with events would otherwise be read without a break.
            let rest = (self.now() - started).max(interval / 4).min(interval).min(left);
            self.pause(rest)?;
            self.clock.sleep(self.permit, interval.min(left) - rest)?;
            // An app that has been heard from will say when to look again.
            let growth = if self.feed.count() > 0 { 2.0 } else { 1.5 };
            interval = interval.mul_f32(growth).min(slowest_poll);
        }
    }

    /// Like [`Self::wait`] for `least`, and on to `most` while `app` is at work. A browser takes
    /// input in one process and deals with it in another, so only that shows whether it has.
    pub fn wait_on<T>(
        &self,
        app: &App,
        [least, most]: [Duration; 2],
        mut probe: impl FnMut() -> Result<Option<T>>,
    ) -> Result<Waited<T>> {
        let end = self.now() + most;
        if let Some(answer) = self.wait(least.saturating_sub(WORK_SAMPLE), &mut probe)? {
            return Ok(Waited::Answered(answer));
        }
        let sample = || (self.now(), self.backend.windows.processor_time(app).unwrap_or_default());
        loop {
            // Answering a probe is work too, so the app is left alone while it is sampled.
            let (started, used_before) = sample();
            self.pause(WORK_SAMPLE)?;
            let (ended, used) = sample();
            if let Some(answer) = probe()? {
                return Ok(Waited::Answered(answer));
            }
            if used.saturating_sub(used_before) < (ended - started).mul_f64(WORKING_SHARE) {
                return Ok(Waited::Idle);
            }
            if ended >= end {
                return Ok(Waited::Busy);
            }
        }
    }

    fn time_until(&self, end: Instant) -> Option<Duration> {
        end.checked_duration_since(self.now()).filter(|left| !left.is_zero())
    }
}
