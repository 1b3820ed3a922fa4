//! A window that prints the input it gets, a line for each message, for tests to judge by.
//!
//! Its client area is a square of 400 pixels in four plain colours. Positions are printed as
//! the screen has them.

#![allow(unsafe_code, reason = "every Windows API is a foreign call")]
#![allow(clippy::print_stdout, reason = "standard output is the record")]

#[cfg(not(windows))]
fn main() {}

#[cfg(windows)]
fn main() -> windows_core::Result<()> {
    recorder::run()
}

#[cfg(windows)]
mod recorder {
    use windows::Win32::Foundation::{COLORREF, HWND, LPARAM, LRESULT, POINT, RECT, WPARAM};
    use windows::Win32::Graphics::Gdi::{
        BeginPaint, ClientToScreen, CreateSolidBrush, DeleteObject, EndPaint, FillRect, PAINTSTRUCT,
    };
    use windows::Win32::UI::HiDpi::{
        DPI_AWARENESS_CONTEXT_PER_MONITOR_AWARE_V2, SetProcessDpiAwarenessContext,
    };
    use windows::Win32::UI::Input::KeyboardAndMouse::{
        GetKeyState, VK_CONTROL, VK_LBUTTON, VK_MENU, VK_SHIFT,
    };
    use windows::Win32::UI::WindowsAndMessaging::{self as wm, KF_EXTENDED, MSG, WNDCLASSW};
    use windows_core::{Result, w};

    const SIDE: i32 = 400;

    /// Red, green, blue and yellow, in reading order.
    const QUARTERS: [COLORREF; 4] =
        [COLORREF(0x00_00FF), COLORREF(0x00_FF00), COLORREF(0xFF_0000), COLORREF(0x00_FFFF)];

    const POINTER_MESSAGES: [(u32, &str); 10] = [
        (wm::WM_MOUSEMOVE, "move"),
        (wm::WM_LBUTTONDOWN, "left down"),
        (wm::WM_LBUTTONUP, "left up"),
        (wm::WM_LBUTTONDBLCLK, "left double"),
        (wm::WM_RBUTTONDOWN, "right down"),
        (wm::WM_RBUTTONUP, "right up"),
        (wm::WM_RBUTTONDBLCLK, "right double"),
        (wm::WM_MBUTTONDOWN, "middle down"),
        (wm::WM_MBUTTONUP, "middle up"),
        (wm::WM_MBUTTONDBLCLK, "middle double"),
    ];

    pub fn run() -> Result<()> {
        let name = w!("Recorder");
        let class = WNDCLASSW {
            style: wm::CS_DBLCLKS,
            lpfnWndProc: Some(procedure),
            lpszClassName: name,
            ..Default::default()
        };
        let (style, extended) = (wm::WS_OVERLAPPEDWINDOW | wm::WS_VISIBLE, wm::WS_EX_APPWINDOW);
        let mut frame = RECT { left: 0, top: 0, right: SIDE, bottom: SIDE };
        let mut message = MSG::default();
        // SAFETY: the names are literals, and every other pointer is to a local that outlives its call.
        unsafe {
            SetProcessDpiAwarenessContext(DPI_AWARENESS_CONTEXT_PER_MONITOR_AWARE_V2)?;
            wm::RegisterClassW(&class);
            wm::AdjustWindowRect(&mut frame, style, false)?;
            let (width, height) = (frame.right - frame.left, frame.bottom - frame.top);
            wm::CreateWindowExW(
                extended, name, name, style, 300, 200, width, height, None, None, None, None,
            )?;
            while wm::GetMessageW(&mut message, None, 0, 0).as_bool() {
                wm::DispatchMessageW(&message);
            }
        }
        Ok(())
    }

    extern "system" fn procedure(
        window: HWND,
        message: u32,
        wparam: WPARAM,
        lparam: LPARAM,
    ) -> LRESULT {
        if let Some(line) = describe(window, message, wparam, lparam) {
            println!("{line}{}", held());
            return LRESULT(0);
        }
        match message {
            wm::WM_PAINT => paint(window),
            wm::WM_DESTROY => std::process::exit(0),
            // SAFETY: the arguments are those that Windows gave.
            _ => return unsafe { wm::DefWindowProcW(window, message, wparam, lparam) },
        }
        LRESULT(0)
    }

    fn describe(window: HWND, message: u32, wparam: WPARAM, lparam: LPARAM) -> Option<String> {
        let (low, high) = (lparam.0 as i16, (lparam.0 >> 16) as i16);
        let turn = (wparam.0 >> 16) as i16;
        let prefix = if high as u32 & KF_EXTENDED == 0 { "" } else { "E0" };
        let key = format!("{:02X} scan {prefix}{:02X}", wparam.0, high as u8);
        Some(match message {
            wm::WM_KEYDOWN | wm::WM_SYSKEYDOWN => format!("key down {key}"),
            wm::WM_KEYUP | wm::WM_SYSKEYUP => format!("key up {key}"),
            wm::WM_MOUSEWHEEL => format!("wheel {turn} ({low},{high})"),
            wm::WM_MOUSEHWHEEL => format!("tilt {turn} ({low},{high})"),
            _ => {
                let (_, name) = POINTER_MESSAGES.iter().find(|(known, _)| *known == message)?;
                let mut at = POINT { x: low.into(), y: high.into() };
                // SAFETY: `at` outlives the call.
                unsafe { ClientToScreen(window, &mut at) }.ok().ok()?;
                format!("{name} ({},{})", at.x, at.y)
            }
        })
    }

    /// What was down when the message was made.
    fn held() -> String {
        [(VK_CONTROL, " +ctrl"), (VK_MENU, " +alt"), (VK_SHIFT, " +shift"), (VK_LBUTTON, " +left")]
            .into_iter()
            // SAFETY: the call takes no pointers.
            .filter_map(|(key, name)| (unsafe { GetKeyState(key.0.into()) } < 0).then_some(name))
            .collect()
    }

    fn paint(window: HWND) {
        let (mut painting, half) = (PAINTSTRUCT::default(), SIDE / 2);
        // SAFETY: the context is used only while painting, and each brush is ours to delete.
        unsafe {
            let context = BeginPaint(window, &mut painting);
            for (index, colour) in (0..).zip(QUARTERS) {
                let (left, top) = (index % 2 * half, index / 2 * half);
                let area = RECT { left, top, right: left + half, bottom: top + half };
                let brush = CreateSolidBrush(colour);
                FillRect(context, &area, brush);
                let _ = DeleteObject(brush.into());
            }
            let _ = EndPaint(window, &painting);
        }
    }
}
