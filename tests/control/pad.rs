//! The app that these tests operate, and what it says has reached it.

use lab::{App, Client, Desktop, Pending, json, wait_eq};

pub const NOTES: &str = r#"edit "Notes""#;
pub const SECRET: &str = r#"edit "Secret""#;

/// A plain field, a password field and a blank area, in the screen's top left corner.
pub struct Pad(App);

impl Pad {
    pub fn launch(desktop: &Desktop) -> Self {
        let script = desktop.pick("tests/control/pad_gtk.py", "tests/control/pad_win32.py");
        Self(desktop.launch(&mut desktop.python(script), "Pad"))
    }

    /// A point of the blank area, `right` pixels along it.
    pub fn blank(&self, right: i32) -> [i32; 2] {
        let [left, top, ..] = self.0.window().area;
        [left + 100 + right, top + 250]
    }

    /// The length of a field's text, and its last 1,000 characters.
    pub fn field(&self, name: &str) -> (usize, String) {
        let printed = self.0.stdout();
        let whole_lines = printed.rsplit_once('\n').unwrap_or_default().0;
        let report = whole_lines.lines().rev().find_map(|line| line.strip_prefix(name));
        let (length, text) = report.and_then(|it| it.trim().split_once(' ')).unwrap_or(("0", ""));
        (length.parse().expect("a length"), text.to_owned())
    }

    #[track_caller]
    pub fn expect(&self, name: &str, text: &str) {
        wait_eq(|| self.field(name).1, text);
    }

    /// How many times the blank area has been pressed.
    pub fn presses(&self) -> usize {
        self.0.stdout().matches("pressed").count()
    }

    /// Starts the longest drag there is, and returns once the button is down.
    #[track_caller]
    pub fn begin_drag(&self, desktop: &Desktop, server: &mut Client) -> Pending {
        // The first look is slow, so it is taken before the drag's time starts to run.
        assert_nothing_held(desktop);
        let (from, to) = (self.blank(0), self.blank(200));
        let drag = json!({"from_loc": from, "loc": to, "drag": true, "duration": 10});
        let pending = server.begin("Move", drag);
        wait_eq(|| desktop.held(), ["left button"]);
        pending
    }
}

#[track_caller]
pub fn assert_nothing_held(desktop: &Desktop) {
    wait_eq(|| desktop.held(), [""; 0]);
}

#[track_caller]
pub fn state(server: &mut Client) -> String {
    server.ok("ControlStatus", json!({})).json()["state"].as_str().expect("a state").to_owned()
}
