//! Asks `probe.py` what only a Windows program can find out.

use std::io::{BufRead, BufReader};
use std::process::{ChildStdout, Command};

use parking_lot::Mutex;
use serde_json::Value;

use crate::{App, keys};

/// The script starts on the first question, since most tests have none.
#[derive(Default)]
pub(crate) struct Probe(Mutex<Option<(App, BufReader<ChildStdout>)>>);

impl Probe {
    pub(crate) fn ask(&self, mut python: Command, request: &str) -> Value {
        let mut running = self.0.lock();
        let (script, answers) = running.get_or_insert_with(|| {
            let (script, answers) = App::spawn_piped(python.args(["-c", include_str!("probe.py")]));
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
