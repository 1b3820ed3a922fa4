//! The list of top-level windows, which asks nothing of their apps.

use std::collections::HashMap;

use desktop::{App, Code, Rect, Result, Window, WindowKind, WindowState};
use parking_lot::Mutex;
use windows::Win32::Foundation::RECT;
use windows::Win32::Graphics::Dwm::{
    DWM_CLOAKED_SHELL, DWMWA_CLOAKED, DWMWA_EXTENDED_FRAME_BOUNDS, DWMWINDOWATTRIBUTE,
    DwmGetWindowAttribute,
};
use windows::Win32::UI::WindowsAndMessaging::{
    GW_OWNER, WS_CAPTION, WS_DISABLED, WS_EX_APPWINDOW, WS_EX_LAYERED, WS_EX_NOACTIVATE,
    WS_EX_TOOLWINDOW, WS_EX_TRANSPARENT, WS_MAXIMIZE, WS_MINIMIZE, WS_MINIMIZEBOX, WS_THICKFRAME,
    WS_VISIBLE,
};

use super::store_app;
use crate::process::Process;
use crate::win32::{self, Hwnd};

/// The overlay of any deskhand server, the shadow of a menu, and the stand-in for a hung window.
const NEVER_LISTED: [&str; 3] = ["DeskhandOverlay", "SysShadow", "Ghost"];

/// The processes that show Start, Search, flyouts and toasts.
const SHELL_HOSTS: [&str; 5] = [
    "SearchApp.exe",
    "SearchHost.exe",
    "ShellExperienceHost.exe",
    "ShellHost.exe",
    "StartMenuExperienceHost.exe",
];

/// The processes that own the listed windows.
#[derive(Default)]
pub struct Apps(Mutex<HashMap<u32, Owner>>);

struct Owner {
    app: App,
    elevated: bool,
    /// Keeps the process id from passing to another program.
    process: Option<Process>,
}

impl Owner {
    fn new(pid: u32) -> Self {
        let process = Process::open(pid).ok();
        let executable = process.as_ref().and_then(Process::executable).unwrap_or_default();
        let id = process.as_ref().and_then(Process::app_id);
        let app = App { pid, executable, id, name: None };
        Self { app, elevated: process.as_ref().is_none_or(Process::outranks_us), process }
    }
}

/// The top-level window that gets the keys.
pub fn foreground() -> Option<Hwnd> {
    // A Store app's content can be the foreground window itself, inside its frame.
    Hwnd::foreground()?.top_level()
}

/// Fails while an elevated window is in front. Windows then drops all our input, for any window,
/// and reports success.
pub fn check_foreground() -> Result<()> {
    let front = foreground().and_then(|window| Process::open(window.pid()).ok());
    match front.filter(Process::outranks_us) {
        None => Ok(()),
        Some(process) => Err(Code::PermissionDenied.because(format!(
            "{} runs as administrator and is in front, so Windows drops all input from deskhand; \
             ask the person to click another window",
            process.executable().unwrap_or_else(|| "an app".into())
        ))),
    }
}

/// The windows front to back. Hidden ones and those of other desktops come only with `everything`.
pub fn windows(apps: &Apps, everything: bool) -> Vec<Window> {
    let foreground = foreground();
    let mut handles = Hwnd::top_levels();
    // Where the manifest does not apply, Start, Search and their like are not enumerated.
    if let Some(unlisted) = foreground.filter(|window| !handles.contains(window)) {
        handles.insert(0, unlisted);
    }
    let mut owners = apps.0.lock();
    let described = |window| describe(window, foreground, everything, &mut owners);
    let windows: Vec<_> = handles.into_iter().filter_map(described).collect();
    owners.retain(|&pid, owner| {
        owner.process.is_some() && windows.iter().any(|window| window.app.pid == pid)
    });
    windows
}

/// One top-level window, whether it is enumerated or not.
pub fn window(apps: &Apps, window: Hwnd) -> Option<Window> {
    describe(window, foreground(), true, &mut apps.0.lock())
}

fn describe(
    window: Hwnd,
    foreground: Option<Hwnd>,
    everything: bool,
    owners: &mut HashMap<u32, Owner>,
) -> Option<Window> {
    let style = window.style();
    if !everything && style & WS_VISIBLE.0 == 0 {
        return None;
    }
    let (class, bounds) = (window.class(), frame(window));
    let content = (class == store_app::FRAME_CLASS).then(|| store_app::content(window));
    let is_empty_frame = content == Some(None);
    let state = state(window, style, bounds, is_empty_frame || class == store_app::CONTENT_CLASS);
    let absent = matches!(state, WindowState::Hidden | WindowState::Elsewhere);
    if (absent && !everything) || NEVER_LISTED.contains(&class.as_str()) {
        return None;
    }
    let framed_id = is_empty_frame.then(|| store_app::app_id(window)).flatten();
    let framed_pid = framed_id.as_deref().and_then(store_app::process_of);
    let pid = framed_pid.unwrap_or_else(|| content.flatten().unwrap_or(window).pid());
    if [0, std::process::id()].contains(&pid) {
        return None;
    }
    let owner = owners.entry(pid).or_insert_with(|| Owner::new(pid));
    let (parent, focused) = (window.related(GW_OWNER), foreground == Some(window));
    let is_owned = parent.is_some_and(Hwnd::is_visible);
    Some(Window {
        id: window.id(),
        title: window.title(),
        kind: match SHELL_HOSTS.iter().any(|host| host.eq_ignore_ascii_case(&owner.app.executable))
        {
            true => WindowKind::Panel,
            false => kind(&class, style, window.extended_style(), is_owned, focused),
        },
        owner: parent.or_else(|| opener(window, &class)).map(Hwnd::id),
        class,
        app: App { id: framed_id.or_else(|| owner.app.id.clone()), ..owner.app.clone() },
        bounds,
        state,
        focused,
        enabled: style & WS_DISABLED.0 == 0,
        elevated: owner.elevated,
    })
}

