//! What all classic controls share, and the items inside them.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::Range;

use desktop::{
    Action, Cells, Code, Hit, Node, NodeKey, Point, Result, Role, Scope, States, Table, TextPart,
};
use windows::Win32::UI::WindowsAndMessaging::{
    ES_MULTILINE, LBS_OWNERDRAWFIXED, LBS_OWNERDRAWVARIABLE,
};

use super::window::{focus, hit, hit_item, operate, window_node};
use super::{Hwnd, Kind, button, choice, edit, gauge, label, list_view, strips, tree_view};
use crate::accessibility::{
    Background, Call, Element, Found, child_windows, not_a_table, plain_text, unsupported,
};
use crate::{error, msaa};

/// A list longer than this gives only the items that show, and is searched by name.
const LISTED_ITEMS: usize = 5_000;

/// How one class of control is read and operated. Items are counted from zero.
pub trait Class: Sync {
    /// Fills in the role, and all else that only this class knows.
    fn describe(&self, control: Hwnd, node: &mut Node, call: &Call) -> Result<()>;

    fn act(&self, _: Hwnd, action: &Action, _: &Call) -> Result<()> {
        Err(unsupported(action))
    }

    /// Its text, where that is more than its value or name.
    fn text(&self, _: Hwnd, _: TextPart, _limit: usize, _: &Call) -> Result<Option<String>> {
        Ok(None)
    }

    /// The column headers, if it has columns.
    fn headers(&self, _: Hwnd, _: &Call) -> Result<Vec<String>> {
        Ok(Vec::new())
    }

    fn item_count(&self, _: Hwnd, _: &Call) -> Result<usize> {
        Ok(0)
    }

    /// The items that may be drawn now.
    fn shown_items(&self, _: Hwnd, _: &Call) -> Result<Range<usize>> {
        Ok(0..LISTED_ITEMS)
    }

    /// Whether an index can pass to another item, so that the name is part of an item's identity.
    fn items_move(&self) -> bool {
        true
    }

    /// The text of an item in one column. That of column 0 is its name.
    fn cell(&self, _: Hwnd, _index: usize, _column: usize, _: &Call) -> Result<String> {
        Ok(String::new())
    }

    /// Fills in all but the name. The bounds are in the control's own coordinates.
    fn describe_item(&self, _: Hwnd, _index: usize, _: &mut Node, _: &Call) -> Result<()> {
        Ok(())
    }

    fn act_on_item(&self, _: Hwnd, _index: usize, action: &Action, _: &Call) -> Result<()> {
        Err(unsupported(action))
    }

    /// What it holds other than numbered items.
    fn parts(&self, control: Hwnd, call: &Call) -> Result<Vec<Found>> {
        child_windows(control, call)
    }
}

/// A window of a known class.
#[derive(Clone, Copy)]
pub struct Control {
    window: Hwnd,
    kind: Kind,
    /// Whether a toolkit has built a class of its own on it, and may know its name better.
    derived: bool,
}

struct Item {
    control: Control,
    index: usize,
    key: NodeKey,
}

impl Control {
    pub fn new(window: Hwnd, kind: Kind) -> Self {
        Self { window, kind, derived: false }
    }

    pub fn derived(window: Hwnd, kind: Kind) -> Self {
        Self { window, kind, derived: true }
    }

    pub fn kind(self) -> Kind {
        self.kind
    }

    pub fn window(self) -> Hwnd {
        self.window
    }

    pub fn is_multiline(self) -> bool {
        matches!(self.kind, Kind::Edit | Kind::RichEdit)
            && self.window.has_style(ES_MULTILINE as u32)
    }

    /// Whether it is a list box whose app draws the items, so that only it knows their boxes.
    pub fn draws_own_items(self) -> bool {
        self.kind == Kind::ListBox
            && self.window.has_style((LBS_OWNERDRAWFIXED | LBS_OWNERDRAWVARIABLE) as u32)
    }

    fn class(self) -> &'static dyn Class {
        match self.kind {
            Kind::Button => &button::Button,
            Kind::ComboBox => &choice::ComboBox,
            Kind::Edit => &edit::Edit::Plain,
            Kind::Header => &strips::Header,
            Kind::Label => &label::Label,
            Kind::ListBox => &choice::ListBox,
            Kind::ListView => &list_view::ListView,
            Kind::Progress => &gauge::Progress,
            Kind::RichEdit => &edit::Edit::Rich,
            Kind::StatusBar => &strips::StatusBar,
            Kind::Tabs => &strips::Tabs,
            Kind::Toolbar => &strips::Toolbar,
            Kind::Trackbar => &gauge::Trackbar,
            Kind::TreeView => &tree_view::TreeView,
            Kind::UpDown => &gauge::UpDown,
        }
    }

    fn item(self, index: usize, call: &Call) -> Result<Found> {
        let (window, class) = (self.window, self.class());
        let name = class.cell(window, index, 0, call)?;
        let mut hasher = DefaultHasher::new();
        class.items_move().then_some(&name).hash(&mut hasher);
        let key = NodeKey::new(format!("w{}.{index}.{:x}", window.id(), hasher.finish()));
        let mut node = Node { name, ..Node::new(key.clone(), Role::ListItem) };
        class.describe_item(window, index, &mut node, call)?;
        place_item(window, &mut node);
        Ok(Found::leaf(node, Item { control: self, index, key }))
    }
}

