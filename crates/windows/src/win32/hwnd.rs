//! A window handle. Only the methods that take a deadline wait for the window's app.
//!
//! Windows checks a handle on every call, so one that has gone stale is never unsound to use.

use std::time::Instant;

use desktop::{Code, Error, Point, Rect, Result, WindowId};
use windows::Win32::Foundation::{HWND, LPARAM, POINT, RECT, WPARAM};
use windows::Win32::Graphics::Gdi::{MONITOR_DEFAULTTONEAREST, MapWindowPoints, MonitorFromWindow};
use windows::Win32::UI::HiDpi::{
    GetDpiForMonitor, GetDpiForWindow, GetWindowDpiAwarenessContext, MDT_EFFECTIVE_DPI,
    SetThreadDpiAwarenessContext,
};
use windows::Win32::UI::Input::KeyboardAndMouse::IsWindowEnabled;
use windows::Win32::UI::WindowsAndMessaging::{
    EnumChildWindows, EnumWindows, GA_PARENT, GA_ROOT, GET_WINDOW_CMD, GUITHREADINFO, GW_CHILD,
    GW_HWNDNEXT, GWL_EXSTYLE, GWL_STYLE, GetAncestor, GetClassNameW, GetDlgCtrlID,
    GetForegroundWindow, GetGUIThreadInfo, GetWindow, GetWindowInfo, GetWindowLongW, GetWindowRect,
    GetWindowThreadProcessId, InternalGetWindowText, IsWindow, IsWindowVisible, PostMessageW,
    RealGetWindowClassW, SMTO_ABORTIFHUNG, SMTO_ERRORONEXIT, SendMessageTimeoutW, WINDOWINFO,
    WM_GETTEXT, WM_GETTEXTLENGTH, WindowFromPoint,
};
use windows_core::{BOOL, HSTRING};

use crate::{error, wide};

/// Windows gives a process no more, so a longer chain of siblings is a loop.
const WINDOW_LIMIT: usize = 10_000;

/// A top-level or child window.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Hwnd(usize);

impl From<WindowId> for Hwnd {
    fn from(id: WindowId) -> Self {
        // Windows ignores the upper half, which would let one window go by many ids.
        Self(u32::try_from(id.0).unwrap_or(0) as usize)
    }
}

impl Hwnd {
    /// `None` for a null handle.
    pub fn new(raw: HWND) -> Option<Self> {
        Self::from_bits(raw.0 as isize)
    }

    /// The window that a message or property names, if any.
    pub fn from_bits(bits: isize) -> Option<Self> {
        (bits != 0).then_some(Self(bits as u32 as usize))
    }

    /// The window that gets the keys.
    pub fn foreground() -> Option<Self> {
        // SAFETY: the call takes no arguments.
        Self::new(unsafe { GetForegroundWindow() })
    }

    /// The innermost window that a click at `point` would reach.
    pub fn at(point: Point) -> Option<Self> {
        // SAFETY: the call takes only a value.
        Self::new(unsafe { WindowFromPoint(POINT { x: point.x, y: point.y }) })
    }

    /// The top-level windows, front to back.
    pub fn top_levels() -> Vec<Self> {
        let mut found = Vec::new();
        // SAFETY: `collect` is given the vector that it expects, which outlives the call.
        let _ = unsafe { EnumWindows(Some(collect), LPARAM(&raw mut found as isize)) };
        found
    }

    /// Every window inside this one, parents first.
    pub fn descendants(self) -> Vec<Self> {
        let mut found = Vec::new();
        let list = LPARAM(&raw mut found as isize);
        // SAFETY: `collect` is given the vector that it expects, which outlives the call.
        let _ = unsafe { EnumChildWindows(Some(self.raw()), Some(collect), list) };
        found
    }

    pub fn raw(self) -> HWND {
        HWND(self.bits() as *mut _)
    }

    /// The handle as a message argument.
    pub fn bits(self) -> isize {
        self.0 as i32 as isize
    }

    pub fn id(self) -> WindowId {
        WindowId(self.0 as u64)
    }

    pub fn exists(self) -> bool {
        // SAFETY: the call takes only the handle.
        unsafe { IsWindow(Some(self.raw())) }.as_bool()
    }

    /// Itself, or `STALE` once it has closed.
    pub fn alive(self) -> Result<Self> {
        if self.exists() { Ok(self) } else { Err(self.closed()) }
    }

    pub fn is_visible(self) -> bool {
        // SAFETY: the call takes only the handle.
        unsafe { IsWindowVisible(self.raw()) }.as_bool()
    }

    /// Whether it is a tab of File Explorer behind another. All of them count as visible.
    pub fn is_back_tab(self) -> bool {
        let is_tab = |window: &Self| window.class() == "ShellTabWindowClass" && window.is_visible();
        is_tab(&self)
            && self.parent().and_then(|parent| parent.children().find(is_tab)) != Some(self)
    }

    /// The dots per inch that its app draws it for.
    pub fn dpi(self) -> u32 {
        // SAFETY: the call takes only the handle.
        unsafe { GetDpiForWindow(self.raw()) }
    }

