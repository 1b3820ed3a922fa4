//! What files need from Windows.

#![allow(unsafe_code, reason = "calls the file API")]

use std::fs::{self, File, Metadata};
use std::io;
use std::os::windows::ffi::OsStrExt;
use std::os::windows::fs::{FileTypeExt, OpenOptionsExt, symlink_dir, symlink_file};
use std::os::windows::io::AsRawHandle;
use std::path::Path;

use windows::Win32::Foundation::{HANDLE, MK_E_NOOBJECT};
use windows::Win32::Storage::FileSystem::{
    BY_HANDLE_FILE_INFORMATION, FILE_FLAG_BACKUP_SEMANTICS, FILE_FLAG_OPEN_REPARSE_POINT,
    GetFileInformationByHandle, REPLACEFILE_IGNORE_MERGE_ERRORS, ReplaceFileW,
};
use windows::Win32::UI::Shell::{
    FO_DELETE, FOF_ALLOWUNDO, FOF_NO_UI, FOF_WANTNUKEWARNING, SHFILEOPSTRUCTW, SHFileOperationW,
};
use windows::core::{HRESULT, HSTRING, PCWSTR};

/// What tells the entry at `path` from all others. A link has its own.
pub(super) fn identity(path: &Path) -> Option<(u64, u64)> {
    let flags = FILE_FLAG_BACKUP_SEMANTICS | FILE_FLAG_OPEN_REPARSE_POINT;
    // Asking for no access works on a file that another program has locked.
    let file = File::options().access_mode(0).custom_flags(flags.0).open(path).ok()?;
    let mut facts = BY_HANDLE_FILE_INFORMATION::default();
    // SAFETY: the handle is open, and the out-pointer is valid.
    unsafe { GetFileInformationByHandle(HANDLE(file.as_raw_handle()), &mut facts) }.ok()?;
    let index = u64::from(facts.nFileIndexHigh) << 32 | u64::from(facts.nFileIndexLow);
    // Some network drives give every file the index 0.
    (index != 0).then_some((facts.dwVolumeSerialNumber.into(), index))
}

/// Creates the file that will replace another. [`replace`] hands on the permissions.
pub(super) fn create_successor(path: &Path, _old: Option<&Metadata>) -> io::Result<File> {
    File::create_new(path)
}

/// Unlike a rename, `ReplaceFileW` keeps the old file's access list, attributes and streams. It
/// fails where there is no old file, and on some network drives.
pub(super) fn replace(new: &Path, old: &Path) -> io::Result<()> {
    let (replaced, replacement) = (HSTRING::from(old), HSTRING::from(new));
    let flags = REPLACEFILE_IGNORE_MERGE_ERRORS;
    // SAFETY: both strings are terminated and outlive the call.
    unsafe { ReplaceFileW(&replaced, &replacement, None, flags, None, None) }
        .or_else(|_| fs::rename(new, old))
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
