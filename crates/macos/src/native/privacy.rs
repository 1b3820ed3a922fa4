//! Checks permissions. The system's own prompt is shown once, since only that puts the app on the
//! list in System Settings.

use std::ffi::OsString;
use std::os::unix::ffi::OsStringExt;
use std::path::PathBuf;
use std::sync::Once;

use desktop::{Error, Result};
use objc2_application_services::{
    AXIsProcessTrusted, AXIsProcessTrustedWithOptions, kAXTrustedCheckOptionPrompt,
};
use objc2_core_foundation::{CFBoolean, CFDictionary};
use objc2_core_graphics::{CGPreflightScreenCaptureAccess, CGRequestScreenCaptureAccess};

use super::undocumented;
use crate::permission::{self, Permission};

pub fn is_trusted() -> bool {
    // SAFETY: it takes nothing, and any thread may ask.
    unsafe { AXIsProcessTrusted() }
}

/// A refusal names Screen Recording as well if that is missing, so that one restart does for both.
pub fn check_accessibility() -> Result<()> {
    static PROMPT: Once = Once::new();
    if is_trusted() {
        return Ok(());
    }
    // SAFETY: the key is a constant of the framework, and takes a boolean. The call does not wait.
    PROMPT.call_once(|| unsafe {
        let options =
            CFDictionary::from_slices(&[kAXTrustedCheckOptionPrompt], &[CFBoolean::new(true)]);
        AXIsProcessTrustedWithOptions(Some(options.as_opaque()));
    });
    Err(match check_screen_recording() {
        Ok(()) => refusal(&[Permission::Accessibility]),
        Err(_) => refusal(&[Permission::Accessibility, Permission::ScreenRecording]),
    })
}

pub fn check_screen_recording() -> Result<()> {
    static PROMPT: Once = Once::new();
    if CGPreflightScreenCaptureAccess() {
        return Ok(());
    }
    PROMPT.call_once(|| _ = CGRequestScreenCaptureAccess());
    Err(refusal(&[Permission::ScreenRecording]))
}

pub fn refusal(missing: &[Permission]) -> Error {
    permission::refusal(
        missing,
        undocumented::responsible_process().and_then(executable).as_deref(),
    )
}

fn executable(pid: libc::pid_t) -> Option<PathBuf> {
    let mut path = vec![0_u8; libc::PROC_PIDPATHINFO_MAXSIZE as usize];
    // SAFETY: the buffer is as long as the call is told.
    let length = unsafe { libc::proc_pidpath(pid, path.as_mut_ptr().cast(), path.len() as u32) };
    path.truncate(usize::try_from(length).ok().filter(|&length| length > 0)?);
    Some(OsString::from_vec(path).into())
}
