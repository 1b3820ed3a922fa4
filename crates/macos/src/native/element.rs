//! `AXUIElement` as an [`Element`].

use std::hash::{Hash, Hasher};
use std::ptr::{self, NonNull};
use std::sync::Arc;
use std::time::Instant;

use desktop::{ChangeSink, Point, Subscription};
use objc2_application_services::{
    AXCopyMultipleAttributeOptions, AXError, AXUIElement, AXValue, AXValueType,
};
use objc2_core_foundation::{
    CFArray, CFBoolean, CFNumber, CFRange, CFRetained, CFString, CFType, CGPoint, CGSize, Type,
};
use parking_lot::Mutex;

use super::convert::{members, owned, text};
use super::{events, observer, undocumented};
use crate::ax::{Answer, Element, Fault, Span, Value};

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Remote(Arc<Handle>);

struct Handle {
    raw: CFRetained<AXUIElement>,
    /// The messaging timeout is stored in the handle, so requests through one handle take turns.
    lock: Mutex<()>,
}

// SAFETY: a handle is a process id and a token, tied to no thread or run loop, and Core Foundation
// counts references atomically.
unsafe impl Send for Handle {}
// SAFETY: its one changing part, the timeout, is set and used only under `lock`.
unsafe impl Sync for Handle {}

impl PartialEq for Handle {
    fn eq(&self, other: &Self) -> bool {
        self.raw == other.raw
    }
}

impl Eq for Handle {}

impl Hash for Handle {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.raw.hash(state);
    }
}

impl Remote {
    pub fn new(raw: CFRetained<AXUIElement>) -> Self {
        Self(Arc::new(Handle { raw, lock: Mutex::default() }))
    }

    pub fn of_app(pid: u32) -> Self {
        // SAFETY: any number makes a handle; only a request finds out whether the process exists.
        Self::new(unsafe { AXUIElement::new_application(pid.cast_signed()) })
    }

    pub fn system_wide() -> Self {
        // SAFETY: it takes nothing.
        Self::new(unsafe { AXUIElement::new_system_wide() })
    }

    /// Read from the handle, without a request.
    pub fn pid(&self) -> Option<u32> {
        let mut pid = 0;
        // SAFETY: the out-pointer is valid for the call.
        let status = unsafe { self.0.raw.pid(NonNull::from(&mut pid)) };
        u32::try_from(pid).ok().filter(|&pid| status == AXError::Success && pid > 0)
    }

    /// One attribute that is an element. The system-wide element takes no batches.
    pub fn only(&self, name: &str, deadline: Instant) -> Answer<Self> {
        let element = self.attribute(name, deadline)?.downcast();
        element.map(Self::new).map_err(|_| Fault::Unsupported)
    }

    fn attribute(&self, name: &str, deadline: Instant) -> Answer<CFRetained<CFType>> {
        let name = CFString::from_str(name);
        // SAFETY: it is a `Copy` function, and gets the out-pointer.
        unsafe { self.copy(deadline, |raw, out| raw.copy_attribute_value(&name, out)) }
    }

    fn request(&self, deadline: Instant, call: impl FnOnce(&AXUIElement) -> AXError) -> Answer<()> {
        let _lock = self.0.lock.try_lock_until(deadline).ok_or(Fault::Silent)?;
        let started = Instant::now();
        // A timeout of zero would mean the default, which is six seconds.
        let timeout = deadline.checked_duration_since(started).filter(|left| !left.is_zero());
        let timeout = timeout.ok_or(Fault::Silent)?;
        // SAFETY: the timeout is positive, and `lock` keeps other threads from changing it.
        unsafe { self.0.raw.set_messaging_timeout(timeout.as_secs_f32().max(0.001)) };
        let status = call(&self.0.raw);
        // The system's clock is coarser than ours.
        let has_timed_out = started.elapsed() >= timeout / 2;
        Fault::check(status.0, has_timed_out, || self.pid().is_none_or(is_running))
    }

