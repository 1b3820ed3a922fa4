//! Describes windows from their ICCCM and EWMH properties, all in one round trip.

use desktop::{App, Window, WindowId, WindowKind, WindowState};
use x11rb::cookie::Cookie;
use x11rb::protocol::res::{ClientIdMask, ClientIdSpec, ConnectionExt as _, QueryClientIdsReply};
use x11rb::protocol::xproto::{self, Atom, AtomEnum};
use x11rb::rust_connection::RustConnection;

use super::frame::{Area, Margins};
use super::overlay;
use super::server::{Answer, Asked, Atoms, Server, unless_gone};
use super::stack::{self, Placement, Top};
use crate::window_list::{block_behind, executable, settle_owners};

/// `WM_STATE` of a minimized window.
pub(super) const ICONIC: u32 = 3;
/// `_NET_WM_DESKTOP` of a window that is on all of them.
pub(super) const EVERY_DESKTOP: u32 = u32::MAX;

/// Top-level windows, front to back, those of other workspaces included.
pub(super) fn list(server: &Server, with_hidden: bool) -> Answer<Vec<Window>> {
    let desktop = server.ask(server.root, server.atoms._NET_CURRENT_DESKTOP)?;
    let mut tops = stack::tops(server)?;
    tops.retain(|top| with_hidden || top.mapped || top.placement == Placement::Managed);
    let inquiries =
        tops.iter().map(|&top| Inquiry::send(server, top)).collect::<Answer<Vec<_>>>()?;
    let focused = stack::focused(server, &tops)?;
    let desktop = desktop.number()?;

    let (mut windows, mut modals) = (Vec::new(), Vec::new());
    for inquiry in inquiries {
        if let Some((window, modal)) = inquiry.read(&server.atoms, desktop, focused)? {
            modals.extend(modal.then_some(window.id));
            windows.push(window);
        }
    }
    settle_owners(&mut windows);
    for modal in modals {
        block_behind(&mut windows, modal);
    }
    Ok(windows)
}

pub(super) fn id(window: xproto::Window) -> WindowId {
    WindowId(window.into())
}

/// The requests about one window.
struct Inquiry<'a> {
    top: Top,
    names: Names<'a>,
    area: Area<'a>,
    margins: Margins<'a>,
    process: Process<'a>,
    types: Asked<'a>,
    states: Asked<'a>,
    icccm_state: Asked<'a>,
    desktop: Asked<'a>,
    owner: Asked<'a>,
}

impl<'a> Inquiry<'a> {
    fn send(server: &'a Server, top: Top) -> Answer<Self> {
        let (window, atoms) = (top.window, &server.atoms);
        Ok(Self {
            top,
            names: Names::ask(server, window)?,
            area: Area::ask(server, window)?,
            margins: Margins::ask(server, window)?,
            process: Process::ask(server, window),
            types: server.ask(window, atoms._NET_WM_WINDOW_TYPE)?,
            states: server.ask(window, atoms._NET_WM_STATE)?,
            icccm_state: server.ask(window, atoms.WM_STATE)?,
            desktop: server.ask(window, atoms._NET_WM_DESKTOP)?,
            owner: server.ask(window, AtomEnum::WM_TRANSIENT_FOR)?,
        })
    }

    /// The window and whether it is modal, unless it is gone or nothing that a person would see.
    fn read(
        self,
        atoms: &Atoms,
        current_desktop: Option<u32>,
        focused: Option<xproto::Window>,
    ) -> Answer<Option<(Window, bool)>> {
        let Top { window, placement, mapped, .. } = self.top;
        let (title, wm_class) = self.names.read()?;
        let Some(area) = self.area.read()? else { return Ok(None) };
        let is_helper = match placement {
            Placement::Managed => false,
            Placement::Override => area.width() <= 1 || area.right <= 0 || area.bottom <= 0,
            Placement::Unmanaged => !mapped && wm_class.is_empty(),
        };
        if is_helper || wm_class == overlay::WM_CLASS {
            return Ok(None);
        }

        let states = self.states.numbers()?;
        let has = |state| states.contains(&state);
        let desktop = self.desktop.number()?.filter(|&desktop| desktop != EVERY_DESKTOP);
        let state = if placement == Placement::Unmanaged && !mapped {
            WindowState::Hidden
        } else if desktop.zip(current_desktop).is_some_and(|(its, current)| its != current) {
            WindowState::Elsewhere
        } else if has(atoms._NET_WM_STATE_HIDDEN) || self.icccm_state.number()? == Some(ICONIC) {
            WindowState::Minimized
        } else if has(atoms._NET_WM_STATE_FULLSCREEN)
            || has(atoms._NET_WM_STATE_MAXIMIZED_HORZ) && has(atoms._NET_WM_STATE_MAXIMIZED_VERT)
        {
            WindowState::Maximized
        } else {
            WindowState::Normal
        };

        let owner = self.owner.number()?.filter(|&owner| owner != window).map(id);
        let (instance, class) = split_class(&wm_class);
        let pid = self.process.read()?;
        let described = Window {
            id: id(window),
            title,
            class: class.to_owned(),
            app: App {
                pid: pid.unwrap_or(0),
                executable: pid.and_then(executable).unwrap_or_default(),
                id: (!instance.is_empty()).then(|| instance.to_owned()),
                name: None,
            },
            bounds: self.margins.read()?.around(area),
            state,
            kind: kind(atoms, &self.types.numbers()?, placement, owner.is_some()),
            owner,
            focused: focused == Some(window),
            enabled: true,
            elevated: false,
        };
        Ok(Some((described, has(atoms._NET_WM_STATE_MODAL) && state.is_shown())))
    }
}

