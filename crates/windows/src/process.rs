//! What can be learnt about a process without its help.

use std::path::PathBuf;
use std::sync::LazyLock;

use desktop::Result;
use windows::Win32::Foundation::{ERROR_INSUFFICIENT_BUFFER, HANDLE, HMODULE};
use windows::Win32::Security::{
    GetSidSubAuthority, GetSidSubAuthorityCount, GetTokenInformation, TOKEN_MANDATORY_LABEL,
    TOKEN_QUERY, TokenIntegrityLevel,
};
use windows::Win32::Storage::Packaging::Appx::{GetApplicationUserModelId, GetPackageFamilyName};
use windows::Win32::System::ProcessStatus::{
    EnumProcessModulesEx, GetModuleFileNameExW, LIST_MODULES_ALL,
};
use windows::Win32::System::Threading::{
    IsWow64Process, OpenProcess, OpenProcessToken, PROCESS_ACCESS_RIGHTS, PROCESS_NAME_WIN32,
    PROCESS_QUERY_LIMITED_INFORMATION, QueryFullProcessImageNameW,
};
use windows_core::{BOOL, PWSTR};

use crate::error::Context;
use crate::handle::OwnedHandle;
use crate::wide;

static OWN_INTEGRITY: LazyLock<Option<u32>> =
    LazyLock::new(|| Process::open(std::process::id()).ok()?.integrity());

/// An open process. Its id is not reused while this lives.
#[derive(Debug)]
pub struct Process(OwnedHandle);

impl Process {
    /// Opens it for questions, which even an elevated process allows.
    pub fn open(pid: u32) -> Result<Self> {
        Self::open_for(pid, PROCESS_ACCESS_RIGHTS(0))
    }

    /// Opens it for questions and for `rights`.
    pub fn open_for(pid: u32, rights: PROCESS_ACCESS_RIGHTS) -> Result<Self> {
        // SAFETY: the call takes no pointers, and the new handle is ours alone.
        unsafe {
            OpenProcess(rights | PROCESS_QUERY_LIMITED_INFORMATION, false, pid)
                .map(|handle| Self(OwnedHandle::new(handle)))
        }
        .context(format_args!("open process {pid}"))
    }

    /// Its handle, which stays open for as long as `self` lives.
    pub fn raw(&self) -> HANDLE {
        self.0.raw()
    }

    /// The name of its executable file, such as `notepad.exe`.
    pub fn executable(&self) -> Option<String> {
        self.path()?.rsplit('\\').next().map(str::to_owned)
    }

    /// The path of its executable file.
    pub fn path(&self) -> Option<String> {
        let mut path = [0; 2048];
        let mut length = path.len() as u32;
        let buffer = PWSTR(path.as_mut_ptr());
        // SAFETY: `length` is the room in `buffer`.
        unsafe { QueryFullProcessImageNameW(self.raw(), PROCESS_NAME_WIN32, buffer, &mut length) }
            .ok()?;
        Some(wide::until_null(&path))
    }

    /// Its AppUserModelID, if it is a packaged app.
    pub fn app_id(&self) -> Option<String> {
        // SAFETY: with no buffer, the call only reports the length of a package's name.
        if unsafe { GetPackageFamilyName(self.raw(), &mut 0, None) } != ERROR_INSUFFICIENT_BUFFER {
            return None;
        }
        let mut id = [0; 256];
        let mut length = id.len() as u32;
        // SAFETY: `length` is the room in `id`.
        unsafe { GetApplicationUserModelId(self.raw(), &mut length, Some(PWSTR(id.as_mut_ptr()))) }
            .is_ok()
            .then(|| wide::until_null(&id))
    }

    /// Whether its pointers are four bytes wide.
    pub fn is_32_bit(&self) -> bool {
        let mut emulated = BOOL(0);
        // SAFETY: `emulated` outlives the call.
        unsafe { IsWow64Process(self.raw(), &mut emulated) }.is_ok() && emulated.as_bool()
    }

    /// Whether its integrity level is above ours, so that Windows drops our input and messages. A
    /// token that we may not even read counts as above.
    pub fn outranks_us(&self) -> bool {
        OWN_INTEGRITY.is_some_and(|ours| self.integrity().is_none_or(|theirs| theirs > ours))
    }

    /// Whether we have rights that it lacks.
    pub fn is_outranked(&self) -> bool {
        self.integrity().zip(*OWN_INTEGRITY).is_none_or(|(theirs, ours)| theirs < ours)
    }

    /// The paths of the libraries that it has loaded. It has to be open for reading its memory.
    pub fn libraries(&self) -> Vec<PathBuf> {
        let (mut modules, mut needed) = (vec![HMODULE::default(); 4096], 0);
        let room = size_of_val(&modules[..]) as u32;
        // SAFETY: the call is told the room in `modules`. A failure leaves `needed` at zero.
        let _ = unsafe {
            EnumProcessModulesEx(
                self.raw(),
                modules.as_mut_ptr(),
                room,
                &mut needed,
                LIST_MODULES_ALL,
            )
        };
        let path = |&module: &HMODULE| {
            let mut path = [0; 2048];
            // SAFETY: the slice carries its length.
            unsafe { GetModuleFileNameExW(Some(self.raw()), Some(module), &mut path) };
            PathBuf::from(wide::until_null(&path))
        };
        modules.iter().take(needed as usize / size_of::<HMODULE>()).map(path).collect()
    }

    fn integrity(&self) -> Option<u32> {
        // Room for the label and the longest SID, aligned for the pointer in the label.
        let mut buffer = [0_usize; 32];
        let mut token = HANDLE::default();
        let mut written = 0;
        // SAFETY: the token is ours to close, and the call is told the size of `buffer`. On success
        // that holds a label whose SID lies in it and has at least one sub-authority.
        unsafe {
            OpenProcessToken(self.raw(), TOKEN_QUERY, &mut token).ok()?;
            let token = OwnedHandle::new(token);
            let (start, size) = (buffer.as_mut_ptr().cast(), size_of_val(&buffer) as u32);
            GetTokenInformation(token.raw(), TokenIntegrityLevel, Some(start), size, &mut written)
                .ok()?;
            let sid = (*start.cast::<TOKEN_MANDATORY_LABEL>()).Label.Sid;
            Some(*GetSidSubAuthority(sid, u32::from(*GetSidSubAuthorityCount(sid)) - 1))
        }
    }
}
