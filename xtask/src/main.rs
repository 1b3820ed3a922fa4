//! The project's chores: `cargo xtask --help`.

#[cfg(target_os = "linux")]
mod demo;
mod process;
mod report;
mod setup;
mod shell;
mod test;

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use clap::Parser;

/// Sets up, tests and demonstrates deskhand.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Install whatever the tests need and the machine lacks.
    Setup,
    /// Set up, lint, and run every test.
    Test,
    /// Work out 37 × 24 on a real calculator, through MCP.
    #[cfg(target_os = "linux")]
    Demo,
    /// Run a command on a private desktop.
    Shell(shell::Options),
}

fn main() -> Result<ExitCode> {
    match Task::parse() {
        Task::Setup => Ok(setup::everything()?.conclude()),
        Task::Test => test::run(),
        #[cfg(target_os = "linux")]
        Task::Demo => demo::run(),
        Task::Shell(options) => shell::run(&options),
    }
}

/// The root of the checkout.
fn workspace() -> PathBuf {
    let mut path = PathBuf::from(std::env::var_os("CARGO_MANIFEST_DIR").expect("Cargo runs xtask"));
    path.pop();
    path
}
