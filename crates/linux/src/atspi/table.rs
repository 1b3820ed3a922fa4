//! Tables, trees and lists that are read by row and column.

use std::ops::Range;

use desktop::{CellAddress, Cells, Node, Point, Rect, Role, Table};
use futures_util::future::join_all;
use futures_util::{StreamExt as _, join, stream, try_join};

use super::basic::when;
use super::element::{Element, Part};
use super::object::{Answer, Fault, Object, TABLE, wire};
use super::{sheet, text};

/// Up to this many cells, each one is asked where it is.
pub const FEW: usize = 100;

/// No row is lower than this, which bounds how many fit in a view.
const LEAST_ROW_HEIGHT: usize = 10;

/// How many rows are fetched at once.
const ROWS_IN_FLIGHT: usize = 16;

pub async fn cell(table: &Object, row: usize, column: usize) -> Answer<Object> {
    table.cell(row, column).await
}

/// Its rows and columns.
async fn size(table: &Object) -> Answer<(usize, usize)> {
    try_join!(table.count(TABLE, "NRows"), table.count(TABLE, "NColumns"))
}

/// How many rows a page says that a table has, when it has drawn fewer.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Claim {
    Rows(usize),
    Unknown,
}

impl Claim {
    pub fn count(self) -> Option<usize> {
        if let Self::Rows(count) = self { Some(count) } else { None }
    }
}

/// The table's `aria-rowcount`, if that says more than the `drawn` rows do.
pub async fn claimed_rows(table: &Object, drawn: usize) -> Option<Claim> {
    let attributes = when(table.toolkit().is_browser(), table.attributes()).await?;
    match usize::try_from(attributes.get("rowcount")?.parse::<i64>().ok()?) {
        Ok(count) => (count > drawn).then_some(Claim::Rows(count)),
        Err(_) => Some(Claim::Unknown),
    }
}

/// The `aria-rowindex` of a drawn row, counted from 0.
async fn claimed_index(table: &Object, row: usize) -> Option<usize> {
    let cell = cell(table, row, 0).await.ok()?;
    let (own, parent) = join!(cell.attributes(), cell.parent());
    let attributes =
        if own.contains_key("rowindex") { own } else { parent.ok()?.attributes().await };
    attributes.get("rowindex")?.parse::<usize>().ok()?.checked_sub(1)
}

/// The row and column of a cell.
pub async fn position(table: &Object, cell: &Object) -> Answer<(usize, usize)> {
    let index = cell.index_in_parent().await?;
    let (row, column): (i32, i32) = try_join!(
        table.call(TABLE, "GetRowAtIndex", &index),
        table.call(TABLE, "GetColumnAtIndex", &index),
    )?;
    row.try_into().ok().zip(column.try_into().ok()).ok_or(Fault::Refused)
}

/// The row and column of the cells at the top left and the bottom right of `view`.
pub async fn corners(table: &Object, view: Rect, is_sheet: bool) -> [Option<(usize, usize)>; 2] {
    let corner = |x: i32, y: i32, dx: i32, dy: i32| async move {
        // Headers, borders and scroll bars take up an unknown margin.
        for (across, down) in [(2, 2), (8, 14), (24, 30), (48, 44), (96, 64)] {
            let point = Point::new(x.saturating_add(dx * across), y.saturating_add(dy * down));
            if let Ok(cell) = table.at(point).await
                && cell != *table
                && let Ok(place) = place_of(table, &cell, is_sheet).await
            {
                return Some(place);
            }
        }
        None
    };
    join!(corner(view.left, view.top, 1, 1), corner(view.right, view.bottom, -1, -1)).into()
}

