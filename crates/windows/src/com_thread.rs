//! One-off COM work that may never finish, such as a call into a shell extension.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Instant;

use desktop::{Code, Error, Result};
use windows::Win32::System::Com::{
    COINIT, COINIT_DISABLE_OLE1DDE, CoIncrementMTAUsage, CoInitializeEx, CoUninitialize,
};

/// More threads than this at once means that they are stuck.
const MOST_RUNNING: usize = 16;

static RUNNING: AtomicUsize = AtomicUsize::new(0);

/// One of the slots for a running thread.
struct Slot(());

impl Slot {
    fn take() -> Option<Self> {
        let slot = Self(());
        (RUNNING.fetch_add(1, Ordering::Relaxed) < MOST_RUNNING).then_some(slot)
    }
}

impl Drop for Slot {
    fn drop(&mut self) {
        RUNNING.fetch_sub(1, Ordering::Relaxed);
    }
}

/// Runs `work` on a new thread in `apartment`, and stops waiting for it at `deadline`. `doing`
/// completes "could not …".
pub fn run<T: Send + 'static>(
    doing: &str,
    apartment: COINIT,
    deadline: Instant,
    work: impl FnOnce() -> Result<T> + Send + 'static,
) -> Result<T> {
    let slot = Slot::take().ok_or_else(|| {
        Code::Unresponsive.because(format!("could not {doing}: earlier requests are still stuck"))
    })?;
    let (reply, outcome) = mpsc::channel();
    let body = move || {
        let _slot = slot;
        // SAFETY: the thread is new, and neither call takes a pointer. The usage count keeps COM
        // loaded afterwards, which the cached WinRT factories rely on.
        let joined = unsafe {
            let _ = CoIncrementMTAUsage();
            CoInitializeEx(None, apartment | COINIT_DISABLE_OLE1DDE).is_ok()
        };
        let _ = reply.send(work());
        if joined {
            // SAFETY: `work` has dropped its interfaces.
            unsafe { CoUninitialize() };
        }
    };
    (thread::Builder::new().name("com".into()).spawn(body))
        .map_err(|source| Error::io(doing, &source))?;
    match outcome.recv_timeout(deadline.saturating_duration_since(Instant::now())) {
        Ok(result) => result,
        Err(RecvTimeoutError::Timeout) => Err(Code::Unresponsive.because(format!(
            "could not {doing} in time; Windows may still do it, so look before trying again"
        ))),
        Err(RecvTimeoutError::Disconnected) => Err(Code::Io.because(format!("could not {doing}"))),
    }
}
