//! What a thread needs to own windows and take their messages.

use std::time::Instant;

use desktop::Result;
use windows::Win32::Foundation::{HINSTANCE, HWND, LPARAM, LRESULT, WPARAM};
use windows::Win32::System::LibraryLoader::GetModuleHandleW;
use windows::Win32::System::Threading::INFINITE;
use windows::Win32::UI::WindowsAndMessaging::{
    CreateWindowExW, DefWindowProcW, DestroyWindow, DispatchMessageW, GetMessageW, MSG,
    PM_NOREMOVE, PM_QS_SENDMESSAGE, PeekMessageW, RegisterClassW, WINDOW_EX_STYLE, WNDCLASSW,
    WNDPROC, WS_POPUP,
};
use windows_core::PCWSTR;

use crate::error::Context;

/// A frameless window of this thread, which starts hidden and is destroyed when dropped.
pub struct OwnWindow(HWND);

impl OwnWindow {
    /// Creates it. `class` is a literal, and always comes with the same `procedure`.
    pub fn new(
        class: PCWSTR,
        procedure: WNDPROC,
        style: WINDOW_EX_STYLE,
        parent: Option<HWND>,
    ) -> Result<Self> {
        let instance = own_module()?;
        let description = WNDCLASSW {
            lpfnWndProc: procedure,
            hInstance: instance,
            lpszClassName: class,
            ..Default::default()
        };
        // SAFETY: the class name and the procedure are static. Registering again fails harmlessly,
        // and any other failure shows when the window is made.
        unsafe {
            RegisterClassW(&description);
            let instance = Some(instance);
            CreateWindowExW(style, class, None, WS_POPUP, 0, 0, 0, 0, parent, None, instance, None)
        }
        .map(Self)
        .context("create a window")
    }

    /// Its handle, which is valid for as long as `self` lives.
    pub fn raw(&self) -> HWND {
        self.0
    }
}

impl Drop for OwnWindow {
    fn drop(&mut self) {
        // SAFETY: a handle cannot leave its thread, so this is the thread that made the window.
        let _ = unsafe { DestroyWindow(self.0) };
    }
}

/// The procedure of a window that does nothing of its own.
pub unsafe extern "system" fn default_procedure(
    window: HWND,
    message: u32,
    wparam: WPARAM,
    lparam: LPARAM,
) -> LRESULT {
    // SAFETY: the arguments are those that Windows gave.
    unsafe { DefWindowProcW(window, message, wparam, lparam) }
}

/// Takes this thread's messages, for the life of the process.
pub fn run() {
    run_guarded(|| ());
}

/// Like [`run`], and holds what `guard` gives while each posted message is handled.
pub fn run_guarded<Guard>(guard: impl Fn() -> Guard) {
    let mut message = MSG::default();
    // SAFETY: `message` outlives the calls, and is dispatched as it came.
    unsafe {
        while GetMessageW(&mut message, None, 0, 0).0 > 0 {
            let _guard = guard();
            DispatchMessageW(&message);
        }
    }
}

/// Answers the threads that have sent this one a message, and leaves its queue as it is.
pub fn answer_senders() {
    // SAFETY: the message outlives the call.
    let _ =
        unsafe { PeekMessageW(&mut MSG::default(), None, 0, 0, PM_NOREMOVE | PM_QS_SENDMESSAGE) };
}

/// Our executable, as the owner of classes and hooks.
pub fn own_module() -> Result<HINSTANCE> {
    // SAFETY: a null name is allowed.
    unsafe { GetModuleHandleW(None) }.map(HINSTANCE::from).context("find our own module")
}

/// The timeout of a wait that should last until `deadline`, rounded up.
pub fn milliseconds_until(deadline: Instant) -> u32 {
    let left = deadline.saturating_duration_since(Instant::now());
    left.as_micros().div_ceil(1000).min(u128::from(INFINITE - 1)) as u32
}
