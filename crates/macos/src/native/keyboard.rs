//! The current keyboard layout, from Text Input Sources, which `objc2` has no bindings for.

use std::ffi::{c_ulong, c_void};

use objc2::MainThreadMarker;
use objc2_core_foundation::{CFData, CFString, CFType};

use super::convert::owned;
use crate::input::keys::Stroke;
use crate::input::layout::{Layout, carbon_modifiers};

const KEY_ACTION_DOWN: u16 = 0;

#[link(name = "Carbon", kind = "framework")]
unsafe extern "C" {
    static kTISPropertyUnicodeKeyLayoutData: &'static CFString;

    fn TISCopyCurrentKeyboardLayoutInputSource() -> *const CFType;
    fn TISGetInputSourceProperty(source: &CFType, key: &CFString) -> *const CFData;
    fn LMGetKbdType() -> u8;
    fn UCKeyTranslate(
        layout: *const c_void,
        code: u16,
        action: u16,
        modifiers: u32,
        keyboard_type: u32,
        options: u32,
        dead_key_state: &mut u32,
        capacity: c_ulong,
        length: &mut c_ulong,
        units: *mut u16,
    ) -> i32;
}

/// Under an input method, it is the layout that the method types with.
pub fn layout(_: MainThreadMarker) -> Layout {
    // SAFETY: this is the main thread, as the call requires, and the copy is ours to release.
    let Some(source) = (unsafe { owned(TISCopyCurrentKeyboardLayoutInputSource()) }) else {
        return Layout::default();
    };
    // SAFETY: this property is data or null. The source owns it, and outlives our use of it.
    let table =
        unsafe { TISGetInputSourceProperty(&source, kTISPropertyUnicodeKeyLayoutData).as_ref() };
    table.map_or_else(Layout::default, |table| Layout::new(|stroke| translate(table, stroke)))
}

fn translate(table: &CFData, stroke: Stroke) -> Option<char> {
    let (mut units, mut length, mut dead_key_state) = ([0; 4], 0, 0);
    // SAFETY: the data is a `UCKeyboardLayout`, and the buffer is as long as the call is told.
    let status = unsafe {
        UCKeyTranslate(
            table.byte_ptr().cast(),
            stroke.code,
            KEY_ACTION_DOWN,
            carbon_modifiers(stroke.flags),
            LMGetKbdType().into(),
            0,
            &mut dead_key_state,
            units.len() as c_ulong,
            &mut length,
            units.as_mut_ptr(),
        )
    };
    char::from_u32(units[0].into()).filter(|_| status == 0 && length == 1)
}
