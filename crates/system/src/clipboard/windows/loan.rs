//! Lends the clipboard from a thread of its own. The text is promised and not stored, so Windows
//! tells when an app asks for it.

use std::cell::RefCell;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender, TryRecvError};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use clipboard_win::formats::{CF_ENHMETAFILE, CF_UNICODETEXT};
use clipboard_win::{options, raw};
use desktop::{LOAN_LIMIT, Result};
use parking_lot::Mutex;
use windows::Win32::Foundation::{HANDLE, HWND, LPARAM, LRESULT, WPARAM};
use windows::Win32::Graphics::Gdi::{GetEnhMetaFileBits, HENHMETAFILE, SetEnhMetaFileBits};
use windows::Win32::System::DataExchange::{GetOpenClipboardWindow, SetClipboardData};
use windows::Win32::UI::WindowsAndMessaging::{
    DefWindowProcW, DispatchMessageW, GWLP_WNDPROC, MSG, MsgWaitForMultipleObjects, PM_REMOVE,
    PeekMessageW, QS_ALLINPUT, SetWindowLongPtrW, WM_RENDERFORMAT,
};

use super::{HISTORY_FORMAT, Owner, open};
use crate::clipboard::item::too_large;
use crate::clipboard::{SIZE_LIMIT, failure};
use crate::win32::process_of;

/// Each holds a 32-bit 0, and keeps the text from monitors, the history and other devices.
const MARKS: [&str; 3] =
    ["ExcludeClipboardContentFromMonitorProcessing", HISTORY_FORMAT, "CanUploadToCloudClipboard"];

/// These point to an object in the app that copied, and are no content.
const OLE_FORMATS: [&str; 2] = ["DataObject", "Ole Private Data"];

const POLL_MILLISECONDS: u32 = 5;

/// An app may open the clipboard more than once for one paste.
const REPEAT_TIME: Duration = Duration::from_secs(1);

struct Promise {
    text: String,
    reader: u32,
    is_taken: Arc<Mutex<Option<bool>>>,
}

thread_local! {
    /// A window procedure is given nothing of ours, but runs on its window's thread.
    static PROMISE: RefCell<Option<Promise>> = const { RefCell::new(None) };
}

pub struct Loan {
    is_taken: Arc<Mutex<Option<bool>>>,
    recall: Sender<()>,
    keeper: JoinHandle<Result<()>>,
}

pub fn lend(text: &str, reader: u32) -> Result<Loan> {
    let is_taken = Arc::new(Mutex::new(Some(false)));
    let promise = Promise {
        text: text.replace("\r\n", "\n").replace('\n', "\r\n"),
        reader,
        is_taken: Arc::clone(&is_taken),
    };
    let ((ready, is_ready), (recall, recalled)) = (mpsc::channel(), mpsc::channel());
    let keeper = thread::spawn(move || {
        let (owner, is_taken) = (Owner::new()?, Arc::clone(&promise.is_taken));
        let kept = promise_text(&owner, promise)?;
        ready.send(()).ok();
        serve(&recalled, &is_taken);
        put_back(&owner, &kept)
    });
    match is_ready.recv() {
        Ok(()) => Ok(Loan { is_taken, recall, keeper }),
        Err(_) => Err(finish(keeper).err().unwrap_or_else(|| failure("it was not lent"))),
    }
}

impl desktop::Loan for Loan {
    fn is_taken(&self) -> Option<bool> {
        *self.is_taken.lock()
    }

    fn end(self: Box<Self>) -> Result<()> {
        self.recall.send(()).ok();
        finish(self.keeper)
    }
}

fn finish(keeper: JoinHandle<Result<()>>) -> Result<()> {
    keeper.join().unwrap_or_else(|_| Err(failure("an internal error")))
}

