//! Taking turns with the user's other deskhand servers.

use std::fs::{File, TryLockError};
use std::path::Path;
use std::thread;
use std::time::{Duration, Instant};

use desktop::{Code, Error, Result};

const POLL: Duration = Duration::from_millis(2);

/// The sole right to what one is `doing`, which lasts until the file is closed or the process dies.
pub fn take(lock: &Path, doing: &str, deadline: Instant) -> Result<File> {
    let failed = |error| Error::io(format_args!("lock {}", lock.display()), &error);
    let file = File::create(lock).map_err(failed)?;
    loop {
        match file.try_lock() {
            Ok(()) => return Ok(file),
            Err(TryLockError::Error(error)) => return Err(failed(error)),
            Err(TryLockError::WouldBlock) if Instant::now() < deadline => thread::sleep(POLL),
            Err(TryLockError::WouldBlock) => {
                return Err(Code::Timeout.because(format!(
                    "another deskhand server is {doing}; retry when it is done"
                )));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_lock_excludes_others_until_it_is_dropped() {
        let folder = tempfile::tempdir().unwrap();
        let lock = folder.path().join("input.lock");
        let held = take(&lock, "typing", Instant::now()).unwrap();
        assert_eq!(take(&lock, "typing", Instant::now()).unwrap_err().code, Code::Timeout);
        drop(held);
        assert!(take(&lock, "typing", Instant::now() + Duration::from_secs(60)).is_ok());
    }
}
