//! deskhand's extension for GNOME Shell, which lists and arranges windows.

use std::path::PathBuf;
use std::process::Command;
use std::time::{Duration, Instant};
use std::{fs, io};

use desktop::{Code, Error, Result};
use serde::de::DeserializeOwned;
use serde_json::json;

use super::script;
use crate::bus::Service;
use crate::helper;

pub(crate) const SERVICE: Service =
    Service::new("org.gnome.Shell", "/org/deskhand/Windows", "org.deskhand.Windows");

const UUID: &str = "windows@deskhand";

/// The Shell refuses an extension that does not name its version. 45 brought the present form.
const SHELL_VERSIONS: std::ops::RangeInclusive<u8> = 45..=60;

/// Copies it into the user's folder, which it returns, and switches it on. The Shell finds a new
/// extension at the next login.
pub fn install() -> Result<PathBuf> {
    let metadata = json!({
        "uuid": UUID,
        "name": "deskhand",
        "description": "Lets deskhand list, focus and move windows.",
        "shell-version": Vec::from_iter(SHELL_VERSIONS.map(|version| version.to_string())),
    });
    let folder = folder()?;
    fs::create_dir_all(&folder)
        .and_then(|()| fs::write(folder.join("metadata.json"), format!("{metadata:#}\n")))
        .and_then(|()| fs::write(folder.join("extension.js"), include_str!("extension.js")))
        .map_err(|error| Error::io(format_args!("write {}", folder.display()), &error))?;
    set_listed("disabled-extensions", false)?;
    set_listed("enabled-extensions", true).map(|()| folder)
}

/// Undoes [`install`].
pub fn remove() -> Result<()> {
    set_listed("enabled-extensions", false)?;
    match fs::remove_dir_all(folder()?) {
        Err(error) if error.kind() != io::ErrorKind::NotFound => {
            Err(Error::io("delete the extension", &error))
        }
        _ => Ok(()),
    }
}

/// Its answer, or `None` if it is not running.
pub(super) fn ask<T: DeserializeOwned>(request: &str) -> Option<Result<T>> {
    SERVICE.ask::<String>("Ask", request.to_owned()).map(|answer| script::parse(&answer))
}

pub(crate) fn is_running() -> bool {
    ask::<script::Told>(script::SCENE).is_some()
}

/// What has to be done for it to run.
pub(super) fn remedy() -> &'static str {
    match folder().is_ok_and(|folder| folder.exists()) {
        true => "log out and in again, and check that the deskhand extension is switched on",
        false => "run `deskhand wayland install-extension`, and log out and in again",
    }
}

fn folder() -> Result<PathBuf> {
    let data = dirs::data_dir().ok_or_else(|| Code::NotFound.because("there is no home folder"))?;
    Ok(data.join("gnome-shell/extensions").join(UUID))
}

fn set_listed(key: &str, is_listed: bool) -> Result<()> {
    let old = gsettings(&["get", "org.gnome.shell", key])?;
    // No extension's name has a quote in it.
    let others = old.split('\'').skip(1).step_by(2).filter(|&uuid| uuid != UUID);
    let new = Vec::from_iter(others.chain(is_listed.then_some(UUID)));
    gsettings(&["set", "org.gnome.shell", key, &json!(new).to_string()]).map(drop)
}

pub(super) fn gsettings(arguments: &[&str]) -> Result<String> {
    let deadline = Instant::now() + Duration::from_secs(5);
    helper::output(Command::new("gsettings").args(arguments), "libglib2.0-bin", deadline)
}
