//! Delivering a caller's own window message, if its arguments are known to be plain numbers.
//!
//! For a system message, Windows would read or write our memory at a number that it takes for a
//! pointer. For a common control's message, the app would do so in its own.

use std::time::Instant;

use desktop::{Code, Delivery, Message, Result};
use windows::Win32::UI::Controls as controls;
use windows::Win32::UI::WindowsAndMessaging as sys;

use crate::win32::{Hwnd, Kind};

pub fn deliver(window: Hwnd, message: Message, deadline: Instant) -> Result<Option<i64>> {
    let Message { id, wparam, lparam, delivery } = message;
    // From WM_USER up to WM_APP, a number means what the window's class makes of it.
    let kind =
        if (sys::WM_USER..sys::WM_APP).contains(&id) { Kind::of(window, deadline)? } else { None };
    if !takes_numbers(message, kind) {
        return Err(Code::InvalidArgument.because(format!(
            "message {id:#x} may carry a pointer, which would crash an app, so it is refused; use the modes text and set_text, or Act"
        )));
    }
    match delivery {
        Delivery::Post => window.post(id, wparam as usize, lparam as isize).map(|()| None),
        Delivery::Send => window
            .send(id, wparam as usize, lparam as isize, deadline)
            .map(|answer| Some(answer as i64)),
    }
}

fn takes_numbers(message: Message, kind: Option<Kind>) -> bool {
    match (message.id, kind) {
        (controls::EM_GETSEL | sys::CB_GETEDITSEL, _) => (message.wparam, message.lparam) == (0, 0),
        // The second argument is a function to call.
        (sys::WM_TIMER, _) => message.lparam == 0,
        (id @ ..sys::WM_USER, _) => is_plain_system_message(id),
        (id, Some(kind)) => plain_messages(kind).contains(&id),
        (id, None) => id <= 0xFFFF,
    }
}

/// `EM_SETPASSWORDCHAR` is left out, since it would uncover a password.
fn is_plain_system_message(id: u32) -> bool {
    matches!(
        id,
        sys::WM_NULL | sys::WM_MOVE | sys::WM_SIZE..=sys::WM_SETREDRAW | sys::WM_GETTEXTLENGTH
            | sys::WM_CLOSE | sys::WM_QUIT | sys::WM_SHOWWINDOW | sys::WM_CANCELMODE | sys::WM_NEXTDLGCTL
            | sys::WM_CONTEXTMENU | sys::WM_NCHITTEST | sys::WM_NCMOUSEMOVE..=sys::WM_NCXBUTTONDBLCLK
            | sys::WM_KEYDOWN..=sys::WM_UNICHAR | sys::WM_COMMAND | sys::WM_SYSCOMMAND | sys::WM_HSCROLL | sys::WM_VSCROLL
            | sys::WM_MOUSEMOVE..=sys::WM_MOUSEHWHEEL | sys::WM_CUT..=sys::WM_UNDO | sys::WM_HOTKEY | sys::WM_APPCOMMAND
            | controls::EM_SETSEL | controls::EM_SCROLL..=controls::EM_LINEINDEX | controls::EM_LINELENGTH
            | controls::EM_CANUNDO | controls::EM_UNDO | controls::EM_LINEFROMCHAR | controls::EM_GETFIRSTVISIBLELINE
            | controls::EM_SETREADONLY | controls::EM_GETLIMITTEXT
            | sys::BM_GETCHECK..=sys::BM_SETSTATE | sys::BM_CLICK
            | sys::CB_SETEDITSEL | sys::CB_GETCOUNT | sys::CB_GETCURSEL | sys::CB_GETLBTEXTLEN | sys::CB_SETCURSEL
            | sys::CB_SHOWDROPDOWN | sys::CB_GETDROPPEDSTATE
            | sys::LB_SETSEL..=sys::LB_GETCURSEL | sys::LB_GETTEXTLEN | sys::LB_GETCOUNT | sys::LB_GETTOPINDEX
            | sys::LB_GETSELCOUNT | sys::LB_SETTOPINDEX
    )
}

