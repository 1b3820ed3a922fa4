//! MSAA and IAccessible2, for windows that answer `WM_GETOBJECT` but have no UIA provider.
//!
//! Every property is a call into the app, so only those that a role can use are asked for.

mod describe;
mod ia2;
mod table;
mod text;

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::iter::successors;

use desktop::{
    Abilities, Action, Cells, Code, Expansion, Hit, Node, NodeKey, Point, Range, Rect, Result,
    Role, Scope, Sort, States, Table, TextPart, Toggle,
};
use windows::Win32::Foundation::{LRESULT, WPARAM};
use windows::Win32::System::Variant::VARIANT;
use windows::Win32::UI::Accessibility::{
    AccessibleChildren, AccessibleObjectFromWindow, IAccessible, ObjectFromLresult,
    SELFLAG_TAKEFOCUS, SELFLAG_TAKESELECTION,
};
use windows::Win32::UI::WindowsAndMessaging::{OBJID_CLIENT, WM_GETOBJECT};
use windows_core::{BSTR, Interface};

use self::ia2::Extended;
use crate::accessibility::{
    Background, Call, Element, Found, child_windows, is_browsers, judge_hit, outcome, unsupported,
};
use crate::com::{self, Mta, Value};
use crate::win32::Hwnd;
use crate::{error, wide};

/// A sheet claims billions of children. Past this many, they are reached as cells.
const CHILD_LIMIT: usize = 20_000;
const CHILDREN_PER_CALL: usize = 256;

/// An accessible object, or a simple child that its parent answers for.
#[derive(Clone)]
pub struct Object {
    raw: Mta<IAccessible>,
    /// 0 for the object itself.
    child: i32,
    extended: Option<Mta<Extended>>,
    /// The native window that it is drawn in.
    host: Hwnd,
    key: NodeKey,
    /// The name of a simple item, whose number passes to another when the list changes.
    item_name: Option<String>,
    is_host: bool,
    role: Role,
}

/// The name that the app itself gives `window`, if it gives one.
pub fn own_name(window: Hwnd, call: &Call) -> Result<Option<String>> {
    Ok(Object::own(window, call)?.and_then(|object| object.string(IAccessible::get_accName)))
}

impl Object {
    /// The object that the app itself offers for `window`, if it offers one.
    pub fn own(window: Hwnd, call: &Call) -> Result<Option<Self>> {
        let ticket =
            window.send(WM_GETOBJECT, 0, OBJID_CLIENT.0.cast_unsigned() as isize, call.deadline)?;
        if ticket as i32 <= 0 {
            return Ok(None);
        }
        // SAFETY: the pointers outlive the call, which checks the ticket.
        Ok(Self::hosted(window, |out| unsafe {
            ObjectFromLresult(LRESULT(ticket), &IAccessible::IID, WPARAM(0), out)
        }))
    }

    /// The app's object for `window`, or else the system's.
    pub fn any(window: Hwnd) -> Option<Self> {
        let id = OBJID_CLIENT.0.cast_unsigned();
        // SAFETY: the pointers outlive the call.
        Self::hosted(window, |out| unsafe {
            AccessibleObjectFromWindow(window.raw(), id, &IAccessible::IID, out)
        })
    }

    fn hosted(
        host: Hwnd,
        fetch: impl FnOnce(*mut *mut std::ffi::c_void) -> windows_core::Result<()>,
    ) -> Option<Self> {
        let mut raw: Option<IAccessible> = None;
        fetch((&raw mut raw).cast()).ok()?;
        let raw = raw?;
        let extended = Extended::of(&raw).map(Mta);
        let key = unique_key(host, extended.as_deref())
            .unwrap_or_else(|| NodeKey::new(format!("a{}", host.id())));
        Some(Self {
            raw: Mta(raw),
            child: 0,
            extended,
            host,
            key,
            item_name: None,
            is_host: true,
            role: Role::Pane,
        })
    }

    /// A child of this object, which keeps this key until it is given its own.
    fn offspring(&self, raw: IAccessible, child: i32) -> Self {
        // An app has IAccessible2 throughout or not at all.
        let extended =
            (child == 0 && self.extended.is_some()).then(|| Extended::of(&raw).map(Mta)).flatten();
        Self {
            raw: Mta(raw),
            child,
            extended,
            host: self.host,
            key: self.key.clone(),
            item_name: None,
            is_host: false,
            role: Role::Pane,
        }
    }

