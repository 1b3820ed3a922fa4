//! Moving, showing and focusing windows, in ways that never wait for their apps.

use std::time::{Duration, Instant};

use desktop::{Code, Rect, Result, WindowCommand};
use windows::Win32::Foundation::RECT;
use windows::Win32::Graphics::Gdi::{
    HMONITOR, MONITOR_DEFAULTTONEAREST, MonitorFromRect, MonitorFromWindow,
};
use windows::Win32::UI::Input::KeyboardAndMouse::{
    INPUT, INPUT_0, INPUT_KEYBOARD, INPUT_MOUSE, KEYBD_EVENT_FLAGS, KEYBDINPUT, KEYEVENTF_KEYUP,
    MOUSEINPUT, SendInput, VIRTUAL_KEY, VK_MENU,
};
use windows::Win32::UI::WindowsAndMessaging::{
    SC_CLOSE, SHOW_WINDOW_CMD, SW_MAXIMIZE, SW_MINIMIZE, SW_RESTORE, SWP_ASYNCWINDOWPOS,
    SWP_NOACTIVATE, SWP_NOZORDER, SetForegroundWindow, SetWindowPos, ShowWindowAsync,
    WM_SYSCOMMAND, WS_MAXIMIZE, WS_MINIMIZE,
};

use super::list;
use crate::error::{self, Context};
use crate::input::TAG;
use crate::process::Process;
use crate::screen;
use crate::win32::Hwnd;

/// How long a window gets to leave its maximized state, or to adopt a display's scale.
const REACTION_TIME: Duration = Duration::from_millis(500);
/// A key that no layout uses. It keeps a tap of Alt from opening a menu.
const UNASSIGNED: VIRTUAL_KEY = VIRTUAL_KEY(0xE8);

pub fn run(window: Hwnd, command: WindowCommand) -> Result<()> {
    if command != WindowCommand::Focus && Process::open(window.pid())?.outranks_us() {
        return Err(error::elevated());
    }
    match command {
        WindowCommand::Focus => return focus(window),
        WindowCommand::Place(bounds) => return place(window, bounds),
        WindowCommand::Minimize => show(window, SW_MINIMIZE),
        WindowCommand::Maximize => show(window, SW_MAXIMIZE),
        WindowCommand::Restore => restore(window),
        WindowCommand::Close if !window.is_enabled() => {
            return Err(Code::Disabled.because("a dialog blocks this window; answer it first"));
        }
        WindowCommand::Close => return window.post(WM_SYSCOMMAND, SC_CLOSE as usize, 0),
    }
    Ok(())
}

fn show(window: Hwnd, how: SHOW_WINDOW_CMD) {
    // SAFETY: the call takes only values.
    let _ = unsafe { ShowWindowAsync(window.raw(), how) };
}

/// A window that was maximized before it was minimized takes two steps back.
fn restore(window: Hwnd) {
    if window.has_style(WS_MINIMIZE.0) {
        show(window, SW_RESTORE);
    }
    show(window, SW_RESTORE);
}

fn place(window: Hwnd, wanted: Rect) -> Result<()> {
    let is_free = || !window.has_style((WS_MINIMIZE | WS_MAXIMIZE).0);
    if !is_free() {
        restore(window);
        await_app(is_free);
    }
    let (dpi, display) = (window.dpi(), display_of(window));
    set_bounds(window, wanted)?;
    // On a display with another scale, the app resizes itself once it is there.
    // SAFETY: the rectangle outlives the call.
    let goal = unsafe {
        MonitorFromRect(
            &RECT {
                left: wanted.left,
                top: wanted.top,
                right: wanted.right,
                bottom: wanted.bottom,
            },
            MONITOR_DEFAULTTONEAREST,
        )
    };
    if screen::dpi(goal) != screen::dpi(display) && await_app(|| window.dpi() != dpi) {
        set_bounds(window, wanted)?;
    }
    Ok(())
}

fn display_of(window: Hwnd) -> HMONITOR {
    // SAFETY: the call takes only values.
    unsafe { MonitorFromWindow(window.raw(), MONITOR_DEFAULTTONEAREST) }
}

/// Whether `condition` comes to hold in the time that an app gets.
fn await_app(condition: impl Fn() -> bool) -> bool {
    let give_up = Instant::now() + REACTION_TIME;
    while !condition() && Instant::now() < give_up {
        std::thread::sleep(Duration::from_millis(5));
    }
    condition()
}

fn set_bounds(window: Hwnd, wanted: Rect) -> Result<()> {
    // The system counts the invisible border, and the caller does not.
    let (outer, drawn) = (window.bounds(), list::frame(window));
    let left = wanted.left.saturating_add(outer.left - drawn.left);
    let top = wanted.top.saturating_add(outer.top - drawn.top);
    let width = wanted.width().saturating_add(outer.width() - drawn.width());
    let height = wanted.height().saturating_add(outer.height() - drawn.height());
    let flags = SWP_ASYNCWINDOWPOS | SWP_NOACTIVATE | SWP_NOZORDER;
    // SAFETY: the call takes only values.
    unsafe { SetWindowPos(window.raw(), None, left, top, width, height, flags) }
        .context("move the window")
}

/// Windows lets a process set the foreground only if it sent the last input, or after Alt.
pub fn focus(window: Hwnd) -> Result<()> {
    if window.has_style(WS_MINIMIZE.0) {
        show(window, SW_RESTORE);
    }
    let key = |code, flags| {
        let ki = KEYBDINPUT { wVk: code, dwFlags: flags, dwExtraInfo: TAG, ..Default::default() };
        INPUT { r#type: INPUT_KEYBOARD, Anonymous: INPUT_0 { ki } }
    };
    let mi = MOUSEINPUT { dwExtraInfo: TAG, ..Default::default() };
    let nothing = [INPUT { r#type: INPUT_MOUSE, Anonymous: INPUT_0 { mi } }];
    let (down, up) = (KEYBD_EVENT_FLAGS(0), KEYEVENTF_KEYUP);
    let alt = [key(VK_MENU, down), key(UNASSIGNED, down), key(UNASSIGNED, up), key(VK_MENU, up)];
    for input in [&[][..], &nothing, &alt] {
        // SAFETY: the slice carries its length, and the size is that of its elements.
        let granted = unsafe {
            if !input.is_empty() {
                SendInput(input, size_of::<INPUT>() as i32);
            }
            SetForegroundWindow(window.raw())
        };
        if granted.as_bool() {
            return Ok(());
        }
    }
    list::check_foreground()
}
