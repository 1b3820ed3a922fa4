//! Bash or `sh`, in a session of its own.

#![allow(unsafe_code, reason = "starts a session between fork and exec")]

use std::io::PipeReader;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::PathBuf;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::{env, thread};

use desktop::Result;
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::process::{Pid, Signal, kill_process_group, setsid};
use sysinfo::{Process, ProcessRefreshKind};

const USUAL_PATH: &str = "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin";

pub(super) fn command() -> Result<Command> {
    let path = env::var_os("PATH").unwrap_or_else(|| USUAL_PATH.into());
    #[cfg(target_os = "macos")]
    let path = super::login::completed(path);
    let bash = env::split_paths(&path)
        .map(|folder| folder.join("bash"))
        .find(|bash| bash.is_absolute() && bash.is_file());
    let mut command = Command::new(bash.unwrap_or_else(|| PathBuf::from("/bin/sh")));
    command.args(["-c", r#"eval "$(command -p cat)""#]).env("PATH", path);
    if let Some(home) = dirs::home_dir() {
        command.env("HOME", home);
    }
    // A new session has no terminal to prompt on, and marks what the script starts.
    // SAFETY: `setsid` is one system call, which is safe between fork and exec.
    unsafe { command.pre_exec(|| Ok(setsid().map(drop)?)) };
    Ok(command)
}

/// As shells report it: 128 plus the number of a fatal signal.
pub(super) fn exit_code(status: ExitStatus) -> i32 {
    status.code().unwrap_or_else(|| 128 + status.signal().unwrap_or(0))
}

/// Leaves a process reading `pipe`, if an app still has its other end. With no reader after we
/// exit, the app's next line of output would kill it.
pub(super) fn drain_while_open(pipe: PipeReader) {
    let mut polled = [PollFd::new(&pipe, PollFlags::empty())];
    let _ = poll(&mut polled, Some(&Timespec::default()));
    if polled[0].revents().contains(PollFlags::HUP) {
        return;
    }
    let mut cat = Command::new("cat");
    cat.env_clear().env("PATH", USUAL_PATH).current_dir("/").process_group(0);
    if let Ok(mut cat) = cat.stdin(pipe).stdout(Stdio::null()).stderr(Stdio::null()).spawn() {
        thread::spawn(move || cat.wait());
    }
}

/// A shell and what it starts.
pub(super) struct Tree(Pid);

impl Tree {
    pub(super) fn track(shell: &Child) -> Result<Self> {
        Ok(Self(Pid::from_child(shell)))
    }

    pub(super) fn release(self) -> Result<()> {
        Ok(())
    }

    /// Kills the members of the session and their descendants, whichever group they have moved to.
    pub(super) fn end(self) {
        // Stopped first, so that the script starts nothing while we look.
        let _ = kill_process_group(self.0, Signal::STOP);
        if let Ok(table) = crate::process::table(ProcessRefreshKind::nothing()) {
            let session = sysinfo::Pid::from_u32(self.0.as_raw_pid().cast_unsigned());
            let descends = |process: &&Process| {
                std::iter::successors(Some(*process), |child| table.process(child.parent()?))
                    .take(table.processes().len())
                    .any(|ancestor| ancestor.session_id() == Some(session))
            };
            let members: Vec<_> = table.processes().values().filter(descends).collect();
            for member in members {
                member.kill();
            }
        }
        let _ = kill_process_group(self.0, Signal::KILL);
    }
}
