//! Ending a process by signal.

use desktop::{Code, Error, Result};
use rustix::process::{Pid, Signal, kill_process};

pub(super) fn ask_to_end(pid: u32) -> Result<()> {
    send(pid, Signal::TERM)
}

pub(super) fn kill(pid: u32) -> Result<()> {
    send(pid, Signal::KILL)
}

fn send(pid: u32, signal: Signal) -> Result<()> {
    let pid = i32::try_from(pid).ok().and_then(Pid::from_raw);
    let pid = pid.ok_or_else(|| Code::PermissionDenied.because("it is part of the system"))?;
    kill_process(pid, signal).map_err(|error| Error::io("signal it", &error.into()))
}
