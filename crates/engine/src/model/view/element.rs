//! A node in its place, and the filter that says whether it is worth a line.

use std::sync::Arc;

use desktop::{
    Abilities, CellAddress, Expansion, Node, NodeId, Rect, Role, States, Toggle, Window, WindowId,
};

use super::{Row, is_same_row};
use crate::text::plain_name;

/// How an element appears in a snapshot, from least to most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Prominence {
    /// Not at all, though its children may.
    Hidden,
    /// As the name of a group of lines.
    Heading,
    /// As something to read or scroll.
    Content,
    /// As something to operate.
    Control,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Element {
    pub window: WindowId,
    pub pid: u32,
    pub node: Node,
    /// The node's own name, or one taken from its label or its contents.
    pub name: String,
    /// The part of it that its window and containers let show. It is empty when the element
    /// shows at an unknown place, as it may on Wayland.
    pub visible: Option<Rect>,
    pub in_page: bool,
    pub prominence: Prominence,
    /// The data of the row that it is part of.
    pub row: Option<Arc<Row>>,
    /// Whether its words are in the line of a sentence that an earlier element starts.
    pub is_in_sentence: bool,
    /// Whether it is a date or a time with a box for each part. Its value is then in ISO's form.
    pub is_date: bool,
    pub is_leaf: bool,
    pub(super) parent: Option<usize>,
    /// The position after its last descendant.
    pub(super) end: usize,
}

impl Element {
    /// `node` by itself, showing only within `clip`.
    pub fn new(window: &Window, mut node: Node, clip: Option<Rect>) -> Self {
        if node.is(States::PASSWORD) {
            node.value = None;
        }
        if node.name.is_empty() && matches!(node.role, Role::Text | Role::Heading) {
            node.name = node.value.take().unwrap_or_default();
        }
        let drawn = clip.filter(|_| !node.is(States::OFFSCREEN));
        let mut element = Self {
            window: window.id,
            pid: window.app.pid,
            name: plain_name(&node.name, node.role == Role::ListItem),
            visible: match window.bounds.is_empty() || node.is(States::UNPLACED) {
                true => drawn.map(|_| Rect::default()),
                false => drawn.and_then(|clip| clip.intersection(node.bounds)),
            },
            in_page: node.is(States::WEB),
            prominence: Prominence::Hidden,
            row: None,
            is_in_sentence: false,
            is_date: false,
            is_leaf: true,
            parent: None,
            end: 0,
            node,
        };
        element.prominence = element.prominence_under(None);
        element
    }

    /// The same element after `node` was read again by itself, away from its label and its page.
    pub fn refreshed(&self, window: &Window, node: Node) -> Self {
        Self {
            row: self.row.clone(),
            is_date: self.is_date,
            ..Self::alone(window, node, &self.name, self.in_page)
        }
    }

    /// `node` read by itself, with what an earlier reading of its window told about it.
    pub fn alone(window: &Window, node: Node, known_name: &str, in_page: bool) -> Self {
        let may_lie_outside =
            matches!(node.role, Role::MenuItem | Role::ListItem) || node.is(States::DETACHED);
        let clip = if may_lie_outside { super::EVERYWHERE } else { window.bounds };
        let mut element = Self::new(window, node, window.state.is_shown().then_some(clip));
        if element.name.is_empty() {
            known_name.clone_into(&mut element.name);
        }
        element.in_page = in_page;
        element
    }

    pub fn id(&self) -> NodeId {
        NodeId { window: self.window, key: self.node.key.clone() }
    }

    pub fn is_enabled(&self) -> bool {
        !self.node.is(States::DISABLED)
    }

    pub fn is_password(&self) -> bool {
        self.node.is(States::PASSWORD)
    }

    pub fn is_control(&self) -> bool {
        self.prominence == Prominence::Control
    }

    /// Whether it holds a value that a person enters.
    pub fn is_field(&self) -> bool {
        matches!(self.node.role, Role::Edit | Role::ComboBox | Role::Spinner | Role::Slider)
            || self.node.role == Role::Document && self.node.is(States::EDITABLE)
            || self.is_date
    }

    /// Whether it is one of a container's entries.
    pub fn is_item(&self) -> bool {
        use Role::{Cell, DataItem, Link, ListItem, MenuItem, Row, TabItem, TreeItem};
        matches!(
            self.node.role,
            Cell | DataItem | Link | ListItem | MenuItem | Row | TabItem | TreeItem
        )
    }

    /// Whether it is one entry of a list, a tree or a table.
    pub fn is_row(&self) -> bool {
        matches!(self.node.role, Role::Row | Role::ListItem | Role::DataItem | Role::TreeItem)
    }

