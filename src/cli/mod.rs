//! The command line. Each command has a file.

mod call;
mod flags;
mod process;
mod serve;

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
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
    Serve(ServerFlags),
    /// Call one tool
    Call {
        #[command(flatten)]
        call: call::Call,
        #[command(flatten)]
        flags: LocalFlags,
    },
    /// Run a JSON file of Batch steps, and stop at the first that fails
    Run {
        #[command(flatten)]
        run: call::Run,
        #[command(flatten)]
        flags: LocalFlags,
    },
    /// Print a completion script for a shell
    Completions { shell: clap_complete::Shell },
}

/// Runs the command that this process was started with.
pub fn main() -> ExitCode {
    let Cli { config, command } = Cli::parse();
    let outcome = match command {
        Command::Serve(flags) => serve::serve(flags.with_config(config)),
        Command::Call { call, flags } => call.run(flags.with_config(config)),
        Command::Run { run, flags } => run.run(flags.with_config(config)),
        Command::Completions { shell } => completions(shell),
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

/// Prints a line. A reader that has seen enough, such as `head`, is no failure.
fn say(line: impl std::fmt::Display) {
    _ = writeln!(std::io::stdout(), "{line}");
}
