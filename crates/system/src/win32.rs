//! What the Windows parts share.

use std::io;

use desktop::Error;

/// Describes a failed Windows call. `doing` completes "could not …".
pub(crate) fn failure(doing: impl std::fmt::Display, source: &windows::core::Error) -> Error {
    const FROM_WIN32: u32 = 0x8007;
    let code = source.code().0.cast_unsigned();
    let source = if code >> 16 == FROM_WIN32 {
        io::Error::from_raw_os_error((code & 0xFFFF).cast_signed())
    } else {
        io::Error::other(source.to_string())
    };
    Error::io(doing, &source)
}