    pub fn is_enabled(self) -> bool {
        // SAFETY: the call takes only the handle.
        unsafe { IsWindowEnabled(self.raw()) }.as_bool()
    }

    pub fn style(self) -> u32 {
        // SAFETY: the call takes no pointers.
        unsafe { GetWindowLongW(self.raw(), GWL_STYLE) }.cast_unsigned()
    }

    pub fn extended_style(self) -> u32 {
        // SAFETY: the call takes no pointers.
        unsafe { GetWindowLongW(self.raw(), GWL_EXSTYLE) }.cast_unsigned()
    }

    /// Whether it has any of these style bits.
    pub fn has_style(self, bits: u32) -> bool {
        self.style() & bits != 0
    }

    /// The number by which its parent knows it.
    pub fn control_id(self) -> i32 {
        // SAFETY: the call takes only the handle.
        unsafe { GetDlgCtrlID(self.raw()) }
    }

    pub fn class(self) -> String {
        let mut name = [0; 257];
        // SAFETY: the slice carries its length.
        unsafe { GetClassNameW(self.raw(), &mut name) };
        wide::until_null(&name)
    }

    /// The system class that its own class is built on, or else its own.
    pub fn base_class(self) -> String {
        let mut name = [0; 257];
        // SAFETY: the slice carries its length.
        unsafe { RealGetWindowClassW(self.raw(), &mut name) };
        wide::until_null(&name)
    }

    /// The text that the system keeps for it: a title, or the words on a button or label.
    pub fn title(self) -> String {
        let mut text = [0; 4096];
        // SAFETY: the slice carries its length.
        unsafe { InternalGetWindowText(self.raw(), &mut text) };
        wide::until_null(&text)
    }

    /// Its thread and its process, or zeros.
    pub fn owners(self) -> (u32, u32) {
        let mut pid = 0;
        // SAFETY: `pid` outlives the call.
        let thread = unsafe { GetWindowThreadProcessId(self.raw(), Some(&mut pid)) };
        (thread, pid)
    }

    pub fn pid(self) -> u32 {
        self.owners().1
    }

    /// Where its thread has the focus, and whether a menu is open.
    pub fn thread_info(self) -> GUITHREADINFO {
        let mut info =
            GUITHREADINFO { cbSize: size_of::<GUITHREADINFO>() as u32, ..Default::default() };
        // SAFETY: `info` states its size. A failure leaves it empty.
        let _ = unsafe { GetGUIThreadInfo(self.owners().0, &mut info) };
        info
    }

    pub fn related(self, relation: GET_WINDOW_CMD) -> Option<Self> {
        // SAFETY: the call takes no pointers.
        Self::new(unsafe { GetWindow(self.raw(), relation) }.ok()?)
    }

    /// The windows directly inside it, in tab order.
    pub fn children(self) -> impl Iterator<Item = Self> {
        std::iter::successors(self.related(GW_CHILD), |child| child.related(GW_HWNDNEXT))
            .take(WINDOW_LIMIT)
    }

    /// The window around it. For a top-level window, that is the desktop.
    pub fn parent(self) -> Option<Self> {
        // SAFETY: the call takes no pointers.
        Self::new(unsafe { GetAncestor(self.raw(), GA_PARENT) })
    }

    /// Itself, then the windows around it.
    pub fn lineage(self) -> impl Iterator<Item = Self> {
        std::iter::successors(Some(self), |window| window.parent())
    }

    pub fn top_level(self) -> Option<Self> {
        // SAFETY: the call takes no pointers.
        Self::new(unsafe { GetAncestor(self.raw(), GA_ROOT) })
    }

    /// Where it is, with any invisible border.
    pub fn bounds(self) -> Rect {
        let mut area = RECT::default();
        // SAFETY: `area` outlives the call. A failure leaves it empty.
        let _ = unsafe { GetWindowRect(self.raw(), &mut area) };
        rect(area)
    }

    /// Where its client area is.
    pub fn client_bounds(self) -> Rect {
        let mut info = WINDOWINFO { cbSize: size_of::<WINDOWINFO>() as u32, ..Default::default() };
        // SAFETY: `info` states its size. A failure leaves it empty.
        let _ = unsafe { GetWindowInfo(self.raw(), &mut info) };
        rect(info.rcClient)
    }

    /// Runs `deed` in the app's own scale, so that Windows converts no position in a message.
    pub fn as_its_app<T>(self, deed: impl FnOnce() -> T) -> T {
        // SAFETY: the context comes from the system, which refuses a null one.
        let ours =
            unsafe { SetThreadDpiAwarenessContext(GetWindowDpiAwarenessContext(self.raw())) };
        let outcome = deed();
        // SAFETY: as above.
        unsafe { SetThreadDpiAwarenessContext(ours) };
        outcome
    }

    /// Moves a part of its client area, as the app measures it, onto the desktop.
    pub fn to_screen(self, area: Rect) -> Rect {
        let stretch = self.stretch();
        let scale = |length: i32| (f64::from(length) * stretch).round() as i32;
        let mut corners = [(area.left, area.top), (area.right, area.bottom)]
            .map(|(x, y)| POINT { x: scale(x), y: scale(y) });
        // SAFETY: the slice carries its length.
        unsafe { MapWindowPoints(Some(self.raw()), None, &mut corners) };
        let [first, second] = corners;
        Rect::new(first.x, first.y, second.x, second.y)
    }

