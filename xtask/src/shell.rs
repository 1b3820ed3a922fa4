//! Runs one command on a desktop of its own. It is also Cargo's runner for Windows programs.

use std::ffi::OsString;
use std::process::{Command, ExitCode};

use anyhow::{Context, Result};
use clap::{Args, ValueEnum};

#[derive(Args)]
pub struct Options {
    desktop: Kind,
    /// A program of that system and its arguments.
    #[arg(last = true, required = true)]
    command: Vec<OsString>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Kind {
    #[cfg(target_os = "linux")]
    Linux,
    /// With deskhand's extension.
    #[cfg(target_os = "linux")]
    Gnome,
    #[cfg(target_os = "linux")]
    PlainGnome,
    #[cfg(target_os = "linux")]
    Kde,
    #[cfg(target_os = "linux")]
    Sway,
    Windows,
}

/// The desktop is the real one, so there is nothing to start.
#[cfg(not(target_os = "linux"))]
pub fn run(options: &Options) -> Result<ExitCode> {
    let Kind::Windows = options.desktop;
    let status = Command::new(&options.command[0]).args(&options.command[1..]).status();
    Ok(exit_code(status.context("cannot start the command")?))
}

#[cfg(target_os = "linux")]
pub fn run(options: &Options) -> Result<ExitCode> {
    use lab::{Compositor, Desktop};

    let desktop = match options.desktop {
        Kind::Linux => Desktop::linux(),
        Kind::Gnome => Desktop::wayland(Compositor::Gnome),
        Kind::PlainGnome => Desktop::wayland(Compositor::PlainGnome),
        Kind::Kde => Desktop::wayland(Compositor::Kde),
        Kind::Sway => Desktop::wayland(Compositor::Sway),
        Kind::Windows => Desktop::windows(),
    };
    let on_desktop = desktop.command(&options.command[0]);

    // The same command outside the desktop's process group, where it could not read the terminal.
    let mut command = Command::new(on_desktop.get_program());
    command.args(on_desktop.get_args()).args(&options.command[1..]).env_clear();
    command.envs(on_desktop.get_envs().filter_map(|(name, value)| Some((name, value?))));
    let passed_on = ["CARGO_", "DESKHAND_", "PROPTEST_", "RUST_", "TERM", "WINEDEBUG"];
    command.envs(std::env::vars_os().filter(|(name, _)| {
        passed_on.iter().any(|prefix| name.as_encoded_bytes().starts_with(prefix.as_bytes()))
    }));
    Ok(exit_code(command.status().context("cannot start the command")?))
}

fn exit_code(status: std::process::ExitStatus) -> ExitCode {
    status.code().and_then(|code| u8::try_from(code).ok()).map_or(ExitCode::FAILURE, Into::into)
}
