//! Core Foundation's values as ours, and back.

use std::ptr::NonNull;

use desktop::{Point, Rect};
use objc2_core_foundation::{
    CFArray, CFBoolean, CFDictionary, CFNumber, CFRange, CFRetained, CFString, CFType, CGPoint,
    CGRect, CGSize, Type,
};
use objc2_foundation::{NSError, NSString};
use serde_json::Value;

use crate::coordinates;

/// Takes over the result of a function with `Copy` or `Create` in its name.
///
/// # Safety
///
/// `pointer` is null, or a reference to a `T` that the caller owns and gives up.
pub unsafe fn owned<T: Type>(pointer: *const T) -> Option<CFRetained<T>> {
    // SAFETY: the caller's promise is the one that `from_raw` asks for.
    NonNull::new(pointer.cast_mut()).map(|pointer| unsafe { CFRetained::from_raw(pointer) })
}

/// Half of a surrogate pair, which apps do send, becomes U+FFFD.
pub fn text(string: &CFString) -> String {
    let length = string.length();
    let mut units = vec![0; length.cast_unsigned()];
    // SAFETY: the range is the whole string, and the buffer has room for it.
    unsafe { string.characters(CFRange::new(0, length), units.as_mut_ptr()) };
    String::from_utf16_lossy(&units)
}

pub fn string(string: &NSString) -> String {
    text(string.as_ref())
}

/// What the error that a completion handler was given says.
///
/// # Safety
///
/// `error` is null, or valid for the call.
pub unsafe fn complaint(error: *const NSError) -> String {
    // SAFETY: the caller promises it.
    let error = unsafe { error.as_ref() };
    error.map_or_else(|| "no reason was given".into(), |it| string(&it.localizedDescription()))
}

/// The members of an array from the system.
pub fn members(array: &CFArray) -> Vec<CFRetained<CFType>> {
    // SAFETY: the Accessibility API and the window server put only objects in their arrays.
    unsafe { array.cast_unchecked::<CFType>() }.to_vec()
}

/// A property list. What JSON has no word for is null.
pub fn json(value: &CFType) -> Value {
    if let Some(string) = value.downcast_ref::<CFString>() {
        text(string).into()
    } else if let Some(flag) = value.downcast_ref::<CFBoolean>() {
        flag.as_bool().into()
    } else if let Some(number) = value.downcast_ref::<CFNumber>() {
        if number.is_float_type() { number.as_f64().into() } else { number.as_i64().into() }
    } else if let Some(array) = value.downcast_ref::<CFArray>() {
        members(array).iter().map(|member| json(member)).collect()
    } else if let Some(dictionary) = value.downcast_ref::<CFDictionary>() {
        // SAFETY: the keys and values of a property list are objects.
        let (keys, values) = unsafe { dictionary.cast_unchecked::<CFType, CFType>() }.to_vecs();
        let entries = keys.iter().zip(&values);
        entries.filter_map(|(key, value)| Some((text(key.downcast_ref()?), json(value)))).collect()
    } else {
        Value::Null
    }
}

pub fn sides(frame: CGRect) -> [f64; 4] {
    [frame.origin.x, frame.origin.y, frame.size.width, frame.size.height]
}

pub fn rect(frame: CGRect) -> Rect {
    coordinates::rounded(sides(frame))
}

pub fn frame(rect: Rect) -> CGRect {
    CGRect::new(position(rect.origin()), CGSize::new(rect.width().into(), rect.height().into()))
}

pub fn position(point: Point) -> CGPoint {
    CGPoint::new(point.x.into(), point.y.into())
}
