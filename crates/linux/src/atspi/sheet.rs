//! Spreadsheets, which claim a million rows and do not tell which are in use.

use std::ops::Range;

use desktop::Table;
use futures_util::future::join_all;
use futures_util::join;

use super::object::{Object, TEXT};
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

async fn content(cell: &Object) -> String {
    cell.call(TEXT, "GetText", &(0, -1)).await.unwrap_or_default()
}

/// Hundreds of empty cells would drown the rest, so only the one with the cursor is listed.
pub async fn is_worth_a_line(cell: &Object) -> bool {
    !content(cell).await.is_empty()
        || cell.state().await.is_ok_and(|state| state.contains(State::FOCUSED))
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
        let strides = (0..GAP).chain((3..20).map(|power| 1 << power));
        let probes: Vec<_> = strides.map(|s| count + s).filter(|&row| row < ROW_LIMIT).collect();
        let used = join_all(probes.iter().map(|&row| is_used(row))).await;
        let Some(last) = used.iter().rposition(|&used| used) else { return count };
        let (mut low, mut high) = (probes[last], *probes.get(last + 1).unwrap_or(&ROW_LIMIT));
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
    Table { headers: (0..column_count).map(column_name).collect(), rows, row_count, column_count }
}

#[cfg(test)]
mod tests {
    use futures_util::FutureExt as _;

    use super::*;

    #[test]
    fn a_cell_name_gives_its_place() {
        for column in [0, 25, 26, 701, 702, 16_383] {
            assert_eq!(place(&format!("{}7", column_name(column))), Some((6, column)));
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
