//! Raw Input: what devices report, before acceleration and whatever becomes of the hooks.

use desktop::{Point, Result};
use windows::Win32::Foundation::{HWND, LPARAM};
use windows::Win32::UI::Input::{
    GetRawInputData, HRAWINPUT, MOUSE_MOVE_ABSOLUTE, MOUSE_VIRTUAL_DESKTOP, RAWINPUT,
    RAWINPUTDEVICE, RAWINPUTHEADER, RAWMOUSE, RID_DEVICE_INFO_TYPE, RID_HEADER, RID_INPUT,
    RIDEV_INPUTSINK, RIM_TYPEHID, RIM_TYPEMOUSE, RegisterRawInputDevices,
};
use windows::Win32::UI::WindowsAndMessaging::{GetMessagePos, GetMessageTime};

use super::motion::Report;
use crate::error::Context;
use crate::input::{TAG, mouse};
use crate::screen;

const GENERIC_DESKTOP_PAGE: u16 = 1;
const MOUSE_USAGE: u16 = 2;
const KEYBOARD_USAGE: u16 = 6;
const DIGITIZER_PAGE: u16 = 0x0D;
const TOUCH_SCREEN_USAGE: u16 = 4;
const TOUCHPAD_USAGE: u16 = 5;

/// The contents of a `WM_INPUT`.
pub enum RawEvent {
    Keyboard,
    /// A finger is on a touch screen or a precision touchpad, whose scrolling no hook sees.
    Touch,
    /// A deskhand server used the mouse, and this is where the pointer was.
    OwnMouse(Point),
    /// Something else did, at the time `stamp`.
    Mouse {
        device: u64,
        report: Report,
        stamp: u32,
    },
}

/// Has all keyboard, mouse and touch input copied to `window`, whichever window is in front.
pub fn subscribe(window: HWND) -> Result<()> {
    let register = |page, usages: [u16; 2]| {
        let devices = usages.map(|usage| RAWINPUTDEVICE {
            usUsagePage: page,
            usUsage: usage,
            dwFlags: RIDEV_INPUTSINK,
            hwndTarget: window,
        });
        // SAFETY: the size is that of the elements.
        unsafe { RegisterRawInputDevices(&devices, size_of::<RAWINPUTDEVICE>() as u32) }
    };
    if let Err(error) = register(DIGITIZER_PAGE, [TOUCH_SCREEN_USAGE, TOUCHPAD_USAGE]) {
        tracing::debug!(%error, "touch is not watched");
    }
    register(GENERIC_DESKTOP_PAGE, [MOUSE_USAGE, KEYBOARD_USAGE]).context("watch the mouse")
}

/// Reads the `WM_INPUT` that is being handled.
pub fn read(lparam: LPARAM) -> Option<RawEvent> {
    let mut raw = RAWINPUT::default();
    let (handle, header) = (HRAWINPUT(lparam.0 as _), size_of::<RAWINPUTHEADER>() as u32);
    let mut fetch = |part| {
        let mut room = size_of::<RAWINPUT>() as u32;
        // SAFETY: `room` is the size of `raw`, and Windows checks the handle.
        let written = unsafe {
            GetRawInputData(handle, part, Some((&raw mut raw).cast()), &mut room, header)
        };
        (written != u32::MAX).then_some(RID_DEVICE_INFO_TYPE(raw.header.dwType))
    };
    // A digitizer's report is longer than `raw`, and only its coming matters.
    match fetch(RID_INPUT).or_else(|| fetch(RID_HEADER))? {
        RIM_TYPEMOUSE => {}
        RIM_TYPEHID => return Some(RawEvent::Touch),
        _ => return Some(RawEvent::Keyboard),
    }
    // SAFETY: the header says that this is a mouse's report, and the calls take no arguments.
    let (mouse, stamp, place) = unsafe { (raw.data.mouse, GetMessageTime(), GetMessagePos()) };
    // Only the tag tells: precision touchpads have no device handle either.
    Some(if mouse.ulExtraInformation as usize == TAG {
        RawEvent::OwnMouse(Point::new((place as i16).into(), ((place >> 16) as i16).into()))
    } else {
        let device = raw.header.hDevice.0 as u64;
        RawEvent::Mouse { device, report: report(&mouse), stamp: stamp.cast_unsigned() }
    })
}

fn report(raw: &RAWMOUSE) -> Report {
    if raw.usFlags.0 & MOUSE_MOVE_ABSOLUTE.0 == 0 {
        return Report::By(raw.lLastX, raw.lLastY);
    }
    let spans_all = raw.usFlags.0 & MOUSE_VIRTUAL_DESKTOP.0 != 0;
    let area = if spans_all { screen::virtual_bounds() } else { screen::primary_bounds() };
    Report::At(mouse::from_grid(Point::new(raw.lLastX, raw.lLastY), area))
}
