//! A launchd agent in the user's graphical session.

use std::path::PathBuf;
use std::process::Command;
use std::time::{Duration, Instant};
use std::{fs, thread};

use desktop::{Code, Error, Result};

use super::Service;
use super::agent::{NAME, property_list};
use crate::private;

/// Longer than launchd gives an agent to end before it kills it.
const STOP_TIMEOUT: Duration = Duration::from_secs(30);
const STOP_POLL: Duration = Duration::from_millis(50);

/// Whether the agent exists.
pub fn is_installed() -> Result<bool> {
    Ok(agent_path()?.exists())
}

/// Writes and starts the agent. A failure leaves none behind.
pub fn install(service: &Service) -> Result<()> {
    let path = agent_path()?;
    stop()?;
    private::write(&path, property_list(service))?;
    let start = || {
        launchctl(&["enable", &agent()])?;
        launchctl(&["bootstrap", &session(), &path.to_string_lossy()])
    };
    start().inspect_err(|_| _ = fs::remove_file(&path))
}

/// Stops and removes the agent, which must exist.
pub fn uninstall() -> Result<()> {
    let path = agent_path()?;
    stop()?;
    fs::remove_file(&path)
        .map_err(|error| Error::io(format_args!("remove {}", path.display()), &error))
}

/// `bootout` may return before the agent has gone, and until then it cannot be loaded again.
fn stop() -> Result<()> {
    let is_loaded = || launchctl(&["print", &agent()]).is_ok();
    if !is_loaded() {
        return Ok(());
    }
    let (asked, deadline) = (launchctl(&["bootout", &agent()]), Instant::now() + STOP_TIMEOUT);
    while is_loaded() {
        if Instant::now() >= deadline {
            return asked.and(Err(Code::Timeout.because(format!("{NAME} does not stop; retry"))));
        }
        thread::sleep(STOP_POLL);
    }
    Ok(())
}

fn agent_path() -> Result<PathBuf> {
    let home = dirs::home_dir().ok_or_else(|| Code::NotFound.because("there is no home folder"))?;
    Ok(home.join(format!("Library/LaunchAgents/{NAME}.plist")))
}

fn session() -> String {
    format!("gui/{}", rustix::process::getuid().as_raw())
}

fn agent() -> String {
    format!("{}/{NAME}", session())
}

fn launchctl(arguments: &[&str]) -> Result<()> {
    let output = Command::new("launchctl").args(arguments).output();
    let output = output.map_err(|error| Error::io("run launchctl", &error))?;
    if output.status.success() {
        return Ok(());
    }
    let said = String::from_utf8_lossy(&output.stderr);
    Err(Code::Io.because(format!("launchctl {} failed: {}", arguments.join(" "), said.trim())))
}
