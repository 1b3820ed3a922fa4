//! The window that prints the input it gets.

use lab::{App, Desktop, wait_eq};

/// A square of four colours, 400 pixels wide, and its record.
pub struct Recorder {
    app: App,
    lines_judged: usize,
}

impl Recorder {
    pub fn launch(desktop: &Desktop) -> Self {
        Self { app: desktop.launch(&mut desktop.example("recorder"), "Recorder"), lines_judged: 0 }
    }

    /// The place on the screen of a point in the square.
    pub fn at(&self, x: i32, y: i32) -> [i32; 2] {
        let [left, top, ..] = self.app.window().area;
        [left + x, top + y]
    }

    /// Waits until these are the presses, releases and wheel turns since the last time.
    #[track_caller]
    pub fn expect(&mut self, lines: &[impl AsRef<str>]) {
        let lines: Vec<_> = lines.iter().map(AsRef::as_ref).collect();
        wait_eq(|| self.lines(false).split_off(self.lines_judged), &lines[..]);
        self.lines_judged += lines.len();
    }

    /// Every press of a key so far. When a window gets the focus, Wine may repeat a release.
    pub fn key_presses(&self) -> Vec<String> {
        self.lines(false).into_iter().filter(|line| line.starts_with("key down")).collect()
    }

    /// Every movement so far.
    pub fn moves(&self) -> Vec<String> {
        self.lines(true)
    }

    fn lines(&self, moves: bool) -> Vec<String> {
        let record = self.app.stdout();
        record.lines().filter(|line| line.starts_with("move") == moves).map(Into::into).collect()
    }
}

/// A point as the record has it.
pub fn spot([x, y]: [i32; 2]) -> String {
    format!("({x},{y})")
}