    /// Whether it may be marked as focused in a field's list, while the field keeps the keys.
    pub fn may_be_suggestion(&self) -> bool {
        self.is_item() && self.node.role != Role::Link
    }

    /// Whether giving it the focus is all that a click on it is meant to do.
    pub fn takes_text(&self) -> bool {
        self.is_field() || self.node.is(States::EDITABLE)
    }

    /// Whether its app or its page's script may miss text that is set through its interface.
    pub fn needs_keys(&self) -> bool {
        self.in_page || self.node.is(States::NEEDS_KEYS)
    }

    /// Whether it is a cell of a table or a sheet.
    pub fn is_cell(&self) -> bool {
        matches!(self.node.role, Role::Cell | Role::DataItem)
    }

    /// Its place, if it is a cell of a sheet. A word processor's cells have addresses but no values.
    pub fn address(&self) -> Option<CellAddress> {
        (self.is_cell() && self.node.value.is_some() && !self.in_page)
            .then(|| CellAddress::parse(&self.name))?
    }

    /// Whether it is a sheet's cell that a reading of its window may leave out.
    pub fn is_optional(&self) -> bool {
        !self.node.is(States::FOCUSED) && self.address().is_some()
    }

    /// Its row count, unless it is a sheet, whose count only some readings have.
    pub fn comparable_row_count(&self) -> Option<usize> {
        self.node.row_count.filter(|_| !self.node.is(States::SHEET))
    }

    /// Whether it is a document of an app's own, and no web page or terminal.
    pub fn is_document(&self) -> bool {
        self.node.role == Role::Document && !self.in_page && !self.node.is(States::TERMINAL)
    }

    /// Whether a space would press it, were it to have the focus.
    pub fn is_pressed_by_space(&self) -> bool {
        use Role::{
            Button, CheckBox, HeaderItem, Link, MenuItem, RadioButton, SplitButton, TabItem,
        };
        let node = &self.node;
        match node.role {
            _ if node.is(States::EDITABLE) || node.is(States::TERMINAL) => false,
            Button | CheckBox | HeaderItem | Link | MenuItem | RadioButton | SplitButton
            | TabItem => true,
            Role::Document
            | Role::Edit
            | Role::Slider
            | Role::Spinner
            | Role::Window
            | Role::Dialog => false,
            _ if node.toggle.is_some() || node.can(Abilities::PRESS) => true,
            _ => node.role == Role::ComboBox || self.is_item() && !self.is_cell(),
        }
    }

    /// Whether `other` is this element still, and not its reuse for another item or row.
    pub fn is_same_item(&self, other: &Self) -> bool {
        (!self.is_item() || self.name == other.name)
            && is_same_row(self.row.as_ref(), other.row.as_ref())
    }

    /// Whether it holds rows or items.
    pub fn is_collection(&self) -> bool {
        matches!(self.node.role, Role::DataGrid | Role::List | Role::Table | Role::Tree)
    }

    pub fn scrolls(&self) -> bool {
        let Node { scroll, more, .. } = &self.node;
        scroll.vertical.is_some() || scroll.horizontal.is_some() || !more.is_empty()
    }

    /// Whether it is just some words. Firefox gives them to the box that holds them.
    pub fn is_words(&self) -> bool {
        !self.name.is_empty()
            && (self.node.role == Role::Text || self.node.role == Role::Group && self.is_leaf)
    }

    /// Whether it says that it is open.
    pub fn is_open(&self) -> bool {
        self.node.expansion.is_some_and(|state| state != Expansion::Collapsed)
    }

    /// Whether it says that it opens a list or a menu.
    pub fn opens_popup(&self) -> bool {
        let Node { role, expansion, .. } = self.node;
        self.node.is(States::HAS_POPUP)
            || matches!(role, Role::ComboBox | Role::SplitButton)
            || expansion.is_some() && matches!(role, Role::Button | Role::Link | Role::MenuItem)
    }

    /// Whether it is selected or checked.
    pub fn is_chosen(&self) -> bool {
        self.node.is(States::SELECTED) || self.node.toggle == Some(Toggle::On)
    }

    /// Whether a click on any part of it does the same.
    pub(super) fn is_pressed_as_a_whole(&self) -> bool {
        self.is_control()
            && !self.is_cell()
            && !matches!(self.node.role, Role::Document | Role::ListItem)
    }

    /// Whether its line would only repeat that of the one control `inside` it.
    pub(super) fn only_wraps(&self, inside: &[Self]) -> bool {
        let node = &self.node;
        let is_wrapper = matches!(node.role, Role::Cell | Role::DataItem | Role::ListItem);
        let has_state = node.can(Abilities::SELECT) && node.role == Role::ListItem
            || node.is(States::FOCUSED)
            || self.is_chosen()
            || node.toggle.is_some()
            || node.value.is_some();
        let mut lines = inside.iter().filter(|inner| inner.prominence >= Prominence::Content);
        is_wrapper
            && !has_state
            && lines.next().is_some_and(|only| only.is_control() && only.name == self.name)
            && lines.next().is_none()
    }

