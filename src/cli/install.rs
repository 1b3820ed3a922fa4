//! `deskhand install` and `deskhand uninstall`: a server that starts at each logon.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Result, bail};
use clap::Args;
use system::autostart::{self, NAME, Service};
use system::private;

use super::{as_text, say, this_program};
use crate::config::{self, Flags, Settings, Transport};
use crate::http::Binding;

#[derive(Args)]
pub struct Install {
    /// streamable-http or sse
    #[arg(long, default_value = "streamable-http", value_name = "NAME")]
    transport: String,
    /// The address to listen on
    #[arg(long, default_value = "127.0.0.1")]
    host: String,
    /// The port to listen on
    #[arg(long, default_value_t = 8000)]
    port: u16,
    /// Replace an earlier installation
    #[arg(long)]
    force: bool,
}

impl Install {
    pub fn run(self, config: Option<PathBuf>) -> Result<ExitCode> {
        let values =
            [("transport", self.transport), ("host", self.host), ("port", self.port.to_string())];
        let named_file = config.is_some();
        // A mistake would otherwise show only at the next logon, and to nobody.
        let settings = Settings::saved(Flags { config, values: values.clone().into() })?;
        if settings.network.transport == Transport::Stdio {
            bail!("a server that starts by itself needs --transport streamable-http or sse");
        }
        Binding::check(&settings.network)?;
        if autostart::is_installed()? && !self.force {
            say(format_args!("{NAME} is already installed; --force replaces it."));
            return Ok(ExitCode::SUCCESS);
        }

        let mut command = vec![this_program()?, "serve".to_owned()];
        command.extend(values.map(|(flag, value)| format!("--{flag}={value}")));
        if let Some(file) = settings.file.as_ref().filter(|_| named_file) {
            command.push(format!("--config={}", as_text(file)?));
        }
        // systemd keeps a unit's log, and launchd and the Windows scheduler do not.
        if !cfg!(target_os = "linux") && settings.log_file.is_none() {
            let log = config::folder()?.join("server.log");
            private::write(&log, "")?;
            command.push(format!("--log-file={}", as_text(&log)?));
        }
        autostart::install(&Service { command, needs_desktop: !settings.headless })?;
        let url = settings.network.url(&settings.network.host, settings.network.port);
        say(format_args!("Installed and started {NAME}, at {url}."));
        Ok(ExitCode::SUCCESS)
    }
}

pub fn uninstall() -> Result<ExitCode> {
    if autostart::is_installed()? {
        autostart::uninstall()?;
        say(format_args!("Stopped and removed {NAME}. The settings are kept."));
    } else {
        say(format_args!("{NAME} is not installed."));
    }
    Ok(ExitCode::SUCCESS)
}