/// The headers and cells that may be in `view`. Cells out of view have no place to compare, so the
/// range is found by asking what lies near each corner.
pub async fn cells_in_view(table: &Object, view: Rect) -> Answer<Vec<Element>> {
    let (row_count, column_count) = size(table).await?;
    let is_sheet = sheet::is_sheet(row_count);
    let [first, last] = corners(table, view, is_sheet).await;
    let (top, left) = first.unwrap_or_default();
    let fitting = usize::try_from(view.height()).unwrap_or(0).min(10_000) / LEAST_ROW_HEIGHT;
    let (bottom, right) = last.unwrap_or((top + fitting, left + Table::COLUMN_LIMIT));
    let margin = if is_sheet { 0 } else { 2 };
    let rows = top.saturating_sub(margin)..row_count.min(bottom.min(top + fitting) + margin + 1);
    let columns = left.saturating_sub(margin)..column_count.min(right + margin + 1);
    let places = rows.flat_map(|row| columns.clone().map(move |column| (row, column)));
    if is_sheet {
        let part = |(row, column)| Part::Cell { row, column };
        return Ok(places.map(|at| Element { object: table.clone(), part: part(at) }).collect());
    }
    let (headers, cells) = join!(
        join_all(columns.clone().map(|column| header(table, column))),
        join_all(places.map(|(row, column)| cell(table, row, column))),
    );
    Ok(headers.into_iter().chain(cells).flatten().map(Element::from).collect())
}

async fn place_of(table: &Object, cell: &Object, is_sheet: bool) -> Answer<(usize, usize)> {
    // A sheet has more cells than an index can count.
    if is_sheet {
        return CellAddress::parse(&cell.name().await)
            .map(|at| (at.row, at.column))
            .ok_or(Fault::Refused);
    }
    position(table, cell).await
}

async fn header(table: &Object, column: usize) -> Answer<Object> {
    table.follow(TABLE, "GetColumnHeader", &wire(column)).await
}

/// The text of the `wanted` rows.
pub async fn read(table: &Object, wanted: Cells) -> Answer<Table> {
    let wanted = wanted.rows;
    let (row_count, column_count) = size(table).await?;
    if sheet::is_sheet(row_count) {
        return Ok(sheet::read(table, wanted).await);
    }
    let columns = column_count.min(Table::COLUMN_LIMIT);
    let headers = (0..columns)
        .map(|column| async move { Some(header(table, column).await.ok()?.name().await) });
    let mut headers: Vec<_> =
        join_all(headers).await.into_iter().map(Option::unwrap_or_default).collect();
    // A page counts its header row among the rows.
    let corner = async { cell(table, 0, columns.saturating_sub(1)).await?.kind().await };
    let skipped = usize::from(corner.await.is_ok_and(|kind| kind.role() == Role::HeaderItem));
    if headers.iter().all(String::is_empty) {
        headers = rows(table, 0..skipped, columns, cell_text).await.pop().unwrap_or_default();
    }
    let held = row_count.saturating_sub(skipped);
    let claim = claimed_rows(table, row_count).await;
    let first = when(claim.is_some(), claimed_index(table, skipped))
        .await
        .flatten()
        .map_or(0, |index| index.saturating_sub(skipped));
    let [start, end] = [wanted.start, wanted.end.max(first + wanted.len())]
        .map(|row| row.saturating_sub(first).saturating_add(skipped));
    Ok(Table {
        headers,
        rows: rows(table, start..end.min(row_count), columns, cell_text).await,
        row_count: claim.and_then(Claim::count).map_or(first + held, |count| count - skipped),
        column_count,
        drawn: claim.map(|_| first..first + held),
        open_ended: claim == Some(Claim::Unknown),
    })
}

/// What `text_of` gives for each of the first `columns` cells in the `wanted` rows.
pub async fn rows(
    table: &Object,
    wanted: Range<usize>,
    columns: usize,
    text_of: impl AsyncFn(&Object) -> String,
) -> Vec<Vec<String>> {
    let text_of = &text_of;
    let row = |row| {
        join_all((0..columns).map(move |column| async move {
            match cell(table, row, column).await {
                Ok(cell) => text_of(&cell).await,
                Err(_) => String::new(),
            }
        }))
    };
    stream::iter(wanted).map(row).buffered(ROWS_IN_FLIGHT).collect().await
}

/// A cell that holds paragraphs is named by its address, which is not its text.
async fn cell_text(cell: &Object) -> String {
    match text::whole(cell, Node::VALUE_LIMIT + 1).await {
        Ok(text) if !text.is_empty() => text,
        Ok(text) if !cell.toolkit().is_browser() && cell.child_count().await > 0 => text,
        _ => cell.name().await,
    }
}
