//! UI Automation, for windows that have a provider of their own.
//!
//! A call that crosses to the app brings back a whole level with all its properties, or a whole
//! window that is known to be small. Patterns are fetched only to act.

mod act;
mod client;
mod describe;
mod details;
mod grid;
mod strategy;
#[cfg(test)]
mod tests;
mod text;

use std::sync::Arc;

use desktop::{
    Action, Cells, Code, Details, Hit, Node, NodeKey, Point, Result, Scope, Table, TextPart, Tree,
};
use windows::Win32::Foundation::{E_NOTIMPL, POINT};
use windows::Win32::UI::Accessibility::{
    IUIAutomationElement, IUIAutomationElementArray, TreeScope_Children, UIA_PATTERN_ID,
};
use windows_core::Interface;

pub use self::client::Client;
use self::describe::Cached;
pub use self::strategy::ReadStrategyCache;
use crate::accessibility::{Call, Children, Element, Found, judge_hit};
use crate::com::{self, Mta};
use crate::error;
use crate::win32::{Control, Hwnd, Kind};

/// An element of a UI Automation tree.
struct Automated {
    client: Arc<Client>,
    raw: Mta<IUIAutomationElement>,
    key: NodeKey,
    control: Option<Control>,
}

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
    let key = || NodeKey::new(format!("u{}", window.id()));
    if let Some(request) = &client.subtree {
        let whole = call.memory.uia.if_small(|| {
            let mut room = strategy::SUBTREE_LIMIT;
            unpack(&client, fetch(&request.0).ok()?, key(), 0, &mut room)
        });
        if let Some(found) = whole {
            return Ok(found);
        }
    }
    Ok(found(&client, fetch(&client.element.0)?, key))
}

/// Describes an element from its cache. `place` names it if the provider does not.
fn found(
    client: &Arc<Client>,
    raw: IUIAutomationElement,
    place: impl FnOnce() -> NodeKey,
) -> Found {
    let cached = Cached(&raw);
    let node = cached.node(cached.key().unwrap_or_else(place));
    let (is_container, control) = (cached.is_container(&node), cached.control());
    let element =
        Automated { client: Arc::clone(client), raw: Mta(raw), key: node.key.clone(), control };
    if is_container { Found::branch(node, element) } else { Found::leaf(node, element) }
}

/// Describes a cached subtree, or gives `None` if it proves larger than `room`.
fn unpack(
    client: &Arc<Client>,
    raw: IUIAutomationElement,
    place: NodeKey,
    depth: usize,
    room: &mut usize,
) -> Option<Found> {
    *room = room.checked_sub(1).filter(|_| depth <= Tree::DEPTH_LIMIT)?;
    let mut found = found(client, raw.clone(), || place);
    if matches!(found.children, Children::Unread) {
        // SAFETY: the call takes no arguments.
        let children = match unsafe { raw.GetCachedChildren() } {
            Ok(children) => elements(&children).collect(),
            // No children is a success without an array.
            Err(source) if source.code().is_ok() => Vec::new(),
            Err(_) => return None,
        };
        let children = children.into_iter().enumerate().map(|(at, child)| {
            unpack(client, child, nth_place(&found.node.key, at), depth + 1, room)
        });
        found.children = Children::Known(children.collect::<Option<_>>()?);
    }
    Some(found)
}

fn nth_place(parent: &NodeKey, index: usize) -> NodeKey {
    NodeKey::new(format!("{}/{index}", parent.as_str()))
}

fn elements(array: &IUIAutomationElementArray) -> impl Iterator<Item = IUIAutomationElement> {
    // SAFETY: the call takes no arguments.
    let length = unsafe { array.Length() }.unwrap_or(0);
    // SAFETY: the index is within the array.
    (0..length).filter_map(|index| unsafe { array.GetElement(index) }.ok())
}

/// Turns "no match", which arrives as an error with a success code, into `None`.
fn optional<T>(result: windows_core::Result<T>) -> windows_core::Result<Option<T>> {
    match result {
        Err(source) if source.code().is_ok() => Ok(None),
        other => other.map(Some),
    }
}

/// A pattern of `element`, if it has it.
fn pattern<T: Interface>(
    element: &IUIAutomationElement,
    id: UIA_PATTERN_ID,
    call: &Call,
) -> Result<Option<T>> {
    match com::read("reach the element", call, || {
        // SAFETY: the call takes only a value.
        optional(unsafe { element.GetCurrentPattern(id) })
    }) {
        Ok(object) => Ok(object.and_then(|object| object.cast().ok())),
        Err(error) if error.code == Code::Unsupported => Ok(None),
        Err(error) => Err(error),
    }
}