    pub fn has_children(&self) -> bool {
        // SAFETY: the call takes no arguments.
        unsafe { self.raw.accChildCount() }.is_ok_and(|count| count > 0)
    }

    fn id(&self) -> VARIANT {
        self.child.into()
    }

    /// A text property, unless it is empty or unsupported.
    fn string(
        &self,
        get: unsafe fn(&IAccessible, &VARIANT) -> windows_core::Result<BSTR>,
    ) -> Option<String> {
        // SAFETY: the getters take only a child id, which outlives the call.
        unsafe { get(&self.raw, &self.id()) }
            .ok()
            .map(|text| com::string(&text))
            .filter(|text| !text.is_empty())
    }

    fn state(&self, call: &Call) -> Result<i32> {
        // SAFETY: the child id outlives the call.
        match com::read("read the element", call, || unsafe { self.raw.get_accState(&self.id()) }) {
            Ok(state) => Ok(Value(state).int().unwrap_or(0)),
            Err(error) if error.code == Code::Unsupported => Ok(0),
            // The number of a child that is no longer there.
            Err(error) if error.code == Code::InvalidArgument => Err(error::gone()),
            Err(error) => Err(error),
        }
    }

    fn node(&self, state: i32, call: &Call) -> Result<Node> {
        let extended = self.extended.as_deref();
        let extended_states = extended.and_then(Extended::states);
        if extended_states.is_some_and(|states| states & ia2::STATE_DEFUNCT != 0) {
            return Err(error::gone());
        }
        // SAFETY: the child id outlives the call. A role may be a string, which says too little.
        let plain_role = || Value(unsafe { self.raw.get_accRole(&self.id()) }.ok()?).int();
        let role = extended.and_then(Extended::role).or_else(plain_role).unwrap_or(0);
        let mut node = Node::new(self.key.clone(), describe::role(role));
        node.name = self.string(IAccessible::get_accName).unwrap_or_default();
        node.toggle = (role == ia2::ROLE_TOGGLE_BUTTON).then_some(Toggle::Off);
        describe::add_states(&mut node, state, extended_states);
        node.abilities.set(Abilities::PRESS, describe::is_pressable(node.role));
        if node.is(States::FOCUSABLE) || node.can(Abilities::PRESS) {
            node.identifier = extended.and_then(|extended| extended.attribute("id"));
        }
        if node.is(States::EDITABLE) && self.facet::<ia2::EditableText>().is_some() {
            node.abilities |= Abilities::INSERT_TEXT;
        }
        if node.role == Role::Document && is_browsers(self.host) {
            node.states |= States::WEB | States::CLIPS;
        }
        if node.role == Role::Table {
            node.row_count = table::size(self).map(|(rows, _)| rows);
            node.states.set(States::VIRTUAL_ITEMS, node.row_count.is_some());
        }
        if call.scope == Scope::Visible {
            self.add_details(&mut node);
        } else if matches!(node.role, Role::ComboBox | Role::Slider | Role::Spinner) {
            self.add_value(&mut node);
        }
        Ok(node)
    }

    fn add_value(&self, node: &mut Node) {
        let value = self.string(IAccessible::get_accValue).filter(|_| !node.is(States::PASSWORD));
        let value = value.map(|value| wide::cut(value, Node::VALUE_LIMIT));
        node.value = value.or_else(|| node.is(States::EDITABLE).then(String::new));
        if matches!(node.role, Role::ProgressBar | Role::Slider | Role::Spinner)
            && let Some(gauge) = self.facet::<ia2::Gauge>()
        {
            let [mut current, mut min, mut max] = [(); 3].map(|()| Value::default());
            // SAFETY: each call is given an empty value to fill.
            let _ = unsafe {
                [
                    gauge.current(&mut current.0),
                    gauge.minimum(&mut min.0),
                    gauge.maximum(&mut max.0),
                ]
            };
            let number = |value: Value| value.number().or(value.int().map(f64::from));
            node.number = number(current);
            node.range = number(min).zip(number(max)).map(|(min, max)| Range { min, max });
        }
    }

