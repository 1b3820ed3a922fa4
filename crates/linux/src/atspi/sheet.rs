//! Spreadsheets, which claim a million rows and do not tell which are in use.

use std::ops::Range;

use desktop::{Abilities, CellAddress, Node, Role, Scope, States, Table, Tree};
use futures_util::future::{LocalBoxFuture, join_all};
use futures_util::{FutureExt as _, join};

use super::basic::BasicProperties;
use super::element::{Element, Part};
use super::object::{Answer, Object, TEXT};
use super::sheet_extent::{self, Columns};
use super::table;
use super::vocabulary::State;

pub const ROW_LIMIT: usize = 1 << 20;

/// How many of the first columns are searched for the row count in a tree.
pub const KEY_COLUMNS: usize = 3;

/// Whether a table that claims `row_count` rows is a sheet.
pub fn is_sheet(row_count: usize) -> bool {
    row_count == ROW_LIMIT || row_count == ROW_LIMIT * 16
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
        tree.walk(Tree::ROOT).filter(|&index| tree[index].is(States::VIRTUAL_ITEMS)).collect();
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
    let last_filled = rows.iter().rposition(|row| row.iter().any(|cell| !cell.is_empty()));
    let row_count = extent.count.max(last_filled.map_or(0, |last| wanted.start + last + 1));
    rows.truncate(row_count.saturating_sub(wanted.start));
    let column_count = width(&top).max(width(&rows)).max(least);
    rows.iter_mut().for_each(|row| row.truncate(column_count));
    let headers = (0..column_count.min(columns)).map(CellAddress::column_name).collect();
    Table { headers, rows, row_count, column_count, drawn: None, open_ended: extent.is_open_ended }
}
