//! What the deskhand servers on one desktop tell each other, in a file that ends with the login.

use std::fs::{File, TryLockError};
use std::os::unix::fs::{FileExt as _, OpenOptionsExt as _};
use std::time::{Duration, Instant};
use std::{io, thread};

use desktop::{Code, Error, Result};
use rustix::time::{ClockId, clock_gettime};

const LOCK_POLL_INTERVAL: Duration = Duration::from_millis(5);

/// How many numbers the file has: a process, a time, and room for what a shortcut or a drag holds.
const WORDS: usize = 16;

/// The latest input that a server sent.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Entry {
    pub pid: u32,
    /// When it had arrived, by [`now`]. While it is on its way, this is in the future.
    pub until: Duration,
    /// The evdev codes of the keys and buttons that it left down.
    pub held: Vec<u32>,
}

pub(super) struct Ledger(File);

/// The time on a clock that all processes share.
pub(super) fn now() -> Duration {
    clock_gettime(ClockId::Monotonic).try_into().unwrap_or_default()
}

impl Ledger {
    pub fn open() -> Result<Self> {
        let socket = desktop::wayland::socket();
        let name = format!("deskhand-{}.input", socket.file_name().unwrap_or_default().display());
        let mut options = File::options();
        options.read(true).write(true).create(true).mode(0o600);
        options.open(desktop::wayland::runtime_folder().join(name)).map(Self).map_err(failure)
    }

    pub fn read(&self) -> Entry {
        let mut words = [[0; 8]; WORDS];
        self.0.read_at(words.as_flattened_mut(), 0).ok();
        let [pid, until, held @ ..] = words.map(u64::from_ne_bytes);
        let held = held.into_iter().filter(|&code| code != 0).map(|code| code as u32);
        Entry { pid: pid as u32, until: Duration::from_micros(until), held: held.collect() }
    }

    /// Records input of our own.
    pub fn write(&self, until: Duration, held: &[u32]) -> Result<()> {
        let head = [std::process::id().into(), until.as_micros() as u64];
        let words = head.into_iter().chain(held.iter().map(|&code| code.into())).chain([0; WORDS]);
        let bytes = Vec::from_iter(words.take(WORDS).flat_map(u64::to_ne_bytes));
        self.0.write_all_at(&bytes, 0).map_err(failure)
    }

    /// Takes the right to send input, which lasts until this is dropped or the process dies.
    pub fn lock(deadline: Instant) -> Result<Self> {
        let own = Self::open()?;
        loop {
            match own.0.try_lock() {
                Ok(()) => return Ok(own),
                Err(TryLockError::Error(error)) => return Err(failure(error)),
                Err(_) if Instant::now() < deadline => thread::sleep(LOCK_POLL_INTERVAL),
                Err(_) => {
                    return Err(Code::Timeout.because(
                        "another deskhand server is sending input to this desktop; retry",
                    ));
                }
            }
        }
    }
}

fn failure(error: io::Error) -> Error {
    Error::io("use deskhand's file in XDG_RUNTIME_DIR", &error)
}