    /// # Safety
    ///
    /// When `call` succeeds, it leaves in its out-pointer null or a reference for us to release.
    unsafe fn copy<T: Type>(
        &self,
        deadline: Instant,
        call: impl FnOnce(&AXUIElement, NonNull<*const T>) -> AXError,
    ) -> Answer<CFRetained<T>> {
        let mut result = ptr::null();
        self.request(deadline, |raw| call(raw, NonNull::from(&mut result)))?;
        // SAFETY: the call succeeded, so the caller's promise holds.
        unsafe { owned(result) }.ok_or(Fault::Unsupported)
    }
}

impl Element for Remote {
    fn values(&self, names: &[&str], deadline: Instant) -> Answer<Vec<Option<Value<Self>>>> {
        let names: Vec<_> = names.iter().map(|name| CFString::from_str(name)).collect();
        let names = CFArray::from_retained_objects(&names);
        let past_errors = AXCopyMultipleAttributeOptions::empty();
        // SAFETY: it is a `Copy` function, and gets an array of strings and the out-pointer.
        let values = unsafe {
            self.copy(deadline, |raw, out| {
                raw.copy_multiple_attribute_values(names.as_opaque(), past_errors, out)
            })
        }?;
        Ok(members(&values).iter().map(|value| decode(value)).collect())
    }

    fn count(&self, name: &str, deadline: Instant) -> Answer<usize> {
        let (name, mut count) = (CFString::from_str(name), 0);
        let out = NonNull::from(&mut count);
        // SAFETY: the out-pointer is valid for the call.
        self.request(deadline, |raw| unsafe { raw.attribute_value_count(&name, out) })?;
        Ok(count.try_into().unwrap_or(0))
    }

    fn is_settable(&self, name: &str, deadline: Instant) -> Answer<bool> {
        let (name, mut is_settable) = (CFString::from_str(name), 0);
        let out = NonNull::from(&mut is_settable);
        // SAFETY: the out-pointer is valid for the call.
        self.request(deadline, |raw| unsafe { raw.is_attribute_settable(&name, out) })?;
        Ok(is_settable != 0)
    }

    fn set(&self, name: &str, value: Value<Self>, deadline: Instant) -> Answer<()> {
        let (name, value) = (CFString::from_str(name), encode(value).ok_or(Fault::Unsupported)?);
        // SAFETY: the value is of a type that the API can send; the app checks that it fits.
        self.request(deadline, |raw| unsafe { raw.set_attribute_value(&name, &value) })
    }

    fn actions(&self, deadline: Instant) -> Answer<Vec<String>> {
        // SAFETY: it is a `Copy` function, and gets the out-pointer.
        let names = unsafe { self.copy(deadline, |raw, out| raw.copy_action_names(out)) }?;
        Ok(members(&names).iter().filter_map(|name| name.downcast_ref().map(text)).collect())
    }

    fn perform(&self, action: &str, deadline: Instant) -> Answer<()> {
        let action = CFString::from_str(action);
        // SAFETY: any name may be asked for; an unknown one is an error.
        self.request(deadline, |raw| unsafe { raw.perform_action(&action) })
    }

    fn text_in(&self, span: Span, deadline: Instant) -> Answer<String> {
        let (name, range) = match span {
            Span::Units(units) => {
                ("AXStringForRange", encode(Value::Range(units)).ok_or(Fault::Unsupported)?)
            }
            Span::PageSelection => (
                "AXStringForTextMarkerRange",
                self.attribute("AXSelectedTextMarkerRange", deadline)?,
            ),
        };
        let name = CFString::from_str(name);
        // SAFETY: it is a `Copy` function, and gets its kind of range and the out-pointer.
        let string = unsafe {
            self.copy(deadline, |raw, out| {
                raw.copy_parameterized_attribute_value(&name, &range, out)
            })
        }?;
        string.downcast_ref().map(text).ok_or(Fault::Unsupported)
    }

    fn element_at(&self, point: Point, deadline: Instant) -> Answer<Self> {
        let (x, y) = (point.x as f32, point.y as f32);
        // SAFETY: it is a `Copy` function, and gets the out-pointer.
        unsafe { self.copy(deadline, |raw, out| raw.copy_element_at_position(x, y, out)) }
            .map(Self::new)
    }

