//! Threads that call into other apps, so that their callers can give up on time.
//!
//! A call into a hung app cannot be interrupted. Its worker is left to it and another is started,
//! up to a limit for each app and one for all.

use std::collections::{HashMap, VecDeque};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use desktop::{Code, Error, Result};
use parking_lot::{Condvar, Mutex};
use windows::Win32::System::Com::{COINIT_MULTITHREADED, CoIncrementMTAUsage, CoInitializeEx};

use crate::error;

/// Leaves room for reads while presses wait on nested modal dialogs.
const PER_APP: usize = 6;
const TOTAL: usize = 96;
const IDLE_LIFE: Duration = Duration::from_secs(60);

type Job = (u32, Box<dyn FnOnce() + Send>);

/// A pool of threads in COM's multithreaded apartment.
#[derive(Default)]
pub struct Workers(Arc<Pool>);

#[derive(Default)]
struct Pool {
    state: Mutex<State>,
    job_queued: Condvar,
    job_ended: Condvar,
}

#[derive(Default)]
struct State {
    queue: VecDeque<Job>,
    idle: usize,
    jobs_by_app: HashMap<u32, usize>,
}

/// The result of a job that has started.
pub struct Pending<T>(Receiver<Result<T>>);

impl Workers {
    /// Starts `job`, which calls into the process `app`, as soon as that has a worker to spare.
    pub fn start<T: Send + 'static>(
        &self,
        app: u32,
        deadline: Instant,
        job: impl FnOnce() -> Result<T> + Send + 'static,
    ) -> Result<Pending<T>> {
        let mut state = self.0.state.lock();
        while !state.has_room_for(app) {
            if self.0.job_ended.wait_until(&mut state, deadline).timed_out() {
                return Err(error::unresponsive());
            }
        }
        if state.idle <= state.queue.len() {
            let pool = Arc::clone(&self.0);
            std::thread::Builder::new()
                .name("accessibility".into())
                .spawn(move || pool.work())
                .map_err(|source| Error::io("start a thread", &source))?;
        }
        let (sender, receiver) = mpsc::channel();
        *state.jobs_by_app.entry(app).or_default() += 1;
        state.queue.push_back((app, Box::new(move || drop(sender.send(job())))));
        self.0.job_queued.notify_one();
        Ok(Pending(receiver))
    }
}

impl State {
    fn has_room_for(&self, app: u32) -> bool {
        self.jobs_by_app.get(&app).is_none_or(|&jobs| jobs < PER_APP)
            && self.jobs_by_app.values().sum::<usize>() < TOTAL
    }
}

impl Pool {
    fn work(&self) {
        // SAFETY: the thread is new, and neither call takes a pointer. The usage count keeps the
        // apartment, and so every stored element, alive after the last idle worker has ended.
        unsafe {
            let _ = CoIncrementMTAUsage();
            let _ = CoInitializeEx(None, COINIT_MULTITHREADED);
        }
        while let Some((app, job)) = self.next_job() {
            // The caller learns of a panic from the closed channel.
            let _ = catch_unwind(AssertUnwindSafe(job));
            let mut state = self.state.lock();
            state.jobs_by_app.entry(app).and_modify(|jobs| *jobs -= 1);
            state.jobs_by_app.retain(|_, jobs| *jobs > 0);
            self.job_ended.notify_all();
        }
    }

    fn next_job(&self) -> Option<Job> {
        let mut state = self.state.lock();
        state.idle += 1;
        self.job_queued.wait_while_for(&mut state, |state| state.queue.is_empty(), IDLE_LIFE);
        state.idle -= 1;
        state.queue.pop_front()
    }
}

impl<T> Pending<T> {
    /// The job's result, or `UNRESPONSIVE` at `deadline`.
    pub fn finish(self, deadline: Instant) -> Result<T> {
        self.wait(deadline).unwrap_or_else(|| Err(error::unresponsive()))
    }

    /// The job's result, or `None` if it is still running at `until`.
    pub fn wait(&self, until: Instant) -> Option<Result<T>> {
        match self.0.recv_timeout(until.saturating_duration_since(Instant::now())) {
            Ok(result) => Some(result),
            Err(RecvTimeoutError::Timeout) => None,
            Err(RecvTimeoutError::Disconnected) => {
                Some(Err(Code::Io.because("a worker failed; the server's log has the cause")))
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Barrier;

    use super::*;

    fn later() -> Instant {
        Instant::now() + Duration::from_secs(120)
    }

    impl Workers {
        fn run<T: Send + 'static>(
            &self,
            app: u32,
            deadline: Instant,
            job: impl FnOnce() -> Result<T> + Send + 'static,
        ) -> Result<T> {
            self.start(app, deadline, job)?.finish(deadline)
        }
    }

    #[test]
    fn a_hung_app_holds_only_its_own_share_and_gets_it_back() {
        let workers = Workers::default();
        let thaw = Arc::new(Barrier::new(PER_APP + 1));
        for _ in 0..2 * TOTAL {
            let thaw = Arc::clone(&thaw);
            let hung = workers.run(1, Instant::now(), move || Ok(thaw.wait()));
            assert_eq!(hung.unwrap_err().code, Code::Unresponsive);
        }
        assert_eq!(workers.0.state.lock().jobs_by_app[&1], PER_APP);
        assert_eq!(workers.run(2, later(), || Ok("other")), Ok("other"));

        thaw.wait();
        assert_eq!(workers.run(1, later(), || Ok("thawed")), Ok("thawed"));
    }

    #[test]
    fn a_panic_is_an_error_and_frees_its_place() {
        let workers = Workers::default();
        for _ in 0..=PER_APP {
            let failed = workers.run::<()>(1, later(), || std::panic::resume_unwind(Box::new(())));
            assert_eq!(failed.unwrap_err().code, Code::Io);
        }
    }
}
