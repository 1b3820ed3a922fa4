//! Which windows are top-level, and in what order. A window manager wraps each in a frame.

use std::collections::HashMap;

use desktop::Rect;
use x11rb::NONE;
use x11rb::protocol::xproto::{
    AtomEnum, ConnectionExt as _, InputFocus, MapState, Window, WindowClass,
};

use super::overlay;
use super::server::{Answer, Server, area_of, unless_gone};

/// An app's top-level window.
#[derive(Clone, Copy)]
pub(super) struct Top {
    pub window: Window,
    /// The child of the root that holds it, which may be itself.
    pub frame: Window,
    pub placement: Placement,
    pub mapped: bool,
}

/// Who decides where a window goes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Placement {
    /// The window manager.
    Managed,
    /// The app, past the window manager: a menu or a tooltip.
    Override,
    /// Nobody: it is withdrawn, or there is no window manager.
    Unmanaged,
}

/// Every top-level window, front to back.
pub(super) fn tops(server: &Server) -> Answer<Vec<Top>> {
    let clients = server.ask(server.root, server.atoms._NET_CLIENT_LIST)?;
    let children = server.conn.query_tree(server.root)?.reply()?.children;
    let attributes = children
        .iter()
        .map(|&child| server.conn.get_window_attributes(child))
        .collect::<Result<Vec<_>, _>>()?;
    let clients = clients.list()?;
    let has_manager = clients.is_some();
    let clients = clients.unwrap_or_default();
    let mut framed = HashMap::<_, Vec<_>>::new();
    for (frame, client) in frames(server, &clients)?.into_iter().zip(clients) {
        framed.entry(frame).or_default().push(client);
    }

    let mut tops = Vec::new();
    for (frame, attributes) in children.into_iter().zip(attributes) {
        let Some(attributes) = unless_gone(attributes.reply())? else { continue };
        let mapped = attributes.map_state == MapState::VIEWABLE;
        let top = |window, placement| Top { window, frame, placement, mapped };
        if let Some(clients) = framed.get(&Some(frame)) {
            tops.extend(clients.iter().map(|&client| top(client, Placement::Managed)));
        } else if attributes.class == WindowClass::INPUT_ONLY {
            continue;
        } else if attributes.override_redirect {
            tops.extend(mapped.then(|| top(frame, Placement::Override)));
        } else if !(mapped && has_manager) {
            tops.push(top(frame, Placement::Unmanaged));
        }
    }
    tops.reverse();
    Ok(tops)
}

/// The top-level window among `tops` that holds `window`.
pub(super) fn holder(server: &Server, tops: &[Top], window: Window) -> Answer<Option<Window>> {
    if tops.iter().any(|top| top.window == window) {
        return Ok(Some(window));
    }
    let frame = frames(server, &[window])?[0];
    Ok(tops.iter().find(|top| Some(top.frame) == frame).map(|top| top.window))
}

/// The window that gets the keys. `_NET_ACTIVE_WINDOW` only tells where they are meant to go.
pub(super) fn focused(server: &Server, tops: &[Top]) -> Answer<Option<Window>> {
    let mut focus = server.conn.get_input_focus()?.reply()?.focus;
    if focus == Window::from(InputFocus::POINTER_ROOT) {
        focus = server.conn.query_pointer(server.root)?.reply()?.child;
    }
    if focus == NONE { Ok(None) } else { holder(server, tops, focus) }
}

/// Like [`focused`], and quicker where the keys go to a managed window, since it lists no others.
pub(super) fn foreground(server: &Server) -> Answer<Option<Window>> {
    let mut window = server.conn.get_input_focus()?.reply()?.focus;
    while ![NONE, InputFocus::POINTER_ROOT.into(), server.root].contains(&window) {
        let tree = server.conn.query_tree(window)?;
        if server.ask(window, server.atoms.WM_STATE)?.list()?.is_some() {
            return Ok(Some(window));
        }
        window = unless_gone(tree.reply())?.map_or(NONE, |tree| tree.parent);
    }
    focused(server, &tops(server)?)
}

/// A window that is showing past the window manager.
pub(super) struct Floating {
    pub window: Window,
    pub area: Rect,
    /// Whether it is part of the overlay of this or another deskhand server.
    pub is_overlay: bool,
}

pub(super) fn floating(server: &Server) -> Answer<Vec<Floating>> {
    let mut asked = Vec::new();
    for Top { window, placement, .. } in tops(server)? {
        if placement == Placement::Override {
            let class = server.ask(window, AtomEnum::WM_CLASS)?;
            asked.push((window, class, server.conn.get_geometry(window)?));
        }
    }
    let mut found = Vec::new();
    for (window, class, geometry) in asked {
        let is_overlay = class.text()? == overlay::WM_CLASS;
        if let Some(geometry) = unless_gone(geometry.reply())? {
            found.push(Floating { window, area: area_of(&geometry), is_overlay });
        }
    }
    Ok(found)
}

/// The child of the root around each of `windows`, climbing for all of them at once.
fn frames(server: &Server, windows: &[Window]) -> Answer<Vec<Option<Window>>> {
    let mut frames = vec![None; windows.len()];
    let mut climbing: Vec<_> = windows.iter().copied().enumerate().collect();
    while !climbing.is_empty() {
        let asked = climbing
            .drain(..)
            .map(|(index, window)| Ok((index, window, server.conn.query_tree(window)?)))
            .collect::<Answer<Vec<_>>>()?;
        for (index, window, tree) in asked {
            match unless_gone(tree.reply())?.map(|tree| tree.parent) {
                Some(parent) if parent == server.root => frames[index] = Some(window),
                Some(NONE) | None => {}
                Some(parent) => climbing.push((index, parent)),
            }
        }
    }
    Ok(frames)
}
