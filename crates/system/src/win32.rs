//! What the Windows parts share.

#![allow(unsafe_code, reason = "calls the window API")]

use std::io;

use desktop::Error;
use windows::Win32::Foundation::HWND;
use windows::Win32::UI::WindowsAndMessaging::GetWindowThreadProcessId;

/// The process that `window` belongs to, or 0 if it is gone.
pub(crate) fn process_of(window: HWND) -> u32 {
    let mut pid = 0;
    // SAFETY: the out-pointer is valid, and any window handle may be asked about.
    unsafe { GetWindowThreadProcessId(window, Some(&mut pid)) };
    pid
}

/// Describes a failed Windows call. `doing` completes "could not …".
pub(crate) fn failure(doing: impl std::fmt::Display, source: &windows::core::Error) -> Error {
    const FROM_WIN32: u32 = 0x8007;
    let code = source.code().0.cast_unsigned();
    let source = if code >> 16 == FROM_WIN32 {
        io::Error::from_raw_os_error((code & 0xFFFF).cast_signed())
    } else {
        io::Error::other(source.to_string())
    };
    Error::io(doing, &source)
}
