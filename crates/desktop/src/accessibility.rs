//! Reading and operating controls through their own interfaces.

use std::ops::Range;
use std::time::Instant;

use crate::{
    Block, CellPart, CellRange, Cells, ChangeSink, Code, Details, Node, NodeId, NodeKey, Point,
    Result, Run, Subscription, Table, Tree, Window,
};

/// A system's accessibility service.
///
/// Calls come from many threads at once, and each returns by its `deadline` whatever the app does.
/// An app that does not answer gives `UNRESPONSIVE` and delays no other. An element that is gone
/// gives `STALE`, and a request that it has no interface for gives `UNSUPPORTED`.
pub trait Accessibility: Send + Sync {
    /// Reads a window. What was read by the deadline is returned with a [`Gap`](crate::Gap).
    ///
    /// A window with no accessible side gives `NO_TREE`, and one that the system shields gives
    /// `PERMISSION_DENIED`; each says what would help. A browser that builds its page on demand is
    /// asked for it, and until that shows the tree has a [`DormantPage`](crate::Gap::DormantPage).
    fn read(&self, window: &Window, request: &TreeRequest, deadline: Instant) -> Result<Tree>;

    /// How many times as long as other requests the reading of a tree or a table may take.
    fn reading_timeouts(&self) -> u32 {
        1
    }

    /// Reads one element again, in full, whether it is on screen or not.
    fn refresh(&self, node: &NodeId, deadline: Instant) -> Result<Node>;

    /// Asks for what only an action needs.
    fn details(&self, _node: &NodeId, _deadline: Instant) -> Result<Details> {
        Ok(Details::default())
    }

    /// Asks the app what a click at `point` would reach. Other windows do not count.
    fn hit(&self, node: &NodeId, point: Point, deadline: Instant) -> Result<Hit>;

    /// Does `action` once, without the pointer or the keyboard.
    ///
    /// It returns even if the action opens a modal dialog. `UNRESPONSIVE` means that the outcome is
    /// unknown; any other error means that nothing was done.
    fn act(&self, node: &NodeId, action: &Action, deadline: Instant) -> Result<()>;

    /// Whether [`act`](Self::act) is sure to leave the foreground window as it is.
    fn acts_in_background(&self, node: &NodeId, action: &Action) -> bool;

    /// Up to `limit` characters of an element's own text, with line ends as the app has them.
    fn text(
        &self,
        node: &NodeId,
        part: TextPart,
        limit: usize,
        deadline: Instant,
    ) -> Result<String>;

    /// Those of the `wanted` cells that a table, grid or multi-column list has.
    fn table(&self, node: &NodeId, wanted: Cells, deadline: Instant) -> Result<Table>;

    /// A `part` of each cell in a `range` of a [`SHEET`](crate::States::SHEET), row by row.
    fn cells(
        &self,
        _sheet: &NodeId,
        _range: CellRange,
        _part: CellPart,
        _deadline: Instant,
    ) -> Result<Vec<String>> {
        Err(Code::Unsupported.because("this element is no sheet"))
    }

    /// All of a document, or of a terminal with its scrollback, where that tells more than
    /// [`text`](Self::text). If it `may_scroll` for that, the view is put back.
    fn blocks(&self, _node: &NodeId, _may_scroll: bool, _deadline: Instant) -> Result<Vec<Block>> {
        Err(Code::Unsupported.because("this element tells only its text"))
    }

    /// A `part` of an element's text, split where its format changes.
    fn runs(&self, _node: &NodeId, _part: TextPart, _deadline: Instant) -> Result<Vec<Run>> {
        Err(Code::Unsupported.because("this element does not tell its format"))
    }

    /// Brings to life the item called `name` in a container with
    /// [`VIRTUAL_ITEMS`](crate::States::VIRTUAL_ITEMS): a virtualized row, or a sheet's cell `B7`.
    fn find_item(&self, container: &NodeId, name: &str, deadline: Instant) -> Result<Option<Node>>;

    /// Calls `sink` whenever something in `window` may have changed.
    fn subscribe(&self, _window: &Window, _sink: ChangeSink) -> Result<Subscription> {
        Err(Code::Unsupported.because("this system reports no changes in windows"))
    }

