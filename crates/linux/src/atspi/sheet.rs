//! Spreadsheets, which claim a million rows and do not tell which are in use.

use std::ops::Range;

use desktop::{
    Abilities, CellAddress, CellRange, Node, NodeIndex, Role, Scope, States, Table, Tree,
};
use futures_util::future::{LocalBoxFuture, join_all};
use futures_util::{FutureExt as _, StreamExt as _, TryStreamExt as _, join, stream};

use super::basic::BasicProperties;
use super::element::{Element, Part};
use super::object::{Answer, Object, TABLE, TEXT};
use super::sheet_extent::{self, Columns};
use super::vocabulary::{Kind, State};
use super::{formula, table};

pub const ROW_LIMIT: usize = 1 << 20;

/// How many of the first columns are searched for the row count in a tree.
const KEY_COLUMNS: usize = 3;

const CELLS_IN_FLIGHT: usize = 96;

/// Whether a table that claims `row_count` rows is a sheet.
pub fn is_sheet(row_count: usize) -> bool {
    row_count == ROW_LIMIT || row_count == ROW_LIMIT * 16
}

pub async fn is_one(object: &Object) -> bool {
    object.kind().await == Ok(Kind::TABLE) && object.count(TABLE, "NRows").await.is_ok_and(is_sheet)
}

/// The window around `sheet`.
pub async fn frame(sheet: &Object) -> Option<Object> {
    sheet.ancestors().await.pop()
}

/// LibreOffice's own list of selected cells makes an object of each, and lacks the cursor's.
pub async fn selection(sheet: &Object) -> Option<CellRange> {
    CellRange::parse(&content(&name_box(frame(sheet).await?).await?).await)
}

/// The selection that the Name Box in `tree` shows.
pub fn selection_in(tree: &Tree) -> Option<CellRange> {
    let is_in_bar = |at: NodeIndex| tree.ancestors(at).any(|over| tree[over].role == Role::ToolBar);
    let fields = tree.walk(Tree::ROOT).filter(|&at| {
        tree[at].role == Role::Edit && !tree[at].is(States::MULTILINE) && is_in_bar(at)
    });
    fields.filter_map(|at| CellRange::parse(tree[at].value.as_ref()?)).last()
}

/// The cell with the cursor, which is at a corner of the `selection`.
pub async fn cursor(sheet: &Object, selection: CellRange) -> Option<Node> {
    let CellRange { first, last } = selection;
    let mut corners = vec![
        (first.row, first.column),
        (last.row, last.column),
        (first.row, last.column),
        (last.row, first.column),
    ];
    corners.dedup();
    for (row, column) in corners {
        let (node, cell) = node(sheet, row, column).await.ok()?;
        if node.is(States::FOCUSED) {
            return Some(Node { bounds: cell.extents().await, ..node });
        }
    }
    None
}

/// The cursor's cell, if it is empty and in a wider selection. After a range has been cleared, that
/// one goes on giving its old text.
pub async fn emptied_cursor(sheet: &Object) -> Option<CellAddress> {
    let cursor = cursor(sheet, selection(sheet).await.filter(|it| it.count() > 1)?).await?;
    CellAddress::parse(&cursor.name).filter(|_| cursor.value.as_deref() == Some(""))
}

pub async fn cursor_in_view(sheet: &Object) -> Option<Node> {
    let cells = table::cells_in_view(sheet, sheet.extents().await).await.ok()?;
    let nodes = cells.iter().map(async |cell| match cell.part {
        Part::Cell { row, column } => node_in_use(sheet, row, column).await,
        _ => None,
    });
    join_all(nodes).await.into_iter().flatten().find(|node| node.is(States::FOCUSED))
}

pub async fn count_rows(sheet: &Object, node: &mut Node) {
    let rows = sheet_extent::rows(sheet, 0..KEY_COLUMNS, false).await;
    node.states.set(States::OPEN_ENDED, rows.is_open_ended);
    node.row_count = Some(rows.count);
}

/// What `read` gives for each cell in `range`, row by row.
pub async fn each(
    sheet: &Object,
    range: CellRange,
    read: impl AsyncFn(&Object) -> String,
) -> Answer<Vec<String>> {
    let read = &read;
    let emptied = emptied_cursor(sheet).await;
    let one = |at: CellAddress| async move {
        let text = read(&sheet.cell(at.row, at.column).await?).await;
        Ok(if emptied == Some(at) { String::new() } else { text })
    };
    stream::iter(range.cells()).map(one).buffered(CELLS_IN_FLIGHT).try_collect().await
}

