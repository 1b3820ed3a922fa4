//! The tools that need no accessibility tree, through the real binary, judged from outside.

mod clipboard;
mod file_contents;
mod files;
mod guarded_files;
mod notification;
mod process;
#[cfg(not(target_os = "macos"))]
mod registry;
mod scrape;
mod shell;

use lab::{Client, Desktop, Reply, Value, json};

/// No text takes more tokens than it has bytes.
const LARGEST_REPLY: usize = 20_000;

/// Calls FileSystem on a path in the scratch folder.
fn on_file(desktop: &Desktop, server: &mut Client, mode: &str, name: &str, rest: Value) -> Reply {
    let mut arguments = json!({"mode": mode, "path": desktop.spell(desktop.path(name))});
    arguments.as_object_mut().unwrap().extend(rest.as_object().unwrap().clone());
    server.call("FileSystem", arguments)
}

/// A desktop's trash. Wine keeps its Recycle Bin in the host's.
struct Trash<'a>(&'a Desktop);

impl<'a> Trash<'a> {
    /// Creates the folders above it, which Wine does not.
    fn of(desktop: &'a Desktop) -> Self {
        let trash = Self(desktop);
        trash.run("true");
        trash
    }

    /// Checks the content of the files that `glob` matches. Only a Linux host can look.
    #[track_caller]
    fn assert_holds(&self, glob: &str, content: &str) {
        if let Some(found) = self.run(&format!("cat files/{glob}")) {
            assert_eq!(found, content);
        }
    }

    fn run(&self, script: &str) -> Option<String> {
        let enter = r#"it=${XDG_DATA_HOME:-$HOME/.local/share}/Trash; mkdir -p "$it"; cd "$it""#;
        let script = format!("{enter}; {script}");
        #[cfg(target_os = "linux")]
        return Some(lab::run(self.0.host_command("sh").args(["-c", &script])).success());
        #[cfg(not(target_os = "linux"))]
        {
            let _ = (self.0, script);
            None
        }
    }
}

/// The `offset` that a truncated reply says to pass next.
fn next_offset(reply: &Reply) -> u64 {
    assert!(reply.text().len() < LARGEST_REPLY, "{} bytes", reply.text().len());
    let (_, offset) = reply.text().rsplit_once("offset=").expect("a way to get the rest");
    offset.split(']').next().unwrap().parse().unwrap()
}
