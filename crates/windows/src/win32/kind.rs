//! Which classic control a window is.

use std::time::Instant;

use desktop::Result;
use windows::Win32::UI::WindowsAndMessaging::{OBJID_QUERYCLASSNAMEIDX, WM_GETOBJECT};

use super::Hwnd;

/// A control whose messages are documented.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Button,
    ComboBox,
    Edit,
    Header,
    Label,
    ListBox,
    ListView,
    Progress,
    RichEdit,
    StatusBar,
    Tabs,
    Toolbar,
    Trackbar,
    TreeView,
    UpDown,
}

/// Each kind's class, and its answer to `OBJID_QUERYCLASSNAMEIDX` less 65,536.
const KINDS: &[(Kind, &str, isize)] = &[
    (Kind::ListBox, "listbox", 0),
    (Kind::ListBox, "combolbox", 0),
    (Kind::Button, "button", 2),
    (Kind::Label, "static", 3),
    (Kind::Edit, "edit", 4),
    (Kind::ComboBox, "combobox", 5),
    (Kind::StatusBar, "msctls_statusbar32", 11),
    (Kind::Toolbar, "toolbarwindow32", 12),
    (Kind::Progress, "msctls_progress32", 13),
    (Kind::Tabs, "systabcontrol32", 15),
    (Kind::Header, "sysheader32", 17),
    (Kind::Trackbar, "msctls_trackbar32", 18),
    (Kind::ListView, "syslistview32", 19),
    (Kind::UpDown, "msctls_updown32", 22),
    (Kind::TreeView, "systreeview32", 25),
    (Kind::RichEdit, "richedit", 28),
];

impl Kind {
    /// The kind that a system class name stands for.
    pub fn named(class: &str) -> Option<Self> {
        let class = class.to_ascii_lowercase();
        // Rich edits carry their version: RichEdit20W, RICHEDIT50W, RichEditD2DPT.
        let stem = if class.starts_with("richedit") { "richedit" } else { &class };
        KINDS.iter().find(|(_, name, _)| *name == stem).map(|&(kind, ..)| kind)
    }

    /// The kind that the window's class is built on, as far as that shows without asking its app.
    pub fn beneath(window: Hwnd) -> Option<Self> {
        // WinForms calls its classes `WindowsForms10.Edit.app.0.141b42a_r6_ad1`.
        let in_name =
            || Self::named(window.class().strip_prefix("WindowsForms10.")?.split('.').next()?);
        Self::named(&window.base_class()).or_else(in_name)
    }

    /// The kind that a toolkit's own class is built on, as in WinForms and Delphi.
    pub fn underlying(window: Hwnd, deadline: Instant) -> Result<Option<Self>> {
        if let Some(kind) = Self::beneath(window) {
            return Ok(Some(kind));
        }
        let question = OBJID_QUERYCLASSNAMEIDX.0.cast_unsigned() as isize;
        let answer = window.send(WM_GETOBJECT, 0, question, deadline)?;
        Ok(KINDS.iter().find(|(.., index)| index + 65_536 == answer).map(|&(kind, ..)| kind))
    }

    /// The kind of `window`, by its own class or the one under it.
    pub fn of(window: Hwnd, deadline: Instant) -> Result<Option<Self>> {
        Self::named(&window.class())
            .map_or_else(|| Self::underlying(window, deadline), |kind| Ok(Some(kind)))
    }
}