/// The window's edges as they are drawn, without the invisible border for resizing.
pub fn frame(window: Hwnd) -> Rect {
    let drawn = attribute::<RECT>(window, DWMWA_EXTENDED_FRAME_BOUNDS).map(win32::rect);
    drawn.filter(|drawn| !drawn.is_empty()).unwrap_or_else(|| window.bounds())
}

fn state(window: Hwnd, style: u32, bounds: Rect, suspended: bool) -> WindowState {
    let minimized = style & WS_MINIMIZE.0 != 0;
    match attribute::<u32>(window, DWMWA_CLOAKED).unwrap_or(0) {
        _ if style & WS_VISIBLE.0 == 0 => WindowState::Hidden,
        0 if minimized => WindowState::Minimized,
        // Some toolkits keep a window of no size for messages or for the taskbar.
        0 if bounds.width() <= 1 || bounds.height() <= 1 => WindowState::Hidden,
        0 if style & WS_MAXIMIZE.0 != 0 => WindowState::Maximized,
        0 => WindowState::Normal,
        // The shell cloaks the windows of other desktops, and those of Store apps not in use.
        cloak if cloak & DWM_CLOAKED_SHELL != 0 && !suspended => WindowState::Elsewhere,
        _ => WindowState::Hidden,
    }
}

fn kind(class: &str, style: u32, extended: u32, owned: bool, focused: bool) -> WindowKind {
    let has_all = |bits: u32, wanted: u32| bits & wanted == wanted;
    let framed = has_all(style, WS_CAPTION.0) || style & WS_THICKFRAME.0 != 0;
    let aside = extended & WS_EX_APPWINDOW.0 == 0
        && (owned || extended & (WS_EX_TOOLWINDOW | WS_EX_NOACTIVATE).0 != 0);
    match class {
        "#32768" | "ComboLBox" => WindowKind::Popup,
        "tooltips_class32" => WindowKind::Hint,
        "Shell_TrayWnd" | "Shell_SecondaryTrayWnd" => WindowKind::Panel,
        "Progman" | "WorkerW" => WindowKind::Desktop,
        _ if has_all(extended, (WS_EX_LAYERED | WS_EX_TRANSPARENT).0) => WindowKind::Hint,
        _ if aside && !framed && !focused => WindowKind::Popup,
        _ if aside || (class == "#32770" && style & WS_MINIMIZEBOX.0 == 0) => WindowKind::Dialog,
        _ => WindowKind::Main,
    }
}

/// The window that an open menu or drop-down list belongs to, though it has no owner.
fn opener(popup: Hwnd, class: &str) -> Option<Hwnd> {
    let info = matches!(class, "#32768" | "ComboLBox").then(|| popup.thread_info())?;
    Hwnd::new(info.hwndMenuOwner).or(Hwnd::new(info.hwndActive))?.top_level()
}

fn attribute<T: Default>(window: Hwnd, attribute: DWMWINDOWATTRIBUTE) -> Option<T> {
    let mut value = T::default();
    // SAFETY: the call is told the size of `value`, which is plain integers for both attributes.
    unsafe {
        DwmGetWindowAttribute(
            window.raw(),
            attribute,
            (&raw mut value).cast(),
            size_of::<T>() as u32,
        )
    }
    .ok()?;
    Some(value)
}

#[cfg(test)]
mod tests {
    use windows::Win32::UI::WindowsAndMessaging::{WS_OVERLAPPEDWINDOW, WS_POPUP};

    use super::*;

    #[test]
    fn a_window_is_sorted_by_its_frame_and_its_owner() {
        let (framed, bare, tool) = (WS_OVERLAPPEDWINDOW.0, WS_POPUP.0, WS_EX_TOOLWINDOW.0);
        assert_eq!(kind("App", framed, 0, false, false), WindowKind::Main);
        assert_eq!(kind("Game", bare, 0, false, false), WindowKind::Main);
        assert_eq!(kind("App", framed, 0, true, false), WindowKind::Dialog);
        assert_eq!(kind("#32770", WS_CAPTION.0, 0, false, true), WindowKind::Dialog);
        assert_eq!(kind("QtPopup", bare, tool, true, false), WindowKind::Popup);
        assert_eq!(kind("Launcher", bare, tool, false, true), WindowKind::Dialog);
    }
}
