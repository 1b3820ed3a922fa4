//! A folder, an environment and a process group that end together.

use std::ffi::{OsStr, OsString};
use std::fs::{self, DirBuilder};
use std::io::{self, BufRead, BufReader};
use std::os::unix::fs::DirBuilderExt;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc;

use anyhow::{Context, Result, bail};
use tempfile::TempDir;

use crate::capture::Capture;
use crate::wait::timeout;

/// Leads the process group, and clears up when its standard input closes. That happens on drop,
/// and also when the test process is killed and no destructor runs.
///
/// Wine's processes leave the group, so a wineserver named on standard input is first interrupted,
/// which makes it end them. Other programs that leave the group end with their X server.
const REAPER: &str = r#"
read -r wineserver && read -r _
if [ -n "$wineserver" ] && kill -INT "$wineserver"; then
    timeout 10 tail --pid="$wineserver" --sleep-interval=0.02 --follow /dev/null
fi
setsid sh -c 'kill -KILL "-$1"; rm -rf "$2" || { sleep 1; rm -rf "$2"; }' sh $$ "$1"
"#;

pub(super) struct Login {
    folder: PathBuf,
    environment: Vec<(&'static str, OsString)>,
    reaper: Child,
    services: Vec<Child>,
    /// The standard error of all services.
    log: Capture,
}

impl Login {
    pub(super) fn new() -> Result<Self> {
        let folder = TempDir::with_prefix("lab-")?.keep();
        let mut reaper = Command::new("sh");
        reaper.args(["-c", REAPER, "sh"]).arg(&folder).process_group(0);
        let reaper = reaper.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut login = Self {
            reaper: reaper.spawn()?,
            folder,
            environment: Vec::new(),
            services: Vec::new(),
            log: Capture::new(),
        };

        let temp = login.folder.join("tmp");
        for (name, path) in
            [("HOME", login.home()), ("XDG_RUNTIME_DIR", login.runtime()), ("TMPDIR", temp)]
        {
            DirBuilder::new().mode(0o700).create(&path)?;
            login.set(name, path);
        }
        login.set("PATH", "/usr/local/bin:/usr/bin:/bin");
        login.set("LANG", "C.UTF-8");
        login.set("RUST_BACKTRACE", "1");
        Ok(login)
    }

    pub(super) fn folder(&self) -> &Path {
        &self.folder
    }

    pub(super) fn home(&self) -> PathBuf {
        self.folder.join("home")
    }

    pub(super) fn runtime(&self) -> PathBuf {
        self.folder.join("run")
    }

    /// Sets a variable for all commands made from now on.
    pub(super) fn set(&mut self, name: &'static str, value: impl Into<OsString>) {
        self.environment.push((name, value.into()));
    }

    pub(super) fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        command.env_clear().envs(self.environment.iter().map(|(name, value)| (name, value)));
        command.process_group(self.reaper.id().cast_signed());
        command
    }

    /// Runs its arguments in the mount namespace of the process `pid`. Every step replaces the one
    /// before, so the child's id is the program's.
    pub(super) fn command_in(&self, pid: &str) -> Command {
        // Only root gets a mount namespace without a user namespace around it.
        let user =
            if rustix::process::geteuid().is_root() { "" } else { "-U --preserve-credentials" };
        let enter = format!(r#"exec nsenter -t {pid} -m {user} env -C "$PWD" "$@""#);
        let mut command = self.command("sh");
        command.args(["-c", &enter, "sh"]);
        command
    }

    /// Writes a file in the home folder, and gives its path.
    pub(super) fn write(&self, name: &str, content: &str) -> Result<String> {
        let path = self.home().join(name);
        fs::create_dir_all(path.parent().context("a file's path")?)?;
        fs::write(&path, content)?;
        Ok(path.display().to_string())
    }

    /// What the services have complained of so far.
    pub(super) fn log(&self) -> String {
        self.log.text()
    }

    /// Starts a service, and returns the first line it prints, which shows that it is ready.
    pub(super) fn serve(&mut self, command: &mut Command) -> Result<String> {
        let name = command.get_program().display().to_string();
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(self.log.stdio());
        let mut service = command.spawn().with_context(|| format!("cannot start {name}"))?;
        let stdout = BufReader::new(service.stdout.take().expect("stdout is piped"));
        self.services.push(service);

        let (sender, lines) = mpsc::channel();
        // Reading goes on after the first line, so that the service never meets a closed pipe.
        std::thread::spawn(move || {
            stdout.lines().map_while(Result::ok).for_each(|line| drop(sender.send(line)));
        });
        match lines.recv_timeout(timeout()) {
            Ok(line) => Ok(line),
            Err(_) => bail!("{name} did not get ready:\n{}", self.log.text()),
        }
    }

    /// Has the wineserver with this id shut down in good order before the rest is killed.
    pub(super) fn adopt_wineserver(&mut self, pid: &str) -> Result<()> {
        let orders = self.reaper.stdin.as_mut().expect("stdin is piped");
        Ok(io::Write::write_all(orders, format!("{pid}\n").as_bytes())?)
    }
}

impl Drop for Login {
    fn drop(&mut self) {
        self.reaper.stdin = None;
        // The reaper's output closes once the folder is gone.
        if let Some(mut output) = self.reaper.stdout.take() {
            let _ = io::copy(&mut output, &mut io::sink());
        }
        for child in self.services.iter_mut().chain([&mut self.reaper]) {
            let _ = child.kill();
            let _ = child.wait();
        }
    }
}
