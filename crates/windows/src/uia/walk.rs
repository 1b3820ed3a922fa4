//! Reading elements in as few calls as the deadline can still cut short: a level at a time, rows
//! with all that is in them, or a whole window that is known to be small.

use std::sync::Arc;

use desktop::{Code, Node, NodeKey, Result, Role, Scope, Tree};
use windows::Win32::Foundation::E_NOTIMPL;
use windows::Win32::UI::Accessibility::{
    IUIAutomationCacheRequest, IUIAutomationElement, TreeScope_Children,
};

use super::describe::Cached;
use super::strategy::SUBTREE_LIMIT;
use super::{Automated, Client, elements, optional};
use crate::accessibility::{Call, Children, Found};
use crate::com;
use crate::win32::Hwnd;

/// A level of this many rows, none taller than this, is read with its contents in one call.
const ROW_COUNTS: std::ops::RangeInclusive<usize> = 4..=500;
const TALLEST_ROW: i32 = 200;
/// The most elements taken from such a call.
const ROWS_LIMIT: usize = 20_000;

/// The element of a window that has a provider.
pub fn root(client: Arc<Client>, window: Hwnd, call: &Call) -> Result<Found> {
    let fetch = |request| {
        // SAFETY: the calls take only a handle and a live interface.
        com::read("read the window", call, || unsafe {
            match client.automation.ElementFromHandleBuildCache(window.raw(), request) {
                Err(source) if source.code() == E_NOTIMPL => {
                    client.automation.ElementFromHandle(window.raw())?.BuildUpdatedCache(request)
                }
                result => result,
            }
        })
    };
    let new =
        |raw| Automated::new(&client, raw, window, || NodeKey::new(format!("u{}", window.id())));
    let whole = client.subtree.as_ref().and_then(|request| {
        call.memory
            .uia
            .if_small(|| unpack(new(fetch(&request.0).ok()?), 0, &mut { SUBTREE_LIMIT }, call))
    });
    whole.map_or_else(|| Ok(new(fetch(&client.element.0)?).into_found(call)), Ok)
}

pub fn children(parent: &Automated, call: &Call) -> Result<Vec<Found>> {
    let (client, strategy) = (&parent.client, &call.memory.uia);
    let plain = || {
        let level = fetch_level(parent, &client.element.0, call)?;
        Ok(without_repeats(parent, level.into_iter().map(|child| child.into_found(call)).collect()))
    };
    let Some(subtree) = &client.subtree else { return plain() };
    match strategy.holds_rows(&parent.key) {
        Some(false) => return plain(),
        Some(true) if call.scope == Scope::Visible => {}
        _ => {
            let level = plain()?;
            let unread = level.iter().filter(|child| matches!(child.children, Children::Unread));
            if !are_rows(unread.map(|child| &child.node)) {
                return Ok(level);
            }
        }
    }
    let mut room = ROWS_LIMIT;
    let rows = match fetch_level(parent, &subtree.0, call) {
        Ok(level) => level.into_iter().map(|row| unpack(row, 0, &mut room, call)).collect(),
        Err(error) if error.code == Code::Unresponsive => {
            strategy.note_rows(&parent.key, false);
            return Err(error);
        }
        Err(_) => None,
    };
    strategy.note_rows(&parent.key, rows.is_some());
    rows.map_or_else(plain, |rows| Ok(without_repeats(parent, rows)))
}

/// Whether these containers are a run of small things, so that all in them is not much.
fn are_rows<'a>(containers: impl Iterator<Item = &'a Node> + Clone) -> bool {
    let is_row = |node: &Node| {
        use Role::{Cell, Custom, DataItem, Header, ListItem, Row};
        matches!(node.role, Cell | Custom | DataItem | Header | ListItem | Row)
            && node.bounds.height() <= TALLEST_ROW
    };
    ROW_COUNTS.contains(&containers.clone().count()) && containers.into_iter().all(is_row)
}

fn fetch_level(
    parent: &Automated,
    request: &IUIAutomationCacheRequest,
    call: &Call,
) -> Result<Vec<Automated>> {
    let client = &parent.client;
    let wanted = if call.scope == Scope::Visible { &client.on_screen } else { &client.anything };
    let level = com::read("read the element's children", call, || {
        // SAFETY: the call takes only a value and live interfaces.
        optional(unsafe { parent.raw.FindAllBuildCache(TreeScope_Children, &wanted.0, request) })
    })?;
    Ok(adopt(parent, level.iter().flat_map(elements).take(call.node_limit), call))
}

/// Leaves out the children that are not the parent's to show.
fn adopt(
    parent: &Automated,
    children: impl Iterator<Item = IUIAutomationElement>,
    call: &Call,
) -> Vec<Automated> {
    // An owned window is listed under its owner, and has a tree of its own.
    let is_elsewhere =
        |window: Hwnd| window.top_level() != Some(call.window) || window.is_back_tab();
    let is_own_field = |window| parent.control.is_some_and(|control| control.window() == window);
    let belongs = |(_, raw): &(usize, IUIAutomationElement)| {
        Cached(raw).window().is_none_or(|window| !is_elsewhere(window) && !is_own_field(window))
    };
    let place = |at| NodeKey::new(format!("{}/{at}", parent.key.as_str()));
    children
        .enumerate()
        .filter(belongs)
        .map(|(at, raw)| parent.relative(raw, || place(at)))
        .collect()
}

fn without_repeats(parent: &Automated, mut children: Vec<Found>) -> Vec<Found> {
    if parent.framework.has_templates() {
        let node = Cached(&parent.raw).node(parent.key.clone());
        children.retain(|child| !parent.framework.repeats(&node, &child.node));
    }
    children
}

/// Describes a cached subtree, or gives `None` if it proves larger than `room`.
fn unpack(element: Automated, depth: usize, room: &mut usize, call: &Call) -> Option<Found> {
    *room = room.checked_sub(1).filter(|_| depth <= Tree::DEPTH_LIMIT)?;
    let parent = element.clone();
    let mut found = element.into_found(call);
    if matches!(found.children, Children::Unread) && found.node.key == parent.key {
        // SAFETY: the call takes no arguments.
        let cached = optional(unsafe { parent.raw.GetCachedChildren() }).ok()?;
        let children = adopt(&parent, cached.iter().flat_map(elements), call).into_iter();
        let children =
            children.map(|child| unpack(child, depth + 1, room, call)).collect::<Option<_>>()?;
        found.children = Children::Known(without_repeats(&parent, children));
    }
    Some(found)
}
