//! The command line. Each command has a file.

mod auth;
mod call;
mod connect;
mod doctor;
mod flags;
mod install;
mod process;
mod run;
mod serve;
#[cfg(target_os = "linux")]
mod wayland;

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result};
use clap::{CommandFactory, Parser, Subcommand};

use flags::{LocalFlags, ServerFlags};

/// The exit code for a wrong command line, setting or file. A tool's own failure is 1.
const CANNOT_START: u8 = 2;

/// Lets any language model operate a desktop.
#[derive(Parser)]
#[command(name = "deskhand", version)]
struct Cli {
    /// The settings file [default: ~/.deskhand/config.toml]
    #[arg(long, global = true, value_name = "FILE")]
    config: Option<PathBuf>,
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Run the MCP server
    Serve {
        /// Write what clients do to this new file, as steps for `run`
        #[arg(long, value_name = "FILE")]
        record: Option<PathBuf>,
        #[command(flatten)]
        flags: ServerFlags,
    },
    /// Call one tool
    Call {
        #[command(flatten)]
        call: call::Call,
        #[command(flatten)]
        flags: LocalFlags,
    },
    /// Run a file of steps with no model, and stop at the first that fails
    Run {
        #[command(flatten)]
        run: run::Run,
        #[command(flatten)]
        flags: LocalFlags,
    },
    /// Check the settings and the desktop, and say how to mend what fails
    Doctor(ServerFlags),
    /// Add deskhand to an MCP client's settings
    Connect(connect::Connect),
    /// Make a key for serving over the network, and save it in the settings
    Auth(auth::Auth),
    /// Start an HTTP server now and at each logon
    Install(install::Install),
    /// Undo `install`
    Uninstall,
    /// Give deskhand access to a Wayland desktop
    #[cfg(target_os = "linux")]
    #[command(subcommand)]
    Wayland(wayland::Wayland),
    /// Print a completion script for a shell
    Completions { shell: clap_complete::Shell },
    /// Own the clipboard, for Clipboard `set` and for pasting
    #[cfg(target_os = "linux")]
    #[command(hide = true)]
    HoldClipboard,
}

/// Runs the command that this process was started with.
pub fn main() -> ExitCode {
    let Cli { config, command } = Cli::parse();
    let outcome = match command {
        Command::Serve { record, flags } => serve::serve(flags.with_config(config), record),
        Command::Call { call, flags } => call.run(flags.with_config(config)),
        Command::Run { run, flags } => run.run(flags.with_config(config)),
        Command::Doctor(flags) => doctor::run(flags.with_config(config)),
        Command::Connect(connect) => connect.run(config),
        Command::Auth(auth) => auth.run(config),
        Command::Install(install) => install.run(config),
        Command::Uninstall => install::uninstall(),
        #[cfg(target_os = "linux")]
        Command::Wayland(wayland) => wayland.run(),
        Command::Completions { shell } => completions(shell),
        #[cfg(target_os = "linux")]
        Command::HoldClipboard => {
            system::clipboard::hold();
            Ok(ExitCode::SUCCESS)
        }
    };
    outcome.unwrap_or_else(|error| {
        eprintln!("deskhand: {error:#}");
        ExitCode::from(CANNOT_START)
    })
}

fn completions(shell: clap_complete::Shell) -> Result<ExitCode> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "deskhand", &mut script);
    say(String::from_utf8_lossy(&script).trim_end());
    Ok(ExitCode::SUCCESS)
}

/// This executable's path, for another program to start it by.
fn this_program() -> Result<String> {
    as_text(&std::env::current_exe()?).map(String::from)
}

fn as_text(path: &Path) -> Result<&str> {
    path.to_str().with_context(|| format!("the path {} is not valid Unicode", path.display()))
}

/// Prints a line. A reader that has seen enough, such as `head`, is no failure.
fn say(line: impl std::fmt::Display) {
    _ = writeln!(std::io::stdout(), "{line}");
}
