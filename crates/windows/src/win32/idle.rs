//! Learning that an app has worked through its queue.
//!
//! A sent message overtakes queued input, so its answer proves little. `WM_PAINT` is the opposite:
//! a thread gets it only when no input or posted message is left. So one pixel is marked for
//! repainting, and the queue has been drained once that mark is gone.

use std::time::{Duration, Instant};

use desktop::{Code, Result};
use windows::Win32::Foundation::RECT;
use windows::Win32::Graphics::Gdi::{GetUpdateRect, RDW_INVALIDATE, RDW_NOCHILDREN, RedrawWindow};
use windows::Win32::UI::WindowsAndMessaging::WM_NULL;

use super::Hwnd;

/// An app that animates always has something to paint. It counts as idle after this many answers.
const ANSWER_LIMIT: usize = 200;
const PAUSE: Duration = Duration::from_micros(500);

/// Returns once the thread of `window` has handled all that is queued now, or the window is gone.
pub fn await_idle(window: Hwnd, deadline: Instant) -> Result<()> {
    // A frame that its children cover has no pixel to paint, and the focus may be another thread's.
    let focus = Hwnd::new(window.thread_info().hwndFocus).filter(|&focus| focus != window);
    let watched: Vec<_> = [window].into_iter().chain(focus).collect();
    watched.iter().copied().for_each(mark);
    for _ in 0..ANSWER_LIMIT {
        let drained = !watched.iter().copied().any(is_marked);
        match window.send(WM_NULL, 0, 0, deadline) {
            Ok(_) if drained => break,
            Ok(_) if watched.iter().copied().any(is_marked) => std::thread::sleep(PAUSE),
            Ok(_) => {}
            Err(error) if error.code == Code::Unresponsive => return Err(error),
            Err(_) => break,
        }
    }
    Ok(())
}

fn mark(window: Hwnd) {
    let pixel = RECT { left: 0, top: 0, right: 1, bottom: 1 };
    let flags = RDW_INVALIDATE | RDW_NOCHILDREN;
    // SAFETY: `pixel` outlives the call.
    let _ = unsafe { RedrawWindow(Some(window.raw()), Some(&pixel), None, flags) };
}

fn is_marked(window: Hwnd) -> bool {
    // SAFETY: the call is given no pointers.
    window.is_visible() && unsafe { GetUpdateRect(window.raw(), None, false) }.as_bool()
}
