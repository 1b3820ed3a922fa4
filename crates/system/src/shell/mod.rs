//! Running a script in a fresh shell: PowerShell on Windows, and Bash or `sh` elsewhere.
//!
//! The shell starts on a fixed command that reads the script from standard input. So a script has
//! no length limit and needs no quoting or file, and none of it runs before the shell is tracked.

mod capture;
#[cfg(windows)]
mod environment;
#[cfg(any(target_os = "macos", all(test, unix)))]
mod login;
#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

use std::io::Write;
use std::process::{Child, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use desktop::{Cancel, Code, Error, Result};

use self::capture::Capture;
#[cfg(unix)]
use self::unix as os;
#[cfg(windows)]
use self::windows as os;
use crate::text::REPLY_BYTES;

const POLL_INTERVAL: Duration = Duration::from_millis(5);

/// What a script printed, cut in the middle to fit a reply, and how it ended.
#[derive(Debug)]
pub struct Outcome {
    /// Its standard output.
    pub stdout: String,
    /// Its standard error.
    pub stderr: String,
    /// Its exit code, or none if it ran out of time.
    pub code: Option<i32>,
}

/// Runs `script` in the home folder, with `variables` added to its environment. It tells `waiting`
/// now and then how long it has taken.
///
/// A timeout or a cancellation ends everything that the script started. Otherwise what it left
/// running goes on.
pub fn run(
    script: String,
    variables: &[(String, String)],
    timeout: Duration,
    cancel: &Cancel,
    mut waiting: impl FnMut(Duration),
) -> Result<Outcome> {
    if script.contains('\0') {
        return Err(Code::InvalidArgument.because("a command cannot hold a NUL character"));
    }
    cancel.check()?;
    let start = Instant::now();
    let failed = |error| Error::io("run the shell", &error);
    let (stdout, stderr) = (Capture::start().map_err(failed)?, Capture::start().map_err(failed)?);
    let mut shell = Shell::start(script, variables, &stdout, &stderr)?;

    let code = loop {
        if let Some(status) = shell.process.try_wait().map_err(failed)? {
            shell.tree.take().map(os::Tree::release).transpose()?;
            break Some(os::exit_code(status));
        }
        if start.elapsed() >= timeout {
            break None;
        }
        waiting(start.elapsed());
        cancel.pause(POLL_INTERVAL)?;
    };
    drop(shell);

    let (stdout, stderr) = (stdout.finish(), stderr.finish());
    let for_stderr = stderr.len().min(REPLY_BYTES - stdout.len().min(REPLY_BYTES / 2));
    Ok(Outcome {
        stdout: stdout.text(REPLY_BYTES - for_stderr),
        stderr: stderr.text(for_stderr),
        code,
    })
}

/// A running shell. Dropping it ends it, and its tree unless that was released.
struct Shell {
    process: Child,
    tree: Option<os::Tree>,
}

impl Shell {
    fn start(
        script: String,
        variables: &[(String, String)],
        stdout: &Capture,
        stderr: &Capture,
    ) -> Result<Self> {
        let mut command = os::command()?;
        command.env("NO_COLOR", "1").env("TERM", "dumb").envs(variables.iter().cloned());
        for name in desktop::secret_variables() {
            command.env_remove(name);
        }
        if let Some(home) = dirs::home_dir().filter(|home| home.is_dir()) {
            command.current_dir(home);
        }
        let program = command.get_program().display().to_string();
        let failed = |error| Error::io(format_args!("start {program}"), &error);
        command.stdin(Stdio::piped());
        command.stdout(stdout.writer().map_err(failed)?).stderr(stderr.writer().map_err(failed)?);

        let mut shell = Self { process: command.spawn().map_err(failed)?, tree: None };
        shell.tree = Some(os::Tree::track(&shell.process)?);
        if let Some(mut stdin) = shell.process.stdin.take() {
            // This fails only if the shell has ended, and then its exit code tells.
            thread::spawn(move || stdin.write_all(script.as_bytes()));
        }
        Ok(shell)
    }
}

impl Drop for Shell {
    fn drop(&mut self) {
        if let Some(tree) = self.tree.take() {
            tree.end();
        }
        if self.process.kill().is_ok() {
            let _ = self.process.wait();
        }
    }
}
