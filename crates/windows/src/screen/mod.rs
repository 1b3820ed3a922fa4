//! Displays and their pixels, through GDI.

mod covered;
pub mod session;
mod workspaces;

use std::time::Instant;

use desktop::{Code, Display, Image, Rect, Result, Screen, Window, Workspace};
use windows::Win32::Foundation::{LPARAM, RECT};
use windows::Win32::Graphics::Gdi::{
    BitBlt, CAPTUREBLT, EnumDisplayMonitors, GetDC, GetMonitorInfoW, HDC, HMONITOR, MONITORINFOEXW,
    ReleaseDC, SRCCOPY,
};
use windows::Win32::UI::HiDpi::{
    DPI_AWARENESS_CONTEXT_PER_MONITOR_AWARE_V2, GetDpiForMonitor, MDT_EFFECTIVE_DPI,
    SetProcessDpiAwarenessContext,
};
use windows::Win32::UI::WindowsAndMessaging::{
    GetSystemMetrics, MONITORINFOF_PRIMARY, SM_CXSCREEN, SM_CXVIRTUALSCREEN, SM_CYSCREEN,
    SM_CYVIRTUALSCREEN, SM_XVIRTUALSCREEN, SM_YVIRTUALSCREEN, SYSTEM_METRICS_INDEX,
    USER_DEFAULT_SCREEN_DPI,
};
use windows_core::BOOL;

use crate::canvas::Canvas;
use crate::error::Context;
use crate::overlay::Curtain;
use crate::wide;
use crate::win32::rect;

/// The displays of this session.
pub struct GdiScreen;

impl Screen for GdiScreen {
    fn check_available(&self) -> Result<()> {
        session::check()
    }

    fn displays(&self) -> Result<Vec<Display>> {
        let displays: Vec<_> = monitors().into_iter().filter_map(describe).collect();
        if displays.is_empty() {
            return Err(Code::DesktopUnavailable.because("no display is attached to this session"));
        }
        Ok(displays)
    }

    fn workspaces(&self) -> Vec<Workspace> {
        workspaces::list()
    }

    fn capture(&self, area: Rect) -> Result<Image> {
        if area.is_empty() {
            return Err(Code::InvalidArgument.because(format!("the area {area} holds no pixels")));
        }
        let (width, height) = (area.width().cast_unsigned(), area.height().cast_unsigned());
        let mut canvas = Canvas::new(width, height)?;
        let displays = self.displays()?;
        let curtain = Curtain::draw();
        // The gaps between displays hold stale pixels, so each display is copied by itself.
        for part in displays.iter().filter_map(|display| display.bounds.intersection(area)) {
            copy(part, &canvas, area)?;
        }
        drop(curtain);
        Ok(Image::from_bgrx(width, height, canvas.pixels().to_vec()))
    }

    fn capture_window(&self, window: &Window, deadline: Instant) -> Result<Image> {
        covered::capture(window, deadline)
    }

    fn capture_method(&self) -> &'static str {
        "gdi"
    }
}

/// Makes every coordinate a physical pixel. It has to come before any window is made.
pub fn declare_dpi_awareness() {
    // SAFETY: the call takes no pointers. It fails when the manifest has said the same already.
    let _ = unsafe { SetProcessDpiAwarenessContext(DPI_AWARENESS_CONTEXT_PER_MONITOR_AWARE_V2) };
}

/// The smallest rectangle around all displays.
pub fn virtual_bounds() -> Rect {
    let (left, top) = (metric(SM_XVIRTUALSCREEN), metric(SM_YVIRTUALSCREEN));
    Rect::sized(left, top, metric(SM_CXVIRTUALSCREEN), metric(SM_CYVIRTUALSCREEN))
}

/// The primary display.
pub fn primary_bounds() -> Rect {
    Rect::sized(0, 0, metric(SM_CXSCREEN), metric(SM_CYSCREEN))
}

fn metric(index: SYSTEM_METRICS_INDEX) -> i32 {
    // SAFETY: the call takes no pointers.
    unsafe { GetSystemMetrics(index) }
}

fn monitors() -> Vec<HMONITOR> {
    unsafe extern "system" fn add(monitor: HMONITOR, _: HDC, _: *mut RECT, list: LPARAM) -> BOOL {
        // SAFETY: `list` is the vector below, which nothing else uses during the call.
        unsafe { &mut *(list.0 as *mut Vec<HMONITOR>) }.push(monitor);
        true.into()
    }
    let mut list = Vec::<HMONITOR>::new();
    // SAFETY: `list` outlives the call.
    let _ = unsafe { EnumDisplayMonitors(None, None, Some(add), LPARAM(&raw mut list as isize)) };
    list
}

/// `None` if the monitor has just been unplugged.
fn describe(monitor: HMONITOR) -> Option<Display> {
    let mut info = MONITORINFOEXW::default();
    info.monitorInfo.cbSize = size_of::<MONITORINFOEXW>() as u32;
    // SAFETY: `info` states its size, and outlives the call.
    unsafe { GetMonitorInfoW(monitor, (&raw mut info).cast()) }.ok().ok()?;
    Some(Display {
        device: wide::until_null(&info.szDevice),
        primary: info.monitorInfo.dwFlags & MONITORINFOF_PRIMARY != 0,
        bounds: rect(info.monitorInfo.rcMonitor),
        work_area: rect(info.monitorInfo.rcWork),
        dpi: dpi(monitor),
    })
}

pub fn dpi(monitor: HMONITOR) -> u32 {
    let (mut across, mut down) = (0, 0);
    // SAFETY: both numbers outlive the call.
    let told = unsafe { GetDpiForMonitor(monitor, MDT_EFFECTIVE_DPI, &mut across, &mut down) };
    told.map_or(USER_DEFAULT_SCREEN_DPI, |()| across)
}

/// Copies `part` of the screen to its place on a canvas that stands for `area`.
fn copy(part: Rect, canvas: &Canvas, area: Rect) -> Result<()> {
    let (x, y) = (part.left - area.left, part.top - area.top);
    let (width, height, how) = (part.width(), part.height(), SRCCOPY | CAPTUREBLT);
    // SAFETY: both contexts are live during the copy, and the screen's is released after it.
    let copied = unsafe {
        let screen = GetDC(None);
        let copied =
            BitBlt(canvas.context(), x, y, width, height, Some(screen), part.left, part.top, how);
        ReleaseDC(None, screen);
        copied
    };
    if copied.is_err() {
        // A desktop that went away explains the failure better than the error code does.
        session::check()?;
    }
    copied.context("capture the screen, which a minimized Remote Desktop window prevents")
}
