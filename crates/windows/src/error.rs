//! Turns `HRESULT`s and Win32 errors into coded errors.

use std::fmt::Display;

use desktop::{Code, Error, Result};
use windows::Win32::Foundation::{
    CO_E_OBJNOTCONNECTED, DISP_E_MEMBERNOTFOUND, E_ACCESSDENIED, E_INVALIDARG, E_NOINTERFACE,
    E_NOTIMPL, ERROR_ELEVATION_REQUIRED, ERROR_FILE_NOT_FOUND, ERROR_INVALID_WINDOW_HANDLE,
    ERROR_PATH_NOT_FOUND, ERROR_TIMEOUT, RPC_E_CALL_REJECTED, RPC_E_CANTCALLOUT_ININPUTSYNCCALL,
    RPC_E_DISCONNECTED, RPC_E_SERVERCALL_RETRYLATER,
};
use windows::Win32::UI::Accessibility::{
    UIA_E_ELEMENTNOTAVAILABLE, UIA_E_ELEMENTNOTENABLED, UIA_E_INVALIDOPERATION, UIA_E_NOTSUPPORTED,
    UIA_E_TIMEOUT,
};
use windows_core::HRESULT;

const RPC_SERVER_UNAVAILABLE: HRESULT = HRESULT::from_win32(1722);

const CODES: &[(HRESULT, Code)] = &[
    (E_ACCESSDENIED, Code::PermissionDenied),
    (HRESULT::from_win32(ERROR_ELEVATION_REQUIRED.0), Code::PermissionDenied),
    (HRESULT::from_win32(ERROR_FILE_NOT_FOUND.0), Code::NotFound),
    (HRESULT::from_win32(ERROR_PATH_NOT_FOUND.0), Code::NotFound),
    (E_INVALIDARG, Code::InvalidArgument),
    (HRESULT::from_win32(ERROR_INVALID_WINDOW_HANDLE.0), Code::Stale),
    (HRESULT(UIA_E_ELEMENTNOTAVAILABLE.cast_signed()), Code::Stale),
    (CO_E_OBJNOTCONNECTED, Code::Stale),
    (RPC_E_DISCONNECTED, Code::Stale),
    (RPC_SERVER_UNAVAILABLE, Code::Stale),
    (HRESULT(UIA_E_ELEMENTNOTENABLED.cast_signed()), Code::Disabled),
    (HRESULT::from_win32(ERROR_TIMEOUT.0), Code::Unresponsive),
    (HRESULT(UIA_E_TIMEOUT.cast_signed()), Code::Unresponsive),
    (E_NOTIMPL, Code::Unsupported),
    (E_NOINTERFACE, Code::Unsupported),
    (DISP_E_MEMBERNOTFOUND, Code::Unsupported),
    (HRESULT(UIA_E_NOTSUPPORTED.cast_signed()), Code::Unsupported),
    (HRESULT(UIA_E_INVALIDOPERATION.cast_signed()), Code::Unsupported),
];

/// What kind of failure `result` is.
pub fn code(result: HRESULT) -> Code {
    CODES.iter().find(|(known, _)| *known == result).map_or(Code::Io, |&(_, code)| code)
}

/// Whether the app turned the call away unread, so that it may be made again.
pub fn is_busy(result: HRESULT) -> bool {
    [RPC_E_CALL_REJECTED, RPC_E_SERVERCALL_RETRYLATER, RPC_E_CANTCALLOUT_ININPUTSYNCCALL]
        .contains(&result)
}

/// Describes a failed call. `doing` completes "could not …".
pub fn describe(doing: impl Display, source: &windows_core::Error) -> Error {
    code(source.code()).because(format!("could not {doing}: {source}"))
}

/// Describes this thread's last Win32 error. `doing` completes "could not …".
pub fn last(doing: impl Display) -> Error {
    describe(doing, &windows_core::Error::from_thread())
}

/// Adds what was being done to the failure of a Windows call.
pub trait Context<T> {
    /// `doing` completes "could not …".
    fn context(self, doing: impl Display) -> Result<T>;
}

impl<T> Context<T> for windows_core::Result<T> {
    fn context(self, doing: impl Display) -> Result<T> {
        self.map_err(|source| describe(doing, &source))
    }
}

/// The app did not answer by the deadline.
pub fn unresponsive() -> Error {
    Code::Unresponsive.because("the app did not answer in time, so wait and retry")
}

/// The element no longer exists.
pub fn gone() -> Error {
    Code::Stale.because("the element is gone; take a new Snapshot")
}

/// The window belongs to a process with more rights than ours.
pub fn elevated() -> Error {
    Code::PermissionDenied.because(
        "the app runs as administrator, so Windows shields it; run deskhand as administrator too",
    )
}
