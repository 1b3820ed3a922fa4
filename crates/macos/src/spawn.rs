//! Starts a bare executable apart from us.

use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};
use std::thread;

use desktop::{Error, Program, Result};

/// In a process group of its own, so that neither Ctrl+C nor launchd ends it along with us.
pub fn detached(program: &Program) -> Result<u32> {
    let mut command = Command::new(&program.executable);
    command.args(&program.args).process_group(0);
    command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
    for name in desktop::secret_variables() {
        command.env_remove(name);
    }
    if let Some(cwd) = &program.cwd {
        command.current_dir(cwd);
    }
    let mut child = command.spawn().map_err(|error| {
        Error::io(format_args!("start {}", program.executable.display()), &error)
    })?;
    let pid = child.id();
    // It would stay a zombie otherwise, and look as if it were running.
    thread::spawn(move || child.wait());
    Ok(pid)
}
