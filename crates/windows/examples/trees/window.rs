//! The top-level window and its message loop.

use std::sync::LazyLock;

use windows::Win32::Foundation::{HWND, LPARAM, LRESULT, WPARAM};
use windows::Win32::System::Com::{COINIT_APARTMENTTHREADED, CoInitializeEx};
use windows::Win32::UI::Accessibility::UiaRootObjectId;
use windows::Win32::UI::WindowsAndMessaging::{
    CreateWindowExW, DefWindowProcW, DispatchMessageW, GetMessageW, MSG, OBJID_CLIENT,
    PostQuitMessage, RegisterClassW, SW_SHOW, ShowWindow, TranslateMessage, WINDOW_EX_STYLE,
    WM_DESTROY, WM_GETOBJECT, WNDCLASSW, WS_OVERLAPPEDWINDOW,
};
use windows_core::{HSTRING, w};

use crate::{accessible, classic, provider};

static KIND: LazyLock<String> = LazyLock::new(|| std::env::args().nth(1).expect("a kind of tree"));

pub fn run() {
    let class = WNDCLASSW {
        lpfnWndProc: Some(procedure),
        lpszClassName: w!("Trees"),
        ..Default::default()
    };
    let (title, style, plain) = (HSTRING::from(&*KIND), WS_OVERLAPPEDWINDOW, WINDOW_EX_STYLE(0));
    let mut message = MSG::default();
    // SAFETY: every pointer outlives its call, and the class name is static.
    unsafe {
        CoInitializeEx(None, COINIT_APARTMENTTHREADED).unwrap();
        RegisterClassW(&class);
        let window = CreateWindowExW(
            plain,
            class.lpszClassName,
            &title,
            style,
            40,
            40,
            640,
            480,
            None,
            None,
            None,
            None,
        )
        .unwrap();
        if *KIND == "classic" {
            classic::fill(window);
        }
        let _ = ShowWindow(window, SW_SHOW);
        while GetMessageW(&mut message, None, 0, 0).as_bool() {
            let _ = TranslateMessage(&message);
            DispatchMessageW(&message);
        }
    }
}

extern "system" fn procedure(
    window: HWND,
    message: u32,
    wparam: WPARAM,
    lparam: LPARAM,
) -> LRESULT {
    let asks_for = |object| message == WM_GETOBJECT && lparam.0 as i32 == object;
    match KIND.as_str() {
        "msaa" if asks_for(OBJID_CLIENT.0) => return accessible::offer(window, wparam),
        "looping" | "hanging" if asks_for(UiaRootObjectId) => {
            return provider::offer(window, wparam, lparam, *KIND == "hanging");
        }
        "classic" => classic::report(window, message, wparam, lparam),
        _ => {}
    }
    // SAFETY: the arguments are the system's own.
    unsafe {
        if message == WM_DESTROY {
            PostQuitMessage(0);
        }
        DefWindowProcW(window, message, wparam, lparam)
    }
}
