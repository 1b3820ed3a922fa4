//! Private desktops on a Linux host.

mod login;
mod person;
mod screen;
mod wayland;
mod wine;

use std::ffi::OsStr;
use std::fs;
use std::hash::{BuildHasher as _, BuildHasherDefault, DefaultHasher};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;
use rustix::process::{Pid, Signal, kill_process};

use self::login::Login;
pub use self::person::Person;
use self::screen::Screen;
use self::wayland::Root;
pub use self::wayland::{Compositor, Wayland};
use self::wine::Wine;
pub use self::wine::{WINE_SETTINGS, create_wine_template};
use super::PYTHON_FLAGS;
use crate::probe::Probe;
use crate::{Image, System, Value, Window, cache, json};

/// What makes toolkits publish their trees, and work without a GPU or a settings daemon.
const TOOLKIT_SETTINGS: [(&str, &str); 7] = [
    ("ACCESSIBILITY_ENABLED", "1"),
    ("GNOME_ACCESSIBILITY", "1"),
    ("QT_LINUX_ACCESSIBILITY_ALWAYS_ON", "1"),
    ("SAL_USE_VCLPLUGIN", "gtk3"),
    ("GSK_RENDERER", "cairo"),
    ("GSETTINGS_BACKEND", "memory"),
    ("XDG_SESSION_TYPE", "x11"),
];

pub(crate) struct Session {
    probe: Probe,
    wine: Option<Wine>,
    screen: Option<Screen>,
    wayland: Option<Root>,
    login: Login,
}

impl Session {
    pub(crate) fn start(system: System, size: Option<[u16; 2]>) -> Result<Self> {
        Self::new(system, size, false)
    }

    pub(crate) fn with_patterns(size: [u16; 2]) -> Result<Self> {
        Self::new(System::Windows, Some(size), true)
    }

    pub(crate) fn on_wayland(wayland: Wayland) -> Result<Self> {
        let mut login = Login::new()?;
        TOOLKIT_SETTINGS.into_iter().for_each(|(name, value)| login.set(name, value));
        let Wayland { compositor, scale, .. } = wayland;
        let wayland = Some(Root::start(&mut login, wayland)?);
        let probe = Probe::new(include_str!("seat.py"));
        let session = Self { probe, wine: None, screen: None, wayland, login };
        fs::create_dir(session.scratch())?;
        // The script gives the seat its devices as it starts.
        session.windows();
        if scale != 1.0 && compositor != Compositor::Kde {
            session.ask_seat(&json!(["scale", scale]));
        }
        Ok(session)
    }

    fn new(system: System, size: Option<[u16; 2]>, has_patterns: bool) -> Result<Self> {
        let mut login = Login::new()?;
        let screen = size.map(|size| Screen::start(&mut login, size)).transpose()?;
        let wine = (system == System::Windows)
            .then(|| Wine::start(&mut login, has_patterns))
            .transpose()?;
        if system == System::Linux && screen.is_some() {
            start_buses(&mut login)?;
        }
        let session = Self { probe: Probe::default(), wine, screen, wayland: None, login };
        fs::create_dir(session.scratch())?;
        Ok(session)
    }

    pub(crate) fn home(&self) -> PathBuf {
        self.wine.as_ref().map_or_else(|| self.login.home(), Wine::home)
    }

    pub(crate) fn scratch(&self) -> PathBuf {
        self.wine.as_ref().map_or_else(|| self.login.folder().into(), Wine::drive_c).join("scratch")
    }

    pub(crate) fn spell(&self, path: &Path) -> String {
        self.wine.as_ref().map_or_else(|| path.display().to_string(), |wine| wine.spell(path))
    }

    pub(crate) fn command(&self, program: &OsStr) -> Command {
        match (&self.wine, &self.wayland) {
            (Some(wine), _) => wine.command(&self.login, program),
            (_, Some(root)) => root.command(&self.login, program),
            _ => self.host_command(program),
        }
    }

    pub(crate) fn host_command(&self, program: &OsStr) -> Command {
        self.login.command(program)
    }

    pub(crate) fn python(&self) -> Command {
        let interpreter = match self.wine {
            Some(_) => cache::installed(cache::windows_python().join("python.exe")),
            // Only the distribution's own Python has its `gi`.
            None => "/usr/bin/python3".into(),
        };
        let mut python = self.command(interpreter.as_ref());
        python.args(PYTHON_FLAGS);
        python
    }

    pub(crate) fn windows(&self) -> Vec<Window> {
        if self.wayland.is_none() {
            return self.screen().windows().expect("the X server lists its windows");
        }
        let window = |frame: &Value| {
            let title = frame["title"].as_str()?.to_owned();
            let id = BuildHasherDefault::<DefaultHasher>::new().hash_one(&title);
            let (pid, active) = (frame["pid"].as_u64()?.try_into().ok(), frame["active"] == true);
            Some(Window { id, title, pid, area: [0; 4], active })
        };
        let frames = self.ask_seat(&json!(["windows"]));
        frames.as_array().into_iter().flatten().filter_map(window).collect()
    }

    pub(crate) fn is_wayland(&self) -> bool {
        self.wayland.is_some()
    }

    pub(crate) fn ask_seat(&self, request: &Value) -> Value {
        self.probe.ask(self.python(), &request.to_string())
    }

    pub(crate) fn freeze(&self, pid: u32) {
        signal(pid, Signal::STOP);
    }

    pub(crate) fn thaw(&self, pid: u32) {
        signal(pid, Signal::CONT);
    }

    pub(crate) fn held(&self) -> Vec<String> {
        match self.wine {
            // Input that a Windows program injects never reaches the X server.
            Some(_) => self.probe.held(self.python()),
            None => self.screen().held().expect("the X server reports its keys"),
        }
    }

    pub(crate) fn screenshot(&self) -> Image {
        self.screen().capture().expect("the X server gives its pixels")
    }

    pub(crate) fn person(&self) -> Person<'_> {
        Person::new(self.screen()).expect("Xvfb has a mouse and a keyboard")
    }

    fn screen(&self) -> &Screen {
        self.screen.as_ref().expect("this desktop has a screen")
    }
}

fn start_buses(login: &mut Login) -> Result<()> {
    for (name, value) in TOOLKIT_SETTINGS {
        login.set(name, value);
    }
    let listen = format!("--address=unix:path={}/bus", login.runtime().display());
    let mut bus = login.command("dbus-daemon");
    let address = login.serve(bus.args(["--session", "--nofork", "--print-address", &listen]))?;
    login.set("DBUS_SESSION_BUS_ADDRESS", address);

    // Asking for the accessibility bus starts it.
    let mut ask = login.command("dbus-send");
    ask.args(["--print-reply", "--reply-timeout=120000", "--dest=org.a11y.Bus", "/org/a11y/bus"]);
    login.serve(ask.arg("org.a11y.Bus.GetAddress"))?;
    Ok(())
}

pub(crate) fn kill(pid: u32) {
    signal(pid, Signal::KILL);
}

pub(crate) fn signal(pid: u32, signal: Signal) {
    if let Some(pid) = Pid::from_raw(pid.cast_signed()) {
        // It fails only if the process has already ended.
        let _ = kill_process(pid, signal);
    }
}