    fn add_details(&self, node: &mut Node) {
        let [mut left, mut top, mut width, mut height] = [0; 4];
        // SAFETY: the numbers and the child id outlive the call.
        if unsafe { self.raw.accLocation(&mut left, &mut top, &mut width, &mut height, &self.id()) }
            .is_ok()
        {
            node.bounds = Rect::sized(left, top, width, height);
        }
        if describe::has_value(node) {
            self.add_value(node);
        }
        let attribute = |name| self.extended.as_ref()?.attribute(name);
        match node.role {
            Role::ComboBox | Role::Edit | Role::Spinner => {
                node.hint = self
                    .string(IAccessible::get_accDescription)
                    .or_else(|| attribute("placeholder"));
            }
            Role::Button | Role::SplitButton => {
                node.hint = self.string(IAccessible::get_accDescription)
            }
            Role::HeaderItem => node.sort = attribute("sort").and_then(|order| Sort::named(&order)),
            Role::TreeItem => node.level = attribute("level").and_then(|level| level.parse().ok()),
            Role::Link => node
                .states
                .set(States::CURRENT, attribute("current").is_some_and(|kind| kind != "false")),
            _ => {}
        }
        if node.role == Role::MenuItem {
            node.shortcut = self.string(IAccessible::get_accKeyboardShortcut);
        }
        if matches!(node.role, Role::Custom | Role::Image | Role::ComboBox) {
            node.abilities
                .set(Abilities::PRESS, self.string(IAccessible::get_accDefaultAction).is_some());
        }
    }

    /// One of IAccessible2's further interfaces.
    fn facet<T: Interface>(&self) -> Option<T> {
        self.extended.as_ref()?.cast().ok()
    }

    /// Its children in the app's order, fetched a batch at a time.
    fn offspring_all(&self, call: &Call) -> Result<impl Iterator<Item = Self>> {
        let count = match self.child {
            // SAFETY: the call takes no arguments.
            0 => com::read("count the element's children", call, || unsafe {
                self.raw.accChildCount()
            })?,
            _ => 0,
        };
        let count = usize::try_from(count).ok().filter(|&count| count <= CHILD_LIMIT).unwrap_or(0);
        let batches = (0..count).step_by(CHILDREN_PER_CALL).flat_map(move |start| {
            let mut batch = vec![VARIANT::default(); CHILDREN_PER_CALL.min(count - start)];
            let mut obtained = 0;
            // SAFETY: the slice carries its length. Places that are not filled stay empty.
            let _ =
                unsafe { AccessibleChildren(&self.raw.0, start as i32, &mut batch, &mut obtained) };
            batch
        });
        Ok(batches.map(Value).filter_map(|child| match child.int() {
            Some(id) => Some(self.offspring(self.raw.0.clone(), id)),
            None => Some(self.offspring(child.object()?, 0)),
        }))
    }

    /// Gives a child its key: the app's own id, or else its place among siblings like it.
    fn into_found(mut self, mut node: Node, seen: &mut HashMap<u64, usize>) -> Found {
        let is_item = matches!(
            node.role,
            Role::ListItem
                | Role::TreeItem
                | Role::Row
                | Role::MenuItem
                | Role::TabItem
                | Role::Link
        );
        node.key = unique_key(self.host, self.extended.as_deref()).unwrap_or_else(|| {
            let mut likeness = DefaultHasher::new();
            (&self.key, node.role, (is_item || node.can(Abilities::PRESS)).then_some(&node.name))
                .hash(&mut likeness);
            let earlier =
                seen.entry(likeness.finish()).and_modify(|count| *count += 1).or_default();
            NodeKey::new(format!("a{:x}.{earlier}", likeness.finish()))
        });
        (self.key, self.role) = (node.key.clone(), node.role);
        self.item_name = (is_item && self.child != 0).then(|| node.name.clone());
        if self.child != 0 || describe::is_whole(&node) {
            Found::leaf(node, self)
        } else {
            Found::branch(node, self)
        }
    }

    /// The keys of this object and its ancestors, as far as the app gives them ids.
    fn lineage(&self) -> impl Iterator<Item = NodeKey> {
        // SAFETY: the call takes no arguments.
        let parent = |object: &IAccessible| unsafe { object.accParent() }.ok()?.cast().ok();
        successors(Some(self.raw.0.clone()), parent)
            .map_while(|object| unique_key(self.host, Extended::of(&object).as_ref()))
    }
}

fn unique_key(host: Hwnd, extended: Option<&Extended>) -> Option<NodeKey> {
    // Chromium offers a page both in its frame and in a window of its own, under the same ids.
    Some(NodeKey::new(format!("i{}.{}", host.pid(), extended?.unique_id()?)))
}

