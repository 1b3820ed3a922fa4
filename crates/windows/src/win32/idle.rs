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

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicUsize, Ordering};
    use std::sync::{Arc, mpsc};

    use windows::Win32::UI::WindowsAndMessaging::{
        DispatchMessageW, GetMessageW, MSG, SWP_NOACTIVATE, SWP_SHOWWINDOW, SetWindowPos, WM_APP,
        WM_QUIT, WS_EX_TOPMOST,
    };
    use windows_core::w;

    use super::*;
    use crate::pump::{OwnWindow, default_procedure};

    #[test]
    fn a_slow_app_is_awaited_until_its_queue_is_empty() {
        let handled = Arc::new(AtomicUsize::new(0));
        let (opened, window) = mpsc::channel();
        let count = Arc::clone(&handled);
        let app = std::thread::spawn(move || {
            let own =
                OwnWindow::new(w!("Slow"), Some(default_procedure), WS_EX_TOPMOST, None).unwrap();
            let mut message = MSG::default();
            // SAFETY: the window is this thread's, and `message` outlives the calls.
            unsafe {
                SetWindowPos(own.raw(), None, 0, 0, 50, 50, SWP_SHOWWINDOW | SWP_NOACTIVATE)
                    .unwrap();
                opened.send(Hwnd::new(own.raw()).unwrap()).unwrap();
                while GetMessageW(&mut message, None, 0, 0).as_bool() {
                    if message.message == WM_APP {
                        // The app's own slowness, which leaves a sent message time to overtake.
                        std::thread::sleep(Duration::from_millis(5));
                        count.fetch_add(1, Ordering::SeqCst);
                    }
                    DispatchMessageW(&message);
                }
            }
        });
        let window = window.recv().unwrap();
        (0..30).for_each(|_| window.post(WM_APP, 0, 0).unwrap());

        await_idle(window, Instant::now() + Duration::from_secs(120)).unwrap();
        assert_eq!(handled.load(Ordering::SeqCst), 30);

        window.post(WM_QUIT, 0, 0).unwrap();
        app.join().unwrap();
        assert_eq!(await_idle(window, Instant::now() + Duration::from_secs(120)), Ok(()));
    }
}
