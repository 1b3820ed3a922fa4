//! Copying and moving. What is replaced stays until its replacement is complete, and then goes to
//! the trash.

use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use desktop::{Cancel, Code, Error, Result};
use tempfile::TempDir;
use walkdir::WalkDir;

use super::delete::{erase, trash};
use super::path::{Kind, create_parent, follow, holds, inspect, same_entry, same_name};
use super::write::STAGING_PREFIX;
use super::{Disposal, Guard, failed, os};

/// What a copy or a move did.
#[derive(Clone, Copy, Debug)]
pub struct Transferred {
    /// The kind of the source.
    pub kind: Kind,
    /// The kind of what was at the destination.
    pub replaced: Option<Kind>,
}

/// Copies what `from` leads to. Links inside a folder are copied as links.
///
/// `overwrite` allows replacing what is at `to`, and says where that goes.
pub fn copy(
    from: &Path,
    to: &Path,
    overwrite: Option<Disposal>,
    guard: &Guard,
    cancel: &Cancel,
) -> Result<Transferred> {
    let from = follow(from);
    let kind = inspect(&from)?.file_type().into();
    let replaced = check_destination(&from, kind, to, overwrite.is_some(), guard)?;
    copy_into_place(&from, to, replaced.and(overwrite), cancel)?;
    Ok(Transferred { kind, replaced })
}

/// Moves a file, a link or a folder, to another drive if need be. `overwrite` is as for [`copy`].
pub fn rename(
    from: &Path,
    to: &Path,
    overwrite: Option<Disposal>,
    guard: &Guard,
    cancel: &Cancel,
) -> Result<Transferred> {
    guard.check_removal(from)?;
    let kind = inspect(from)?.file_type().into();
    if changes_only_case(from, to) {
        fs::rename(from, to).map_err(failed("rename", from))?;
        return Ok(Transferred { kind, replaced: None });
    }
    let replaced = check_destination(from, kind, to, overwrite.is_some(), guard)?;
    create_parent(to)?;

    let disposal = replaced.and(overwrite);
    let copy_and_erase = |disposal| {
        copy_into_place(from, to, disposal, cancel)?;
        erase(from, kind).map_err(failed("remove, after copying it in full,", from))
    };
    // A copy can fail half way, so it is made before the old destination is touched.
    if disposal.is_some() && device_of_folder(from) != device_of_folder(to) {
        copy_and_erase(disposal)?;
    } else {
        replace_with(to, disposal, cancel, || match put_in_place(from, to) {
            Err(error) if error.kind() == ErrorKind::CrossesDevices => copy_and_erase(None),
            moved => moved.map_err(|error| {
                Error::io(format_args!("move {} to {}", from.display(), to.display()), &error)
            }),
        })?;
    }
    Ok(Transferred { kind, replaced })
}

fn device_of_folder(path: &Path) -> Option<u64> {
    os::identity(&follow(path.parent()?)).map(|(device, _)| device)
}

/// Runs `place`, after trashing what is at `to` if `disposal` asks for that. It is trashed under
/// its own name, so that the trash can restore it there.
fn replace_with(
    to: &Path,
    disposal: Option<Disposal>,
    cancel: &Cancel,
    place: impl FnOnce() -> Result<()>,
) -> Result<()> {
    if disposal != Some(Disposal::Trash) {
        return place();
    }
    trash(to, cancel)?;
    place().map_err(|mut error| {
        error.message += &format!("; the old {} is in the {}", to.display(), Disposal::TRASH_NAME);
        error
    })
}

fn changes_only_case(from: &Path, to: &Path) -> bool {
    let names = from.file_name().zip(to.file_name());
    from.parent() == to.parent()
        && names.is_some_and(|(old, new)| old != new && same_name(old, new))
        && same_entry(from, to)
}

/// The kind of what will be replaced, if anything.
fn check_destination(
    from: &Path,
    kind: Kind,
    to: &Path,
    overwrite: bool,
    guard: &Guard,
) -> Result<Option<Kind>> {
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
        None => Ok(None),
        Some(Kind::Directory) if !overwrite => invalid(
            "already exists; destination is the full new path, name included, and overwrite=true \
             would replace this whole folder"
                .into(),
        ),
        Some(_) if !overwrite => {
            invalid("already exists; pass overwrite=true to replace it".into())
        }
        Some(old)
            if old == Kind::Special || (old == Kind::Directory) != (kind == Kind::Directory) =>
        {
            invalid(format!("is a {old}, which a {kind} does not replace; delete it first"))
        }
        Some(_) => guard.check_removal(to).map(|()| existing),
    }
}

fn copy_into_place(
    from: &Path,
    to: &Path,
    disposal: Option<Disposal>,
    cancel: &Cancel,
) -> Result<()> {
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
    replace_with(to, disposal, cancel, || put_in_place(&new, to).map_err(failed("create", to)))
}

/// Renames `new` to `to`. A folder cannot be renamed over, so an old one is moved aside first.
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
