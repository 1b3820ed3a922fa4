//! The apps that these tests work on, and what they say of themselves.

use lab::{App, Client, Desktop, Value, run};

/// Starts a script of `tests/fixtures`, and waits for its window.
pub fn fixture(desktop: &Desktop, script: &str, args: &[&str], title: &str) -> App {
    desktop.launch(desktop.python(format!("tests/fixtures/{script}.py")).args(args), title)
}

/// A server that gives apps the time that they need on a busy machine.
pub fn serve(desktop: &Desktop) -> Client {
    Client::start(desktop.deskhand(&["serve"]).env("DESKHAND_APP_TIMEOUT", "20"))
}

/// The lines of JSON that a fixture has printed.
pub fn records(app: &App) -> Vec<Value> {
    app.stdout().lines().filter_map(|line| serde_json::from_str(line).ok()).collect()
}

/// The last of them.
pub fn state(app: &App) -> Value {
    records(app).pop().unwrap_or_default()
}

/// What a program prints, given as words with spaces between them.
pub fn output(desktop: &Desktop, command_line: &str) -> String {
    let mut words = command_line.split(' ');
    run(desktop.command(words.next().expect("a program")).args(words)).success()
}