impl Element for Control {
    fn describe(&self, call: &Call) -> Result<Node> {
        let mut node = window_node(self.window, call)?;
        self.class().describe(self.window, &mut node, call)?;
        if self.derived
            && let Some(name) = msaa::own_name(self.window, call)?
        {
            node.name = name;
        }
        Ok(node)
    }

    fn children(&self, call: &Call) -> Result<Vec<Found>> {
        let (window, class) = (self.window, self.class());
        let count = class.item_count(window, call)?;
        let wanted = match call.scope {
            Scope::Everything if count <= LISTED_ITEMS => 0..count,
            _ if count == 0 => 0..0,
            _ => class.shown_items(window, call)?,
        };
        let items = (wanted.start..wanted.end.min(count)).map(|index| self.item(index, call));
        let mut items = call.gather(items)?;
        items.retain(|item| item.node.role != Role::Separator);
        let mut parts = class.parts(window, call)?;
        // A list's header comes before its rows, and a tab's page after the tabs.
        let place = if self.kind == Kind::ListView { parts.len() } else { 0 };
        parts.splice(place..place, items);
        Ok(parts)
    }

    fn hit(&self, point: Point, call: &Call) -> Result<Hit> {
        hit(self.window, point, call)
    }

    fn act(&self, action: &Action, call: &Call) -> Result<()> {
        operate(self.window, action, call, || match action {
            Action::Focus => focus(self.window),
            _ => self.class().act(self.window, action, call),
        })
    }

    fn background(&self, action: &Action) -> Background {
        // A drop-down list takes the pointer and closes when its window is not in front.
        let opens_list =
            self.kind == Kind::ComboBox && matches!(action, Action::Press | Action::Expand);
        Background::always_if(*action != Action::Focus && !opens_list)
    }

    fn text(&self, part: TextPart, limit: usize, call: &Call) -> Result<String> {
        match self.class().text(self.window, part, limit, call)? {
            Some(text) => Ok(text),
            None => plain_text(self.describe(call)?, part, limit),
        }
    }

    fn table(&self, wanted: Cells, call: &Call) -> Result<Table> {
        if !matches!(self.kind, Kind::ListView | Kind::ListBox | Kind::ComboBox) {
            return Err(not_a_table());
        }
        let (window, class) = (self.window, self.class());
        let headers = class.headers(window, call)?;
        let (row_count, column_count) = (class.item_count(window, call)?, headers.len().max(1));
        let columns = wanted.columns_of(column_count);
        let headers = headers.into_iter().take(columns.end).skip(columns.start).collect();
        let rows = (wanted.rows_of(row_count))
            .map(|row| {
                columns.clone().map(|column| class.cell(window, row, column, call)).collect()
            })
            .collect::<Result<_>>()?;
        Ok(Table { headers, rows, row_count, column_count, ..Table::default() })
    }

    fn find_item(&self, name: &str, call: &Call) -> Result<Option<Found>> {
        for index in 0..self.class().item_count(self.window, call)? {
            if self.class().cell(self.window, index, 0, call)? == name {
                return self.item(index, call).map(Some);
            }
        }
        Ok(None)
    }
}

impl Element for Item {
    fn describe(&self, call: &Call) -> Result<Node> {
        if self.index >= self.control.class().item_count(self.control.window, call)? {
            return Err(error::gone());
        }
        let node = self.control.item(self.index, call)?.node;
        if node.key == self.key { Ok(node) } else { Err(error::gone()) }
    }

    fn hit(&self, point: Point, call: &Call) -> Result<Hit> {
        hit_item(self.control.window, point, call)
    }

    fn act(&self, action: &Action, call: &Call) -> Result<()> {
        let (window, class) = (self.control.window, self.control.class());
        if self.describe(call)?.is(States::DISABLED) && *action != Action::ScrollIntoView {
            return Err(Code::Disabled.because("the item is disabled"));
        }
        operate(window, action, call, || match action {
            Action::Focus => focus(window),
            _ => class.act_on_item(window, self.index, action, call),
        })
    }

    fn background(&self, action: &Action) -> Background {
        Background::always_if(*action != Action::Focus)
    }
}

/// Describes a list that knows how many items it has.
pub fn count_items(node: &mut Node, count: usize) {
    node.row_count = Some(count);
    node.states |= States::FOCUSABLE;
    node.states.set(States::VIRTUAL_ITEMS, count > LISTED_ITEMS);
}

/// Moves an item's bounds onto the desktop, cut to what its control shows.
pub fn place_item(control: Hwnd, node: &mut Node) {
    if node.bounds.is_empty() {
        node.states |= States::OFFSCREEN;
        return;
    }
    let whole = control.to_screen(node.bounds);
    let shown = whole.intersection(control.client_bounds());
    node.bounds = shown.unwrap_or(whole);
    node.states.set(States::OFFSCREEN, shown.is_none());
}
