//! Finding the bridge that belongs to a Java app.

use std::path::{Path, PathBuf};

use desktop::{Code, Result};
use windows::Win32::System::Threading::{PROCESS_QUERY_INFORMATION, PROCESS_VM_READ};

use crate::process::Process;

/// The app's side of the bridge, which it loads only when that is on.
const APP_SIDE: &str = "javaaccessbridge";
const OUR_SIDE: &str = "windowsaccessbridge-64.dll";

/// The library that talks to the app `pid`, in that app's own runtime. No other folder is searched.
pub fn bridge_library(pid: u32) -> Result<PathBuf> {
    let process = Process::open_for(pid, PROCESS_QUERY_INFORMATION | PROCESS_VM_READ)?;
    let library = choose(&process.libraries())?;
    // Loading runs its code with our rights, so an app with fewer must not be able to choose it.
    let is_installed =
        || std::env::var_os("ProgramW6432").is_some_and(|folder| library.starts_with(folder));
    if process.is_outranked() && !is_installed() {
        return Err(Code::NoTree.because(
            "this Java app has fewer rights than deskhand, and its runtime is not in Program Files, so its \
             Access Bridge is not loaded; run both with the same rights",
        ));
    }
    match library.is_file() {
        true => Ok(library),
        false => Err(Code::NoTree
            .because(format!("this app's Java has no {OUR_SIDE}; run it on a 64-bit Java"))),
    }
}

fn choose(loaded: &[PathBuf]) -> Result<PathBuf> {
    let named = |start: &str| {
        let name =
            |path: &Path| path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        loaded.iter().find(|path| name(path).starts_with(start))
    };
    match (named(APP_SIDE), named("awt.dll")) {
        (Some(bridge), _) => Ok(bridge.with_file_name(OUR_SIDE)),
        (None, toolkit) => Err(Code::NoTree.because(format!(
            "this Java app has its Access Bridge off; run `{} -enable`, and restart the app",
            toolkit
                .map_or_else(|| "jabswitch.exe".into(), |it| it.with_file_name("jabswitch.exe"))
                .display()
        ))),
    }
}