fn plain_messages(kind: Kind) -> &'static [u32] {
    use controls as c;
    match kind {
        Kind::Header => &[c::HDM_GETITEMCOUNT],
        Kind::ListView => &[
            c::LVM_GETITEMCOUNT,
            c::LVM_GETNEXTITEM,
            c::LVM_GETITEMSTATE,
            c::LVM_GETSELECTEDCOUNT,
            c::LVM_GETTOPINDEX,
            c::LVM_GETCOUNTPERPAGE,
            c::LVM_ENSUREVISIBLE,
            c::LVM_SCROLL,
            c::LVM_GETCOLUMNWIDTH,
            c::LVM_SETCOLUMNWIDTH,
        ],
        Kind::Progress => &[c::PBM_GETPOS],
        Kind::StatusBar => &[c::SB_GETTEXTLENGTHW, c::SB_ISSIMPLE],
        Kind::Tabs => &[
            c::TCM_GETITEMCOUNT,
            c::TCM_GETCURSEL,
            c::TCM_SETCURSEL,
            c::TCM_GETCURFOCUS,
            c::TCM_SETCURFOCUS,
        ],
        Kind::Toolbar => &[
            c::TB_BUTTONCOUNT,
            c::TB_GETSTATE,
            c::TB_COMMANDTOINDEX,
            c::TB_CHECKBUTTON,
            c::TB_PRESSBUTTON,
        ],
        // The first is TBM_GETPOS.
        Kind::Trackbar => &[
            sys::WM_USER,
            c::TBM_GETRANGEMIN,
            c::TBM_GETRANGEMAX,
            c::TBM_SETPOS,
            c::TBM_SETPOSNOTIFY,
        ],
        Kind::TreeView => &[c::TVM_GETCOUNT, c::TVM_GETVISIBLECOUNT],
        Kind::UpDown => &[c::UDM_GETPOS, c::UDM_SETPOS, c::UDM_SETPOS32, c::UDM_GETRANGE],
        Kind::Button
        | Kind::ComboBox
        | Kind::Edit
        | Kind::Label
        | Kind::ListBox
        | Kind::RichEdit => &[],
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn allowed(id: u32, lparam: i64, kind: Option<Kind>) -> bool {
        takes_numbers(Message { id, wparam: 0, lparam, delivery: Delivery::Send }, kind)
    }

    #[test]
    fn system_messages_with_pointers_are_refused() {
        for id in [
            sys::WM_CREATE,
            sys::WM_SETTEXT,
            sys::WM_GETTEXT,
            sys::WM_COPYDATA,
            sys::WM_NOTIFY,
            sys::WM_TIMER,
            sys::WM_DROPFILES,
            sys::WM_SETTINGCHANGE,
            sys::LB_GETTEXT,
            sys::CB_ADDSTRING,
            controls::EM_GETSEL,
            controls::EM_GETLINE,
            controls::EM_REPLACESEL,
            controls::EM_SETHANDLE,
            controls::EM_SETWORDBREAKPROC,
            controls::EM_SETPASSWORDCHAR,
        ] {
            assert!(!allowed(id, 0x1234, None), "{id:#x}");
        }
        for id in [
            sys::WM_COMMAND,
            sys::WM_CLOSE,
            sys::WM_CHAR,
            sys::BM_CLICK,
            controls::EM_SETSEL,
            sys::WM_APP,
        ] {
            assert!(allowed(id, 0x1234, None), "{id:#x}");
        }
    }

    #[test]
    fn a_class_decides_what_its_own_numbers_mean() {
        assert!(allowed(controls::LVM_GETITEMCOUNT, 0, Some(Kind::ListView)));
        assert!(!allowed(controls::LVM_GETITEMTEXTW, 0, Some(Kind::ListView)));
        assert!(allowed(controls::LVM_GETITEMTEXTW, 0, None));
    }
}
