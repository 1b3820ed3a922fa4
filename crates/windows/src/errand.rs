//! One-off COM work that may never finish, such as a call into a shell extension.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Instant;

use desktop::{Code, Error, Result};
use windows::Win32::System::Com::{
    COINIT, COINIT_DISABLE_OLE1DDE, CoIncrementMTAUsage, CoInitializeEx, CoUninitialize,
};

/// More errands than this at once means that they are stuck.
const MOST_RUNNING: usize = 16;

static RUNNING: AtomicUsize = AtomicUsize::new(0);

/// One of the places for a running errand.
struct Place(());

impl Place {
    fn take() -> Option<Self> {
        let place = Self(());
        (RUNNING.fetch_add(1, Ordering::Relaxed) < MOST_RUNNING).then_some(place)
    }
}

impl Drop for Place {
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
    let place = Place::take().ok_or_else(|| {
        Code::Unresponsive.because(format!("could not {doing}: earlier requests are still stuck"))
    })?;
    let (reply, outcome) = mpsc::channel();
    let errand = move || {
        let _place = place;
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
    (thread::Builder::new().name("errand".into()).spawn(errand))
        .map_err(|source| Error::io(doing, &source))?;
    match outcome.recv_timeout(deadline.saturating_duration_since(Instant::now())) {
        Ok(result) => result,
        Err(RecvTimeoutError::Timeout) => Err(Code::Unresponsive.because(format!(
            "could not {doing} in time; Windows may still do it, so look before trying again"
        ))),
        Err(RecvTimeoutError::Disconnected) => Err(Code::Io.because(format!("could not {doing}"))),
    }
}
