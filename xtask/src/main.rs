//! The project's chores: `cargo xtask --help`.

#[cfg(target_os = "linux")]
mod bench;
#[cfg(target_os = "linux")]
mod board;
#[cfg(target_os = "linux")]
mod demo;
#[cfg(target_os = "linux")]
mod dist;
mod process;
mod report;
mod setup;
#[cfg(not(target_os = "macos"))]
mod shell;
#[cfg(target_os = "linux")]
mod soak;
mod test;
#[cfg(target_os = "linux")]
mod usage;

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use clap::Parser;

/// Sets up, tests, demonstrates, measures and packages deskhand.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Install whatever the tests need and the machine lacks.
    Setup,
    /// Set up, lint, and run every test.
    Test(test::Options),
    /// Work out 37 × 24 on a real calculator, through MCP.
    #[cfg(target_os = "linux")]
    Demo,
    /// Measure the release build, by itself and beside its peers.
    #[cfg(target_os = "linux")]
    Bench(bench::Options),
    /// Make thousands of calls while apps open, freeze, move and die.
    #[cfg(target_os = "linux")]
    Soak(soak::Options),
    /// Make the release packages for Linux and Windows, in target/dist.
    #[cfg(target_os = "linux")]
    Dist(dist::Options),
    /// Run a command on a private desktop.
    #[cfg(not(target_os = "macos"))]
    Shell(shell::Options),
}

fn main() -> Result<ExitCode> {
    match Task::parse() {
        Task::Setup => Ok(setup::everything()?.conclude()),
        Task::Test(options) => test::run(&options),
        #[cfg(target_os = "linux")]
        Task::Demo => demo::run(),
        #[cfg(target_os = "linux")]
        Task::Bench(options) => bench::run(&options),
        #[cfg(target_os = "linux")]
        Task::Soak(options) => soak::run(&options),
        #[cfg(target_os = "linux")]
        Task::Dist(options) => dist::run(options),
        #[cfg(not(target_os = "macos"))]
        Task::Shell(options) => shell::run(&options),
    }
}

/// The root of the checkout.
fn workspace() -> PathBuf {
    let mut path = PathBuf::from(std::env::var_os("CARGO_MANIFEST_DIR").expect("Cargo runs xtask"));
    path.pop();
    path
}
