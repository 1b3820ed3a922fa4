//! Ending a process by signal.

use desktop::{Code, Error, Result};
use rustix::process::{Pid, Signal, kill_process};

pub(super) fn ask_to_end(pid: u32) -> Result<()> {
    send(pid, Signal::TERM)
}

pub(super) fn kill(pid: u32) -> Result<()> {
    send(pid, Signal::KILL)
}

/// The bundle id and the shown name, if the process is an app.
#[cfg(target_os = "macos")]
pub(super) fn bundle_names(pid: u32) -> Vec<String> {
    use objc2_app_kit::NSRunningApplication;
    objc2::rc::autoreleasepool(|_| {
        let app = NSRunningApplication::runningApplicationWithProcessIdentifier(pid.cast_signed());
        let names = app.iter().flat_map(|app| [app.bundleIdentifier(), app.localizedName()]);
        names.flatten().map(|name| name.to_string()).collect()
    })
}

fn send(pid: u32, signal: Signal) -> Result<()> {
    let pid = i32::try_from(pid).ok().and_then(Pid::from_raw);
    let pid = pid.ok_or_else(|| Code::PermissionDenied.because("it is part of the system"))?;
    kill_process(pid, signal).map_err(|error| Error::io("signal it", &error.into()))
}
