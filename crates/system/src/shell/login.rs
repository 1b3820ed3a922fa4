//! The `PATH` of the user's login shell. A Mac starts apps and agents with only the system's own
//! folders on it, so Homebrew's programs would be missing.

use std::collections::HashSet;
use std::env;
use std::ffi::{OsStr, OsString};
use std::io::{BufRead, BufReader};
use std::os::unix::ffi::OsStrExt;
use std::process::{Command, Stdio};
use std::sync::{LazyLock, mpsc};
use std::thread;
use std::time::Duration;

/// How long the user's profile may take.
const TIMEOUT: Duration = Duration::from_secs(5);

/// The folders of `own`, and then the login shell's others.
#[cfg_attr(not(target_os = "macos"), expect(dead_code, reason = "only its parts are tested here"))]
pub(super) fn completed(own: OsString) -> OsString {
    static LOGIN: LazyLock<Option<OsString>> = LazyLock::new(|| {
        let shell = env::var_os("SHELL").unwrap_or_else(|| "/bin/zsh".into());
        ask(Command::new(shell), TIMEOUT)
    });
    LOGIN.as_ref().and_then(|login| joined(&own, login)).unwrap_or(own)
}

fn joined(own: &OsStr, login: &OsStr) -> Option<OsString> {
    let (mut seen, added) = (HashSet::new(), env::split_paths(login).filter(|it| it.is_absolute()));
    env::join_paths(env::split_paths(own).chain(added).filter(|it| seen.insert(it.clone()))).ok()
}

/// `env` says it the same way under every shell, whatever the profile prints before.
fn ask(mut command: Command, timeout: Duration) -> Option<OsString> {
    command.args(["-l", "-c", "/usr/bin/env"]);
    for name in desktop::secret_variables() {
        command.env_remove(name);
    }
    let mut shell =
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().ok()?;
    let (output, (sender, answer)) = (BufReader::new(shell.stdout.take()?), mpsc::channel());
    thread::spawn(move || {
        let path = |line: Vec<u8>| Some(OsStr::from_bytes(line.strip_prefix(b"PATH=")?).to_owned());
        sender.send(output.split(b'\n').map_while(Result::ok).find_map(path))
    });
    let path = answer.recv_timeout(timeout).ok().flatten();
    _ = shell.kill();
    _ = shell.wait();
    path
}

#[cfg(test)]
mod tests {
    use super::*;

    /// What a shell tells whose profile is `script`.
    fn told_by(script: &str, timeout: Duration) -> Option<OsString> {
        let mut shell = Command::new("/bin/sh");
        shell.args(["-c", &format!("{script}; exec $3"), "shell"]);
        ask(shell, timeout)
    }

    #[test]
    fn the_profiles_folders_follow_our_own_and_its_chatter_does_not_count() {
        let profile = "echo Welcome; PATH=/opt/homebrew/bin:/usr/bin:.";
        let login = told_by(profile, Duration::MAX).unwrap();
        assert_eq!(
            joined("/usr/bin:/bin".as_ref(), &login).unwrap(),
            "/usr/bin:/bin:/opt/homebrew/bin"
        );
    }

    #[test]
    fn a_profile_that_hangs_adds_nothing() {
        assert_eq!(told_by("exec sleep 600", Duration::from_millis(50)), None);
    }
}
