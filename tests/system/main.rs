//! The tools that need no accessibility tree, through the real binary, judged from outside.

mod clipboard;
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

/// The `offset` that a truncated reply says to pass next.
fn next_offset(reply: &Reply) -> u64 {
    assert!(reply.text().len() < LARGEST_REPLY, "{} bytes", reply.text().len());
    let (_, offset) = reply.text().rsplit_once("offset=").expect("a way to get the rest");
    offset.split(']').next().unwrap().parse().unwrap()
}