    fn window_number(&self, deadline: Instant) -> Answer<u32> {
        let mut number = 0;
        self.request(deadline, |raw| undocumented::window_number(raw, &mut number))?;
        Some(number).filter(|&number| number != 0).ok_or(Fault::Unsupported)
    }

    fn post_text(&self, text: &str, deadline: Instant) -> Answer<()> {
        // Some of the text may have gone out, so a failure leaves the outcome unknown.
        events::type_into(self.pid().ok_or(Fault::Gone)?, text, deadline).map_err(|_| Fault::Silent)
    }

    fn observe(&self, sink: ChangeSink) -> Answer<Subscription> {
        Ok(observer::subscribe(self.pid().ok_or(Fault::Gone)?, sink))
    }
}

fn is_running(pid: u32) -> bool {
    // SAFETY: signal 0 only checks that the process exists.
    let status = unsafe { libc::kill(pid.cast_signed(), 0) };
    status == 0 || std::io::Error::last_os_error().raw_os_error() != Some(libc::ESRCH)
}

/// `None` also for the null or the error that stands in for a missing attribute.
fn decode(value: &CFType) -> Option<Value<Remote>> {
    let element = |it: &CFType| it.downcast_ref::<AXUIElement>().map(|it| Remote::new(it.retain()));
    if let Some(string) = value.downcast_ref() {
        Some(Value::Text(text(string)))
    } else if let Some(flag) = value.downcast_ref::<CFBoolean>() {
        Some(Value::Flag(flag.as_bool()))
    } else if let Some(number) = value.downcast_ref::<CFNumber>() {
        number.as_f64().map(Value::Number)
    } else if let Some(array) = value.downcast_ref() {
        Some(Value::Elements(members(array).iter().filter_map(|it| element(it)).collect()))
    } else if let Some(packed) = value.downcast_ref() {
        unpack(packed)
    } else {
        element(value).map(Value::Element)
    }
}

fn unpack(packed: &AXValue) -> Option<Value<Remote>> {
    let (mut point, mut size) = (CGPoint::ZERO, CGSize::ZERO);
    // SAFETY: each buffer has the type that is asked for, and a value of another is not written.
    unsafe {
        if packed.value(AXValueType::CGPoint, NonNull::from(&mut point).cast()) {
            Some(Value::Point([point.x, point.y]))
        } else if packed.value(AXValueType::CGSize, NonNull::from(&mut size).cast()) {
            Some(Value::Size([size.width, size.height]))
        } else {
            None
        }
    }
}

fn encode(value: Value<Remote>) -> Option<CFRetained<CFType>> {
    Some(match value {
        Value::Flag(flag) => CFBoolean::new(flag).retain().into(),
        Value::Number(number) => CFNumber::new_f64(number).into(),
        Value::Text(text) => CFString::from_str(&text).into(),
        Value::Point([x, y]) => {
            let point = CGPoint::new(x, y);
            // SAFETY: the pointer is to the type that is named, which is copied.
            unsafe { AXValue::new(AXValueType::CGPoint, NonNull::from(&point).cast()) }?.into()
        }
        Value::Size([width, height]) => {
            let size = CGSize::new(width, height);
            // SAFETY: the pointer is to the type that is named, which is copied.
            unsafe { AXValue::new(AXValueType::CGSize, NonNull::from(&size).cast()) }?.into()
        }
        Value::Range(units) => {
            let range = CFRange::new(units.start.try_into().ok()?, units.len().try_into().ok()?);
            // SAFETY: the pointer is to the type that is named, which is copied.
            unsafe { AXValue::new(AXValueType::CFRange, NonNull::from(&range).cast()) }?.into()
        }
        Value::Element(element) => element.0.raw.clone().into(),
        Value::Elements(elements) => {
            let raw: Vec<_> = elements.iter().map(|element| &*element.0.raw).collect();
            CFArray::from_objects(&raw).as_opaque().retain().into()
        }
    })
}
