//! Watches the person through an event tap.
//!
//! All input of the session waits for the tap, so it has a thread and a run loop to itself, and
//! passes what it sees to another thread.

use std::cell::{OnceCell, RefCell};
use std::ffi::c_void;
use std::ptr::{self, NonNull};
use std::sync::mpsc::{self, Sender};
use std::thread;

use desktop::{PersonEvent, Presence, Result};
use objc2_core_foundation::{
    CFDictionary, CFMachPort, CFNotificationCenter, CFNotificationName,
    CFNotificationSuspensionBehavior, CFRetained, CFRunLoop, CFString, kCFRunLoopCommonModes,
};
use objc2_core_graphics::{
    CGEvent, CGEventField, CGEventSource, CGEventSourceStateID, CGEventTapLocation,
    CGEventTapOptions, CGEventTapPlacement, CGEventTapProxy, CGEventType, CGMouseButton,
};

use super::{Native, main_thread, privacy, screen};
use crate::input::person::{self, Observer, Report};
use crate::input::relay::{self, News};
use crate::permission::Permission;

/// What the login window broadcasts as the screen locks, and as the user is switched out.
const SESSION_NOTICES: [&str; 2] =
    ["com.apple.screenIsLocked", "com.apple.sessionDidMoveOffConsole"];

const BUTTONS: std::ops::Range<u32> = 0..5;

impl Presence for Native {
    fn watch(&self, sink: Box<dyn Fn(PersonEvent) + Send + Sync>) -> Result<()> {
        let ((news, received), (ready, is_ready)) = (mpsc::channel(), mpsc::channel());
        let tapped = news.clone();
        thread::spawn(move || {
            // The callback finds it for as long as the process runs.
            let listener = Box::leak(Box::new(Listener::new(tapped)));
            if listener.install().is_some() {
                _ = ready.send(());
                CFRunLoop::run();
            }
        });
        is_ready.recv().map_err(|_| privacy::refusal(&[Permission::Accessibility]))?;
        main_thread::now(|_| hear_of_sessions(Box::leak(Box::new(news))));
        thread::spawn(move || relay::run(&received, || screen::check_session().is_ok(), sink));
        Ok(())
    }

    fn anything_held(&self) -> bool {
        let devices = CGEventSourceStateID::HIDSystemState;
        person::holdable_keys().any(|code| CGEventSource::key_state(devices, code))
            || BUTTONS.map(CGMouseButton).any(|button| CGEventSource::button_state(devices, button))
    }
}

struct Listener {
    port: OnceCell<CFRetained<CFMachPort>>,
    observer: RefCell<Observer>,
    news: Sender<News>,
}

impl Listener {
    fn new(news: Sender<News>) -> Self {
        Self { port: OnceCell::new(), observer: RefCell::default(), news }
    }

    /// Puts the tap on this thread's run loop.
    fn install(&'static self) -> Option<()> {
        // SAFETY: `on_event` takes the pointer for what it is, and runs only on this thread.
        let port = unsafe {
            CGEvent::tap_create(
                CGEventTapLocation::SessionEventTap,
                CGEventTapPlacement::HeadInsertEventTap,
                CGEventTapOptions::Default,
                person::WATCHED,
                Some(on_event),
                ptr::from_ref(self).cast_mut().cast(),
            )
        }?;
        let port = self.port.get_or_init(|| port);
        let source = CFMachPort::new_run_loop_source(None, Some(port), 0)?;
        // SAFETY: Core Foundation sets the constant as it loads.
        CFRunLoop::current()?.add_source(Some(&source), unsafe { kCFRunLoopCommonModes });
        Some(())
    }

    /// Whether the event goes on to apps.
    fn hear(&self, kind: CGEventType, event: &CGEvent) -> bool {
        let field = |field| CGEvent::integer_value_field(Some(event), field);
        let at = CGEvent::location(Some(event));
        let report = Report {
            kind: kind.0,
            flags: CGEvent::flags(Some(event)).bits(),
            at: [at.x, at.y],
            code: field(CGEventField::KeyboardEventKeycode) as u16,
            is_repeat: field(CGEventField::KeyboardEventAutorepeat) != 0,
            button: field(CGEventField::MouseEventButtonNumber),
            is_coasting: field(CGEventField::ScrollWheelEventMomentumPhase) != 0,
            user_data: field(CGEventField::EventSourceUserData),
            sender: field(CGEventField::EventSourceUnixProcessID).cast_unsigned(),
        };
        self.observer.borrow_mut().observe(report, |event| _ = self.news.send(News::Person(event)))
    }
}

unsafe extern "C-unwind" fn on_event(
    _: CGEventTapProxy,
    kind: CGEventType,
    event: NonNull<CGEvent>,
    listener: *mut c_void,
) -> *mut CGEvent {
    // SAFETY: it is the listener that `install` passed, which is never freed.
    let listener = unsafe { &*listener.cast::<Listener>() };
    if matches!(kind, CGEventType::TapDisabledByTimeout | CGEventType::TapDisabledByUserInput) {
        // Without the permission, a tap that is turned on again stalls all input.
        if let Some(port) = listener.port.get().filter(|_| privacy::is_trusted()) {
            CGEvent::tap_enable(port, true);
        } else {
            _ = listener.news.send(News::TapEnded);
        }
        return event.as_ptr();
    }
    // SAFETY: the caller keeps the event until we return.
    if listener.hear(kind, unsafe { event.as_ref() }) { event.as_ptr() } else { ptr::null_mut() }
}

/// Such notices arrive through the main run loop.
fn hear_of_sessions(news: &'static Sender<News>) {
    let Some(centre) = CFNotificationCenter::distributed_center() else { return };
    for name in SESSION_NOTICES {
        // SAFETY: `on_notice` takes the pointer for what it is.
        unsafe {
            centre.add_observer(
                ptr::from_ref(news).cast(),
                Some(on_notice),
                Some(&CFString::from_str(name)),
                ptr::null(),
                CFNotificationSuspensionBehavior::DeliverImmediately,
            );
        }
    }
}

unsafe extern "C-unwind" fn on_notice(
    _: *mut CFNotificationCenter,
    news: *mut c_void,
    _: *const CFNotificationName,
    _: *const c_void,
    _: *const CFDictionary,
) {
    // SAFETY: it is the sender that `hear_of_sessions` passed, which is never freed.
    _ = unsafe { &*news.cast::<Sender<News>>() }.send(News::SessionLeft);
}
