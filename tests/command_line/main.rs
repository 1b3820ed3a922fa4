//! The commands other than `serve`, and the settings that they all read.

mod auth;
mod call;
mod clients;
mod connect;
mod doctor;
mod install;
mod released;
mod settings;

use std::fs;
use std::path::PathBuf;

use lab::{Desktop, Output};

fn deskhand(desktop: &Desktop, arguments: &[&str]) -> Output {
    lab::run(&mut desktop.deskhand(arguments))
}

/// Writes a file under the user's home folder.
fn write_home(desktop: &Desktop, name: &str, content: impl AsRef<[u8]>) -> PathBuf {
    let path = desktop.home().join(name);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(&path, content).unwrap();
    path
}

#[track_caller]
fn assert_fails(output: &Output, code: i32, cause: &str) {
    assert!(output.code == Some(code) && output.stderr.contains(cause), "{cause:?} in {output:#?}");
}
