//! `deskhand wayland`: what the person does once on a Wayland desktop.

use std::process::ExitCode;

use anyhow::{Context, Result, anyhow};
use clap::Subcommand;
use deskhand_linux::extension;
use desktop::{Cancel, Code, Error};

use super::say;

#[derive(Subcommand)]
pub enum Wayland {
    /// Have the desktop ask now whether deskhand may send input and capture, whatever was answered before
    Allow,
    /// Add the GNOME Shell extension that lets deskhand focus and move windows
    InstallExtension,
    /// Undo `install-extension`
    RemoveExtension,
}

impl Wayland {
    pub fn run(self) -> Result<ExitCode> {
        match self {
            Self::Allow => allow()?,
            Self::InstallExtension => {
                let folder = extension::install().map_err(plain)?;
                say(format_args!(
                    "Installed in {}. Log out and in again to start it.",
                    folder.display()
                ));
            }
            Self::RemoveExtension => {
                extension::remove().map_err(plain)?;
                say("The extension is removed.");
            }
        }
        Ok(ExitCode::SUCCESS)
    }
}

fn allow() -> Result<()> {
    let backend = deskhand_linux::connect().map_err(plain)?;
    let consent = backend
        .consent
        .as_ref()
        .context("this is no Wayland session, so nothing has to be allowed")?;
    deskhand_linux::forget_refusals();
    until_answered(|| consent.input(&Cancel::default()))?;
    say("deskhand may use the pointer and the keyboard.");
    let display = backend.screen.areas().map_err(plain)?.pop().context("there is no display")?;
    until_answered(|| backend.screen.capture(display).map(drop))?;
    say("deskhand may capture the screen.");
    Ok(())
}

fn until_answered(ask: impl Fn() -> desktop::Result<()>) -> Result<()> {
    loop {
        match ask() {
            Err(error) if error.code == Code::Timeout => {
                say("Waiting for your answer in the desktop's dialog.")
            }
            answer => return answer.map_err(plain),
        }
    }
}

fn plain(error: Error) -> anyhow::Error {
    anyhow!(error.message)
}
