//! Copying and moving. What is replaced stays until its replacement is complete and in place.

use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use desktop::{Cancel, Code, Error, Result};
use tempfile::TempDir;
use walkdir::WalkDir;

use super::delete::erase;
use super::path::{Kind, create_parent, follow, holds, inspect, same_entry, same_name};
use super::write::STAGING_PREFIX;
use super::{Guard, failed, os};

/// Copies what `from` leads to, and returns its kind. Links inside a folder are copied as links.
pub fn copy(
    from: &Path,
    to: &Path,
    overwrite: bool,
    guard: &Guard,
    cancel: &Cancel,
) -> Result<Kind> {
    let from = follow(from);
    let kind = inspect(&from)?.file_type().into();
    check_destination(&from, kind, to, overwrite, guard)?;
    copy_into_place(&from, to, cancel)?;
    Ok(kind)
}

/// Moves a file, a link or a folder, to another drive if need be.
pub fn rename(
    from: &Path,
    to: &Path,
    overwrite: bool,
    guard: &Guard,
    cancel: &Cancel,
) -> Result<()> {
    guard.check_removal(from)?;
    let kind = inspect(from)?.file_type().into();
    if changes_only_case(from, to) {
        return fs::rename(from, to).map_err(failed("rename", from));
    }
    check_destination(from, kind, to, overwrite, guard)?;
    create_parent(to)?;
    match put_in_place(from, to) {
        Err(error) if error.kind() == ErrorKind::CrossesDevices => {
            copy_into_place(from, to, cancel)?;
            erase(from, kind).map_err(failed("remove, after copying it in full,", from))
        }
        moved => moved.map_err(|error| {
            Error::io(format_args!("move {} to {}", from.display(), to.display()), &error)
        }),
    }
}

fn changes_only_case(from: &Path, to: &Path) -> bool {
    let names = from.file_name().zip(to.file_name());
    from.parent() == to.parent()
        && names.is_some_and(|(old, new)| old != new && same_name(old, new))
        && same_entry(from, to)
}

fn check_destination(
    from: &Path,
    kind: Kind,
    to: &Path,
    overwrite: bool,
    guard: &Guard,
) -> Result<()> {
    guard.check(to)?;
    guard.check(&follow(to))?;
    let invalid =
        |why: String| Err(Code::InvalidArgument.because(format!("{} {why}", to.display())));
    let existing = to.symlink_metadata().ok().map(|old| Kind::from(old.file_type()));
    if kind != Kind::Directory && to.is_dir() {
        return invalid("is a directory; destination is the full new path, name included".into());
    }
    if holds(to, from) || holds(from, to) {
        return invalid(format!("is, holds or lies inside the source, {}", from.display()));
    }
    match existing {
        None => Ok(()),
        Some(_) if !overwrite => {
            invalid("already exists; pass overwrite=true to replace it".into())
        }
        Some(old)
            if old == Kind::Special || (old == Kind::Directory) != (kind == Kind::Directory) =>
        {
            invalid(format!("is a {old}, which a {kind} does not replace; delete it first"))
        }
        Some(_) => guard.check_removal(to),
    }
}

fn copy_into_place(from: &Path, to: &Path, cancel: &Cancel) -> Result<()> {
    create_parent(to)?;
    let stage = stage_beside(to).map_err(failed("create", to))?;
    let new = stage.path().join("new");
    for entry in WalkDir::new(from).follow_root_links(false) {
        cancel.check()?;
        let entry = entry.map_err(|error| failed("copy", from)(error.into()))?;
        let source = entry.path();
        let copy: PathBuf = new.iter().chain(source.iter().skip(from.iter().count())).collect();
        match entry.file_type().into() {
            Kind::File => os::copy_file(source, &copy),
            Kind::Directory => os::create_folder_like(source, &copy),
            Kind::Link => os::copy_link(source, &copy),
            Kind::Special => Err(io::Error::other("it is a device, a pipe or a socket")),
        }
        .map_err(failed("copy", source))?;
    }
    put_in_place(&new, to).map_err(failed("create", to))
}

/// Renames `new` to `to`. A folder cannot be renamed over, so the old one first steps aside.
fn put_in_place(new: &Path, to: &Path) -> io::Result<()> {
    if !to.symlink_metadata().is_ok_and(|old| old.is_dir()) {
        return fs::rename(new, to);
    }
    let stage = stage_beside(to)?;
    let old = stage.path().join("old");
    fs::rename(to, &old)?;
    let placed = fs::rename(new, to);
    if let Err(error) = &placed
        && fs::rename(&old, to).is_err()
    {
        let kept = stage.keep();
        return Err(io::Error::other(format!("{error}; the old folder is in {}", kept.display())));
    }
    placed
}

fn stage_beside(path: &Path) -> io::Result<TempDir> {
    tempfile::Builder::new().prefix(STAGING_PREFIX).tempdir_in(path.parent().unwrap_or(path))
}
