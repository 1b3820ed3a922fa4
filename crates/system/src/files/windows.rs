//! What files need from Windows.

#![allow(unsafe_code, reason = "calls the file API")]

use std::fs::{self, File};
use std::io;
use std::os::windows::ffi::OsStrExt;
use std::os::windows::fs::{FileTypeExt, MetadataExt, OpenOptionsExt, symlink_dir, symlink_file};
use std::os::windows::io::AsRawHandle;
use std::path::Path;

use windows::Win32::Foundation::{HANDLE, MK_E_NOOBJECT};
use windows::Win32::Storage::FileSystem::{
    BY_HANDLE_FILE_INFORMATION, FILE_ATTRIBUTE_HIDDEN, FILE_ATTRIBUTE_NOT_CONTENT_INDEXED,
    FILE_ATTRIBUTE_SYSTEM, FILE_FLAG_BACKUP_SEMANTICS, FILE_FLAG_OPEN_REPARSE_POINT,
    GetFileInformationByHandle, REPLACE_FILE_FLAGS, ReplaceFileW,
};
use windows::Win32::UI::Shell::{
    FO_DELETE, FOF_ALLOWUNDO, FOF_NO_UI, FOF_WANTNUKEWARNING, SHFILEOPSTRUCTW, SHFileOperationW,
};
use windows::core::{HRESULT, HSTRING, PCWSTR};

/// The volume and file index of the entry at `path`. A link is not followed.
pub(super) fn identity(path: &Path) -> Option<(u64, u64)> {
    let flags = FILE_FLAG_BACKUP_SEMANTICS | FILE_FLAG_OPEN_REPARSE_POINT;
    // Asking for no access works on a file that another program has locked.
    let file = File::options().access_mode(0).custom_flags(flags.0).open(path).ok()?;
    let facts = information(&file)?;
    let index = u64::from(facts.nFileIndexHigh) << 32 | u64::from(facts.nFileIndexLow);
    // Some network drives give every file the index 0.
    (index != 0).then_some((facts.dwVolumeSerialNumber.into(), index))
}

fn information(file: &File) -> Option<BY_HANDLE_FILE_INFORMATION> {
    let mut facts = BY_HANDLE_FILE_INFORMATION::default();
    // SAFETY: the handle is open, and the out-pointer is valid.
    unsafe { GetFileInformationByHandle(HANDLE(file.as_raw_handle()), &mut facts) }.ok()?;
    Some(facts)
}

/// Creates a file with those attributes of `model` that `ReplaceFileW` does not promise to keep.
pub(super) fn create_like(path: &Path, model: &File) -> io::Result<File> {
    let kept = FILE_ATTRIBUTE_HIDDEN | FILE_ATTRIBUTE_SYSTEM | FILE_ATTRIBUTE_NOT_CONTENT_INDEXED;
    let attributes = model.metadata()?.file_attributes() & kept.0;
    File::options().write(true).create_new(true).attributes(attributes).open(path)
}

/// Whether [`replace`] would change nothing but the content: other hard links keep the old file.
pub(super) fn can_replace(_new: &File, old: &File) -> bool {
    information(old).is_some_and(|facts| facts.nNumberOfLinks == 1)
}

/// Unlike a rename, `ReplaceFileW` keeps the old file's access list, creation date and streams. It
/// fails if it cannot, as on some network drives.
pub(super) fn replace(new: &Path, old: &Path) -> io::Result<()> {
    let (replaced, replacement) = (HSTRING::from(old), HSTRING::from(new));
    // SAFETY: both strings are terminated and outlive the call.
    match unsafe { ReplaceFileW(&replaced, &replacement, None, REPLACE_FILE_FLAGS(0), None, None) }
    {
        // ERROR_UNABLE_TO_MOVE_REPLACEMENT comes after the old file has been removed.
        Err(_) if !old.exists() => fs::rename(new, old),
        replaced => Ok(replaced?),
    }
}

pub(super) fn copy_file(from: &Path, to: &Path) -> io::Result<()> {
    fs::copy(from, to).map(drop)
}

/// A new folder inherits its permissions, as one that Explorer copies does.
pub(super) fn create_folder_like(_model: &Path, path: &Path) -> io::Result<()> {
    fs::create_dir(path)
}

pub(super) fn copy_link(from: &Path, to: &Path) -> io::Result<()> {
    let target = fs::read_link(from)?;
    if fs::symlink_metadata(from)?.file_type().is_symlink_dir() {
        symlink_dir(target, to)
    } else {
        symlink_file(target, to)
    }
}

pub(super) fn trash(path: &Path) -> io::Result<()> {
    match trash::delete(path) {
        Err(trash::Error::Os { code, .. }) if HRESULT(code) == MK_E_NOOBJECT => {
            delete_with_undo(path)
        }
        Err(trash::Error::Os { description, .. }) => Err(io::Error::other(description)),
        other => other.map_err(io::Error::other),
    }
}

/// The older way, for a folder that offers no `ITransferSource`. It is the second choice because
/// it asks the person, instead of failing, when the file cannot be recycled.
fn delete_with_undo(path: &Path) -> io::Result<()> {
    let list: Vec<u16> = path.as_os_str().encode_wide().chain([0, 0]).collect();
    let flags = FOF_ALLOWUNDO | FOF_WANTNUKEWARNING | FOF_NO_UI;
    let mut operation = SHFILEOPSTRUCTW {
        wFunc: FO_DELETE,
        pFrom: PCWSTR(list.as_ptr()),
        fFlags: flags.0 as u16,
        ..Default::default()
    };
    // SAFETY: the list ends with two terminators, and outlives the call.
    match unsafe { SHFileOperationW(&mut operation) } {
        0 if !operation.fAnyOperationsAborted.as_bool() => Ok(()),
        code => Err(io::Error::other(format!("the shell stopped with code {code:#x}"))),
    }
}
