//! Finding and starting programs, through the shell.

mod catalogue;
mod command_line;
mod opener;
mod shell;
mod spawn;

use std::path::Path;
use std::time::{Duration, Instant};

use desktop::{App, Apps, Code, Error, InstalledApp, Program, Result};
use windows::Win32::System::Com::COINIT_APARTMENTTHREADED;

use crate::com_thread;
use crate::error::Context;

/// How long to look for a file's app. The file may be on a share that has gone.
const LOOKUP_LIMIT: Duration = Duration::from_secs(5);

/// The Start menu, and the shell's idea of what opens what.
pub struct ShellApps;

impl Apps for ShellApps {
    fn installed(&self, deadline: Instant) -> Result<Vec<InstalledApp>> {
        let read = || Ok(catalogue::read());
        com_thread::run("read the Start menu", COINIT_APARTMENTTHREADED, deadline, read)
    }

    fn launch(&self, app: &InstalledApp, deadline: Instant) -> Result<Option<u32>> {
        let (id, doing) = (app.id.clone(), format!("launch {}", app.name));
        let failure = doing.clone();
        let work = move || launch(&id).context(failure);
        com_thread::run(&doing, COINIT_APARTMENTTHREADED, deadline, work)
    }

    fn spawn(&self, program: &Program) -> Result<u32> {
        spawn::spawn(program)
    }

    fn open(&self, target: &str, deadline: Instant) -> Result<()> {
        if target.contains('\0') {
            return Err(Code::InvalidArgument.because("the name holds a null character"));
        }
        let (target, doing) = (target.to_owned(), format!("open {target}"));
        let failure = doing.clone();
        com_thread::run(&doing, COINIT_APARTMENTTHREADED, deadline, move || {
            // Explorer would report a missing file in a dialog, and not to us.
            if opener::scheme(&target).is_none() {
                std::fs::metadata(&target).map_err(|source| Error::io(&failure, &source))?;
            }
            shell::execute(&target).map(drop).context(failure)
        })
    }

    fn opener(&self, target: &str) -> Option<App> {
        let (target, deadline) = (target.to_owned(), Instant::now() + LOOKUP_LIMIT);
        let find =
            move || Ok(opener::of(&target).map(|executable| App { executable, ..App::default() }));
        com_thread::run("find the default app", COINIT_APARTMENTTHREADED, deadline, find).ok()?
    }
}

/// Tries the way that tells the new process first. The shell's way covers the rest, such as a
/// program that has to ask for elevation.
fn launch(id: &str) -> windows_core::Result<Option<u32>> {
    let path = Path::new(id);
    let pid = if catalogue::is_packaged(id) {
        shell::activate(id).ok()
    } else if path.is_absolute() && has_extension(path, "exe") {
        let cwd = std::env::home_dir().filter(|home| home.is_dir());
        spawn::spawn(&Program { executable: path.to_owned(), args: Vec::new(), cwd }).ok()
    } else {
        None
    };
    match pid {
        Some(_) => Ok(pid),
        None if path.is_absolute() => shell::execute(id),
        None => shell::execute(&format!(r"shell:AppsFolder\{id}")),
    }
}

fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|found| found.eq_ignore_ascii_case(extension))
}

fn file_name(path: &Path) -> Option<String> {
    Some(path.file_name()?.to_string_lossy().into_owned())
}
