//! Starting an executable so that it outlives us.
//!
//! An MCP host may keep us in a job that ends all its processes when the host lets go of it. A child
//! leaves that job if the job allows, and otherwise starts as Explorer's child instead of ours.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::os::windows::ffi::{OsStrExt, OsStringExt};
use std::ptr::null_mut;

use desktop::{Program, Result};
use windows::Win32::Foundation::{E_ACCESSDENIED, HANDLE};
use windows::Win32::Security::{TOKEN_DUPLICATE, TOKEN_IMPERSONATE, TOKEN_QUERY};
use windows::Win32::System::Environment::{CreateEnvironmentBlock, DestroyEnvironmentBlock};
use windows::Win32::System::Threading::{
    CREATE_BREAKAWAY_FROM_JOB, CREATE_DEFAULT_ERROR_MODE, CREATE_NEW_CONSOLE,
    CREATE_UNICODE_ENVIRONMENT, CreateProcessW, DeleteProcThreadAttributeList,
    EXTENDED_STARTUPINFO_PRESENT, GetCurrentProcess, InitializeProcThreadAttributeList,
    LPPROC_THREAD_ATTRIBUTE_LIST, OpenProcessToken, PROC_THREAD_ATTRIBUTE_PARENT_PROCESS,
    PROCESS_CREATE_PROCESS, PROCESS_CREATION_FLAGS, PROCESS_INFORMATION, STARTUPINFOEXW,
    UpdateProcThreadAttribute,
};
use windows::Win32::UI::WindowsAndMessaging::{FindWindowW, GetWindowThreadProcessId};
use windows_core::{HSTRING, PCWSTR, PWSTR, w};

use super::command_line;
use crate::error::Context;
use crate::handle::OwnedHandle;
use crate::process::Process;

type Variable = (OsString, OsString);

/// Starts `program` with none of our handles, and returns its process id.
pub fn spawn(program: &Program) -> Result<u32> {
    let launch = Launch {
        executable: program.executable.as_path().into(),
        command_line: command_line::of(program)?,
        directory: program.cwd.as_deref().map(HSTRING::from),
        environment: environment_block(variables_at_logon(), std::env::vars_os()),
    };
    let none = LPPROC_THREAD_ATTRIBUTE_LIST::default();
    let inside_our_job = || {
        tracing::warn!("a launched app may end with the job that holds this server");
        launch.start(PROCESS_CREATION_FLAGS(0), none)
    };
    let started = match launch.start(CREATE_BREAKAWAY_FROM_JOB, none) {
        Err(refusal) if refusal.code() == E_ACCESSDENIED => explorer()
            .and_then(|parent| launch.start_under(&parent).ok())
            .map_or_else(inside_our_job, Ok),
        other => other,
    };
    started.context(format_args!("start {}", program.executable.display()))
}

struct Launch {
    executable: HSTRING,
    command_line: Vec<u16>,
    directory: Option<HSTRING>,
    environment: Vec<u16>,
}

impl Launch {
    fn start(
        &self,
        flags: PROCESS_CREATION_FLAGS,
        attributes: LPPROC_THREAD_ATTRIBUTE_LIST,
    ) -> windows_core::Result<u32> {
        let mut startup = STARTUPINFOEXW { lpAttributeList: attributes, ..Default::default() };
        startup.StartupInfo.cb = size_of::<STARTUPINFOEXW>() as u32;
        let mut command_line = self.command_line.clone();
        let mut started = PROCESS_INFORMATION::default();
        // SAFETY: every string ends in a null and outlives the call, which may write to the command
        // line. The two handles that it returns are ours to close.
        unsafe {
            CreateProcessW(
                &self.executable,
                Some(PWSTR(command_line.as_mut_ptr())),
                None,
                None,
                false,
                flags
                    | CREATE_NEW_CONSOLE
                    | CREATE_DEFAULT_ERROR_MODE
                    | CREATE_UNICODE_ENVIRONMENT
                    | EXTENDED_STARTUPINFO_PRESENT,
                Some(self.environment.as_ptr().cast()),
                self.directory.as_ref().map_or(PCWSTR::null(), |path| PCWSTR(path.as_ptr())),
                (&raw const startup).cast(),
                &mut started,
            )?;
            drop([started.hProcess, started.hThread].map(|handle| OwnedHandle::new(handle)));
        }
        Ok(started.dwProcessId)
    }

