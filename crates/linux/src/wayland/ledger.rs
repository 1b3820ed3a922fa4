//! What the deskhand servers on one desktop tell each other, in a file that ends with the login.

use std::fs::{File, TryLockError};
use std::os::unix::fs::{FileExt as _, OpenOptionsExt as _};
use std::time::{Duration, Instant};
use std::{io, thread};

use desktop::{Code, Error, Result};
use rustix::time::{ClockId, clock_gettime};

const LOCK_POLL_INTERVAL: Duration = Duration::from_millis(5);

/// The latest input that a server sent.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Entry {
    pub pid: u32,
    /// When it had arrived, by [`now`]. While it is on its way, this is in the future.
    pub until: Duration,
    /// Whether it left a mouse button down.
    pub holds_button: bool,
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
        let mut words = [[0; 8]; 3];
        self.0.read_at(words.as_flattened_mut(), 0).ok();
        let [pid, until, holds_button] = words.map(u64::from_ne_bytes);
        Entry {
            pid: pid as u32,
            until: Duration::from_micros(until),
            holds_button: holds_button != 0,
        }
    }

    pub fn write(&self, Entry { pid, until, holds_button }: Entry) -> Result<()> {
        let words = [pid.into(), until.as_micros() as u64, holds_button.into()];
        self.0.write_all_at(words.map(u64::to_ne_bytes).as_flattened(), 0).map_err(failure)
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
