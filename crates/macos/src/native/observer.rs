//! Passes on an app's accessibility notifications as hints that it has changed.
//!
//! Each subscription has a thread and a run loop of its own, so a hung or flooding app delays no
//! other.

use std::ffi::c_void;
use std::ptr::{self, NonNull};
use std::sync::Arc;
use std::thread;

use desktop::{ChangeSink, Subscription};
use objc2_application_services::{AXObserver, AXUIElement};
use objc2_core_foundation::{CFRunLoop, CFRunLoopRunResult, CFString, kCFRunLoopDefaultMode};

use super::convert::owned;

/// Asked of the app's element, each covers all that is in the app.
const NOTIFICATIONS: [&str; 21] = [
    "AXValueChanged",
    "AXFocusedUIElementChanged",
    "AXTitleChanged",
    "AXCreated",
    "AXUIElementDestroyed",
    "AXLayoutChanged",
    "AXSelectedChildrenChanged",
    "AXSelectedRowsChanged",
    "AXFocusedWindowChanged",
    "AXMenuOpened",
    "AXMenuClosed",
    "AXSelectedTextChanged",
    "AXRowCountChanged",
    "AXLoadComplete",
    "AXWindowCreated",
    "AXSheetCreated",
    "AXWindowMoved",
    "AXWindowResized",
    "AXWindowMiniaturized",
    "AXApplicationActivated",
    "AXApplicationDeactivated",
];

/// How long the thread may outlive its subscription, and how long a hung app may hold a request.
const TIMEOUT_SECONDS: f32 = 0.25;

/// Calls `sink` on each notification from the process `pid`.
pub fn subscribe(pid: u32, sink: ChangeSink) -> Subscription {
    let subscription = Arc::new(());
    let alive = Arc::downgrade(&subscription);
    thread::spawn(move || listen(pid.cast_signed(), &sink, || alive.strong_count() > 0));
    Box::new(subscription)
}

fn listen(pid: i32, sink: &ChangeSink, is_wanted: impl Fn() -> bool) -> Option<()> {
    let mut created = ptr::null_mut();
    // SAFETY: the callback is static. The out-pointer is left null, or gets a reference of ours.
    let observer = unsafe {
        AXObserver::create(pid, Some(on_notification), NonNull::from(&mut created));
        owned(created.cast_const())
    }?;
    // SAFETY: any number makes a handle, and the timeout is positive. `sink` outlives the observer,
    // whose callback runs only on this thread. Core Foundation sets the mode as it loads.
    let (source, mode) = unsafe {
        let app = AXUIElement::new_application(pid);
        app.set_messaging_timeout(TIMEOUT_SECONDS);
        for name in NOTIFICATIONS.into_iter().take_while(|_| is_wanted()) {
            let context = ptr::from_ref(sink).cast_mut().cast();
            observer.add_notification(&app, &CFString::from_str(name), context);
        }
        (observer.run_loop_source(), kCFRunLoopDefaultMode)
    };
    let run_loop = CFRunLoop::current()?;
    run_loop.add_source(Some(&source), mode);
    // The loop finishes at once when the app has quit and taken the source with it.
    let run = || CFRunLoop::run_in_mode(mode, TIMEOUT_SECONDS.into(), false);
    while is_wanted() && run() != CFRunLoopRunResult::Finished {}
    run_loop.remove_source(Some(&source), mode);
    Some(())
}

unsafe extern "C-unwind" fn on_notification(
    _: NonNull<AXObserver>,
    _: NonNull<AXUIElement>,
    _: NonNull<CFString>,
    context: *mut c_void,
) {
    // SAFETY: `listen` gave its sink as the context, and is still running.
    let sink = unsafe { &*context.cast::<ChangeSink>() };
    sink();
}