    fn start_under(&self, parent: &Process) -> windows_core::Result<u32> {
        // Ample room for a list of one attribute, aligned for its pointers.
        let mut room = [0_usize; 32];
        let mut size = size_of_val(&room);
        let list = LPPROC_THREAD_ATTRIBUTE_LIST(room.as_mut_ptr().cast());
        let parent = parent.raw();
        let (attribute, value) = (PROC_THREAD_ATTRIBUTE_PARENT_PROCESS as usize, &raw const parent);
        // SAFETY: `room` and `parent` outlive the list, which is deleted after its one use.
        unsafe {
            InitializeProcThreadAttributeList(Some(list), 1, None, &mut size)?;
            let (value, size) = (Some(value.cast()), size_of::<HANDLE>());
            let started = UpdateProcThreadAttribute(list, 0, attribute, value, size, None, None)
                .and_then(|()| self.start(PROCESS_CREATION_FLAGS(0), list));
            DeleteProcThreadAttributeList(list);
            started
        }
    }
}

/// The process that owns the taskbar.
fn explorer() -> Option<Process> {
    let mut pid = 0;
    // SAFETY: the class name is a literal, and `pid` outlives the call.
    unsafe {
        GetWindowThreadProcessId(FindWindowW(w!("Shell_TrayWnd"), None).ok()?, Some(&mut pid))
    };
    Process::open_for(pid, PROCESS_CREATE_PROCESS).ok()
}

/// What a program started from the desktop gets. Hosts pass on so few variables that apps fail.
fn variables_at_logon() -> Vec<Variable> {
    let (mut token, mut block, mut variables) = (HANDLE::default(), null_mut(), Vec::new());
    let access = TOKEN_QUERY | TOKEN_DUPLICATE | TOKEN_IMPERSONATE;
    // SAFETY: the token is ours to close. The block is a run of strings that ends with an empty one,
    // and each is copied before the block is freed.
    unsafe {
        let made = OpenProcessToken(GetCurrentProcess(), access, &mut token)
            .map(|()| OwnedHandle::new(token))
            .and_then(|token| CreateEnvironmentBlock(&mut block, Some(token.raw()), false));
        if made.is_ok() {
            let mut next = PCWSTR(block.cast_const().cast());
            while let entry @ [_, rest @ ..] = next.as_wide() {
                // A name may start with `=`, as those for each drive's directory do.
                if let Some(end) = rest.iter().position(|&unit| unit == u16::from(b'=')) {
                    let [name, value] = [&entry[..=end], &rest[end + 1..]].map(OsString::from_wide);
                    variables.push((name, value));
                }
                next = PCWSTR(next.0.add(entry.len() + 1));
            }
            let _ = DestroyEnvironmentBlock(block);
        }
    }
    variables
}

/// Our variables with the gaps filled from `defaults`, sorted as Windows wants them.
fn environment_block(defaults: Vec<Variable>, ours: impl Iterator<Item = Variable>) -> Vec<u16> {
    let mut by_name: BTreeMap<_, _> = (defaults.into_iter().chain(ours))
        .map(|variable| (variable.0.to_string_lossy().to_uppercase(), variable))
        .collect();
    for name in desktop::secret_variables() {
        by_name.remove(&name.to_uppercase());
    }
    let entries = by_name.values().flat_map(|(name, value)| {
        name.encode_wide().chain([u16::from(b'=')]).chain(value.encode_wide()).chain([0])
    });
    entries.chain([0, 0]).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn variables(pairs: &[(&str, &str)]) -> Vec<Variable> {
        pairs.iter().map(|&(name, value)| (name.into(), value.into())).collect()
    }

    #[test]
    fn gaps_are_filled_and_our_secrets_are_withheld() {
        let defaults = variables(&[("windir", r"C:\Windows"), ("Path", "theirs")]);
        let ours = variables(&[("PATH", "ours"), ("deskhand_auth_key", "secret")]);
        let block = String::from_utf16(&environment_block(defaults, ours.into_iter())).unwrap();
        assert_eq!(block, "PATH=ours\0windir=C:\\Windows\0\0\0");
    }

    #[test]
    fn the_variables_at_logon_name_the_system_folder() {
        let root =
            variables_at_logon().into_iter().find(|it| it.0.eq_ignore_ascii_case("SystemRoot"));
        assert_eq!(root.map(|(_, value)| value), std::env::var_os("SystemRoot"));
    }
}
