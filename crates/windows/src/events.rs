//! Passes on WinEvents as hints that something has changed.
//!
//! Each subscription has a thread and a queue of its own, so one app's flood delays no other. The
//! hooks are out of context: nothing is loaded into an app, and no app waits for us.

use std::cell::OnceCell;
use std::ops::RangeInclusive;
use std::os::windows::io::{AsRawHandle, FromRawHandle, OwnedHandle};
use std::sync::Arc;
use std::thread::{self, JoinHandle};

use desktop::{ChangeSink, Error, Result, Subscription, Window, WindowId};
use windows::Win32::Foundation::{HANDLE, HWND, WAIT_OBJECT_0};
use windows::Win32::System::Threading::{CreateEventW, INFINITE, SetEvent};
use windows::Win32::UI::Accessibility::{HWINEVENTHOOK, SetWinEventHook, UnhookWinEvent};
use windows::Win32::UI::WindowsAndMessaging as wm;

use crate::error::Context;
use crate::win32::Hwnd;

/// Both leave out `EVENT_OBJECT_LOCATIONCHANGE`, which comes with each step of the pointer.
const CONTENT_EVENTS: &[RangeInclusive<u32>] = &[
    wm::EVENT_OBJECT_CREATE..=wm::EVENT_OBJECT_STATECHANGE,
    wm::EVENT_OBJECT_NAMECHANGE..=wm::EVENT_OBJECT_VALUECHANGE,
];
const WINDOW_EVENTS: &[RangeInclusive<u32>] = &[
    wm::EVENT_SYSTEM_FOREGROUND..=wm::EVENT_SYSTEM_MINIMIZEEND,
    wm::EVENT_OBJECT_DESTROY..=wm::EVENT_OBJECT_HIDE,
    wm::EVENT_OBJECT_CLOAKED..=wm::EVENT_OBJECT_UNCLOAKED,
];
const ANY_PROCESS: u32 = 0;

thread_local! {
    /// A hook's callback is given nothing of ours, but runs on the thread that set the hook.
    static LISTENER: OnceCell<Listener> = const { OnceCell::new() };
}

struct Listener {
    /// `None` listens to top-level windows as such, and not to what is in them.
    window: Option<WindowId>,
    sink: ChangeSink,
}

/// Ends the listening thread when it is dropped.
struct Stopper {
    stop: Arc<OwnedHandle>,
    thread: Option<JoinHandle<()>>,
}

impl Drop for Stopper {
    fn drop(&mut self) {
        // SAFETY: the event is open.
        if unsafe { SetEvent(HANDLE(self.stop.as_raw_handle())) }.is_ok() {
            // A command may exit next, which must not cut the thread's own ending short.
            self.thread.take().map(JoinHandle::join);
        }
    }
}

/// Reports changes inside `window`.
pub fn subscribe_to_content(window: &Window, sink: ChangeSink) -> Result<Subscription> {
    subscribe(CONTENT_EVENTS, window.app.pid, Listener { window: Some(window.id), sink })
}

/// Reports windows that open, close or take the foreground.
pub fn subscribe_to_windows(sink: ChangeSink) -> Result<Subscription> {
    subscribe(WINDOW_EVENTS, ANY_PROCESS, Listener { window: None, sink })
}

fn subscribe(
    events: &'static [RangeInclusive<u32>],
    pid: u32,
    listener: Listener,
) -> Result<Subscription> {
    // SAFETY: the call takes no pointers, and the new handle is ours alone.
    let stop = unsafe {
        CreateEventW(None, true, false, None).map(|event| OwnedHandle::from_raw_handle(event.0))
    };
    let stop = Arc::new(stop.context("listen for changes")?);
    let awaited = Arc::clone(&stop);
    let listen = move || {
        LISTENER.with(|slot| _ = slot.set(listener));
        let hook = |range: &RangeInclusive<u32>| {
            let flags = wm::WINEVENT_OUTOFCONTEXT;
            let (first, last) = (*range.start(), *range.end());
            // SAFETY: the callback is static, and an out-of-context hook needs no module.
            unsafe { SetWinEventHook(first, last, None, Some(on_event), pid, 0, flags) }
        };
        let hooks: Vec<_> = events.iter().map(hook).collect();
        deliver_until(HANDLE(awaited.as_raw_handle()));
        for hook in hooks {
            // SAFETY: this thread set the hook. One that failed is null, which is refused.
            let _ = unsafe { UnhookWinEvent(hook) };
        }
    };
    let thread = (thread::Builder::new().name("app events".into()).spawn(listen))
        .map_err(|source| Error::io("listen for changes", &source))?;
    Ok(Box::new(Stopper { stop, thread: Some(thread) }))
}

/// Windows calls the hooks while this thread looks at its queue.
fn deliver_until(stop: HANDLE) {
    let mut message = wm::MSG::default();
    // SAFETY: the event is open, and `message` outlives the calls.
    unsafe {
        while wm::MsgWaitForMultipleObjects(Some(&[stop]), false, INFINITE, wm::QS_ALLINPUT).0
            == WAIT_OBJECT_0.0 + 1
        {
            let _ = wm::PeekMessageW(&mut message, None, 0, 0, wm::PM_REMOVE);
        }
    }
}

unsafe extern "system" fn on_event(
    _: HWINEVENTHOOK,
    _event: u32,
    source: HWND,
    object: i32,
    _child: i32,
    _thread: u32,
    _time: u32,
) {
    LISTENER.with(|slot| {
        let Some(Listener { window, sink }) = slot.get() else { return };
        let matters = match window {
            // What has been destroyed has no top-level window to tell.
            Some(window) => {
                let top_level = Hwnd::new(source).and_then(Hwnd::top_level);
                object != wm::OBJID_CARET.0 && top_level.is_none_or(|top| top.id() == *window)
            }
            None => object == wm::OBJID_WINDOW.0,
        };
        if matters {
            sink();
        }
    });
}
