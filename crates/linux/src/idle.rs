//! Learns from the scheduler that an app has nothing left to do.

use std::time::{Duration, Instant};
use std::{fs, thread};

const POLL_INTERVAL: Duration = Duration::from_micros(100);

/// An app that animates may never be idle, so it is only waited for this long.
const BUSY_TIMEOUT: Duration = Duration::from_millis(250);

/// An app that has answered a ping and works on for this many clock ticks is animating.
pub(crate) const WORK_LIMIT: u64 = 2;

/// When an app counts as idle.
#[derive(Clone, Copy, Default)]
pub(crate) struct Idle {
    /// How long it has to stay asleep.
    pub quiet: Duration,
    /// After how many clock ticks of work, at 10 ms each, it is taken to be always busy.
    pub work_limit: Option<u64>,
}

impl Idle {
    /// Input makes a process runnable, so once it sleeps again the input has been handled. False
    /// if the process is still stopped at the deadline. `sync` makes a round trip to the window system.
    pub fn wait<E>(
        self,
        pid: u32,
        deadline: Instant,
        sync: impl Fn() -> Result<(), E>,
    ) -> Result<bool, E> {
        let timeout = deadline.min(Instant::now() + BUSY_TIMEOUT);
        let mut first_ticks = None;
        while let Some(sample) = Sample::read(pid) {
            let worked = sample.ticks.saturating_sub(*first_ticks.get_or_insert(sample.ticks));
            let stays_busy =
                Instant::now() >= timeout || self.work_limit.is_some_and(|limit| worked >= limit);
            match sample.state {
                'T' | 't' if Instant::now() >= deadline => return Ok(false),
                'T' | 't' => thread::sleep(10 * POLL_INTERVAL),
                _ if stays_busy => break,
                'R' | 'D' => thread::sleep(POLL_INTERVAL),
                _ => {
                    // It may only be waiting for a reply, as when Xlib reloads the keymap. The window
                    // system serves all waiting clients between two of our round trips.
                    sync()?;
                    sync()?;
                    thread::sleep(self.quiet);
                    if Sample::read(pid) == Some(sample) {
                        break;
                    }
                }
            }
        }
        Ok(true)
    }
}

/// One of a process's threads.
pub(crate) struct Thread {
    pid: u32,
    id: u32,
}

impl Thread {
    /// The first whose name starts with `name`. The kernel keeps 15 bytes of a name.
    pub fn named(pid: u32, name: &str) -> Option<Self> {
        let mut threads = fs::read_dir(format!("/proc/{pid}/task")).ok()?.flatten();
        let is_it = |thread: &fs::DirEntry| {
            fs::read_to_string(thread.path().join("comm")).is_ok_and(|own| own.starts_with(name))
        };
        Some(Self { pid, id: threads.find(is_it)?.file_name().to_str()?.parse().ok()? })
    }

    /// Whether it is running, or waiting for its turn to.
    pub fn has_work(&self) -> bool {
        Sample::of(self).is_some_and(|sample| matches!(sample.state, 'R' | 'D'))
    }
}

/// A thread at one moment.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Sample {
    state: char,
    ticks: u64,
    /// How many times it has gone to sleep.
    sleeps: u64,
}

impl Sample {
    fn read(pid: u32) -> Option<Self> {
        Self::of(&Thread { pid, id: pid })
    }

    fn of(Thread { pid, id }: &Thread) -> Option<Self> {
        let read = |file| fs::read_to_string(format!("/proc/{pid}/task/{id}/{file}")).ok();
        let (stat, status) = (read("stat")?, read("status")?);
        // The fields that follow the name, which may hold anything. See proc_pid_stat(5).
        let fields: Vec<_> = stat.rsplit_once(") ")?.1.split(' ').collect();
        let number = |index: usize| fields.get(index)?.parse::<u64>().ok();
        let sleeps = status.lines().find_map(|line| line.strip_prefix("voluntary_ctxt_switches:"));
        Some(Self {
            state: fields.first()?.chars().next()?,
            ticks: number(11)? + number(12)?,
            sleeps: sleeps.and_then(|count| count.trim().parse().ok()).unwrap_or(0),
        })
    }
}