fn kind(atoms: &Atoms, types: &[Atom], placement: Placement, owned: bool) -> WindowKind {
    let known = [
        (atoms._NET_WM_WINDOW_TYPE_DESKTOP, WindowKind::Desktop),
        (atoms._NET_WM_WINDOW_TYPE_DOCK, WindowKind::Panel),
        (atoms._NET_WM_WINDOW_TYPE_TOOLTIP, WindowKind::Hint),
        (atoms._NET_WM_WINDOW_TYPE_NOTIFICATION, WindowKind::Hint),
        (atoms._NET_WM_WINDOW_TYPE_DND, WindowKind::Hint),
        (atoms._NET_WM_WINDOW_TYPE_SPLASH, WindowKind::Hint),
        (atoms._NET_WM_WINDOW_TYPE_COMBO, WindowKind::Popup),
        (atoms._NET_WM_WINDOW_TYPE_DROPDOWN_MENU, WindowKind::Popup),
        (atoms._NET_WM_WINDOW_TYPE_POPUP_MENU, WindowKind::Popup),
        (atoms._NET_WM_WINDOW_TYPE_DIALOG, WindowKind::Dialog),
        (atoms._NET_WM_WINDOW_TYPE_TOOLBAR, WindowKind::Dialog),
        (atoms._NET_WM_WINDOW_TYPE_UTILITY, WindowKind::Dialog),
    ];
    let declared = types.iter().find_map(|ty| known.iter().find(|(atom, _)| atom == ty));
    match declared.map(|&(_, kind)| kind) {
        None | Some(WindowKind::Dialog) if placement == Placement::Override => WindowKind::Popup,
        Some(kind) => kind,
        None if owned => WindowKind::Dialog,
        None => WindowKind::Main,
    }
}

/// The instance and class names in a `WM_CLASS`.
pub(super) fn split_class(wm_class: &str) -> (&str, &str) {
    wm_class.trim_end_matches('\0').split_once('\0').unwrap_or_default()
}

/// A window's title and `WM_CLASS`.
pub(super) struct Names<'a>([Asked<'a>; 3]);

impl<'a> Names<'a> {
    pub fn ask(server: &'a Server, window: xproto::Window) -> Answer<Self> {
        Ok(Self([
            server.ask(window, server.atoms._NET_WM_NAME)?,
            server.ask(window, AtomEnum::WM_NAME)?,
            server.ask(window, AtomEnum::WM_CLASS)?,
        ]))
    }

    pub fn read(self) -> Answer<(String, String)> {
        let [title, legacy_title, class] = self.0;
        let title = title.text()?;
        Ok((if title.is_empty() { legacy_title.text()? } else { title }, class.text()?))
    }
}

/// A window's process as the server knows it. `_NET_WM_PID` is only the app's word, and is wrong
/// from inside a sandbox.
pub(super) struct Process<'a>(Option<Cookie<'a, RustConnection, QueryClientIdsReply>>);

impl<'a> Process<'a> {
    pub fn ask(server: &'a Server, window: xproto::Window) -> Self {
        let spec = ClientIdSpec { client: window, mask: ClientIdMask::LOCAL_CLIENT_PID };
        Self(server.conn.res_query_client_ids(&[spec]).ok())
    }

    pub fn read(self) -> Answer<Option<u32>> {
        let Some(cookie) = self.0 else { return Ok(None) };
        Ok(unless_gone(cookie.reply())?.and_then(|reply| reply.ids.first()?.value.first().copied()))
    }
}
