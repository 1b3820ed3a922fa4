//! Writing text, so that only the file's content changes and a failure leaves the old content.

use std::fs::{File, Metadata};
use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};

use desktop::{Cancel, Code, Result};
use tempfile::NamedTempFile;

use super::decode::{Piece, TextReader};
use super::path::{Kind, create_parent, expect, follow};
use super::{Encoding, Guard, failed, os};

/// Starts the name of a temporary file or folder beside its destination.
pub(super) const STAGING_PREFIX: &str = ".deskhand-";

/// What [`write`] did.
#[derive(Clone, Copy, Debug)]
pub struct Written {
    /// The file's size now.
    pub size: u64,
    /// The encoding that it has now.
    pub encoding: Encoding,
    /// The file that was there before.
    pub replaced: Option<Replaced>,
}

/// A file whose content was replaced.
#[derive(Clone, Copy, Debug)]
pub struct Replaced {
    /// Its size.
    pub size: u64,
    /// Whether its byte order mark gave another encoding.
    pub had_other_encoding: bool,
}

/// Creates a file or, with `overwrite`, replaces its content. A link is written through.
///
/// With no `encoding`, that of the old file's byte order mark is kept, and UTF-8 is used otherwise.
pub fn write(
    path: &Path,
    text: &str,
    encoding: Option<Encoding>,
    overwrite: bool,
    guard: &Guard,
) -> Result<Written> {
    let failed = failed("write", path);
    let (target, old) = writable_target(path, guard)?;
    let Some(old) = old else {
        let encoding = encoding.unwrap_or_default();
        let bytes = encoding.encode(text)?;
        create_parent(&target)?;
        create(&target, &bytes, overwrite).map_err(failed)?;
        return Ok(Written { size: bytes.len() as u64, encoding, replaced: None });
    };
    if !overwrite {
        return Err(Code::InvalidArgument.because(format!(
            "{} already exists; pass overwrite=true to replace it",
            path.display()
        )));
    }

    let marked = File::open(&target).and_then(|file| Encoding::from_bom(&file)).map_err(failed)?;
    let kept = marked.filter(|&marked| encoding.is_none_or(|asked| asked.includes(marked)));
    let (encoding, had_other_encoding) = (kept.or(encoding).unwrap_or_default(), kept != marked);
    let bytes = encoding.encode(text)?;
    if !swap(&target, &bytes).map_err(failed)? {
        rewrite(&target, &bytes).map_err(failed)?;
    }
    let replaced = Some(Replaced { size: old.len(), had_other_encoding });
    Ok(Written { size: bytes.len() as u64, encoding, replaced })
}

/// Adds to the file, in the encoding of its byte order mark if it has one, and returns its size.
/// It fails if the file is not text in that encoding, since it would end up with two.
pub fn append(
    path: &Path,
    text: &str,
    encoding: Option<Encoding>,
    guard: &Guard,
    cancel: &Cancel,
) -> Result<u64> {
    let (target, Some(old)) = writable_target(path, guard)? else {
        return Ok(write(path, text, encoding, false, guard)?.size);
    };
    let failed = failed("append to", path);
    let mut file = File::options().read(true).append(true).open(&target).map_err(failed)?;
    let encoding = Encoding::from_bom(&file).map_err(failed)?.or(encoding).unwrap_or_default();
    let mut reader = TextReader::new(&file, encoding);
    let (mut is_valid, mut has_more) = (true, true);
    while is_valid && has_more {
        cancel.check()?;
        has_more = reader.read_chunk(|piece| is_valid &= is_text(piece)).map_err(failed)?;
    }
    if !is_valid {
        let (path, why) = (path.display(), encoding.explain_invalid());
        return Err(Code::InvalidArgument.because(format!("nothing was added: {path} {why}")));
    }

    let bytes = if old.len() == 0 { encoding } else { encoding.without_bom() }.encode(text)?;
    let length = file.metadata().map_err(failed)?.len();
    if let Err(error) = file.write_all(&bytes) {
        // Takes back the part that fitted on a full disk.
        let _ = open_to_write(&target).and_then(|file| file.set_len(length));
        return Err(failed(error));
    }
    Ok(file.metadata().map_err(failed)?.len())
}

/// As for `read`, a NUL makes a file binary.
fn is_text(piece: Piece) -> bool {
    matches!(piece, Piece::Text(text) if !text.contains('\0'))
}

fn create(path: &Path, bytes: &[u8], overwrite: bool) -> io::Result<()> {
    let mut new = stage_beside(path, |path| File::create_new(path))?;
    new.write_all(bytes)?;
    new.as_file().sync_all()?;
    let new = new.into_temp_path();
    Ok(if overwrite { new.persist(path) } else { new.persist_noclobber(path) }?)
}

/// Replaces the file with a new one in one step. Returns false, with nothing changed, if a new file
/// cannot have the old one's hard links, owner, access list and attributes.
fn swap(path: &Path, bytes: &[u8]) -> io::Result<bool> {
    let old = File::open(path)?;
    let Ok(mut new) = stage_beside(path, |path| os::create_like(path, &old)) else {
        return Ok(false);
    };
    if !os::can_replace(new.as_file(), &old) {
        return Ok(false);
    }
    drop(old);
    new.write_all(bytes)?;
    new.as_file().sync_all()?;
    Ok(os::replace(&new.into_temp_path(), path).is_ok())
}

/// Overwrites the file in place, and puts back the overwritten part if that fails.
fn rewrite(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let mut file = File::options().read(true).write(true).open(path)?;
    let (old_length, mut old_start) = (file.metadata()?.len(), Vec::new());
    (&file).take(bytes.len() as u64).read_to_end(&mut old_start)?;
    let mut put = |start: &[u8], length| {
        file.rewind()?;
        file.write_all(start)?;
        // A network drive may report a full disk only here, and the old end must still be there.
        file.sync_data()?;
        file.set_len(length)
    };
    put(bytes, bytes.len() as u64).map_err(|error| match put(&old_start, old_length) {
        Ok(()) => error,
        Err(_) => io::Error::new(error.kind(), format!("{error}; it may be partly overwritten")),
    })
}

fn stage_beside(
    path: &Path,
    create: impl FnMut(&Path) -> io::Result<File>,
) -> io::Result<NamedTempFile> {
    tempfile::Builder::new().prefix(STAGING_PREFIX).make_in(path.parent().unwrap_or(path), create)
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
    // A rename needs only the right to change the folder, so the file's own rights are tried here.
    open_to_write(&target).map_err(failed("write", path))?;
    Ok((target, Some(old)))
}

fn open_to_write(path: &Path) -> io::Result<File> {
    File::options().write(true).open(path)
}