impl Element for Object {
    fn describe(&self, call: &Call) -> Result<Node> {
        let node = self.node(self.state(call)?, call)?;
        if self.item_name.as_ref().is_some_and(|name| *name != node.name) {
            Err(error::gone())
        } else {
            Ok(node)
        }
    }

    fn children(&self, call: &Call) -> Result<Vec<Found>> {
        let mut seen = HashMap::new();
        let mut read = |child: Self| {
            let state = child.state(call)?;
            // Without an id of its own, a hidden child still counts for its siblings' keys.
            if call.scope == Scope::Visible
                && state & describe::HIDDEN != 0
                && child.extended.is_some()
            {
                return Ok(None);
            }
            let node = child.node(state, call)?;
            // A native window has a better source of its own.
            Ok((node.role != Role::Window).then(|| child.into_found(node, &mut seen)))
        };
        let mut children =
            call.gather(self.offspring_all(call)?.filter_map(|child| read(child).transpose()))?;
        if self.is_host {
            children.extend(child_windows(self.host, call)?);
        }
        Ok(children)
    }

    fn hit(&self, point: Point, call: &Call) -> Result<Hit> {
        let root =
            self.extended.is_some().then(|| Self::own(self.host, call)).transpose()?.flatten();
        let Some(root) = root else { return Ok(Hit::Unknown) };
        let mut reached = root.raw.0;
        for _ in 0..desktop::Tree::DEPTH_LIMIT {
            // SAFETY: the call takes only values.
            let inner = unsafe { reached.accHitTest(point.x, point.y) }.map(Value);
            match inner.ok().and_then(|inner| inner.object()) {
                Some(inner) if inner != reached => reached = inner,
                _ => break,
            }
        }
        let mut reached = self.offspring(reached, 0);
        let Some(key) = reached.lineage().next() else { return Ok(Hit::Unknown) };
        reached.key = key;
        let found = Found::read(reached.clone(), call)?;
        Ok(judge_hit(found, reached.lineage().skip(1), self.lineage(), call))
    }

    fn act(&self, action: &Action, call: &Call) -> Result<()> {
        let (node, id) = (self.describe(call)?, self.id());
        if node.is(States::DISABLED) && *action != Action::ScrollIntoView {
            return Err(Code::Disabled.because("the element is disabled"));
        }
        call.check_time()?;
        // SAFETY: the calls take only values, and strings and ids that outlive them.
        outcome(unsafe {
            let select = |flags: u32| self.raw.accSelect(flags.cast_signed(), &id);
            match (action, node.expansion, &self.extended) {
                (Action::Expand, Some(Expansion::Expanded), _)
                | (Action::Collapse, Some(Expansion::Collapsed), _) => Ok(()),
                (Action::Press, ..) | (Action::Expand | Action::Collapse, Some(_), _) => {
                    self.raw.accDoDefaultAction(&id)
                }
                // Selecting these marks them, and only their default action switches to them.
                (Action::Select, ..) if node.can(Abilities::PRESS) => {
                    self.raw.accDoDefaultAction(&id)
                }
                (Action::Select, ..) => select(SELFLAG_TAKESELECTION),
                (Action::Focus, ..) => select(SELFLAG_TAKEFOCUS),
                (Action::SetText(text), ..) => self.raw.put_accValue(&id, &text.into()),
                (Action::SetNumber(number), ..) => {
                    self.raw.put_accValue(&id, &number.to_string().into())
                }
                (Action::ScrollIntoView, _, Some(extended)) => extended.scroll_into_view(),
                (Action::InsertText(_) | Action::SelectText(_), ..) => {
                    return text::act(self, action);
                }
                _ => return Err(unsupported(action)),
            }
        })
    }

    /// A plain MSAA object may act by sending real input.
    fn background(&self, action: &Action) -> Background {
        match self.extended {
            Some(_) => Background::of_provider(self.role, action),
            None => Background::Never,
        }
    }

    fn text(&self, part: TextPart, limit: usize, call: &Call) -> Result<String> {
        text::read(self, part, limit, call)
    }

    fn table(&self, wanted: Cells, call: &Call) -> Result<Table> {
        table::read(self, &wanted, call)
    }

    fn find_item(&self, name: &str, call: &Call) -> Result<Option<Found>> {
        table::find_cell(self, name, call)
    }
}