    /// Whether it is an icon with a click handler, and nothing that stands for it `inside`.
    pub(super) fn is_nameless_button(&self, inside: &[Self]) -> bool {
        /// Anything larger is a backdrop or a layer that listens for the clicks of a whole page.
        const LARGEST: i32 = 240;
        let bounds = self.node.bounds;
        self.in_page
            && self.prominence == Prominence::Hidden
            && matches!(self.node.role, Role::Group | Role::Image | Role::Custom)
            && self.node.can(Abilities::PRESS)
            && self.name.is_empty()
            && (8..=LARGEST).contains(&bounds.width().max(bounds.height()))
            && inside
                .iter()
                .all(|inner| inner.name.is_empty() && inner.prominence == Prominence::Hidden)
    }

    /// Whether it is this element again, as some toolkits show an open menu both in its own window
    /// and in the one that it dropped from.
    pub fn mirrors(&self, other: &Self) -> bool {
        self.window != other.window
            && self.is_item()
            && (self.pid, self.node.role, self.node.bounds, &self.name)
                == (other.pid, other.node.role, other.node.bounds, &other.name)
    }

    /// `parent` is the nearest element over it that gets a line.
    pub(super) fn prominence_under(&self, parent: Option<&Self>) -> Prominence {
        let node = &self.node;
        let has_value = node.value.as_ref().is_some_and(|value| !value.is_empty());
        let says_something = !self.name.is_empty() || has_value;
        let repeats_parent = !has_value
            && parent.is_some_and(|parent| {
                parent.name == self.name
                    || parent.node.role == Role::ComboBox
                        && parent.node.value.as_ref() == Some(&self.name)
                    || parent.node.role == Role::Heading && parent.name.contains(&self.name)
                    || parent.is_control()
                        && !parent.is_field()
                        && parent.node.role != Role::Document
                        && parent.name.contains(&self.name)
            });
        let when = |condition, prominence| if condition { prominence } else { Prominence::Hidden };
        match node.role {
            _ if self.is_date => Prominence::Control,
            Role::Text if self.is_in_sentence || parent.is_some_and(|parent| parent.is_date) => {
                Prominence::Hidden
            }
            // Some toolkits build a menu button or a drop-down around a plain button.
            Role::Button
                if parent.is_some_and(|parent| {
                    parent.opens_popup()
                        && parent.node.bounds.holds(node.bounds)
                        && 2 * node.bounds.width() > parent.node.bounds.width()
                        && (self.name.is_empty()
                            || repeats_parent
                            || parent.node.value.as_ref() == Some(&self.name))
                }) =>
            {
                Prominence::Hidden
            }
            Role::Button
            | Role::Calendar
            | Role::CheckBox
            | Role::ComboBox
            | Role::Document
            | Role::Edit
            | Role::HeaderItem
            | Role::Link
            | Role::MenuItem
            | Role::RadioButton
            | Role::Slider
            | Role::Spinner
            | Role::SplitButton
            | Role::TabItem
            | Role::TreeItem => Prominence::Control,
            Role::ListItem => {
                when(says_something || node.can(Abilities::SELECT), Prominence::Control)
            }
            Role::Cell | Role::DataItem => {
                // A sheet names each of its empty cells.
                let is_sheets =
                    node.is(States::EDITABLE) || CellAddress::parse(&node.name).is_some();
                let is_blank = !has_value && node.value.is_some() && is_sheets;
                let matters = says_something && !is_blank || node.toggle.is_some();
                when(matters || node.is(States::FOCUSED), Prominence::Control)
            }
            Role::Row | Role::DataGrid | Role::List | Role::Table | Role::Tree => {
                Prominence::Content
            }
            Role::ProgressBar => Prominence::Content,
            Role::ScrollBar | Role::Separator | Role::Thumb | Role::TitleBar => Prominence::Hidden,
            _ if node.can(Abilities::PRESS) && node.is(States::FOCUSABLE) => Prominence::Control,
            _ if self.scrolls() => Prominence::Content,
            Role::Heading | Role::Image | Role::StatusBar | Role::Text | Role::ToolTip => {
                when(says_something && !repeats_parent, Prominence::Content)
            }
            Role::Window | Role::Dialog if self.parent.is_none() => Prominence::Hidden,
            _ if self.name.is_empty() || repeats_parent => Prominence::Hidden,
            _ if node.can(Abilities::PRESS) && node.role != Role::Window => Prominence::Control,
            _ => when(self.parent.is_some(), Prominence::Heading),
        }
    }
}
