//! Spreadsheets, which claim a million rows and do not tell which are in use.

use std::ops::Range;

use desktop::{Abilities, Node, Role, Scope, States, Table};
use futures_util::future::{LocalBoxFuture, join_all};
use futures_util::{FutureExt as _, join};

use super::basic::BasicProperties;
use super::element::{Element, Part};
use super::object::{Answer, Object, TEXT};
use super::table;
use super::vocabulary::State;

const ROW_LIMIT: usize = 1 << 20;

/// How many of the first columns are searched for the row count in a tree.
pub const KEY_COLUMNS: usize = 3;

/// How many of the first rows are searched for the columns in use.
const KEY_ROWS: usize = 4;

/// How many rows after the last one found have to be empty.
const GAP: usize = 8;

/// Whether a table that claims `row_count` rows is a sheet.
pub fn is_sheet(row_count: usize) -> bool {
    row_count == ROW_LIMIT || row_count == ROW_LIMIT * 16
}

/// The zero-based row and column of a cell called `B7`, or `Cell B7` by older versions.
pub fn place(name: &str) -> Option<(usize, usize)> {
    let name = name.split_whitespace().last()?.replace('$', "");
    let (letters, digits) = name.split_at(name.find(|c: char| !c.is_ascii_alphabetic())?);
    if letters.len() > 3 || !digits.bytes().all(|digit| digit.is_ascii_digit()) {
        return None;
    }
    let value = |letter: u8| usize::from(letter.to_ascii_uppercase() - b'A') + 1;
    let column = letters.bytes().fold(0, |column, letter| column * 26 + value(letter));
    Some((digits.parse::<usize>().ok()?.checked_sub(1)?, column.checked_sub(1)?))
}

fn column_name(column: usize) -> String {
    let mut name = (column / 26).checked_sub(1).map(column_name).unwrap_or_default();
    name.extend(('A'..='Z').nth(column % 26));
    name
}

pub fn cell_name(row: usize, column: usize) -> String {
    format!("{}{}", column_name(column), row + 1)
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
                place(address.split(':').next()?).map(|_| basic.object)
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

async fn content(cell: &Object) -> String {
    cell.call(TEXT, "GetText", &(0, -1)).await.unwrap_or_default()
}

/// The node of the cell at `row` and `column`, but for its bounds, and the object that it is now.
pub async fn node(sheet: &Object, row: usize, column: usize) -> Answer<(Node, Object)> {
    let cell = table::cell(sheet, row, column).await?;
    let (text, state) = join!(content(&cell), cell.state());
    let state = state?;
    let key = Element { object: sheet.clone(), part: Part::Cell { row, column } }.key();
    let mut node = Node::new(key, Role::Cell);
    node.name = cell_name(row, column);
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

/// The number of the last row that has something in one of `columns`.
pub async fn used_rows(sheet: &Object, columns: Range<usize>) -> usize {
    let is_used = async |row| {
        for column in columns.clone() {
            if let Ok(cell) = table::cell(sheet, row, column).await
                && !content(&cell).await.is_empty()
            {
                return true;
            }
        }
        false
    };
    last_used(is_used).await
}

/// Doubles its stride to pass the end of the data, halves its way back, and goes on from there if
/// that was only a gap.
async fn last_used(is_used: impl AsyncFn(usize) -> bool) -> usize {
    let mut count = 0;
    loop {
        // The time that LibreOffice takes over a cell grows with its row.
        let reach = count.max(512) * 4;
        let strides = (0..GAP).chain((3..20).map(|power| 1 << power).filter(|&s| s <= reach));
        let probes: Vec<_> = strides.map(|s| count + s).filter(|&row| row < ROW_LIMIT).collect();
        let used = join_all(probes.iter().map(|&row| is_used(row))).await;
        let Some(last) = used.iter().rposition(|&used| used) else { return count };
        let (mut low, mut high) = (probes[last], *probes.get(last + 1).unwrap_or(&probes[last]));
        while high - low > 1 {
            let middle = low.midpoint(high);
            if is_used(middle).await { low = middle } else { high = middle }
        }
        count = low + 1;
    }
}

/// The `wanted` rows of the part that is in use, under the columns' letters.
pub async fn read(sheet: &Object, wanted: Range<usize>) -> Table {
    let width = |rows: &[Vec<String>]| {
        let last = rows.iter().filter_map(|row| row.iter().rposition(|cell| !cell.is_empty()));
        last.max().map_or(0, |column| column + 1)
    };
    let sample = wanted.start.min(ROW_LIMIT - 1);
    let (top, here) = join!(
        table::rows(sheet, 0..KEY_ROWS, Table::COLUMN_LIMIT, content),
        table::rows(sheet, sample..sample + 1, Table::COLUMN_LIMIT, content),
    );
    let known_width = width(&top).max(width(&here));
    // A few more columns are read, for a total or a note beside the data.
    let columns = (known_width + KEY_COLUMNS).min(Table::COLUMN_LIMIT);
    let found = if width(&here) > 0 { sample + 1 } else { 0 };
    let row_count = used_rows(sheet, 0..columns).await.max(found);
    let mut rows =
        table::rows(sheet, wanted.start..wanted.end.min(row_count), columns, content).await;
    let column_count = known_width.max(width(&rows));
    rows.iter_mut().for_each(|row| row.truncate(column_count));
    Table {
        headers: (0..column_count).map(column_name).collect(),
        rows,
        row_count,
        column_count,
        ..Table::default()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cell_name_gives_its_place() {
        for column in [0, 25, 26, 701, 702, 16_383] {
            assert_eq!(place(&cell_name(6, column)), Some((6, column)));
        }
        assert_eq!(place("Cell $b$1500"), Some((1499, 1)));
        for name in ["", "B", "7", "B0", "B+7", "Total7", "é7"] {
            assert_eq!(place(name), None, "{name}");
        }
    }

    #[test]
    fn the_last_row_is_found_past_short_gaps() {
        for count in [0, 1, 9, 2_000, 65_537, ROW_LIMIT] {
            let is_used = async |row| row + 1 == count || (row < count && row % 16 > 4);
            assert_eq!(last_used(is_used).now_or_never(), Some(count));
        }
    }
}
