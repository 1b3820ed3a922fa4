//! Keeps the main thread for AppKit, which works on no other.

use std::process::ExitCode;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{OnceLock, mpsc};
use std::{panic, thread};

use desktop::{Code, Result};
use dispatch2::DispatchQueue;
use objc2::MainThreadMarker;
use objc2::rc::autoreleasepool;
use objc2::runtime::AnyObject;
use objc2_app_kit::{
    NSApplication, NSApplicationActivationPolicy, NSEvent, NSEventMask, NSEventModifierFlags,
    NSEventType,
};
use objc2_foundation::{
    NSActivityOptions, NSDate, NSDefaultRunLoopMode, NSDictionary, NSPoint, NSProcessInfo,
    NSUserDefaults, ns_string,
};

/// As much as the main thread has.
const STACK_BYTES: usize = 8 << 20;

/// Wakes the main thread from its first wait: for AppKit, or because the program has ended.
static WAKER: OnceLock<mpsc::Sender<()>> = OnceLock::new();
static HAS_ENDED: AtomicBool = AtomicBool::new(false);

/// Runs `program` on a thread of its own, while the main thread, which has to be the caller, serves
/// the back end. AppKit starts only if the program connects to the desktop.
pub fn run(program: fn() -> ExitCode) -> ExitCode {
    let main = MainThreadMarker::new().expect("`run` is called on the main thread");
    let (waker, woken) = mpsc::channel();
    WAKER.set(waker).expect("`run` is called once");
    let worker = thread::Builder::new().stack_size(STACK_BYTES).spawn(move || {
        let outcome = panic::catch_unwind(program);
        HAS_ENDED.store(true, Ordering::SeqCst);
        _ = wake();
        soon(interrupt);
        outcome
    });
    let worker = worker.expect("a process can start its second thread");
    if woken.recv().is_ok() && !HAS_ENDED.load(Ordering::SeqCst) {
        autoreleasepool(|_| serve(main));
    }
    worker.join().flatten().unwrap_or_else(|panic| panic::resume_unwind(panic))
}

/// Returns once the main thread takes work.
pub fn start_app_kit() -> Result<()> {
    wake().map(|()| now(drop))
}

fn wake() -> Result<()> {
    WAKER.get().and_then(|waker| waker.send(()).ok()).ok_or_else(|| {
        Code::DesktopUnavailable.because("this program does not lend its main thread to AppKit")
    })
}

/// Runs `work` on the main thread, and waits for it. Nothing there may wait for another app.
pub fn now<T: Send>(work: impl FnOnce(MainThreadMarker) -> T + Send) -> T {
    dispatch2::run_on_main(|main| autoreleasepool(|_| work(main)))
}

/// Queues `work` for the main thread.
pub fn soon(work: impl FnOnce(MainThreadMarker) + Send + 'static) {
    DispatchQueue::main().exec_async(|| now(work));
}

/// Runs the event loop, which also empties the main queue and keeps `NSScreen` and `NSWorkspace`
/// up to date.
fn serve(main: MainThreadMarker) {
    // AppKit would take our command line for documents to open.
    let no: &AnyObject = ns_string!("NO");
    let defaults = NSDictionary::from_slices(&[ns_string!("NSTreatUnknownArgumentsAsOpen")], &[no]);
    // SAFETY: the dictionary holds only strings, which are property list objects.
    unsafe { NSUserDefaults::standardUserDefaults().registerDefaults(&defaults) };

    let app = NSApplication::sharedApplication(main);
    app.setActivationPolicy(NSApplicationActivationPolicy::Accessory);
    app.finishLaunching();
    // App Nap would slow the event tap, and with it all of the person's input.
    let _awake = NSProcessInfo::processInfo().beginActivityWithOptions_reason(
        NSActivityOptions::UserInitiatedAllowingIdleSystemSleep,
        ns_string!("Operating the desktop"),
    );
    // SAFETY: Foundation sets the constant as it loads.
    let mode = unsafe { NSDefaultRunLoopMode };
    let never = NSDate::distantFuture();
    while !HAS_ENDED.load(Ordering::SeqCst) {
        autoreleasepool(|_| {
            let any = NSEventMask::Any;
            let event =
                app.nextEventMatchingMask_untilDate_inMode_dequeue(any, Some(&never), mode, true);
            if let Some(event) = event {
                app.sendEvent(&event);
            }
        });
    }
}

/// Only an event ends the wait for one.
fn interrupt(main: MainThreadMarker) {
    let event = NSEvent::otherEventWithType_location_modifierFlags_timestamp_windowNumber_context_subtype_data1_data2(
        NSEventType::ApplicationDefined, NSPoint::ZERO, NSEventModifierFlags::empty(), 0.0, 0, None, 0, 0, 0,
    );
    if let Some(event) = event {
        NSApplication::sharedApplication(main).postEvent_atStart(&event, true);
    }
}