    /// How many desktop pixels one of its own covers: above 1 when Windows stretches the app.
    fn stretch(self) -> f64 {
        let (mut across, mut down) = (0, 0);
        // SAFETY: both numbers outlive the call.
        let own = unsafe {
            let monitor = MonitorFromWindow(self.raw(), MONITOR_DEFAULTTONEAREST);
            let _ = GetDpiForMonitor(monitor, MDT_EFFECTIVE_DPI, &mut across, &mut down);
            GetDpiForWindow(self.raw())
        };
        if own == 0 || across == 0 { 1.0 } else { f64::from(across) / f64::from(own) }
    }

    /// Sends a message whose arguments point to nothing in this process, and returns the answer.
    pub fn send(
        self,
        message: u32,
        wparam: usize,
        lparam: isize,
        deadline: Instant,
    ) -> Result<isize> {
        let left = deadline.saturating_duration_since(Instant::now()).as_millis();
        if left == 0 {
            return Err(error::unresponsive());
        }
        let mut answer = 0;
        // SAFETY: `answer` outlives the call, and any other pointer is the caller's to justify.
        let delivered = unsafe {
            SendMessageTimeoutW(
                self.raw(),
                message,
                WPARAM(wparam),
                LPARAM(lparam),
                SMTO_ABORTIFHUNG | SMTO_ERRORONEXIT,
                u32::try_from(left).unwrap_or(u32::MAX),
                Some(&mut answer),
            )
        };
        if delivered.0 == 0 { Err(self.failure()) } else { Ok(answer.cast_signed()) }
    }

    /// Sends a message that answers with a count or an index. `None` stands for a negative one.
    pub fn ask(self, message: u32, wparam: usize, deadline: Instant) -> Result<Option<usize>> {
        // A 32-bit app's -1 may arrive without its sign.
        Ok(usize::try_from(self.send(message, wparam, 0, deadline)? as i32).ok())
    }

    /// Sends a message that answers with a count.
    pub fn count(self, message: u32, deadline: Instant) -> Result<usize> {
        Ok(self.ask(message, 0, deadline)?.unwrap_or(0))
    }

    /// Sends a system message that fills `buffer`. Windows copies the answer across.
    ///
    /// # Safety
    ///
    /// `buffer` has to have room for all that the message writes, and any bytes must be a valid `T`.
    pub unsafe fn send_for<T>(
        self,
        message: u32,
        wparam: usize,
        buffer: &mut [T],
        deadline: Instant,
    ) -> Result<isize> {
        self.send(message, wparam, buffer.as_mut_ptr() as isize, deadline)
    }

    /// Sends a system message that takes a string. Windows copies it across.
    pub fn send_text(
        self,
        message: u32,
        wparam: usize,
        text: &str,
        deadline: Instant,
    ) -> Result<isize> {
        if text.contains('\0') {
            return Err(Code::InvalidArgument.because("a control cannot hold U+0000; remove it"));
        }
        self.send(message, wparam, HSTRING::from(text).as_ptr() as isize, deadline)
    }

    /// Leaves a message in its queue.
    pub fn post(self, message: u32, wparam: usize, lparam: isize) -> Result<()> {
        // SAFETY: Windows refuses to post a message that it would have to read memory for.
        unsafe { PostMessageW(Some(self.raw()), message, WPARAM(wparam), LPARAM(lparam)) }
            .map_err(|_| self.failure())
    }

    /// Up to `limit` characters of what it says its text is.
    pub fn text(self, limit: usize, deadline: Instant) -> Result<String> {
        const SHORT: usize = 2048;
        let mut units = limit.saturating_mul(2);
        if units > SHORT {
            let length = self.send(WM_GETTEXTLENGTH, 0, 0, deadline)?;
            units = units.min(usize::try_from(length).unwrap_or(0));
        }
        let mut buffer = vec![0_u16; units + 1];
        // SAFETY: the message is told the room in `buffer`.
        unsafe { self.send_for(WM_GETTEXT, buffer.len(), &mut buffer, deadline) }?;
        Ok(wide::cut(wide::until_null(&buffer), limit))
    }

    fn failure(self) -> Error {
        match error::code(windows_core::HRESULT::from_thread()) {
            Code::PermissionDenied => error::elevated(),
            _ if self.exists() => error::unresponsive(),
            _ => self.closed(),
        }
    }

    fn closed(self) -> Error {
        Code::Stale.because(format!("window {} has closed; list the windows again", self.id()))
    }
}

/// The same area, as the engine spells it.
pub fn rect(area: RECT) -> Rect {
    Rect::new(area.left, area.top, area.right, area.bottom)
}

unsafe extern "system" fn collect(window: HWND, list: LPARAM) -> BOOL {
    // SAFETY: both enumerations pass a vector that nothing else uses until they return.
    unsafe { &mut *(list.0 as *mut Vec<Hwnd>) }.extend(Hwnd::new(window));
    true.into()
}
