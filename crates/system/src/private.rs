//! Files that only their owner can read.

use std::io::Write;
use std::path::Path;
use std::{fs, io};

use desktop::{Error, Result};

/// Replaces the file in one step, creating its folder if need be. A link is written through.
///
/// The new file is private from the moment that it exists, so nobody can open it early.
pub fn write(path: &Path, content: impl AsRef<[u8]>) -> Result<()> {
    let replace = || {
        let target = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
        let folder = target.parent().ok_or(io::ErrorKind::IsADirectory)?;
        fs::create_dir_all(folder)?;
        let mut new = tempfile::Builder::new().prefix(".deskhand-").make_in(folder, create)?;
        new.write_all(content.as_ref())?;
        new.as_file().sync_all()?;
        new.into_temp_path().persist(target).map_err(io::Error::from)
    };
    replace().map_err(|error| Error::io(format_args!("write {}", path.display()), &error))
}

#[cfg(unix)]
fn create(path: &Path) -> io::Result<fs::File> {
    use std::os::unix::fs::OpenOptionsExt;
    fs::File::options().write(true).create_new(true).mode(0o600).open(path)
}

#[cfg(windows)]
use crate::account::create_private as create;
