//! The parts of the Rust toolchain.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use super::{Part, packages};
use crate::process::Run;

pub fn component(name: &'static str, subcommand: &'static str) -> Part {
    let is_present = move || {
        lab::cargo().args([subcommand, "--version"]).output().is_ok_and(|ran| ran.status.success())
    };
    Part::new(name, is_present, move || {
        Command::new("rustup").args(["component", "add", name]).run()
    })
}

pub fn target(target: &'static str) -> Part {
    let is_present = move || library_folder(target).is_ok_and(|folder| folder.exists());
    Part::new(format!("the Rust target {target}"), is_present, move || {
        Command::new("rustup").args(["target", "add", target]).run().or_else(|error| {
            eprintln!("{error:#}; building the standard library from its source instead");
            build_standard_library(target)
        })
    })
}

fn rustc(args: &[&str]) -> Result<String> {
    Command::new("rustc").args(args).read()
}

fn library_folder(target: &str) -> Result<PathBuf> {
    rustc(&["--print", "target-libdir", "--target", target]).map(Into::into)
}

/// Leaves the toolchain as rustup would, so that plain `cargo build --target` works.
fn build_standard_library(target: &str) -> Result<()> {
    let scratch = tempfile::tempdir()?;
    let rustlib = PathBuf::from(rustc(&["--print", "sysroot"])?).join("lib/rustlib");
    if !rustlib.join("src/rust/library").exists() {
        let version = rustc(&["--version"])?;
        let version = version.split(' ').nth(1).context("rustc gave no version")?;
        let download = scratch.path().join("source");
        packages::conda(&download, "host", &format!("rust-src={version}"))?;
        Command::new("cp").arg("-r").arg(download.join("lib/rustlib/src")).arg(&rustlib).run()?;
    }

    let empty = scratch.path().join("empty");
    lab::cargo().args(["new", "--quiet", "--lib", "--vcs=none"]).arg(&empty).run()?;
    let mut build = lab::cargo();
    build.current_dir(&empty).args(["build", "--quiet", "--release", "--target", target]);
    build.arg("-Zbuild-std=std,panic_abort,panic_unwind,test").env("RUSTC_BOOTSTRAP", "1");
    // The first hides the library's own dependencies from other crates; the second is for LTO.
    build.env("RUSTFLAGS", "-Zforce-unstable-if-unmarked -Cembed-bitcode=yes");
    build.env("CARGO_TARGET_DIR", "target").env("CARGO_BUILD_BUILD_DIR", "target").run()?;

    copy_libraries(
        &empty.join("target").join(target).join("release/deps"),
        &library_folder(target)?,
    )
}

fn copy_libraries(from: &Path, to: &Path) -> Result<()> {
    // The folder appears whole or not at all, since its presence marks the target as installed.
    let staging = to.with_extension("partial");
    fs::create_dir_all(&staging)?;
    for entry in fs::read_dir(from)? {
        let name = entry?.file_name();
        let text = name.to_string_lossy();
        if (text.ends_with(".rlib") || text.ends_with(".rmeta")) && !text.starts_with("libempty-") {
            fs::copy(from.join(&name), staging.join(&name))?;
        }
    }
    Ok(fs::rename(staging, to)?)
}
