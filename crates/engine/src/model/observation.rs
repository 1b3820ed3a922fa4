//! What searching, reading, listing and waiting give.

use desktop::{Point, Rect, Toggle, WindowId};
use serde::Serialize;

use super::summary::{ElementName, ElementSummary, WindowSummary, is_false};

/// The elements that match a target.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Matches {
    /// The target.
    pub target: String,
    /// How many there are.
    pub total: usize,
    /// Those that are listed.
    pub matches: Vec<Match>,
    /// Whether every window was read to its end, and no list holds rows that it has not drawn.
    pub complete: bool,
    /// What came nearest, if nothing matches.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub near_misses: Vec<String>,
}

/// One of some [`Matches`].
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Match {
    /// The element.
    #[serde(flatten)]
    pub element: ElementSummary,
    /// Its window.
    pub window: WindowSummary,
}

/// What is left of something long.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Rest {
    /// The `offset` that continues it.
    pub next_offset: usize,
    /// How many `units` there are in all.
    pub total: usize,
    /// What is counted.
    pub units: &'static str,
}

/// Why what was read may not be all that there is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Shortfall {
    /// It is longer than is read from one control.
    TooLong,
    /// The time or the limit on nodes ran out.
    Interrupted,
    /// The app gives only what it has drawn.
    OnlyDrawn,
    /// Its page has not arrived in full.
    Loading,
}

/// A page of text.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Text {
    /// The text.
    pub text: String,
    /// What follows it.
    pub rest: Option<Rest>,
    /// Why there may be more than that.
    pub shortfall: Option<Shortfall>,
}

/// The selected text of an element.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct SelectedText {
    /// The element.
    pub element: ElementName,
    /// It is empty when nothing is selected.
    #[serde(flatten)]
    pub selection: Text,
}

/// The text that a browser shows of a page.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct PageText {
    /// The text.
    #[serde(flatten)]
    pub text: Text,
    /// Whether scrolling up shows more.
    pub more_above: bool,
    /// Whether scrolling down does.
    pub more_below: bool,
}

/// Some rows of a table.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Rows {
    /// The table.
    pub element: ElementName,
    /// How many rows it has.
    pub row_count: usize,
    /// Whether it may have more.
    pub open_ended: bool,
    /// How many columns it has.
    pub column_count: usize,
    /// Its headers, if it has any.
    pub headers: Vec<String>,
    /// The number of the first of `rows`, counted from 1.
    pub first_row: usize,
    /// The text of each cell, without the empty ones at the end.
    pub rows: Vec<Vec<String>>,
    /// The first and the last row that the app has drawn, if it gives no others.
    pub drawn: Option<[usize; 2]>,
    /// What follows.
    pub rest: Option<Rest>,
}

/// How some text looks.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Formats {
    /// What holds it.
    pub element: ElementName,
    /// Whether it is only what is selected there.
    pub is_selection: bool,
    /// Each stretch that has one format.
    pub runs: Vec<FormattedText>,
    /// What follows.
    pub rest: Option<Rest>,
    /// Whether the text was read to its end.
    pub complete: bool,
}

/// Text that has one format. Colours are `#rrggbb`, and `cell` is set for a range.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[expect(missing_docs, reason = "the manual describes these fields")]
pub struct FormattedText {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cell: Option<String>,
    pub text: String,
    pub style: Option<String>,
    pub font: Option<String>,
    pub size: Option<f64>,
    pub bold: bool,
    pub italic: bool,
    pub underline: bool,
    pub strikethrough: bool,
    pub color: Option<String>,
    pub background: Option<String>,
}

/// The entries of a window's menus.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Menus {
    /// The window.
    pub window: WindowSummary,
    /// Each comes before those of its submenu.
    pub entries: Vec<MenuEntry>,
    /// What follows.
    pub rest: Option<Rest>,
    /// Whether they were read to their end.
    pub complete: bool,
}

/// One of some [`Menus`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct MenuEntry {
    /// How many menus it is inside.
    pub depth: usize,
    /// What it is called.
    pub name: String,
    /// The keys that run it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub shortcut: Option<String>,
    /// Whether it is checked.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub toggle: Option<Toggle>,
    /// Whether it cannot be run now.
    #[serde(skip_serializing_if = "is_false")]
    pub disabled: bool,
}

/// Text that was read from pixels.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Recognized {
    /// The window.
    pub window: WindowSummary,
    /// How many lines it has.
    pub total: usize,
    /// Those that are listed.
    pub lines: Vec<RecognizedLine>,
    /// What follows.
    pub rest: Option<Rest>,
    /// A window that hides part of it.
    pub cover: Option<WindowSummary>,
    /// A window that lies over it on the screen, where a click by `loc` alone would land.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub behind: Option<WindowSummary>,
}

/// One line of [`Recognized`] text.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct RecognizedLine {
    /// Where to click it.
    pub loc: Point,
    /// Its words.
    pub text: String,
}

/// Records that are written as a JSON array, one to a line.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Records<T>(pub Vec<T>);

/// All that tells one window from another.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[expect(missing_docs, reason = "the manual describes these fields")]
pub struct WindowRecord {
    pub handle: WindowId,
    pub title: String,
    pub class: String,
    pub process: String,
    pub pid: u32,
    pub rect: Rect,
    pub state: &'static str,
    pub visible: bool,
    pub enabled: bool,
    pub focused: bool,
    pub z_order: usize,
    pub has_tree: Option<bool>,
}

/// A native window inside another.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[expect(missing_docs, reason = "the manual describes these fields")]
pub struct ChildRecord {
    pub handle: WindowId,
    pub depth: usize,
    pub parent: WindowId,
    pub index: usize,
    pub class: String,
    pub text: String,
    pub rect: Rect,
    pub visible: bool,
    pub enabled: bool,
}

/// A wait that ended well.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Satisfied {
    /// What was awaited.
    pub condition: &'static str,
    /// How long it took.
    pub seconds: f64,
    /// How many looks it took.
    pub attempts: usize,
    /// What was seen.
    #[serde(flatten)]
    pub seen: Sighting,
}

/// What made a condition hold.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "seen", content = "detail", rename_all = "snake_case")]
pub enum Sighting {
    /// This element.
    Element(Box<ElementSummary>),
    /// This window's title.
    Title(WindowSummary),
    /// This window has the focus.
    Active(WindowSummary),
    /// The window has closed.
    Closed,
    /// Nothing matches.
    Nothing,
}
