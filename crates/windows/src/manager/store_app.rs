//! Store apps, which another process frames.

use windows::Win32::Storage::EnhancedStorage::PKEY_AppUserModel_ID;
use windows::Win32::System::Com::CoIncrementMTAUsage;
use windows::Win32::UI::Shell::PropertiesSystem::{IPropertyStore, SHGetPropertyStoreForWindow};

use crate::process::Process;
use crate::win32::Hwnd;

pub const FRAME_CLASS: &str = "ApplicationFrameWindow";
pub const CONTENT_CLASS: &str = "Windows.UI.Core.CoreWindow";

/// The app's own window inside `frame`. There is none while the app is minimized or suspended.
pub fn content(frame: Hwnd) -> Option<Hwnd> {
    frame.children().find(|child| child.class() == CONTENT_CLASS)
}

/// The AppUserModelID of the app that `frame` is for, which the frame has even while it is empty.
pub fn app_id(frame: Hwnd) -> Option<String> {
    // SAFETY: the key outlives the call. The usage count lets any thread use COM.
    let id = unsafe {
        let _ = CoIncrementMTAUsage();
        let properties: IPropertyStore = SHGetPropertyStoreForWindow(frame.raw()).ok()?;
        properties.GetValue(&PKEY_AppUserModel_ID).ok()?
    };
    Some(id.to_string()).filter(|id| !id.is_empty())
}

/// The process of the app `id`, whose window becomes a top-level one on leaving its frame.
pub fn process_of(id: &str) -> Option<u32> {
    let detached = Hwnd::top_levels().into_iter().filter(|window| window.class() == CONTENT_CLASS);
    let app_id = |pid| Process::open(pid).ok()?.app_id();
    detached.map(Hwnd::pid).find(|&pid| app_id(pid).is_some_and(|own| own.eq_ignore_ascii_case(id)))
}
