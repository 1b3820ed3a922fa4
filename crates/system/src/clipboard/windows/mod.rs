//! The Windows clipboard, which keeps its content and names the window that wrote it.

#![allow(unsafe_code, reason = "calls the window API")]

mod loan;

use std::thread;
use std::time::{Duration, Instant};

use clipboard_win::{Clipboard, raw};
use desktop::Result;
use windows::Win32::Foundation::HWND;
use windows::Win32::UI::WindowsAndMessaging::{
    CreateWindowExW, DestroyWindow, HWND_MESSAGE, WINDOW_EX_STYLE, WINDOW_STYLE,
};
use windows::core::w;

pub(super) use self::loan::lend;
use super::{Content, Format, Item, Source, Summary, failure, occupied};
use crate::win32::process_of;

/// A format that marks the content as ours.
const OWN_FORMAT: &str = "deskhand.text";

/// Holds a 32-bit 0 when the content is to stay out of the history, as Chromium's passwords do.
const HISTORY_FORMAT: &str = "CanIncludeInClipboardHistory";

/// Every clipboard monitor opens it for a moment after each change.
const OPEN_TIMEOUT: Duration = Duration::from_secs(2);
const POLL_INTERVAL: Duration = Duration::from_millis(5);

pub(super) fn summary() -> Result<Summary> {
    let _open = open(HWND::default())?;
    let formats: Vec<_> = raw::EnumFormats::new().filter_map(raw::format_name_big).collect();
    let content = if is_kept_from_history() { Content::Concealed } else { Content::of(&formats) };
    let owner = raw::get_owner().map(|window| process_of(HWND(window.as_ptr())));
    let source = match owner {
        _ if formats.iter().any(|name| name == OWN_FORMAT) => Source::Deskhand,
        Some(pid @ 1..) => Source::Process(pid),
        _ => Source::Unknown,
    };
    // The sequence number will not do: it also goes up when a read makes the owner render its text.
    let version = raw::get_owner().map_or(0, |window| window.addr().get() as i64);
    Ok(Summary { content, formats: Format::among(&formats), source, version })
}

pub(super) fn set(item: &Item) -> Result<()> {
    super::store(item, set_text)
}

fn set_text(text: &str) -> Result<()> {
    let own_format =
        raw::register_format(OWN_FORMAT).ok_or_else(|| failure("no format can be registered"))?;
    let owner = Owner::new()?;
    let _open = open(owner.0)?;
    raw::set_string(text).map_err(failure)?;
    raw::set_without_clear(own_format.get(), &[1]).map_err(failure)
}

fn is_kept_from_history() -> bool {
    let mut value = [1; 4];
    let format = raw::register_format(HISTORY_FORMAT);
    format.is_some_and(|format| raw::get(format.get(), &mut value).is_ok()) && value == [0; 4]
}

fn open(owner: HWND) -> Result<Clipboard> {
    let deadline = Instant::now() + OPEN_TIMEOUT;
    loop {
        match Clipboard::new_for(owner.0) {
            Ok(open) => return Ok(open),
            Err(_) if Instant::now() >= deadline => return Err(occupied()),
            Err(_) => thread::sleep(POLL_INTERVAL),
        }
    }
}

/// A window to own the clipboard, since `SetClipboardData` is documented to fail without one.
struct Owner(HWND);

impl Owner {
    fn new() -> Result<Self> {
        let (extended, style, parent) = (WINDOW_EX_STYLE(0), WINDOW_STYLE(0), Some(HWND_MESSAGE));
        // SAFETY: the class is the system's, and its name is a terminated constant.
        unsafe {
            CreateWindowExW(
                extended,
                w!("STATIC"),
                None,
                style,
                0,
                0,
                0,
                0,
                parent,
                None,
                None,
                None,
            )
        }
        .map(Self)
        .map_err(failure)
    }
}

impl Drop for Owner {
    fn drop(&mut self) {
        // SAFETY: this thread created the window.
        let _ = unsafe { DestroyWindow(self.0) };
    }
}
