//! Functions that macOS exports and does not document, for what has no public counterpart.
//!
//! Each is looked up at run time, so a release that drops one loses only what it tells.

use std::ffi::{CStr, c_int, c_void};
use std::sync::LazyLock;

use desktop::WindowId;
use libc::pid_t;
use objc2_application_services::{AXError, AXUIElement};
use objc2_core_foundation::{CFArray, CFData, CFNumber, CFRetained};
use serde_json::Value;

use super::convert::{json, owned};

/// The mask for Spaces of every kind.
const ALL_SPACES: c_int = 7;

/// Declares each function as a static that is `None` where the system lacks it.
macro_rules! functions {
    ($($name:ident = $symbol:literal: fn($($argument:ty),*) -> $result:ty;)*) => {$(
        static $name: LazyLock<Option<unsafe extern "C" fn($($argument),*) -> $result>> =
            // SAFETY: the address is null or that of a function with this signature.
            LazyLock::new(|| unsafe {
                std::mem::transmute::<
                    *mut c_void,
                    Option<unsafe extern "C" fn($($argument),*) -> $result>,
                >(address($symbol))
            });
    )*};
}

functions! {
    GET_WINDOW = c"_AXUIElementGetWindow": fn(&AXUIElement, &mut u32) -> AXError;
    FROM_TOKEN = c"_AXUIElementCreateWithRemoteToken": fn(&CFData) -> *const AXUIElement;
    CONNECTION = c"CGSMainConnectionID": fn() -> c_int;
    DISPLAY_SPACES = c"CGSCopyManagedDisplaySpaces": fn(c_int) -> *const CFArray;
    WINDOW_SPACES = c"CGSCopySpacesForWindows": fn(c_int, c_int, &CFArray) -> *const CFArray;
    RESPONSIBLE = c"responsibility_get_pid_responsible_for_pid": fn(pid_t) -> pid_t;
}

fn address(symbol: &CStr) -> *mut c_void {
    // SAFETY: the name is terminated, and `RTLD_DEFAULT` needs no open library.
    unsafe { libc::dlsym(libc::RTLD_DEFAULT, symbol.as_ptr()) }
}

/// Sets `number` to that of the window which `element` is drawn in.
pub fn window_number(element: &AXUIElement, number: &mut u32) -> AXError {
    // SAFETY: both references are valid for the call, and neither is kept.
    GET_WINDOW.map_or(AXError::NotImplemented, |get| unsafe { get(element, number) })
}

/// A handle for the element that AppKit in the process `pid` has given `number`, if there is one.
pub fn numbered_element(pid: u32, number: u64) -> Option<CFRetained<AXUIElement>> {
    const APP_KIT: u32 = u32::from_be_bytes(*b"coco");
    let token = [&pid.to_ne_bytes()[..], &[0; 4], &APP_KIT.to_ne_bytes(), &number.to_ne_bytes()];
    let (create, token) = ((*FROM_TOKEN)?, CFData::from_bytes(&token.concat()));
    // SAFETY: the token has the 20 bytes that are read, and the handle is ours to release.
    unsafe { owned(create(&token)) }
}

/// Each display's Spaces.
pub fn display_spaces() -> Value {
    let (Some(connection), Some(copy)) = (connection(), *DISPLAY_SPACES) else {
        return Value::Null;
    };
    // SAFETY: the connection is our own, and the copy is ours to release.
    let displays = unsafe { owned(copy(connection)) };
    displays.map_or(Value::Null, |it| json(&it))
}

/// The ids of the Spaces that a window is on.
pub fn spaces_of(window: WindowId) -> Value {
    let (Some(connection), Some(copy)) = (connection(), *WINDOW_SPACES) else { return Value::Null };
    let windows = CFArray::from_retained_objects(&[CFNumber::new_i64(window.0.cast_signed())]);
    // SAFETY: the connection is our own, the array holds numbers, and the copy is ours to release.
    let spaces = unsafe { owned(copy(connection, ALL_SPACES, windows.as_opaque())) };
    spaces.map_or(Value::Null, |it| json(&it))
}

fn connection() -> Option<c_int> {
    // SAFETY: it takes nothing, and returns a number.
    CONNECTION.map(|connection| unsafe { connection() })
}

/// The process whose permissions count for us.
pub fn responsible_process() -> Option<pid_t> {
    let own = std::process::id().cast_signed();
    // SAFETY: it takes and returns a number.
    RESPONSIBLE.map(|responsible| unsafe { responsible(own) }).filter(|&pid| pid > 0)
}
