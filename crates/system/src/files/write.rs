//! Writing text, so that a failure leaves the old content.

use std::fs::{File, Metadata};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use desktop::{Code, Result};

use super::path::{Kind, create_parent, expect, follow};
use super::{Encoding, Guard, failed, os};

/// Starts the name of anything that stands beside its destination until it is complete.
pub(super) const STAGING_PREFIX: &str = ".deskhand-";

/// Replaces the file's content in one step, and returns its size. A link is written through.
pub fn write(path: &Path, text: &str, encoding: Encoding, guard: &Guard) -> Result<u64> {
    let bytes = encoding.encode(text)?;
    let (target, old) = writable_target(path, guard)?;
    let folder = create_parent(&target)?;
    let replace = || {
        let mut new = tempfile::Builder::new()
            .prefix(STAGING_PREFIX)
            .make_in(folder, |path| os::create_successor(path, old.as_ref()))?;
        new.write_all(&bytes)?;
        new.as_file().sync_all()?;
        os::replace(&new.into_temp_path(), &target)
    };
    replace().map_err(failed("write", path))?;
    Ok(bytes.len() as u64)
}

/// Adds to the file, in the encoding of its byte order mark if it has one, and returns its size.
pub fn append(path: &Path, text: &str, encoding: Encoding, guard: &Guard) -> Result<u64> {
    let (target, Some(old)) = writable_target(path, guard)? else {
        return write(path, text, encoding, guard);
    };
    let failed = failed("append to", path);
    let mut file = File::options().read(true).append(true).open(&target).map_err(failed)?;
    let mut start = Vec::new();
    (&file).take(3).read_to_end(&mut start).map_err(failed)?;
    let bytes = encoding.continuing(&start).encode(text)?;
    if let Err(error) = file.write_all(&bytes) {
        // Takes back the part that fitted on a full disk.
        let _ = open_to_write(&target).and_then(|file| file.set_len(old.len()));
        return Err(failed(error));
    }
    Ok(file.metadata().map_err(failed)?.len())
}

/// The file that writing to `path` changes, and what is there now.
fn writable_target(path: &Path, guard: &Guard) -> Result<(PathBuf, Option<Metadata>)> {
    let target = follow(path);
    guard.check(&target)?;
    if target.symlink_metadata().is_err() {
        return Ok((target, None));
    }
    let old = expect(&target, Kind::File)?;
    if old.permissions().readonly() {
        return Err(Code::PermissionDenied.because(format!("{} is read-only", path.display())));
    }
    // Replacing a file asks only for the right to change its folder.
    open_to_write(&target).map_err(failed("write", path))?;
    Ok((target, Some(old)))
}

fn open_to_write(path: &Path) -> io::Result<File> {
    File::options().write(true).open(path)
}
