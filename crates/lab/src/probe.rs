//! Asks a Python script what only a program on the desktop can find out.

use std::io::{BufRead, BufReader};
use std::process::{ChildStdout, Command};

use parking_lot::Mutex;
use serde_json::Value;

use crate::{App, keys};

/// The script starts on the first question, since most tests have none.
pub(crate) struct Probe {
    source: &'static str,
    running: Mutex<Option<(App, BufReader<ChildStdout>)>>,
}

impl Default for Probe {
    /// The one for Windows.
    fn default() -> Self {
        Self::new(include_str!("probe.py"))
    }
}

impl Probe {
    pub(crate) fn new(source: &'static str) -> Self {
        Self { source, running: Mutex::default() }
    }

    pub(crate) fn ask(&self, mut python: Command, request: &str) -> Value {
        let mut running = self.running.lock();
        let (script, answers) = running.get_or_insert_with(|| {
            let (script, answers) = App::spawn_piped(python.args(["-c", self.source]));
            (script, BufReader::new(answers))
        });
        script.send(request);
        let mut answer = String::new();
        answers.read_line(&mut answer).expect("the probe answers");
        serde_json::from_str(&answer).expect("the probe answers in JSON")
    }

    pub(crate) fn held(&self, python: Command) -> Vec<String> {
        let codes: Vec<u32> = serde_json::from_value(self.ask(python, "held")).expect("key codes");
        codes.into_iter().map(keys::name_of_virtual_key).collect()
    }
}

/// A Windows host relies on the probe for more than Wine does, so the rest of it is tried here.
#[cfg(test)]
mod tests {
    use crate::{Desktop, Image, wait_for};

    #[test]
    fn the_probe_lists_freezes_and_pictures_a_window() {
        let desktop = Desktop::windows();
        let _app = desktop.launch(&mut desktop.command("notepad"), "Notepad");
        let probe = super::Probe::default();
        let ask = |request: &str| probe.ask(desktop.session.python(), request);

        let window = wait_for("Notepad in front", || {
            let windows = ask("windows");
            let front = windows.as_array().unwrap().iter().find(|window| window["active"] == true);
            front
                .filter(|w| w["title"].as_str().unwrap().contains("Notepad"))
                .cloned()
                .ok_or(windows)
        });
        ask(&format!("freeze {}", window["pid"]));
        ask(&format!("thaw {}", window["pid"]));

        let path = desktop.path("screen.png");
        ask(&format!("screenshot {}", desktop.spell(&path)));
        let image = Image::from_png(&std::fs::read(path).unwrap());
        assert_eq!(image.width, desktop.screenshot().width);
    }
}
