//! Finds the programs under test, building each at most once in a process.

use std::collections::BTreeMap;
use std::env;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use parking_lot::Mutex;
use serde_json::Value;

use crate::System;

/// The target that a Linux host builds Windows programs for.
pub const WINDOWS_TARGET: &str = "x86_64-pc-windows-gnu";

/// Cargo, for use from a program that Cargo started.
pub fn cargo() -> Command {
    let mut cargo = Command::new(env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
    // Build scripts watch these, so passing on our own would rebuild their crates.
    for (name, _) in env::vars_os() {
        let text = name.to_string_lossy();
        if text.starts_with("CARGO_PKG_") || text.starts_with("CARGO_MANIFEST_") {
            cargo.env_remove(name);
        }
    }
    cargo
}

fn is_foreign(system: System) -> bool {
    system == System::Windows && !cfg!(windows)
}

/// The deskhand binary for `system`. A variable such as `LAB_LINUX_EXE` names another build.
pub fn debug_build(system: System) -> PathBuf {
    let beside_test = env::var_os("CARGO_BIN_EXE_deskhand").filter(|_| !is_foreign(system));
    chosen(system)
        .or(beside_test.map(PathBuf::from))
        .unwrap_or_else(|| build(system, &["--package=deskhand", "--bin", "deskhand"]))
}

/// The binary that is shipped for `system`, unless a variable such as `LAB_LINUX_EXE` names another.
pub fn release_build(system: System) -> PathBuf {
    chosen(system)
        .unwrap_or_else(|| build(system, &["--package=deskhand", "--bin", "deskhand", "--release"]))
}

fn chosen(system: System) -> Option<PathBuf> {
    let variable = match system {
        System::Linux => "LAB_LINUX_EXE",
        System::Windows => "LAB_WINDOWS_EXE",
        System::Mac => "LAB_MACOS_EXE",
    };
    env::var_os(variable).map(PathBuf::from)
}

/// An example of the back end crate for `system`.
pub(crate) fn example(system: System, name: &str) -> PathBuf {
    // With the packages that the tests were built with, no dependency is built again.
    let (linux, windows) = (["--workspace", "--exclude=xtask"], ["--package", "deskhand-windows"]);
    build(system, &[&system.pick(linux, windows)[..], &["--example", name]].concat())
}

fn build(system: System, selection: &[&str]) -> PathBuf {
    static BUILT: Mutex<BTreeMap<String, Option<PathBuf>>> = Mutex::new(BTreeMap::new());

    let what = format!("`{}` for {system:?}", selection.join(" "));
    let built = BUILT
        .lock()
        .entry(what.clone())
        .or_insert_with(|| {
            let mut cargo = cargo();
            cargo.args(["build", "--quiet", "--message-format=json-render-diagnostics"]);
            cargo.args(selection);
            if is_foreign(system) {
                cargo.args(["--target", WINDOWS_TARGET]);
            }
            let output = cargo.stderr(Stdio::inherit()).output().expect("cargo starts");
            let messages =
                serde_json::Deserializer::from_slice(&output.stdout).into_iter::<Value>();
            messages.flatten().find_map(|message| message["executable"].as_str().map(PathBuf::from))
        })
        .clone();
    built.unwrap_or_else(|| panic!("could not build {what}"))
}
