//! Runs the system's programs that we lean on.

use std::io::{self, Read, Seek};
use std::process::{Child, Command, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use desktop::{Code, Error, Result};

const POLL: Duration = Duration::from_millis(2);

pub(crate) fn without_secrets(command: &mut Command) -> &mut Command {
    desktop::secret_variables().into_iter().fold(command, Command::env_remove)
}

/// Starts `command`, or says that `package` has to be installed.
pub(crate) fn spawn(command: &mut Command, package: &str) -> Result<Child> {
    // A headless desktop's bus and window manager start apps in their turn.
    without_secrets(command).spawn().map_err(|error| {
        let program = command.get_program().display();
        match error.kind() {
            io::ErrorKind::NotFound => Code::Unsupported
                .because(format!("{program} is not installed; install the {package} package")),
            _ => Error::io(format_args!("start {program}"), &error),
        }
    })
}

/// What `command` prints, if it succeeds by the deadline.
pub(crate) fn output(command: &mut Command, package: &str, deadline: Instant) -> Result<String> {
    let program = command.get_program().display().to_string();
    let failed = |error| Error::io(format_args!("run {program}"), &error);
    // Files never fill up as pipes do, so nothing has to be read meanwhile.
    let mut out = tempfile::tempfile().map_err(failed)?;
    let mut err = tempfile::tempfile().map_err(failed)?;
    command.stdin(Stdio::null());
    command.stdout(out.try_clone().map_err(failed)?).stderr(err.try_clone().map_err(failed)?);
    let mut child = spawn(command, package)?;
    let status = loop {
        if let Some(status) = child.try_wait().map_err(failed)? {
            break status;
        }
        if Instant::now() >= deadline {
            child.kill().and_then(|()| child.wait()).map_err(failed)?;
            return Err(Code::Timeout.because(format!("{program} did not finish in time")));
        }
        thread::sleep(POLL);
    };
    let file = if status.success() { &mut out } else { &mut err };
    let mut bytes = Vec::new();
    file.rewind().and_then(|()| file.read_to_end(&mut bytes)).map_err(failed)?;
    let text = String::from_utf8_lossy(&bytes).into_owned();
    if status.success() {
        Ok(text)
    } else {
        Err(Code::Io.because(format!("{program} failed ({status}): {}", text.trim())))
    }
}
