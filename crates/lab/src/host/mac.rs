//! The real desktop of a Mac.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};
use rustix::process::{Pid, Signal, kill_process};
use serde_json::Value;
use tempfile::TempDir;

use super::PYTHON_FLAGS;
use crate::{Image, System, Window, cache, run};

pub(crate) struct Session {
    /// Without the link from `/var`, so that programs spell paths as we do.
    root: PathBuf,
    _folder: TempDir,
    /// There is one pointer and one focus, so tests take turns, across processes too.
    _lock: File,
}

impl Session {
    pub(crate) fn start(system: System, _screen: Option<[u16; 2]>) -> Result<Self> {
        ensure!(system == System::Mac, "this host cannot provide one");
        let lock = File::create(cache::root().join("desktop.lock"))?;
        lock.lock()?;
        let folder = TempDir::with_prefix("lab-")?;
        let session = Self { root: folder.path().canonicalize()?, _folder: folder, _lock: lock };
        fs::create_dir(session.scratch())?;
        fs::create_dir_all(session.home().join("Desktop"))?;
        Ok(session)
    }

    pub(crate) fn home(&self) -> PathBuf {
        self.root.join("home")
    }

    pub(crate) fn scratch(&self) -> PathBuf {
        self.root.join("scratch")
    }

    pub(crate) fn spell(&self, path: &Path) -> String {
        path.display().to_string()
    }

    pub(crate) fn command(&self, program: &OsStr) -> Command {
        let mut command = Command::new(program);
        command.env("HOME", self.home());
        command
    }

    pub(crate) fn python(&self) -> Command {
        let mut python = self.command(cache::installed(cache::python()).as_ref());
        python.args(PYTHON_FLAGS);
        python
    }

    pub(crate) fn windows(&self) -> Vec<Window> {
        Window::all_in(&ask("windows"))
    }

    pub(crate) fn freeze(&self, pid: u32) {
        signal(pid, Signal::STOP);
    }

    pub(crate) fn thaw(&self, pid: u32) {
        signal(pid, Signal::CONT);
    }

    pub(crate) fn held(&self) -> Vec<String> {
        serde_json::from_value(ask("held")).expect("names of keys")
    }

    /// At one pixel to a point, as deskhand counts.
    pub(crate) fn screenshot(&self) -> Image {
        let (path, size) = (self.root.join("screen.png"), ask("size"));
        run(Command::new("screencapture").args(["-x", "-m"]).arg(&path)).success();
        let [height, width] = ["height", "width"].map(|side| size[side].to_string());
        run(Command::new("sips").args(["-z", &height, &width]).arg(&path)).success();
        Image::from_png(&fs::read(path).expect("the screenshot"))
    }
}

fn ask(question: &str) -> Value {
    let arguments = ["-l", "JavaScript", "-e", include_str!("mac.js"), question];
    let answer = run(Command::new("osascript").args(arguments)).success();
    serde_json::from_str(&answer).expect("the probe answers in JSON")
}

fn signal(pid: u32, signal: Signal) {
    // It fails only if the process has already ended.
    let _ = Pid::from_raw(pid.cast_signed()).map(|pid| kill_process(pid, signal));
}

pub(crate) fn kill(pid: u32) {
    signal(pid, Signal::KILL);
}