/// Returns each format of what was there.
fn promise_text(owner: &Owner, promise: Promise) -> Result<Vec<(u32, Vec<u8>)>> {
    PROMISE.set(Some(promise));
    // SAFETY: the window is this thread's, and the procedure has the type that Windows expects.
    unsafe { SetWindowLongPtrW(owner.0, GWLP_WNDPROC, procedure as *const () as isize) };
    let _open = open(owner.0)?;
    let (mut kept, mut size) = (Vec::new(), 0);
    for format in raw::EnumFormats::new().collect::<Vec<_>>() {
        let Some(bytes) = content(format) else { continue };
        size += bytes.len();
        if size > SIZE_LIMIT {
            return Err(too_large());
        }
        kept.push((format, bytes));
    }
    raw::empty().map_err(failure)?;
    for mark in MARKS.into_iter().filter_map(raw::register_format) {
        raw::set_without_clear(mark.get(), &[0; 4]).ok();
    }
    // SAFETY: the clipboard is open. A promise has no handle, which the binding takes for a failure.
    let _ = unsafe { SetClipboardData(CF_UNICODETEXT, None) };
    Ok(kept)
}

/// `None` for a handle that is no memory. Windows makes a bitmap, a palette and an old metafile
/// anew from the formats that are kept.
fn content(format: u32) -> Option<Vec<u8>> {
    let is_handle = matches!(format, 2 | 3 | 9 | 0x80..=0x8E | 0x200..=0x3FF);
    if is_handle || raw::format_name_big(format).is_some_and(|it| OLE_FORMATS.contains(&&*it)) {
        return None;
    }
    let mut bytes = Vec::new();
    if format == CF_ENHMETAFILE {
        let picture = HENHMETAFILE(raw::get_clipboard_data(format).ok()?.as_ptr());
        // SAFETY: the handle lives while the clipboard is open, and the call is told the room.
        unsafe {
            bytes.resize(GetEnhMetaFileBits(picture, None) as usize, 0);
            GetEnhMetaFileBits(picture, Some(&mut bytes));
        }
        return Some(bytes);
    }
    raw::get_vec(format, &mut bytes).ok().map(|_| bytes)
}

/// Answers apps until the loan is over.
fn serve(recalled: &Receiver<()>, is_taken: &Mutex<Option<bool>>) {
    let (mut due, mut message) = (Instant::now() + LOAN_LIMIT, MSG::default());
    while Instant::now() < due {
        match recalled.try_recv() {
            Ok(()) => return,
            Err(TryRecvError::Disconnected) if *is_taken.lock() == Some(true) => {
                due = due.min(Instant::now() + REPEAT_TIME);
            }
            Err(_) => {}
        }
        // SAFETY: `message` outlives the calls, and is dispatched as it came.
        unsafe {
            MsgWaitForMultipleObjects(None, false, POLL_MILLISECONDS, QS_ALLINPUT);
            while PeekMessageW(&mut message, None, 0, 0, PM_REMOVE).as_bool() {
                DispatchMessageW(&message);
            }
        }
    }
}

fn put_back(owner: &Owner, kept: &[(u32, Vec<u8>)]) -> Result<()> {
    let _open = open(owner.0)?;
    if raw::get_owner().is_none_or(|window| window.as_ptr() != owner.0.0) {
        return Ok(());
    }
    raw::empty().map_err(failure)?;
    kept.iter().try_for_each(|(format, bytes)| match *format {
        // SAFETY: the bytes are a metafile's, and the open clipboard takes the handle over.
        CF_ENHMETAFILE => unsafe {
            SetClipboardData(*format, Some(HANDLE(SetEnhMetaFileBits(bytes).0)))
                .map(drop)
                .map_err(failure)
        },
        format => raw::set_without_clear(format, bytes).map_err(failure),
    })
}

unsafe extern "system" fn procedure(
    window: HWND,
    message: u32,
    wparam: WPARAM,
    lparam: LPARAM,
) -> LRESULT {
    if message != WM_RENDERFORMAT {
        // SAFETY: the message is passed on as it came.
        return unsafe { DefWindowProcW(window, message, wparam, lparam) };
    }
    // SAFETY: the call takes no arguments.
    let asker = unsafe { GetOpenClipboardWindow() }.ok().map(process_of);
    PROMISE.with_borrow(|promise| {
        for Promise { text, reader, is_taken } in promise.iter() {
            // The text is asked for only once, so after another app nothing more can be told.
            let is_given = raw::set_string_with(text, options::NoClear).is_ok();
            *is_taken.lock() = (is_given && asker.is_none_or(|pid| pid == *reader)).then_some(true);
        }
    });
    LRESULT(0)
}
