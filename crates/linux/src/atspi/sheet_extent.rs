//! How much of a sheet is in use.
//!
//! A sheet does not say, but each of its scroll bars ends one screenful after the data or after
//! the view, whichever is further.

use std::ops::Range;

use desktop::Table;
use futures_util::future::join_all;

use super::object::Object;
use super::sheet::{ROW_LIMIT, content};
use super::{scroll, table};

/// How many rows after the last one found have to be empty, where there is no better clue.
const GAP: usize = 8;

/// By how much the count of the rows or columns in view may be off.
const SLACK: usize = 2;

/// The most empty rows that are searched one by one.
const SCAN_LIMIT: usize = 120;

pub struct Rows {
    pub count: usize,
    pub is_open_ended: bool,
}

/// Bounds on the number of columns in use.
pub struct Columns {
    pub least: usize,
    pub most: usize,
}

/// What a scroll bar says of the data along its axis.
struct Clue {
    /// The data goes no further than this.
    end: usize,
    /// Whether it goes about that far, and is not merely in view.
    is_reached: bool,
    first_in_view: usize,
}

async fn clue(sheet: &Object, horizontal: bool) -> Option<Clue> {
    let [first, last] = table::corners(sheet, sheet.extents().await, true).await;
    let along = |(row, column): (usize, usize)| if horizontal { column } else { row };
    let (first_in_view, end_of_view) = (along(first?), along(last?));
    let pane = sheet.parent().await.ok()?.parent().await.ok()?;
    let bar = scroll::bars(&pane).await.into_iter().find(|bar| bar.horizontal == horizontal)?;
    let end = (bar.range.max as usize).saturating_sub(end_of_view.saturating_sub(first_in_view));
    Some(Clue {
        end: end.max(end_of_view) + SLACK,
        is_reached: end > end_of_view + SLACK,
        first_in_view,
    })
}

pub async fn columns(sheet: &Object) -> Columns {
    let Some(clue) = clue(sheet, true).await else {
        return Columns { least: 0, most: Table::COLUMN_LIMIT };
    };
    let least = if clue.is_reached { clue.end - SLACK } else { 0 };
    Columns { least, most: clue.end }
}

/// Looks for the last row with something in `columns`. Unless it `scans`, the rows in view are left
/// to the caller.
pub async fn rows(sheet: &Object, columns: Range<usize>, scans: bool) -> Rows {
    let is_used = async |row| {
        let cells = columns.clone().map(|column| async move {
            Some(content(&table::cell(sheet, row, column).await.ok()?).await)
        });
        join_all(cells).await.into_iter().flatten().any(|text| !text.is_empty())
    };
    let last_among = async |rows: Range<usize>| {
        for row in rows.rev() {
            if is_used(row).await {
                return Some(row + 1);
            }
        }
        None
    };
    match clue(sheet, false).await {
        Some(Clue { end, is_reached: true, .. }) => {
            let found = last_among(end - 2 * SLACK..end).await;
            Rows { count: found.unwrap_or(end - SLACK), is_open_ended: false }
        }
        Some(Clue { end, .. }) if scans && end <= SCAN_LIMIT => {
            Rows { count: last_among(0..end).await.unwrap_or(0), is_open_ended: false }
        }
        clue => {
            let count = last_used(&is_used).await;
            Rows {
                count,
                is_open_ended: clue.is_none_or(|clue| {
                    count < if scans { clue.end - 2 * SLACK } else { clue.first_in_view }
                }),
            }
        }
    }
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

#[cfg(test)]
mod tests {
    use futures_util::FutureExt as _;

    use super::*;

    #[test]
    fn the_last_row_is_found_past_short_gaps() {
        for count in [0, 1, 9, 2_000, 65_537, ROW_LIMIT] {
            let is_used = async |row| row + 1 == count || (row < count && row % 16 > 4);
            assert_eq!(last_used(is_used).now_or_never(), Some(count));
        }
    }
}
