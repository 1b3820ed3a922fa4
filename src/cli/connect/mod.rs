//! `deskhand connect`: adds this program to an MCP client's settings.

mod client;
mod entry;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result};
use clap::{Args, Parser};
use system::private;

use super::{Cli, as_text, say, this_program};
use crate::config::{self, Flags, Settings, Transport};
use client::Client;
use entry::Entry;

#[derive(Args)]
pub struct Connect {
    client: Client,
    /// Show the entry, and change nothing
    #[arg(long)]
    print: bool,
    /// Flags for `serve`, after --
    #[arg(last = true, value_name = "FLAGS")]
    flags: Vec<String>,
}

impl Connect {
    pub fn run(self, config: Option<PathBuf>) -> Result<ExitCode> {
        let flags = self.flags;
        let saved = Settings::saved(Flags { config: config.clone(), ..Flags::default() })?;
        let config = config.map(std::path::absolute).transpose()?;
        let config = config.as_deref().map(as_text).transpose()?.map(String::from);
        // A client shows little of why a server would not start.
        if let Err(mistake) =
            Cli::try_parse_from(["deskhand", "serve"].map(String::from).iter().chain(&flags))
        {
            mistake.exit();
        }
        let entry = Entry {
            client: self.client,
            program: this_program()?,
            flags,
            config,
            must_ask_for_stdio: saved.network.transport != Transport::Stdio,
        };
        let alone = entry.add_to("")?;
        if self.print {
            say(alone.trim_end());
            return Ok(ExitCode::SUCCESS);
        }
        for path in self.client.files()? {
            if let Err(error) = update(&path, &entry) {
                eprintln!("deskhand: {} is unchanged: {error:#}", path.display());
                eprintln!("Mend it and run this again, or add this entry yourself:");
                say(alone.trim_end());
                return Ok(ExitCode::FAILURE);
            }
        }
        Ok(ExitCode::SUCCESS)
    }
}

fn update(path: &Path, entry: &Entry) -> Result<()> {
    let shown = path.display();
    if !path.exists() {
        private::write(path, entry.add_to("")?)?;
        say(format_args!("Created {shown}. Restart the client to use deskhand."));
        return Ok(());
    }
    let old = config::read_text(path)?;
    let new = entry.add_to(&old)?;
    if new == old {
        say(format_args!("{shown} already has deskhand."));
        return Ok(());
    }
    let (backup, permissions) = (unused_backup_name(path)?, fs::metadata(path)?.permissions());
    private::write(&backup, fs::read(path)?)?;
    private::write(path, new)?;
    fs::set_permissions(path, permissions)?;
    say(format_args!("Added deskhand to {shown}. Restart the client to use it."));
    say(format_args!("The file as it was is {}.", backup.display()));
    Ok(())
}

fn unused_backup_name(path: &Path) -> Result<PathBuf> {
    let numbered = (2..1000).map(|number| format!("{number}.bak"));
    let mut names =
        ["bak".to_owned()].into_iter().chain(numbered).map(|it| path.with_added_extension(it));
    names.find(|name| !name.exists()).context("it has too many backups")
}
