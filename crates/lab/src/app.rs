//! Running programs.

use std::io::Write;
use std::process::{Child, ChildStdout, Command, ExitStatus, Stdio};

use crate::capture::Capture;
use crate::{Window, wait_for};

/// A running program. Dropping it kills it, and shows its output if the test is failing.
#[must_use = "dropping an app kills it"]
pub struct App {
    name: String,
    child: Child,
    stdout: Capture,
    stderr: Capture,
    pub(crate) window: Option<Window>,
}

/// What a finished program left behind.
#[derive(Debug)]
pub struct Output {
    /// The exit code, unless a signal ended the program.
    pub code: Option<i32>,
    /// Its standard output.
    pub stdout: String,
    /// Its standard error.
    pub stderr: String,
}

impl Output {
    /// The standard output of a program that must have succeeded.
    #[track_caller]
    pub fn success(self) -> String {
        assert!(self.code == Some(0), "exit code {:?}\n{}{}", self.code, self.stdout, self.stderr);
        self.stdout
    }
}

/// Runs `command` to its end, with nothing on its standard input.
#[track_caller]
pub fn run(command: &mut Command) -> Output {
    App::spawn(command).finish()
}

/// Runs `command` to its end, with `input` on its standard input.
#[track_caller]
pub fn run_with_input(command: &mut Command, input: impl AsRef<[u8]>) -> Output {
    let mut app = App::spawn(command);
    app.write(input.as_ref());
    app.finish()
}

impl App {
    /// Starts `command` without waiting for anything.
    #[track_caller]
    pub fn spawn(command: &mut Command) -> Self {
        let stdout = Capture::new();
        Self::start(command.stdout(stdout.stdio()), stdout)
    }

    /// Starts `command`, leaving its standard output for the caller to read.
    #[track_caller]
    pub(crate) fn spawn_piped(command: &mut Command) -> (Self, ChildStdout) {
        let mut app = Self::start(command.stdout(Stdio::piped()), Capture::new());
        let stdout = app.child.stdout.take().expect("stdout is piped");
        (app, stdout)
    }

    #[track_caller]
    fn start(command: &mut Command, stdout: Capture) -> Self {
        let words: Vec<_> = [command.get_program()].into_iter().chain(command.get_args()).collect();
        let name = format!("{words:?}");
        let stderr = Capture::new();
        match command.stdin(Stdio::piped()).stderr(stderr.stdio()).spawn() {
            Ok(child) => Self { name, child, stdout, stderr, window: None },
            Err(error) => panic!("cannot start {name}: {error}; has `cargo xtask setup` run?"),
        }
    }

    /// The host's id for the process. Under Wine, Windows programs know it by another.
    pub fn pid(&self) -> u32 {
        self.child.id()
    }

    /// The window that [`Desktop::launch`](crate::Desktop::launch) waited for, as it was then.
    #[track_caller]
    pub fn window(&self) -> &Window {
        self.window.as_ref().expect("the app was started with `launch`")
    }

    /// The process that does the app's work, which a launcher may have started.
    pub(crate) fn main_pid(&self) -> u32 {
        self.window.as_ref().and_then(|window| window.pid).unwrap_or(self.pid())
    }

    /// Its standard output so far.
    pub fn stdout(&self) -> String {
        self.stdout.text()
    }

    /// Its standard error so far.
    pub fn stderr(&self) -> String {
        self.stderr.text()
    }

    /// Waits until a whole line of its standard output or error contains `text`, and returns the
    /// last that does. A fixture reports its state this way.
    #[track_caller]
    pub fn wait_for_output(&self, text: &str) -> String {
        wait_for(&format!("{} prints {text:?}", self.name), || {
            let printed = [self.stderr(), self.stdout()];
            let lines = printed.iter().flat_map(|printed| printed.split_inclusive('\n'));
            let found = lines.rev().find(|line| line.ends_with('\n') && line.contains(text));
            found.map(|line| line.trim_end_matches(['\r', '\n']).to_owned()).ok_or("no such line")
        })
    }

    /// Writes a line to its standard input.
    #[track_caller]
    pub fn send(&mut self, line: &str) {
        self.write(format!("{line}\n").as_bytes());
    }

    #[track_caller]
    pub(crate) fn write(&mut self, bytes: &[u8]) {
        let stdin = self.child.stdin.as_mut().expect("standard input is open");
        if let Err(error) = stdin.write_all(bytes) {
            panic!("{} takes no input: {error}", self.name);
        }
    }

    /// How it ended, if it has.
    pub fn exit_status(&mut self) -> Option<ExitStatus> {
        self.child.try_wait().expect("the process is our child")
    }

    /// Closes its standard input and waits for it to end.
    #[track_caller]
    pub fn finish(&mut self) -> Output {
        self.child.stdin = None;
        let status = wait_for(&format!("{} ends", self.name), || self.exit_status().ok_or("runs"));
        Output { code: status.code(), stdout: self.stdout(), stderr: self.stderr() }
    }

    /// Asks it to end, with SIGTERM.
    #[cfg(target_os = "linux")]
    pub fn terminate(&self) {
        crate::host::signal(self.pid(), rustix::process::Signal::TERM);
    }

    /// Ends it at once, as a crash would.
    pub fn kill(&mut self) {
        if self.exit_status().is_none() {
            crate::host::kill(self.main_pid());
            // Both fail only if it has just ended.
            let _ = self.child.kill();
            let _ = self.child.wait();
        }
    }
}

impl Drop for App {
    fn drop(&mut self) {
        if std::thread::panicking() {
            let state = self.exit_status().map_or("running".into(), |status| status.to_string());
            eprintln!("--- {} ({state})\n{}{}", self.name, self.stdout(), self.stderr());
        }
        self.kill();
    }
}
