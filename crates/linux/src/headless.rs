//! A private desktop that nobody sees.

use std::ffi::OsStr;
use std::io::{BufRead, BufReader};
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};
use std::{env, fs, thread};

use desktop::{Code, Error, Result};

use crate::{helper, x11};

const SCREEN: &str = "1920x1080x24";
const START_TIMEOUT: Duration = Duration::from_secs(30);

/// Waits for its input to close, which happens however we end. Then it ends its process group,
/// which holds the whole desktop, and removes the folder, but not the person's files that GVfs or
/// a portal may have mounted in it.
const KEEPER: &str = r#"
trap '' TERM
read -r _
kill -TERM 0
remove() { rm -rf --one-file-system -- "$1"; }
remove "$1" || { sleep 1; remove "$1"; }
"#;

const SETTINGS: [(&str, &str); 3] = [
    ("XDG_SESSION_TYPE", "x11"),
    ("ACCESSIBILITY_ENABLED", "1"),
    ("QT_LINUX_ACCESSIBILITY_ALWAYS_ON", "1"),
];
/// What would lead an app to the person's own session, or turn its accessibility off.
const INHERITED: [&str; 9] = [
    "AT_SPI_BUS_ADDRESS",
    "GDK_BACKEND",
    "GTK_A11Y",
    "NO_AT_BRIDGE",
    "QT_QPA_PLATFORM",
    "SESSION_MANAGER",
    "SWAYSOCK",
    "WAYLAND_DISPLAY",
    "XDG_CURRENT_DESKTOP",
];

/// An X server, a session bus, an accessibility bus and a window manager. They end when this is
/// dropped or the process dies, and the apps on the desktop end with their display.
pub struct Headless {
    keeper: Child,
    services: Vec<Child>,
    folder: PathBuf,
}

impl Headless {
    /// Starts the desktop, and points this process's environment at it.
    ///
    /// # Panics
    ///
    /// If the process has a second thread, since the environment cannot be changed safely then.
    pub fn start() -> Result<Self> {
        let threads = fs::read_dir("/proc/self/task").map_or(1, Iterator::count);
        assert_eq!(threads, 1, "a headless desktop is started before any thread");

        let folder = tempfile::Builder::new()
            .prefix("deskhand-")
            .permissions(fs::Permissions::from_mode(0o700))
            .tempdir()
            .map_err(|error| Error::io("make a folder for the headless desktop", &error))?;
        let mut keeper = Command::new("/bin/sh");
        keeper.args(["-c", KEEPER, "deskhand-keeper"]).arg(folder.path()).process_group(0);
        keeper.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
        let keeper = helper::spawn(&mut keeper, "dash")?;
        let mut desktop = Self { keeper, services: Vec::new(), folder: folder.keep() };

        INHERITED.into_iter().for_each(|name| set_variable(name, None));
        SETTINGS.into_iter().for_each(|(name, value)| set_variable(name, Some(value.as_ref())));
        set_variable("XDG_RUNTIME_DIR", Some(desktop.folder.as_ref()));
        let deadline = Instant::now() + START_TIMEOUT;
        desktop.start_display()?;
        desktop.start_buses(deadline)?;
        desktop.start_window_manager(deadline)?;
        Ok(desktop)
    }

    fn start_display(&mut self) -> Result<()> {
        let authority = self.folder.join("Xauthority");
        write_authority(&authority).map_err(|error| Error::io("write an X cookie", &error))?;
        let mut xvfb = Command::new("Xvfb");
        xvfb.args(["-displayfd", "1", "-screen", "0", SCREEN, "-noreset", "-nolisten", "tcp"]);
        let number = self.first_line(xvfb.arg("-auth").arg(&authority), "xvfb")?;
        set_variable("DISPLAY", Some(format!(":{number}").as_ref()));
        set_variable("XAUTHORITY", Some(authority.as_ref()));
        Ok(())
    }

    fn start_buses(&mut self, deadline: Instant) -> Result<()> {
        let mut daemon = Command::new("dbus-daemon");
        daemon.args(["--session", "--nofork", "--print-address", "--address=unix:runtime=yes"]);
        let address = self.first_line(&mut daemon, "dbus")?;
        set_variable("DBUS_SESSION_BUS_ADDRESS", Some(address.as_ref()));

        // The session bus starts the accessibility bus when it is first asked for.
        let mut ask = Command::new("dbus-send");
        ask.args(["--session", "--print-reply", "--dest=org.a11y.Bus", "/org/a11y/bus"]);
        helper::output(ask.arg("org.a11y.Bus.GetAddress"), "dbus", deadline).map_err(|error| {
            Code::DesktopUnavailable.because(format!(
                "the accessibility bus did not start; install the at-spi2-core package ({})",
                error.message
            ))
        })?;
        Ok(())
    }

    fn start_window_manager(&mut self, deadline: Instant) -> Result<()> {
        let mut openbox = Command::new("openbox");
        self.run(openbox.arg("--sm-disable").stdout(Stdio::null()), "openbox")?;
        while !x11::has_window_manager()? {
            let ended = self.services.iter_mut().any(|it| !matches!(it.try_wait(), Ok(None)));
            if ended || Instant::now() >= deadline {
                return Err(self.failure(&openbox));
            }
            thread::sleep(Duration::from_millis(10));
        }
        Ok(())
    }

    /// Starts a service that prints its address once it is ready.
    fn first_line(&mut self, command: &mut Command, package: &str) -> Result<String> {
        let output = self.run(command.stdout(Stdio::piped()), package)?.stdout.as_mut();
        let line = output.and_then(|output| BufReader::new(output).lines().next()?.ok());
        line.ok_or_else(|| self.failure(command))
    }

    fn run(&mut self, command: &mut Command, package: &str) -> Result<&mut Child> {
        let log = fs::File::create(self.log(command))
            .map_err(|error| Error::io("make a log for the headless desktop", &error))?;
        command.stdin(Stdio::null()).stderr(log).process_group(self.keeper.id() as i32);
        Ok(self.services.push_mut(helper::spawn(command, package)?))
    }

    fn log(&self, command: &Command) -> PathBuf {
        self.folder.join(command.get_program()).with_extension("log")
    }

    fn failure(&self, command: &Command) -> Error {
        let said = fs::read_to_string(self.log(command)).unwrap_or_default();
        let program = command.get_program().display();
        Code::DesktopUnavailable.because(format!("{program} did not start: {}", said.trim()))
    }
}

impl Drop for Headless {
    fn drop(&mut self) {
        // Waiting for the keeper closes its input first.
        for child in std::iter::once(&mut self.keeper).chain(&mut self.services) {
            let _ = child.wait();
        }
    }
}

/// Writes an X authority file with one fresh cookie, which keeps other users off the display.
fn write_authority(path: &Path) -> std::io::Result<()> {
    const ANY_HOST: [u8; 2] = [0xFF; 2];
    let mut cookie = [0; 16];
    getrandom::fill(&mut cookie).map_err(|error| std::io::Error::other(error.to_string()))?;
    let mut record = ANY_HOST.to_vec();
    for field in [b"".as_slice(), b"", b"MIT-MAGIC-COOKIE-1", &cookie] {
        record.extend((field.len() as u16).to_be_bytes());
        record.extend(field);
    }
    fs::write(path, record)
}

#[expect(unsafe_code, reason = "apps and libraries find their desktop through the environment")]
fn set_variable(name: &str, value: Option<&OsStr>) {
    // SAFETY: only `Headless::start` gets here, and it has checked that there is no other thread.
    unsafe {
        match value {
            Some(value) => env::set_var(name, value),
            None => env::remove_var(name),
        }
    }
}
