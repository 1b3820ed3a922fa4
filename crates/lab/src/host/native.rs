//! The real desktop of a Windows host.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};
use serde_json::Value;
use tempfile::TempDir;

use super::PYTHON_FLAGS;
use crate::probe::Probe;
use crate::{Image, System, Window, cache};

pub(crate) struct Session {
    probe: Probe,
    folder: TempDir,
    /// There is one pointer and one focus, so tests take turns, across processes too.
    _lock: File,
}

impl Session {
    pub(crate) fn start(system: System, _screen: Option<[u16; 2]>) -> Result<Self> {
        ensure!(system == System::Windows, "this host cannot provide one");
        let lock = File::create(cache::root().join("desktop.lock"))?;
        lock.lock()?;
        let folder = TempDir::with_prefix("lab-")?;
        let session = Self { probe: Probe::default(), folder, _lock: lock };
        fs::create_dir(session.scratch())?;
        // Windows derives these from `USERPROFILE`, and file dialogs complain without them.
        for name in ["Desktop", r"AppData\Local", r"AppData\Roaming"] {
            fs::create_dir_all(session.home().join(name))?;
        }
        Ok(session)
    }

    pub(crate) fn home(&self) -> PathBuf {
        self.folder.path().join("home")
    }

    pub(crate) fn scratch(&self) -> PathBuf {
        self.folder.path().join("scratch")
    }

    pub(crate) fn spell(&self, path: &Path) -> String {
        path.display().to_string()
    }

    pub(crate) fn command(&self, program: &OsStr) -> Command {
        let mut command = Command::new(program);
        command.env("USERPROFILE", self.home());
        command.env("APPDATA", self.home().join(r"AppData\Roaming"));
        command.env("LOCALAPPDATA", self.home().join(r"AppData\Local"));
        command
    }

    pub(crate) fn python(&self) -> Command {
        let mut python = self.command(cache::installed(cache::python()).as_ref());
        python.args(PYTHON_FLAGS);
        python
    }

    pub(crate) fn windows(&self) -> Vec<Window> {
        Window::all_in(&self.ask("windows"))
    }

    pub(crate) fn freeze(&self, pid: u32) {
        self.ask(&format!("freeze {pid}"));
    }

    pub(crate) fn thaw(&self, pid: u32) {
        self.ask(&format!("thaw {pid}"));
    }

    pub(crate) fn held(&self) -> Vec<String> {
        self.probe.held(self.python())
    }

    pub(crate) fn screenshot(&self) -> Image {
        let path = self.folder.path().join("screen.png");
        self.ask(&format!("screenshot {}", path.display()));
        Image::from_png(&fs::read(path).expect("the probe's screenshot"))
    }

    fn ask(&self, request: &str) -> Value {
        self.probe.ask(self.python(), request)
    }
}

pub(crate) fn kill(pid: u32) {
    // It fails only if the process has already ended.
    let _ = Command::new("taskkill").args(["/F", "/PID", &pid.to_string()]).output();
}
