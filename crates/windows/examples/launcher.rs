//! The ways in which programs get started on Windows, for tests.
//!
//! - `stub PROGRAM ARGS…` starts a program and quits, as `notepad.exe` does on Windows 11.
//! - `host PROGRAM ARGS…` runs a program in a job that none may leave and that ends with the host,
//!   as some MCP clients do.
//! - `shortcut FILE PROGRAM ARGUMENT` makes a shortcut.
//! - `report FILE ARGS…` writes its folder, its arguments and its variables to a file.

// A console would be a window of the stub's own.
#![windows_subsystem = "windows"]
#![allow(unsafe_code, reason = "every Windows API is a foreign call")]

#[cfg(not(windows))]
fn main() {}

#[cfg(windows)]
fn main() -> Result<(), Box<dyn std::error::Error>> {
    use std::os::windows::process::CommandExt;
    use std::process::Command;
    use std::{env, fs};

    use windows::Win32::System::Threading::CREATE_NO_WINDOW;

    let args: Vec<String> = env::args().skip(1).collect();
    let [mode, first, rest @ ..] = &args[..] else { return Err("too few arguments".into()) };
    let mut program = Command::new(first);
    program.args(rest).creation_flags(CREATE_NO_WINDOW.0);
    match (mode.as_str(), rest) {
        ("stub", _) => drop(program.spawn()?),
        ("host", _) => {
            enter_job()?;
            program.status()?;
        }
        ("shortcut", [program, argument]) => make_shortcut(first, program, argument)?,
        ("report", _) => {
            let variables: Vec<_> = env::vars().map(|(name, _)| name.to_uppercase()).collect();
            let folder = env::current_dir()?;
            fs::write(first, format!("{}\n{rest:?}\n{variables:?}\nend", folder.display()))?;
        }
        _ => return Err("unknown mode".into()),
    }
    Ok(())
}

/// The job's only handle closes when this process ends.
#[cfg(windows)]
fn enter_job() -> windows_core::Result<()> {
    use windows::Win32::System::JobObjects::{
        AssignProcessToJobObject, CreateJobObjectW, JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE,
        JOBOBJECT_EXTENDED_LIMIT_INFORMATION, JobObjectExtendedLimitInformation,
        SetInformationJobObject,
    };
    use windows::Win32::System::Threading::GetCurrentProcess;

    let mut limits = JOBOBJECT_EXTENDED_LIMIT_INFORMATION::default();
    limits.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE;
    let (start, size) = ((&raw const limits).cast(), size_of_val(&limits) as u32);
    // SAFETY: `limits` is the structure that the class names, and outlives the call.
    unsafe {
        let job = CreateJobObjectW(None, None)?;
        SetInformationJobObject(job, JobObjectExtendedLimitInformation, start, size)?;
        AssignProcessToJobObject(job, GetCurrentProcess())
    }
}

#[cfg(windows)]
fn make_shortcut(file: &str, program: &str, argument: &str) -> windows_core::Result<()> {
    use windows::Win32::System::Com::{CLSCTX_ALL, CoCreateInstance, CoInitialize, IPersistFile};
    use windows::Win32::UI::Shell::{IShellLinkW, ShellLink};
    use windows_core::{HSTRING, Interface};

    // SAFETY: each string outlives its call.
    unsafe {
        CoInitialize(None).ok()?;
        let link: IShellLinkW = CoCreateInstance(&ShellLink, None, CLSCTX_ALL)?;
        link.SetPath(&HSTRING::from(program))?;
        link.SetArguments(&HSTRING::from(argument))?;
        link.cast::<IPersistFile>()?.Save(&HSTRING::from(file), true)
    }
}
