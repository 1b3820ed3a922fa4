//! Posts Quartz events. They are made on the main thread, since a key event consults the layout.

use std::cell::LazyCell;
use std::path::PathBuf;
use std::thread;
use std::time::{Duration, Instant};

use desktop::{Code, Error, Point, Result};
use objc2::MainThreadMarker;
use objc2_app_kit::{NSEvent, NSEventModifierFlags, NSEventType};
use objc2_core_foundation::{CFRetained, CGPoint};
use objc2_core_graphics::{
    CGEvent, CGEventField, CGEventFilterMask, CGEventFlags, CGEventSource, CGEventSourceStateID,
    CGEventSuppressionState, CGEventTapLocation, CGEventType, CGMouseButton, CGScrollEventUnit,
};

use super::convert::position;
use super::{Native, keyboard, main_thread, privacy};
use crate::input::layout::Layout;
use crate::input::plan::{self, Event, Post};
use crate::input::{EventQueue, MARK};

/// How long the window server gets to count an event in, and how often it is asked.
const DELIVERY: Duration = Duration::from_millis(20);
const DELIVERY_POLL: Duration = Duration::from_micros(250);

/// `NX_SUBTYPE_AUX_CONTROL_BUTTONS`.
const MEDIA_KEY: i16 = 8;

thread_local! {
    static SOURCE: LazyCell<Option<CFRetained<CGEventSource>>> = const { LazyCell::new(source) };
}

impl EventQueue for Native {
    fn check_open(&self) -> Result<()> {
        privacy::check_accessibility()
    }

    fn layout(&self) -> Layout {
        main_thread::now(keyboard::layout)
    }

    fn pointer(&self) -> Result<Point> {
        let at = CGEvent::location(Some(&*CGEvent::new(None).ok_or_else(unmade)?));
        Ok(Point::new(at.x.floor() as i32, at.y.floor() as i32))
    }

    fn presses(&self) -> u32 {
        let devices = CGEventSourceStateID::HIDSystemState;
        [CGEventType::LeftMouseDown, CGEventType::RightMouseDown, CGEventType::OtherMouseDown]
            .map(|kind| CGEventSource::counter_for_event_type(devices, kind))
            .into_iter()
            .fold(0, u32::wrapping_add)
    }

    fn post(&self, post: Post) -> Result<()> {
        deliver(post)
    }

    fn input_lock(&self) -> PathBuf {
        super::shared_file("deskhand-input.lock")
    }
}

/// Types into one process, past the pointer and the window in front.
pub fn type_into(pid: u32, text: &str, deadline: Instant) -> Result<()> {
    let posts = plan::typing(text, &main_thread::now(keyboard::layout));
    // A press and its release go together, so that the deadline leaves no key down.
    for &[press, release] in posts.as_chunks().0 {
        if Instant::now() >= deadline {
            return Err(Code::Timeout.because("the text is too long to type in the background"));
        }
        main_thread::now(|main| {
            for event in [make(press, main)?, make(release, main)?] {
                CGEvent::post_to_pid(pid.cast_signed(), Some(&event));
            }
            Ok::<_, Error>(())
        })?;
    }
    Ok(())
}

/// Posting only queues an event. Waiting until it is counted keeps a later question about the
/// pointer, or to the app, from overtaking it.
fn deliver(post: Post) -> Result<()> {
    let count = |kind| {
        CGEventSource::counter_for_event_type(CGEventSourceStateID::CombinedSessionState, kind)
    };
    let (kind, before) = main_thread::now(|main| {
        let event = make(post, main)?;
        let kind = CGEvent::r#type(Some(&event));
        let before = count(kind);
        CGEvent::post(CGEventTapLocation::HIDEventTap, Some(&event));
        Ok::<_, Error>((kind, before))
    })?;
    let posted = Instant::now();
    while count(kind) == before && posted.elapsed() < DELIVERY {
        thread::sleep(DELIVERY_POLL);
    }
    Ok(())
}

/// A source with its own state, so that Caps Lock and the person's keys stay out of our events.
fn source() -> Option<CFRetained<CGEventSource>> {
    let source = CGEventSource::new(CGEventSourceStateID::Private)?;
    CGEventSource::set_user_data(Some(&source), MARK);
    // By default, posting shuts out the person's own input for a while, and during a whole drag.
    CGEventSource::set_local_events_suppression_interval(Some(&source), 0.0);
    let all = CGEventFilterMask::PermitLocalMouseEvents
        | CGEventFilterMask::PermitLocalKeyboardEvents
        | CGEventFilterMask::PermitSystemDefinedEvents;
    for state in [
        CGEventSuppressionState::EventSuppressionStateSuppressionInterval,
        CGEventSuppressionState::EventSuppressionStateRemoteMouseDrag,
    ] {
        CGEventSource::set_local_events_filter_during_suppression_state(Some(&source), all, state);
    }
    Some(source)
}

fn make(post: Post, _: MainThreadMarker) -> Result<CFRetained<CGEvent>> {
    let event = SOURCE.with(|source| bare(post.event, source.as_deref()?)).ok_or_else(unmade)?;
    CGEvent::set_flags(Some(&event), CGEventFlags::from_bits_retain(post.flags));
    CGEvent::set_integer_value_field(Some(&event), CGEventField::EventSourceUserData, MARK);
    Ok(event)
}

fn bare(event: Event, source: &CGEventSource) -> Option<CFRetained<CGEvent>> {
    let source = Some(source);
    match event {
        Event::Key { code, is_down, text } => {
            let event = CGEvent::new_keyboard_event(source, code, is_down)?;
            if let Some(character) = text {
                let mut units = [0; 2];
                let units = character.encode_utf16(&mut units);
                let (length, start) = (units.len() as _, units.as_ptr());
                // SAFETY: the buffer is as long as the call is told, and is copied.
                unsafe { CGEvent::keyboard_set_unicode_string(Some(&event), length, start) };
            }
            Some(event)
        }
        Event::Media(data) => {
            let event = NSEvent::otherEventWithType_location_modifierFlags_timestamp_windowNumber_context_subtype_data1_data2(
                NSEventType::SystemDefined, CGPoint::ZERO, NSEventModifierFlags::empty(), 0.0, 0, None, MEDIA_KEY, data, -1,
            );
            CGEvent::new_copy(event?.CGEvent().as_deref())
        }
        Event::Mouse { kind, button, at, press, moved: [across, down] } => {
            let (kind, button) = (CGEventType(kind), CGMouseButton(button));
            let event = CGEvent::new_mouse_event(source, kind, position(at), button)?;
            for (field, value) in [
                (CGEventField::MouseEventClickState, press.clicks.into()),
                (CGEventField::MouseEventNumber, press.number.into()),
                (CGEventField::MouseEventDeltaX, across.into()),
                (CGEventField::MouseEventDeltaY, down.into()),
            ] {
                CGEvent::set_integer_value_field(Some(&event), field, value);
            }
            Some(event)
        }
        Event::Wheel { up, left, at } => {
            let lines = CGScrollEventUnit::Line;
            let event = CGEvent::new_scroll_wheel_event2(source, lines, 2, up, left, 0)?;
            CGEvent::set_location(Some(&event), position(at));
            Some(event)
        }
    }
}

fn unmade() -> Error {
    Code::Io.because("the window server would not make an input event; retry")
}
