//! Tables, grids and lists, by rows.

use std::ops::Range;

use desktop::{Code, Result, Role, Scope, Table};

use super::Page;
use super::read::window_view;
use crate::locate::{self, Found, Need};
use crate::model::view::{Element, View};
use crate::text::quoted;
use crate::{CallContext, Locator};

const DEFAULT_ROWS: usize = 50;
const ROW_LIMIT: usize = 1_000;

/// Some rows of the table that `locator` names, or of the only one in its window.
pub fn read_table(context: &CallContext, locator: &Locator, page: Page) -> Result<String> {
    let found = match locator.by {
        Some(_) => locate::element(context, locator, Need::Present)?,
        None => only_table(context, locator)?,
    };
    let rows =
        page.offset..page.offset.saturating_add(page.limit.unwrap_or(DEFAULT_ROWS).min(ROW_LIMIT));
    let accessibility = &context.backend.accessibility;
    let table =
        match accessibility.table(&found.element.id(), rows.clone().into(), context.deadline()) {
            Err(error) if error.code == Code::Unsupported => from_children(context, &found, rows)?,
            table => table?,
        };
    page.check(table.row_count, "rows")?;

    let mut lines = vec![format!(
        "{}: {} rows, {} columns",
        found.element.title(),
        table.row_count,
        table.column_count
    )];
    if table.column_count > Table::COLUMN_LIMIT {
        lines[0] += &format!(" (the first {} are read)", Table::COLUMN_LIMIT);
    }
    if table.headers.iter().any(|header| !header.is_empty()) {
        lines.push(format!("Headers: {}", cells(&table.headers)));
    }
    let numbered = table
        .rows
        .iter()
        .zip(page.offset + 1..)
        .map(|(row, number)| format!("{number}: {}", cells(row)));
    let rows = page.fill(numbered, String::len);
    let more = page.more(rows.len(), table.row_count, "rows");
    Ok(lines.into_iter().chain(rows).chain(more).collect::<Vec<_>>().join("\n"))
}

/// A JSON array, without the empty cells at its end.
fn cells(row: &[String]) -> String {
    let used = row.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1);
    format!("[{}]", row[..used].iter().map(|cell| quoted(cell)).collect::<Vec<_>>().join(","))
}

fn only_table(context: &CallContext, locator: &Locator) -> Result<Found> {
    let view = window_view(context, locator)?;
    let collections =
        || view.elements.iter().filter(|each| each.is_collection() && each.visible.is_some());
    // A tree beside a list is there to navigate, as a list beside a table is.
    let rank = |each: &&Element| match each.node.role {
        Role::Table | Role::DataGrid => 0,
        Role::Tree => 2,
        _ => 1,
    };
    let best = collections().map(|each| rank(&each)).min();
    match &collections().filter(|each| Some(rank(each)) == best).collect::<Vec<_>>()[..] {
        [only] => Ok(Found { window: view.window.clone(), element: (*only).clone(), view: None }),
        [] => Err(Code::NotFound.because("that window shows no table or list")),
        several => Err(Code::Ambiguous
            .because("that window shows several tables; give one's `label`")
            .with(
                "candidates",
                several.iter().map(|each| context.show(each).to_string()).collect::<Vec<_>>(),
            )),
    }
}

/// For a list or tree with no table interface: each item is a row, and what it holds are its cells.
fn from_children(
    context: &CallContext,
    Found { window, element, .. }: &Found,
    rows: Range<usize>,
) -> Result<Table> {
    let view = context.reader.part(window, Some(&element.node.key), Scope::Everything)?;
    let is_row = |each: &Element| {
        matches!(each.node.role, Role::Row | Role::ListItem | Role::TreeItem | Role::DataItem)
    };
    let is_outermost = |at: usize| {
        view.elements[at].node.role == Role::TreeItem || !view.ancestors(at).any(is_row)
    };
    let positions: Vec<_> = (1..view.elements.len())
        .filter(|&at| is_row(&view.elements[at]) && is_outermost(at))
        .collect();
    if positions.is_empty() && !element.is_collection() {
        return Err(
            Code::Unsupported.because(format!("{} is not a table or list", element.title()))
        );
    }
    let headers = view.elements.iter().filter(|each| each.node.role == Role::HeaderItem);
    let rows: Vec<_> =
        positions.iter().take(rows.end).skip(rows.start).map(|&at| row_cells(&view, at)).collect();
    Ok(Table {
        headers: headers.map(|header| header.name.clone()).collect(),
        column_count: rows.iter().map(Vec::len).max().unwrap_or_default(),
        row_count: element.node.row_count.unwrap_or(positions.len()),
        rows,
        ..Table::default()
    })
}

fn row_cells(view: &View, row: usize) -> Vec<String> {
    let inside = || view.elements[view.inside(row)].iter();
    let mut cells: Vec<_> = inside().filter(|each| each.node.role == Role::Cell).collect();
    if cells.is_empty() && view.elements[row].node.role != Role::TreeItem {
        cells = inside().filter(|each| !each.name.is_empty()).collect();
    }
    if cells.is_empty() {
        cells.push(&view.elements[row]);
    }
    cells.iter().take(Table::COLUMN_LIMIT).map(|cell| cell.name.clone()).collect()
}