impl Automated {
    fn pattern<T: Interface>(&self, id: UIA_PATTERN_ID, call: &Call) -> Result<Option<T>> {
        pattern(&self.raw, id, call)
    }

    /// The classic control that does `action` in its place.
    fn classic_for(&self, action: &Action) -> Option<Control> {
        self.control.filter(|control| match action {
            Action::Press => control.kind() == Kind::Button,
            Action::SetText(_) | Action::InsertText(_) | Action::SelectText(_) => {
                control.kind() != Kind::Button
            }
            _ => false,
        })
    }

    /// The keys of `element` and its ancestors, as far as the provider gives them ids.
    fn lineage(&self, element: IUIAutomationElement) -> impl Iterator<Item = NodeKey> {
        // SAFETY: the call takes no arguments.
        let walker = unsafe { self.client.automation.RawViewWalker() }.ok();
        let mut next = Some(element);
        let mut started = false;
        // Each step crosses to the app, so it is taken only when it is asked for.
        std::iter::from_fn(move || {
            if std::mem::replace(&mut started, true) {
                // SAFETY: the call takes only live interfaces.
                next = unsafe {
                    walker
                        .as_ref()?
                        .GetParentElementBuildCache(next.as_ref()?, &self.client.brief.0)
                }
                .ok();
            }
            Cached(next.as_ref()?).key()
        })
    }
}

impl Element for Automated {
    fn describe(&self, call: &Call) -> Result<Node> {
        // SAFETY: the call takes only a live interface.
        let fresh = com::read("read the element", call, || unsafe {
            self.raw.BuildUpdatedCache(&self.client.element.0)
        })?;
        let cached = Cached(&fresh);
        // A recycled row keeps its provider and changes its id.
        if cached.key().is_some_and(|key| key != self.key) {
            return Err(error::gone());
        }
        Ok(cached.node(self.key.clone()))
    }

    fn children(&self, call: &Call) -> Result<Vec<Found>> {
        let client = &self.client;
        let wanted =
            if call.scope == Scope::Visible { &client.on_screen } else { &client.anything };
        let level = com::read("read the element's children", call, || {
            // SAFETY: the call takes only a value and live interfaces.
            optional(unsafe {
                self.raw.FindAllBuildCache(TreeScope_Children, &wanted.0, &client.element.0)
            })
        })?;
        let children = level.iter().flat_map(elements).take(call.node_limit).enumerate();
        Ok(children.map(|(at, child)| found(client, child, || nth_place(&self.key, at))).collect())
    }

    fn details(&self, call: &Call) -> Result<Details> {
        details::read(self, call)
    }

    fn hit(&self, point: Point, call: &Call) -> Result<Hit> {
        // The question goes to whichever window is on top there.
        if Hwnd::at(point).and_then(Hwnd::top_level) != Some(call.window)
            || Cached(&self.raw).key().is_none()
        {
            return Ok(Hit::Unknown);
        }
        let point = POINT { x: point.x, y: point.y };
        // SAFETY: the call takes only a value and a live interface.
        let reached = unsafe {
            self.client.automation.ElementFromPointBuildCache(point, &self.client.element.0)
        };
        let Some(reached) = reached.ok().filter(|reached| Cached(reached).key().is_some()) else {
            return Ok(Hit::Unknown);
        };
        let top = found(&self.client, reached.clone(), || self.key.clone());
        Ok(judge_hit(top, self.lineage(reached).skip(1), self.lineage(self.raw.0.clone()), call))
    }

    fn act(&self, action: &Action, call: &Call) -> Result<()> {
        match self.classic_for(action) {
            Some(control) => control.act(action, call),
            None => act::act(self, action, call),
        }
    }

    /// A provider may bring its window to the front for any pattern.
    fn acts_in_background(&self, action: &Action) -> bool {
        self.classic_for(action).is_some()
    }

    fn text(&self, part: TextPart, limit: usize, call: &Call) -> Result<String> {
        match self.classic_for(&Action::SelectText(0..0)) {
            // Offsets have to count the text of whoever selects.
            Some(control) => control.text(part, limit, call),
            None => text::read(self, part, limit, call),
        }
    }

    fn table(&self, wanted: Cells, call: &Call) -> Result<Table> {
        grid::read(self, &wanted, call)
    }

    fn find_item(&self, name: &str, call: &Call) -> Result<Option<Found>> {
        grid::find_item(self, name, call)
    }
}
