//! PowerShell 7 or 5.1, in a job object.

#![allow(unsafe_code, reason = "calls the job object API")]

use std::io;
use std::os::windows::io::{AsRawHandle, RawHandle};
use std::os::windows::process::CommandExt;
use std::path::PathBuf;
use std::process::{Child, Command, ExitStatus};

use desktop::{Code, Result};
use windows::Win32::Foundation::{HANDLE, HANDLE_FLAG_INHERIT, HANDLE_FLAGS, SetHandleInformation};
use windows::Win32::System::JobObjects::{
    AssignProcessToJobObject, CreateJobObjectW, JOB_OBJECT_LIMIT, JOB_OBJECT_LIMIT_BREAKAWAY_OK,
    JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE, JOBOBJECT_EXTENDED_LIMIT_INFORMATION,
    JobObjectExtendedLimitInformation, SetInformationJobObject, TerminateJobObject,
};
use windows::Win32::System::Threading::CREATE_NO_WINDOW;
use windows::core::Owned;

use super::environment::Environment;
use crate::win32::failure;

/// Goes in `-Command`, since `-EncodedCommand` turns standard error into XML. It holds no double
/// quote, which PowerShell 5.1 would strip.
const BOOTSTRAP: &str = include_str!("bootstrap.ps1");

pub(super) fn command() -> Result<Command> {
    let environment = Environment::completed();
    let mut command = Command::new(find_powershell(&environment)?);
    command.args(["-NoLogo", "-NoProfile", "-NonInteractive", "-Command", BOOTSTRAP]);
    command.envs(environment.variables());
    command.creation_flags(CREATE_NO_WINDOW.0);
    keep_from_children(io::stdin().as_raw_handle());
    keep_from_children(io::stdout().as_raw_handle());
    keep_from_children(io::stderr().as_raw_handle());
    Ok(command)
}

fn find_powershell(environment: &Environment) -> Result<PathBuf> {
    let under = |variable, rest| environment.get(variable).map(|top| PathBuf::from(top).join(rest));
    let on_path = |name| environment.path().into_iter().map(move |folder| folder.join(name));
    on_path("pwsh.exe")
        .chain(under("ProgramFiles", r"PowerShell\7\pwsh.exe"))
        .chain(under("SystemRoot", r"System32\WindowsPowerShell\v1.0\powershell.exe"))
        .chain(on_path("powershell.exe"))
        // The Store's pwsh.exe is a link that only starting it can follow.
        .find(|program| program.is_absolute() && program.symlink_metadata().is_ok())
        .ok_or_else(|| Code::NotFound.because("neither pwsh.exe nor powershell.exe is on PATH"))
}

/// An app that inherited the client's pipes would keep them open after we exit.
fn keep_from_children(stream: RawHandle) {
    // SAFETY: it changes a flag on a handle of ours, and merely fails if there is none.
    let _ = unsafe { SetHandleInformation(HANDLE(stream), HANDLE_FLAG_INHERIT.0, HANDLE_FLAGS(0)) };
}

pub(super) fn exit_code(status: ExitStatus) -> i32 {
    status.code().unwrap_or(1)
}

/// A shell and what it starts. Until it is released, it ends if we do.
pub(super) struct Tree(Owned<HANDLE>);

impl Tree {
    pub(super) fn track(shell: &Child) -> Result<Self> {
        let failed = |error| failure("put the shell in a job", &error);
        // SAFETY: the new handle has no other owner.
        let tree = Self(unsafe { Owned::new(CreateJobObjectW(None, None).map_err(failed)?) });
        tree.limit(JOB_OBJECT_LIMIT_BREAKAWAY_OK | JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE)?;
        // SAFETY: both handles are open.
        unsafe { AssignProcessToJobObject(*tree.0, HANDLE(shell.as_raw_handle())) }
            .map_err(failed)?;
        Ok(tree)
    }

    pub(super) fn release(self) -> Result<()> {
        self.limit(JOB_OBJECT_LIMIT_BREAKAWAY_OK)
    }

    pub(super) fn end(self) {
        // SAFETY: the handle is open. Should this fail, closing the job ends its members.
        let _ = unsafe { TerminateJobObject(*self.0, 1) };
    }

    fn limit(&self, flags: JOB_OBJECT_LIMIT) -> Result<()> {
        let mut limits = JOBOBJECT_EXTENDED_LIMIT_INFORMATION::default();
        limits.BasicLimitInformation.LimitFlags = flags;
        let (class, size) = (JobObjectExtendedLimitInformation, size_of_val(&limits) as u32);
        // SAFETY: `limits` is the structure that the class names, and `size` is its size.
        unsafe { SetInformationJobObject(*self.0, class, (&raw const limits).cast(), size) }
            .map_err(|error| failure("set up the shell's job", &error))
    }
}