/// The field under `object` that shows the address of the selection, and goes to one entered there.
pub fn name_box(object: Object) -> LocalBoxFuture<'static, Option<Object>> {
    let search = async move {
        let basic = BasicProperties::read(object, Scope::Everything)
            .await
            .ok()
            .filter(BasicProperties::is_showing)?;
        match basic.role() {
            Role::Edit if !basic.has(State::MULTI_LINE) => {
                let address = content(&basic.object).await;
                CellAddress::parse(address.split(':').next()?).map(|_| basic.object)
            }
            Role::ComboBox | Role::Group | Role::Pane | Role::ToolBar => {
                let searches = basic.object.children().await.into_iter().map(name_box);
                join_all(searches).await.into_iter().flatten().next()
            }
            _ => None,
        }
    };
    search.boxed_local()
}

pub async fn content(cell: &Object) -> String {
    cell.call(TEXT, "GetText", &(0, -1)).await.unwrap_or_default()
}

/// The node of the cell at `row` and `column`, but for its bounds, and the object that it is now.
pub async fn node(sheet: &Object, row: usize, column: usize) -> Answer<(Node, Object)> {
    let cell = table::cell(sheet, row, column).await?;
    let (text, state) = join!(content(&cell), cell.state());
    let state = state?;
    let is_stale = state.contains(State::FOCUSED | State::SELECTED)
        && !text.is_empty()
        && formula::is_bar_empty(sheet).await;
    let text = if is_stale { String::new() } else { text };
    let key = Element { object: sheet.clone(), part: Part::Cell { row, column } }.key();
    let mut node = Node::new(key, Role::Cell);
    node.name = CellAddress { row, column }.to_string();
    node.value = Some(text.chars().take(Node::VALUE_LIMIT).collect());
    node.abilities = Abilities::SELECT;
    node.states = States::FOCUSABLE;
    for (ours, theirs) in [
        (States::EDITABLE, State::EDITABLE),
        (States::FOCUSED, State::FOCUSED),
        (States::SELECTED, State::SELECTED),
    ] {
        node.states.set(ours, state.contains(theirs));
    }
    Ok((node, cell))
}

/// Like [`node`] with its bounds, but nothing for an empty cell without the cursor: hundreds of
/// those would drown the rest.
pub async fn node_in_use(sheet: &Object, row: usize, column: usize) -> Option<Node> {
    let (node, cell) = node(sheet, row, column).await.ok()?;
    if node.value.as_deref() == Some("") && !node.is(States::FOCUSED) {
        return None;
    }
    Some(Node { bounds: cell.extents().await, ..node })
}

/// Makes sure that each sheet in `tree` counts at least the rows whose cells show.
pub fn count_shown_rows(tree: &mut Tree) {
    let sheets: Vec<_> =
        tree.walk(Tree::ROOT).filter(|&index| tree[index].is(States::SHEET)).collect();
    for sheet in sheets {
        let filled = tree
            .children(sheet)
            .iter()
            .map(|&cell| &tree[cell])
            .filter(|cell| cell.value.as_deref() != Some(""));
        let last = filled
            .filter_map(|cell| CellAddress::parse(&cell.name))
            .map(|address| address.row + 1)
            .max();
        tree[sheet].row_count = tree[sheet].row_count.map(|count| count.max(last.unwrap_or(0)));
    }
}

/// The `wanted` rows of the part that is in use, under the columns' letters.
pub async fn read(sheet: &Object, wanted: Range<usize>) -> Table {
    let width = |rows: &[Vec<String>]| {
        let last = rows.iter().filter_map(|row| row.iter().rposition(|cell| !cell.is_empty()));
        last.max().map_or(0, |column| column + 1)
    };
    let Columns { most, least } = sheet_extent::columns(sheet).await;
    let columns = most.min(Table::COLUMN_LIMIT);
    let (top, extent) = join!(
        table::rows(sheet, 0..1, columns, content),
        sheet_extent::rows(sheet, 0..columns, true)
    );
    let end = if extent.is_open_ended { ROW_LIMIT } else { extent.count };
    let mut rows = table::rows(sheet, wanted.start..wanted.end.min(end), columns, content).await;
    if let Some(CellAddress { row, column }) = emptied_cursor(sheet).await {
        let row = row.checked_sub(wanted.start).and_then(|row| rows.get_mut(row));
        row.and_then(|row| row.get_mut(column)).into_iter().for_each(String::clear);
    }
    let last_filled = rows.iter().rposition(|row| row.iter().any(|cell| !cell.is_empty()));
    let row_count = extent.count.max(last_filled.map_or(0, |last| wanted.start + last + 1));
    rows.truncate(row_count.saturating_sub(wanted.start));
    let column_count = width(&top).max(width(&rows)).max(least);
    rows.iter_mut().for_each(|row| row.truncate(column_count));
    let headers = (0..column_count.min(columns)).map(CellAddress::column_name).collect();
    Table { headers, rows, row_count, column_count, drawn: None, open_ended: extent.is_open_ended }
}
