//! One element of an accessibility tree.

use std::sync::Arc;

use bitflags::bitflags;

use crate::{CellRange, Rect, Role, WindowId};

/// A back end's own name for an element: the same on every read for as long as the element lives,
/// and unique within its window. Only the back end looks inside.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct NodeKey(Arc<str>);

impl NodeKey {
    /// Wraps a back end's spelling of an identity.
    pub fn new(key: impl Into<Arc<str>>) -> Self {
        Self(key.into())
    }

    /// What [`NodeKey::new`] was given.
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

/// An element's identity on the whole desktop.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct NodeId {
    /// The window whose tree it was read from.
    pub window: WindowId,
    /// Which element of that window.
    pub key: NodeKey,
}

/// What an element was when it was read.
#[derive(Clone, Debug, PartialEq)]
pub struct Node {
    /// Its identity within the window.
    pub key: NodeKey,
    /// What it is. A web page or frame is a [`Role::Document`] with [`States::WEB`].
    pub role: Role,
    /// Its name, without mnemonic marks. For static text, the text.
    pub name: String,
    /// The developer's identifier: an automation id, a DOM id, a control id.
    pub identifier: Option<String>,
    /// The element that the app says is its label. Only needed when `name` is empty.
    pub labelled_by: Option<NodeKey>,
    /// Its text or number, cut to [`Node::VALUE_LIMIT`]. A terminal keeps the end. Never read
    /// from a password field.
    pub value: Option<String>,
    /// Where it is, or an empty rectangle when that is unknown.
    pub bounds: Rect,
    /// What is true of it now.
    pub states: States,
    /// What [`Accessibility::act`](crate::Accessibility::act) can do to it.
    pub abilities: Abilities,
    /// Set when it can be checked, or stays pressed.
    pub toggle: Option<Toggle>,
    /// Set when it opens and closes.
    pub expansion: Option<Expansion>,
    /// Set when its value is a number between bounds.
    pub range: Option<Range>,
    /// That number, however [`value`](Self::value) shows it.
    pub number: Option<f64>,
    /// A field's error message, or else its placeholder or any element's description.
    pub hint: Option<String>,
    /// Set on the header of the column that its table is sorted by.
    pub sort: Option<Sort>,
    /// How deep an item lies in its tree, from 1. Only needed where the items are siblings.
    pub level: Option<u16>,
    /// Where it hides content, for a pane that does not tell its [`scroll`](Self::scroll).
    pub more: Sides,
    /// How far its content is scrolled.
    pub scroll: Scroll,
    /// The keys that trigger it, such as `Ctrl+S`.
    pub shortcut: Option<String>,
    /// For a table, grid or list that tells it: how many rows there are, shown or not.
    pub row_count: Option<usize>,
}

impl Node {
    /// The most characters of a value that a tree carries.
    pub const VALUE_LIMIT: usize = 1_000;

    /// An enabled element with nothing else known about it.
    pub fn new(key: NodeKey, role: Role) -> Self {
        Self {
            key,
            role,
            name: String::new(),
            identifier: None,
            labelled_by: None,
            value: None,
            bounds: Rect::default(),
            states: States::empty(),
            abilities: Abilities::empty(),
            toggle: None,
            expansion: None,
            range: None,
            number: None,
            hint: None,
            sort: None,
            level: None,
            more: Sides::empty(),
            scroll: Scroll::default(),
            shortcut: None,
            row_count: None,
        }
    }

    /// Whether all of `states` hold.
    pub fn is(&self, states: States) -> bool {
        self.states.contains(states)
    }

    /// Whether it has all of `abilities`.
    pub fn can(&self, abilities: Abilities) -> bool {
        self.abilities.contains(abilities)
    }
}

