//! What files need from Linux and macOS.

use std::fs::{self, DirBuilder, File, Metadata};
use std::io;
use std::os::unix::fs::{DirBuilderExt, MetadataExt, OpenOptionsExt, fchown, symlink};
use std::path::Path;

/// What tells the entry at `path` from all others. A link has its own.
pub(super) fn identity(path: &Path) -> Option<(u64, u64)> {
    fs::symlink_metadata(path).ok().map(|metadata| (metadata.dev(), metadata.ino()))
}

/// Creates the file that will replace `old`, with its owner and permissions.
pub(super) fn create_successor(path: &Path, old: Option<&Metadata>) -> io::Result<File> {
    let Some(old) = old else { return File::create_new(path) };
    let file = File::options().write(true).create_new(true).mode(0o600).open(path)?;
    // Only root may give a file away, and some file systems have no owners or permissions.
    let _ = fchown(&file, Some(old.uid()), Some(old.gid()))
        .or_else(|_| fchown(&file, None, Some(old.gid())));
    let _ = file.set_permissions(old.permissions());
    Ok(file)
}

pub(super) fn replace(new: &Path, old: &Path) -> io::Result<()> {
    fs::rename(new, old)
}

pub(super) fn copy_file(from: &Path, to: &Path) -> io::Result<()> {
    fs::copy(from, to)?;
    File::open(to)?.set_modified(fs::metadata(from)?.modified()?)
}

/// As private as `model`, but open to us, since we are about to fill it.
pub(super) fn create_folder_like(model: &Path, path: &Path) -> io::Result<()> {
    DirBuilder::new().mode(fs::metadata(model)?.mode() | 0o700).create(path)
}

pub(super) fn copy_link(from: &Path, to: &Path) -> io::Result<()> {
    symlink(fs::read_link(from)?, to)
}

/// Not through Finder, which would need the Automation permission.
#[cfg(target_os = "macos")]
pub(super) fn trash(path: &Path) -> io::Result<()> {
    use trash::macos::{DeleteMethod, TrashContextExtMacos};
    let mut trash = trash::TrashContext::new();
    trash.set_delete_method(DeleteMethod::NsFileManager);
    trash.delete(path).map_err(io::Error::other)
}

#[cfg(not(target_os = "macos"))]
pub(super) fn trash(path: &Path) -> io::Result<()> {
    trash::delete(path).map_err(io::Error::other)
}
