//! Deleting, without ever following a link.

use std::path::Path;
use std::time::Duration;
use std::{fs, io};

use desktop::{Cancel, Code, Result};

use super::path::{Kind, inspect};
use super::{Guard, failed, os};
use crate::worker;

const TRASH_TIMEOUT: Duration = Duration::from_secs(30);

/// Where a deleted or replaced file goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Disposal {
    /// To the Recycle Bin or the Trash.
    Trash,
    /// It is erased.
    Permanent,
}

impl Disposal {
    /// What this system calls its trash.
    pub const TRASH_NAME: &str = if cfg!(windows) { "Recycle Bin" } else { "Trash" };
}

/// Deletes what is at `path`, and returns its kind. A folder with content needs `recursive`.
pub fn delete(
    path: &Path,
    recursive: bool,
    disposal: Disposal,
    guard: &Guard,
    cancel: &Cancel,
) -> Result<Kind> {
    guard.check_removal(path)?;
    let kind = inspect(path)?.file_type().into();
    let failed = failed("delete", path);
    if kind == Kind::Directory && !recursive && fs::read_dir(path).map_err(failed)?.next().is_some()
    {
        return Err(Code::InvalidArgument.because(format!(
            "{} is not empty; pass recursive=true to delete it with its content",
            path.display()
        )));
    }
    match disposal {
        Disposal::Permanent => erase(path, kind).map_err(failed)?,
        Disposal::Trash => trash(path, cancel)?,
    }
    Ok(kind)
}

pub(super) fn trash(path: &Path, cancel: &Cancel) -> Result<()> {
    let path = path.to_owned();
    let doing = format!("move {} to the {}", path.display(), Disposal::TRASH_NAME);
    let moved = worker::within(&doing, TRASH_TIMEOUT, cancel, move || Ok(os::trash(&path)));
    let moved = moved.map_err(|mut error| {
        error.message += "; it may yet happen, and a dialog may be open, so look before retrying";
        error
    })?;
    moved.map_err(|error| {
        Code::Io.because(format!("could not {doing} ({error}); permanent=true deletes it for good"))
    })
}

pub(super) fn erase(path: &Path, kind: Kind) -> io::Result<()> {
    match kind {
        Kind::Directory => fs::remove_dir_all(path),
        // On Windows, a link to a folder is removed as a folder is.
        Kind::Link => fs::remove_file(path).or_else(|error| fs::remove_dir(path).or(Err(error))),
        Kind::File | Kind::Special => fs::remove_file(path),
    }
}