bitflags! {
    /// What is true of an element. An ordinary visible control has none of these.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct States: u32 {
        /// It takes no input.
        const DISABLED = 1;
        /// It is not drawn: scrolled away, in a closed menu or on another tab.
        const OFFSCREEN = 1 << 1;
        /// It can take the keyboard focus.
        const FOCUSABLE = 1 << 2;
        /// It has the keyboard focus.
        const FOCUSED = 1 << 3;
        /// It is a selected item.
        const SELECTED = 1 << 4;
        /// It holds a secret.
        const PASSWORD = 1 << 5;
        /// Its text can be changed.
        const EDITABLE = 1 << 6;
        /// Enter starts a new line in it.
        const MULTILINE = 1 << 7;
        /// It is the root of a web page or frame.
        const WEB = 1 << 8;
        /// It has items that no tree holds; see [`find_item`](crate::Accessibility::find_item).
        const VIRTUAL_ITEMS = 1 << 9;
        /// It garbles keys sent at full speed, so long text has to be inserted.
        const DROPS_KEYS = 1 << 10;
        /// Its children show only inside its bounds.
        const CLIPS = 1 << 11;
        /// It is a terminal: keys go to a program, and its text is that program's output.
        const TERMINAL = 1 << 12;
        /// It is a dialog or popover that keeps input from the rest of its window.
        const MODAL = 1 << 13;
        /// It holds only the rows or the text that it has drawn, and scrolling brings others.
        const PARTIAL = 1 << 14;
        /// It may have more rows than its [`row_count`](Node::row_count).
        const OPEN_ENDED = 1 << 15;
        /// It is a page that is still loading.
        const LOADING = 1 << 16;
        /// Its form needs it filled in.
        const REQUIRED = 1 << 17;
        /// Its form rejects its value.
        const INVALID = 1 << 18;
        /// It stands for the page, step or date that the person is at.
        const CURRENT = 1 << 19;
        /// It opens a list or a menu.
        const HAS_POPUP = 1 << 20;
        /// Several of its items can be selected at once.
        const MULTISELECT = 1 << 21;
        /// It has no name, and its tooltip stands in.
        const GUESSED_NAME = 1 << 22;
        /// Its own press may block its app's tree or skip its handlers, so a real click is better.
        const CLICK_FIRST = 1 << 23;
        /// Its app deals with input some time after it seems to have taken it.
        const LAGS = 1 << 24;
        /// It is a spreadsheet, whose cells are named by their addresses.
        const SHEET = 1 << 25;
        /// It is a field made of paragraphs, such as a slide's placeholder. A click may only select
        /// it, and F2 then starts editing it.
        const TEXT_BOX = 1 << 26;
        /// It is drawn, but nothing tells where, so its bounds are empty.
        const UNPLACED = 1 << 27;
        /// It is drawn apart from its window, as a Mac's menu bar is.
        const DETACHED = 1 << 28;
        /// Text that is set through its interface shows, but only keys tell its app of an edit.
        const NEEDS_KEYS = 1 << 29;
    }

    /// The sides of a pane.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Sides: u8 {
        /// Past its top edge.
        const ABOVE = 1;
        /// Past its bottom edge.
        const BELOW = 1 << 1;
        /// Past its left edge.
        const LEFT = 1 << 2;
        /// Past its right edge.
        const RIGHT = 1 << 3;
    }

    /// Which [`Action`](crate::Action)s an element offers, beyond those that any may be asked for.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Abilities: u8 {
        /// It has a default action of its own.
        const PRESS = 1;
        /// Its text or number can be replaced.
        const SET_VALUE = 1 << 1;
        /// Text can be put in at its caret.
        const INSERT_TEXT = 1 << 2;
        /// It can be selected among its siblings.
        const SELECT = 1 << 3;
    }
}

/// The state of a check box, radio button, switch or toggle button.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Toggle {
    /// Not checked.
    Off,
    /// Checked.
    On,
    /// Partly checked.
    Mixed,
}

impl Toggle {
    /// The word for it in replies.
    pub fn name(self) -> &'static str {
        match self {
            Self::Off => "off",
            Self::On => "on",
            Self::Mixed => "mixed",
        }
    }
}

/// The state of a tree item, combo box or the like.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Expansion {
    /// Closed.
    Collapsed,
    /// Open.
    Expanded,
    /// Open, with some children held back.
    Partial,
}

impl Expansion {
    /// The word for it in replies.
    pub fn name(self) -> &'static str {
        match self {
            Self::Collapsed => "collapsed",
            Self::Expanded => "expanded",
            Self::Partial => "partially expanded",
        }
    }
}

/// The order of a sorted column.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sort {
    /// The least first.
    Ascending,
    /// The greatest first.
    Descending,
}

impl Sort {
    /// The word for it in replies, and in ARIA.
    pub fn name(self) -> &'static str {
        match self {
            Self::Ascending => "ascending",
            Self::Descending => "descending",
        }
    }

    /// The reverse of [`name`](Self::name).
    pub fn named(name: &str) -> Option<Self> {
        [Self::Ascending, Self::Descending].into_iter().find(|sort| sort.name() == name)
    }
}

/// What only an action needs to know of an element, and no tree carries.
///
/// What it owns is among its children, and its active descendant is [`States::FOCUSED`].
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Details {
    /// The lists, menus or panels that it opens.
    pub controls: Vec<NodeKey>,
    /// How far an arrow key moves its number.
    pub step: Option<f64>,
    /// A row's place among all those of its list, drawn or not, from 0. A table's headers count.
    pub position: Option<usize>,
    /// What is selected in a sheet.
    pub selected_cells: Option<CellRange>,
}

/// The bounds of a slider, spinner or progress bar.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Range {
    /// The least value.
    pub min: f64,
    /// The greatest value.
    pub max: f64,
}

/// Scroll positions from 0 to 100, on the axes that scroll.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Scroll {
    /// From the top.
    pub vertical: Option<f32>,
    /// From the left.
    pub horizontal: Option<f32>,
}