    /// Puts back any setting of the desktop that was changed to get trees. For the way out.
    fn close(&self) {}
}

/// Which part of a window to read.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TreeRequest {
    /// The element to start from, instead of the window.
    pub root: Option<NodeKey>,
    /// How much under it.
    pub scope: Scope,
    /// The most nodes to visit.
    pub node_limit: usize,
    /// Whether a sheet's row count and the cells in view are wanted, besides the one with the
    /// cursor. A back end that has them at no cost may always give them.
    pub with_cells: bool,
    /// Whether elements that have a name need their identifiers too.
    pub with_identifiers: bool,
}

/// How much of a tree is wanted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    /// All that is drawn, in full detail, in time that follows what is drawn. Elements that are not
    /// drawn may be left out; any that stay are marked [`OFFSCREEN`](crate::States::OFFSCREEN) or
    /// lie outside an ancestor that [`CLIPS`](crate::States::CLIPS).
    Visible,
    /// Closed menus and all that is scrolled away too, for searching. Only the role, name,
    /// identifier, label and states have to be filled in.
    Everything,
}

/// What a click at a point would reach, compared with one element.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Hit {
    /// The element, something inside it, or a label that passes clicks on to it.
    Element,
    /// This ancestor. The element does not fill its box, or something with no node lies over it.
    Container(NodeKey),
    /// This unrelated element, drawn over it.
    Cover(NodeKey),
    /// The app cannot be relied on to say.
    Unknown,
}

impl Hit {
    /// Compares what the app has at a point with an element. Each is given with its ancestors,
    /// innermost first.
    pub fn judge(reached: &[NodeKey], element: &[NodeKey]) -> Self {
        match (reached.first(), element.first()) {
            (Some(_), Some(element)) if reached.contains(element) => Self::Element,
            (Some(top), Some(_)) if element.contains(top) => Self::Container(top.clone()),
            (Some(top), Some(_)) => Self::Cover(top.clone()),
            _ => Self::Unknown,
        }
    }
}

/// Something that a control can be asked to do.
#[derive(Clone, Debug, PartialEq)]
pub enum Action {
    /// Its default action. A check box toggles, and a menu item runs, even in a closed menu where
    /// the toolkit allows.
    Press,
    /// Replace its text.
    SetText(String),
    /// Move its slider or spinner.
    SetNumber(f64),
    /// Put text in place of its selection, and leave the caret after it.
    InsertText(String),
    /// Select these characters (not bytes) of what [`Accessibility::text`] gives. An empty range
    /// places the caret.
    SelectText(Range<usize>),
    /// Make it the selected item of its list, tab strip, tree or combo box.
    Select,
    /// Select these cells of a sheet and no others, with the cursor on the first.
    SelectCells(CellRange),
    /// Open it.
    Expand,
    /// Close it.
    Collapse,
    /// Open its context menu.
    ShowMenu,
    /// Close the menu that it has open, with nothing chosen.
    CancelMenu,
    /// Give it the keyboard focus.
    Focus,
    /// Scroll its containers until it shows.
    ScrollIntoView,
    /// Scroll it to that part of its view even if it shows, to get it clear of sticky headers and
    /// banners. It stops short where the content ends.
    ScrollTo(Alignment),
    /// Scroll the nearest pane around it down by this many pages, or up if that is negative. A page
    /// is no more than the pane's height.
    ScrollPages(i32),
}

/// A height within a scrolling view.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Alignment {
    /// At the top edge.
    Top,
    /// Halfway down.
    Centre,
    /// At the bottom edge.
    Bottom,
}

/// Which text of an element.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TextPart {
    /// All of it.
    Whole,
    /// What is selected.
    Selection,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_hit_is_judged_by_which_contains_which() {
        let keys = |keys: &str| keys.split_whitespace().map(NodeKey::new).collect::<Vec<_>>();
        let judge = |reached| Hit::judge(&keys(reached), &keys("button form page"));
        assert_eq!(judge("button form page"), Hit::Element);
        assert_eq!(judge("icon button form page"), Hit::Element);
        assert_eq!(judge("form page"), Hit::Container(NodeKey::new("form")));
        assert_eq!(judge("banner page"), Hit::Cover(NodeKey::new("banner")));
        assert_eq!(judge(""), Hit::Unknown);
    }
}
