//! Kernel handles that close themselves.

use std::os::windows::io::{AsRawHandle, FromRawHandle};

use windows::Win32::Foundation::HANDLE;

/// A kernel handle that is closed when dropped.
#[derive(Debug)]
pub struct OwnedHandle(std::os::windows::io::OwnedHandle);

impl OwnedHandle {
    /// Takes charge of `handle`.
    ///
    /// # Safety
    ///
    /// It has to be open, and nobody else may close it.
    pub unsafe fn new(handle: HANDLE) -> Self {
        // SAFETY: the caller hands over an open handle.
        Self(unsafe { std::os::windows::io::OwnedHandle::from_raw_handle(handle.0) })
    }

    /// The handle, which stays open for as long as `self` lives.
    pub fn raw(&self) -> HANDLE {
        HANDLE(self.0.as_raw_handle())
    }
}
