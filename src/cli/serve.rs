//! `deskhand serve`.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;

use super::process;
use crate::config::{self, Flags, Settings, Transport};
use crate::http::{self, Binding};
use crate::mcp::{self, Server};
use crate::tools::Toolbox;

pub fn serve(flags: Flags, record: Option<PathBuf>) -> Result<ExitCode> {
    let settings = Settings::load(flags)?;
    let _desktop = process::prepare(&settings)?;
    let network = settings.network.clone();
    let binding =
        (network.transport != Transport::Stdio).then(|| Binding::check(&network)).transpose()?;
    let mut toolbox = Toolbox::new(settings);
    if let Some(path) = record {
        toolbox = toolbox.recording(&from_home(path)?)?;
    }
    process::block_on(async {
        let stop = process::stop_requested()?;
        let server = Server::start(toolbox);
        match binding {
            Some(binding) => http::serve(&server, &network, binding, stop).await?,
            None => mcp::stdio::serve(&server, stop).await,
        }
        Ok(ExitCode::SUCCESS)
    })
}

/// A client starts the server with no shell, so nothing else would expand a `~`.
fn from_home(path: PathBuf) -> Result<PathBuf> {
    Ok(match path.strip_prefix("~") {
        Ok(inside) => config::home()?.join(inside),
        Err(_) => path,
    })
}
