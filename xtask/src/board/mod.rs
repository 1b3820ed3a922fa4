//! A small app that reports all input it gets, in GTK on Linux and plain Win32 on Windows.
//!
//! | It has | And prints |
//! |---|---|
//! | The buttons "Key 1" to "Key 6" | `press Key 1` |
//! | The field "Note" | `text` and the content, on each change |
//! | An empty area below them | `drag` and the Unix time, for each step of a drag and for its end |
//! | | `wheel` for the wheel, and `shortcut` for F5 |

use lab::{App, Client, Desktop, Reply, json, wait_for};

use crate::workspace;

pub const KEYS: usize = 6;

pub struct Board {
    pub title: String,
    pub app: App,
}

impl Board {
    pub fn open(desktop: &Desktop, title: &str) -> Self {
        let script = desktop.pick("linux.py", "windows.py");
        let mut python = desktop.python(workspace().join("xtask/src/board").join(script));
        Self { title: title.into(), app: desktop.launch(python.arg(title), title) }
    }

    /// Its snapshot, as soon as it has published its tree.
    pub fn snapshot(&self, server: &mut Client) -> Reply {
        wait_for("the board's controls", || {
            let snapshot = server.call("Snapshot", json!({"window": self.title}));
            if snapshot.find(r#"edit "Note""#).is_some() { Ok(snapshot) } else { Err(snapshot) }
        })
    }

    /// A point of the empty area, `x` from its left edge, while the window is where it opened.
    pub fn empty_spot(&self, x: i32) -> [i32; 2] {
        let [left, top, _, height] = self.app.window().area;
        [left + x, top + height - 50]
    }

    /// The lines printed so far that start with `prefix`, without it.
    pub fn reports(&self, prefix: &str) -> Vec<String> {
        self.app
            .stdout()
            .lines()
            .filter_map(|line| line.strip_prefix(prefix))
            .map(Into::into)
            .collect()
    }
}

/// The target for the button with this index.
pub fn key(index: usize) -> String {
    format!(r#"button "Key {}""#, index + 1)
}
