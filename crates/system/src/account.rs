//! The Windows account that this process runs as.

#![allow(unsafe_code, reason = "tokens and security descriptors have no safe interface")]

use std::fs::File;
use std::io;
use std::os::windows::io::FromRawHandle;
use std::path::Path;

use windows::Win32::Foundation::{GENERIC_WRITE, HANDLE, HLOCAL};
use windows::Win32::Security::Authorization::{
    ConvertSidToStringSidW, ConvertStringSecurityDescriptorToSecurityDescriptorW, SDDL_REVISION_1,
};
use windows::Win32::Security::{
    GetTokenInformation, PSECURITY_DESCRIPTOR, SECURITY_ATTRIBUTES, TOKEN_QUERY, TOKEN_USER,
    TokenUser,
};
use windows::Win32::Storage::FileSystem::{
    CREATE_NEW, CreateFileW, FILE_ATTRIBUTE_NORMAL, FILE_SHARE_NONE,
};
use windows::Win32::System::Threading::{GetCurrentProcess, OpenProcessToken};
use windows::core::{HSTRING, Owned, PWSTR};

/// The user's security identifier, such as `S-1-5-21-…`. It is the same with or without elevation.
pub(crate) fn user_sid() -> windows::core::Result<String> {
    /// The identifier follows the structure that points to it, and takes at most 68 bytes.
    #[repr(C)]
    struct Answer(TOKEN_USER, [u8; 68]);

    let mut token = Owned::<HANDLE>::default();
    // SAFETY: `token` receives the new handle, and closes it.
    unsafe { OpenProcessToken(GetCurrentProcess(), TOKEN_QUERY, &mut *token) }?;
    let (mut answer, mut size) =
        (Answer(TOKEN_USER::default(), [0; 68]), size_of::<Answer>() as u32);
    // SAFETY: `answer` is aligned for a `TOKEN_USER`, and is `size` bytes long.
    unsafe {
        GetTokenInformation(*token, TokenUser, Some((&raw mut answer).cast()), size, &mut size)
    }?;
    let mut text = PWSTR::null();
    // SAFETY: the identifier lies in `answer`, which has not moved. The text that comes back ends
    // in a null and is ours to free, which happens once it has been copied.
    unsafe {
        ConvertSidToStringSidW(answer.0.User.Sid, &mut text)?;
        let _text = Owned::new(HLOCAL(text.0.cast()));
        Ok(String::from_utf16_lossy(text.as_wide()))
    }
}

/// Creates a file that inherits no access from its folder, and grants all to the user alone.
pub(crate) fn create_private(path: &Path) -> io::Result<File> {
    let rules = HSTRING::from(format!("O:{0}D:P(A;;FA;;;{0})", user_sid()?));
    let mut descriptor = PSECURITY_DESCRIPTOR::default();
    // SAFETY: the descriptor that comes back is ours to free, and outlives its one use below.
    let _descriptor = unsafe {
        ConvertStringSecurityDescriptorToSecurityDescriptorW(
            &rules,
            SDDL_REVISION_1,
            &mut descriptor,
            None,
        )?;
        Owned::new(HLOCAL(descriptor.0))
    };
    let attributes = SECURITY_ATTRIBUTES {
        nLength: size_of::<SECURITY_ATTRIBUTES>() as u32,
        lpSecurityDescriptor: descriptor.0,
        bInheritHandle: false.into(),
    };
    // SAFETY: `attributes` is valid for the call, and the `File` is the new handle's only owner.
    unsafe {
        let handle = CreateFileW(
            &HSTRING::from(path),
            GENERIC_WRITE.0,
            FILE_SHARE_NONE,
            Some(&attributes),
            CREATE_NEW,
            FILE_ATTRIBUTE_NORMAL,
            None,
        );
        Ok(File::from_raw_handle(handle.map_err(|_| io::Error::last_os_error())?.0))
    }
}
