//! UI Automation, for windows that have a provider of their own.
//!
//! A call that crosses to the app brings back many elements with all their properties. Patterns are
//! fetched only to act, and for the few values that are no property.

mod act;
mod client;
mod describe;
mod details;
mod document;
mod framework;
mod grid;
mod items;
mod sheet;
mod strategy;
#[cfg(test)]
mod tests;
mod text;
mod walk;

use std::sync::Arc;

use desktop::{
    Action, Block, CellPart, CellRange, Cells, Code, Details, Hit, Node, NodeKey, Point, Result,
    Role, Run, Scope, States, Table, TextPart,
};
use windows::Win32::Foundation::POINT;
use windows::Win32::UI::Accessibility::{
    IUIAutomationElement, IUIAutomationElementArray, UIA_PATTERN_ID,
};
use windows_core::Interface;

pub use self::client::Client;
use self::describe::Cached;
use self::framework::Framework;
pub use self::strategy::ReadStrategyCache;
pub use self::walk::root;
use crate::accessibility::{Background, Call, Element, Found, judge_hit};
use crate::com::{self, Mta};
use crate::error;
use crate::win32::{Control, Hwnd, Kind};

/// An element of a UI Automation tree. Its cache holds what it was when it was met.
#[derive(Clone)]
struct Automated {
    client: Arc<Client>,
    raw: Mta<IUIAutomationElement>,
    key: NodeKey,
    role: Role,
    framework: Framework,
    /// The native window that it is drawn in.
    host: Hwnd,
    control: Option<Control>,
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
    /// `place` names it if its provider does not.
    fn new(
        client: &Arc<Client>,
        raw: IUIAutomationElement,
        host: Hwnd,
        place: impl FnOnce() -> NodeKey,
    ) -> Self {
        let cached = Cached(&raw);
        Self {
            client: Arc::clone(client),
            key: cached.key().unwrap_or_else(place),
            role: cached.role(),
            framework: cached.framework(),
            host: cached.window().unwrap_or(host),
            control: cached.control(),
            raw: Mta(raw),
        }
    }

    /// Another element of its window.
    fn relative(&self, raw: IUIAutomationElement, place: impl FnOnce() -> NodeKey) -> Self {
        Self::new(&self.client, raw, self.host, place)
    }

    fn into_found(self, call: &Call) -> Found {
        if let Some(found) = self.better_by_messages().and_then(|it| Found::read(it, call).ok()) {
            return found;
        }
        let node = self.node(Cached(&self.raw), call);
        match Cached(&self.raw).is_container(&node) {
            true => Found::branch(node, self),
            false => Found::leaf(node, self),
        }
    }

    /// WinForms takes the values of these from the system's MSAA, which gives a slider's as a
    /// percentage.
    fn better_by_messages(&self) -> Option<Control> {
        let window =
            Cached(&self.raw).window().filter(|_| self.framework == Framework::WinForms)?;
        let kind = Kind::beneath(window)?;
        matches!(kind, Kind::ComboBox | Kind::Trackbar).then(|| Control::derived(window, kind))
    }

    /// Describes it from `cached`, and asks for what no cache holds.
    fn node(&self, cached: Cached, call: &Call) -> Node {
        let mut node = cached.node(self.key.clone());
        if node.role == Role::ComboBox
            && self.control.is_some_and(|field| call.focus() == Some(field.window()))
        {
            node.states |= States::FOCUSED;
        }
        // A WinForms grid says that its current cell has the focus, wherever that is.
        if self.framework == Framework::WinForms
            && !call.focus().is_some_and(|focus| focus.lineage().any(|around| around == self.host))
        {
            node.states -= States::FOCUSED;
        }
        let shows_text = node.is(States::TERMINAL) || node.is(States::MULTILINE);
        if node.role == Role::ComboBox && node.value.is_none() {
            node.value = items::selected_name(self, call).ok().flatten();
        } else if shows_text && call.scope == Scope::Visible && cached.has_only_text() {
            node.value = text::on_screen(self, node.is(States::TERMINAL), call).ok();
        }
        node
    }

    /// The element with a fresh cache of all that describes it.
    fn afresh(&self, call: &Call) -> Result<IUIAutomationElement> {
        // SAFETY: the call takes only a live interface.
        com::read("read the element", call, || unsafe {
            self.raw.BuildUpdatedCache(&self.client.element.0)
        })
    }

    /// `other`, with a cache of its identity and text.
    fn briefly(&self, other: &IUIAutomationElement, call: &Call) -> Result<IUIAutomationElement> {
        // SAFETY: the call takes only a live interface.
        com::read("read the item", call, || unsafe {
            other.BuildUpdatedCache(&self.client.brief.0)
        })
    }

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

    /// The innermost element at `point`, unless another window is on top there.
    fn reach(&self, point: Point, call: &Call) -> Option<IUIAutomationElement> {
        Hwnd::at(point).and_then(Hwnd::top_level).filter(|&top| top == call.window)?;
        let point = POINT { x: point.x, y: point.y };
        // SAFETY: the call takes only a value and a live interface.
        let reached = unsafe {
            self.client.automation.ElementFromPointBuildCache(point, &self.client.element.0)
        };
        reached.ok().filter(|reached| Cached(reached).key().is_some())
    }
}

impl Element for Automated {
    fn describe(&self, call: &Call) -> Result<Node> {
        let fresh = self.afresh(call)?;
        let cached = Cached(&fresh);
        // A recycled row keeps its provider and changes its id.
        if cached.key().is_some_and(|key| key != self.key) {
            return Err(error::gone());
        }
        Ok(self.node(cached, call))
    }

    fn children(&self, call: &Call) -> Result<Vec<Found>> {
        walk::children(self, call)
    }

    fn details(&self, call: &Call) -> Result<Details> {
        details::read(self, call)
    }

    fn hit(&self, point: Point, call: &Call) -> Result<Hit> {
        let reached = Cached(&self.raw).key().and_then(|_| self.reach(point, call));
        let Some(reached) = reached else { return Ok(Hit::Unknown) };
        let top = self.relative(reached.clone(), || self.key.clone()).into_found(call);
        Ok(judge_hit(top, self.lineage(reached).skip(1), self.lineage(self.raw.0.clone()), call))
    }

    fn act(&self, action: &Action, call: &Call) -> Result<()> {
        match self.classic_for(action) {
            Some(control) => control.act(action, call),
            None => act::act(self, action, call),
        }
    }

    fn background(&self, action: &Action) -> Background {
        match self.classic_for(action) {
            Some(_) => Background::Always,
            // Office selects a cell or a range to act on it.
            None if self.framework == Framework::Win32 => Background::Never,
            None => Background::of_provider(self.role, action),
        }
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

    fn cells(&self, range: CellRange, part: CellPart, call: &Call) -> Result<Vec<String>> {
        sheet::cells(self, range, part, call)
    }

    fn blocks(&self, call: &Call) -> Result<Vec<Block>> {
        document::blocks(self, call)
    }

    fn runs(&self, part: TextPart, call: &Call) -> Result<Vec<Run>> {
        document::runs(self, part, call)
    }

    fn find_item(&self, name: &str, call: &Call) -> Result<Option<Found>> {
        items::find(self, name, call)
    }
}
