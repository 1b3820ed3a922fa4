//! Taking turns with the other deskhand servers of this session.

use std::time::Instant;

use desktop::{Code, Result};
use windows::Win32::Foundation::{WAIT_ABANDONED, WAIT_OBJECT_0, WAIT_TIMEOUT};
use windows::Win32::System::Threading::{
    CreateMutexExW, ReleaseMutex, SYNCHRONIZATION_SYNCHRONIZE, WaitForSingleObject,
};
use windows_core::w;

use crate::error::{self, Context};
use crate::handle::OwnedHandle;
use crate::pump;

/// The sole right to send input, held as a named mutex.
pub struct InputLock(OwnedHandle);

impl InputLock {
    /// Waits for the server that has the lock to finish, or to die.
    pub fn take(deadline: Instant) -> Result<Self> {
        // Asking only to wait lets us open a mutex that an elevated server made.
        let access = SYNCHRONIZATION_SYNCHRONIZE.0;
        // SAFETY: the name is a literal, and the new handle is ours alone.
        let mutex = unsafe {
            CreateMutexExW(None, w!(r"Local\deskhand-input"), 0, access)
                .map(|handle| OwnedHandle::new(handle))
        }
        .context("open the lock that deskhand servers share")?;
        // SAFETY: the handle is open.
        match unsafe { WaitForSingleObject(mutex.raw(), pump::milliseconds_until(deadline)) } {
            WAIT_OBJECT_0 | WAIT_ABANDONED => Ok(Self(mutex)),
            WAIT_TIMEOUT => Err(Code::Timeout
                .because("another deskhand server is sending input; try again when it is done")),
            _ => Err(error::last("wait for other deskhand servers")),
        }
    }
}

impl Drop for InputLock {
    fn drop(&mut self) {
        // SAFETY: the handle is open. The guard is never sent to another thread.
        let _ = unsafe { ReleaseMutex(self.0.raw()) };
    }
}

#[cfg(test)]
mod tests {
    use std::thread;
    use std::time::Duration;

    use super::*;

    fn far_off() -> Instant {
        Instant::now() + Duration::from_secs(60)
    }

    #[test]
    fn the_lock_excludes_others_until_it_is_dropped_or_its_holder_dies() {
        let held = InputLock::take(far_off()).unwrap();
        let refusal = thread::spawn(|| InputLock::take(Instant::now()).err()).join().unwrap();
        assert_eq!(refusal.map(|error| error.code), Some(Code::Timeout));
        drop(held);
        thread::spawn(|| std::mem::forget(InputLock::take(far_off()).unwrap())).join().unwrap();
        assert!(InputLock::take(far_off()).is_ok());
    }
}
