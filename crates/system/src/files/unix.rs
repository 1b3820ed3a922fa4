//! What files need from Linux and macOS.

use std::collections::BTreeMap;
use std::fs::{self, DirBuilder, File, Permissions};
use std::io;
use std::os::unix::fs::{
    DirBuilderExt, MetadataExt, OpenOptionsExt, PermissionsExt, fchown, symlink,
};
use std::path::Path;

use rustix::fs::{XattrFlags, fgetxattr, flistxattr, fsetxattr};
use rustix::io::Errno;

/// The device and inode of the entry at `path`. A link is not followed.
pub(super) fn identity(path: &Path) -> Option<(u64, u64)> {
    fs::symlink_metadata(path).ok().map(|metadata| (metadata.dev(), metadata.ino()))
}

/// Creates a file with as much of the owner, permissions and attributes of `model` as is allowed.
pub(super) fn create_like(path: &Path, model: &File) -> io::Result<File> {
    let old = model.metadata()?;
    let file = File::options().write(true).create_new(true).mode(0o600).open(path)?;
    // Only root may give a file away, and some file systems have no owners or permissions.
    let _ = fchown(&file, Some(old.uid()), Some(old.gid()));
    copy_attributes(model, &file);
    let _ = file.set_permissions(old.permissions());
    Ok(file)
}

/// Whether renaming `new` over `old` would change nothing but the content.
pub(super) fn can_replace(new: &File, old: &File) -> bool {
    let facts = |file: &File| {
        let it = file.metadata().ok()?;
        Some((it.nlink(), it.uid(), it.gid(), it.mode(), attributes(file).ok()?))
    };
    // macOS keeps access lists, flags and the creation date outside the extended attributes.
    cfg!(target_os = "linux") && facts(old).is_some_and(|old| facts(new) == Some(old))
}

/// The extended attributes, which on Linux include the access list.
fn attributes(file: &File) -> io::Result<BTreeMap<Vec<u8>, Vec<u8>>> {
    let names = match read_bytes(|buffer| flistxattr(file, buffer)) {
        Err(Errno::NOTSUP) => Vec::new(),
        names => names?,
    };
    let names = names.split(|&byte| byte == 0).filter(|name| !name.is_empty());
    names.map(|name| Ok((name.to_vec(), read_bytes(|it| fgetxattr(file, name, it))?))).collect()
}

fn read_bytes(read: impl Fn(&mut [u8]) -> Result<usize, Errno>) -> Result<Vec<u8>, Errno> {
    // Linux allows no longer value, or list of names.
    let mut buffer = vec![0; 64 << 10];
    read(&mut buffer).map(|length| buffer[..length].to_vec())
}

/// Best effort: the file system may have none. Security labels are left for the system to assign.
fn copy_attributes(from: &File, to: &File) {
    for (name, value) in attributes(from).unwrap_or_default() {
        if !name.starts_with(b"security.") {
            let _ = fsetxattr(to, name.as_slice(), &value, XattrFlags::empty());
        }
    }
}

pub(super) fn replace(new: &Path, old: &Path) -> io::Result<()> {
    fs::rename(new, old)
}

pub(super) fn copy_file(from: &Path, to: &Path) -> io::Result<()> {
    fs::copy(from, to)?;
    let (from, to) = (File::open(from)?, File::open(to)?);
    copy_attributes(&from, &to);
    to.set_modified(from.metadata()?.modified()?)
}

/// Creates a folder with the permissions of `model`, plus all rights for us so that we can fill it.
pub(super) fn create_folder_like(model: &Path, path: &Path) -> io::Result<()> {
    DirBuilder::new().mode(fs::metadata(model)?.mode() | 0o700).create(path)?;
    let folder = File::open(path)?;
    copy_attributes(&File::open(model)?, &folder);
    // An access list brings its own rights for the owner.
    let _ = folder.set_permissions(Permissions::from_mode(folder.metadata()?.mode() | 0o700));
    Ok(())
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
