//! Ending a process by closing its windows, or outright.

#![allow(unsafe_code, reason = "calls the process and window APIs")]

use desktop::{Code, Result};
use windows::Win32::Foundation::{HANDLE, HWND, LPARAM, NTSTATUS, WPARAM};
use windows::Win32::System::Threading::{
    OpenProcess, PROCESS_ACCESS_RIGHTS, PROCESS_QUERY_INFORMATION, PROCESS_TERMINATE,
    TerminateProcess,
};
use windows::Win32::UI::WindowsAndMessaging::{
    EnumWindows, GW_OWNER, GetWindow, IsWindowVisible, PostMessageW, WM_CLOSE,
};
use windows::core::{BOOL, Owned};

use crate::win32::{failure, process_of};

/// Closes its main windows as their close button would, or the hidden ones of a tray app.
pub(super) fn ask_to_end(pid: u32) -> Result<()> {
    let mut windows = top_level_windows();
    windows.retain(|&window| process_of(window) == pid && !has_visible_owner(window));
    if windows.iter().copied().any(is_visible) {
        windows.retain(|&window| is_visible(window));
    }
    let mut outcome = Err(Code::Unsupported
        .because("it has no window to close, so it cannot be asked to end; pass force=true"));
    for window in windows {
        // SAFETY: the message carries no pointer, and a window that has gone makes it fail.
        let posted = unsafe { PostMessageW(Some(window), WM_CLOSE, WPARAM(0), LPARAM(0)) };
        outcome = outcome.or(posted.map_err(|error| failure("close its window", &error)));
    }
    outcome
}

pub(super) fn kill(pid: u32) -> Result<()> {
    if is_critical(pid) {
        return Err(Code::PolicyDenied.because("Windows would crash without it"));
    }
    let failed = |error| failure("end it", &error);
    let process = open(pid, PROCESS_TERMINATE).map_err(failed)?;
    // SAFETY: the handle is open.
    unsafe { TerminateProcess(*process, 1) }.map_err(failed)
}

fn open(pid: u32, access: PROCESS_ACCESS_RIGHTS) -> windows::core::Result<Owned<HANDLE>> {
    // SAFETY: the new handle has no other owner.
    unsafe { Ok(Owned::new(OpenProcess(access, false, pid)?)) }
}

fn is_critical(pid: u32) -> bool {
    const BREAK_ON_TERMINATION: i32 = 29;
    #[link(name = "ntdll")]
    unsafe extern "system" {
        fn NtQueryInformationProcess(
            process: HANDLE,
            class: i32,
            answer: *mut u32,
            size: u32,
            written: *mut u32,
        ) -> NTSTATUS;
    }
    let Ok(process) = open(pid, PROCESS_QUERY_INFORMATION) else { return false };
    let (mut critical, mut written, size) = (0, 0, size_of::<u32>() as u32);
    // SAFETY: the handle is open, and this class is answered with one 32-bit number.
    let status = unsafe {
        NtQueryInformationProcess(*process, BREAK_ON_TERMINATION, &mut critical, size, &mut written)
    };
    status.is_ok() && critical != 0
}

fn top_level_windows() -> Vec<HWND> {
    unsafe extern "system" fn collect(window: HWND, list: LPARAM) -> BOOL {
        // SAFETY: `list` is the vector below, which nothing else uses during the enumeration.
        unsafe { &mut *(list.0 as *mut Vec<HWND>) }.push(window);
        true.into()
    }
    let mut windows = Vec::new();
    // SAFETY: the callback runs only during this call. Without a desktop the list stays empty.
    let _ = unsafe { EnumWindows(Some(collect), LPARAM(&raw mut windows as isize)) };
    windows
}

/// True of a dialog, and closing "Save changes?" would cancel the very exit we ask for.
fn has_visible_owner(window: HWND) -> bool {
    // SAFETY: any window handle may be asked about.
    unsafe { GetWindow(window, GW_OWNER) }.is_ok_and(is_visible)
}

fn is_visible(window: HWND) -> bool {
    // SAFETY: any window handle may be asked about.
    unsafe { IsWindowVisible(window) }.as_bool()
}
