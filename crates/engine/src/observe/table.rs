//! Tables, grids and lists, by rows.

use std::collections::BTreeMap;
use std::ops::Range;

use desktop::{CellPart, Code, Result, Role, Scope, States, Table};

use super::Page;
use super::read::window_view;
use crate::locate::sheet::{Block, sheet_of};
use crate::locate::{self, Found, Need};
use crate::model::observation::Rows;
use crate::model::view::{Element, View};
use crate::text::shortened_to;
use crate::widget::pager::Pager;
use crate::{CallContext, Locator};

pub(super) const DEFAULT_ROWS: usize = 50;
const ROW_LIMIT: usize = 1_000;

/// The bytes that a cell takes in a reply besides its text.
const CELL_OVERHEAD: usize = 4;

/// Some rows of the table that `locator` names, or of the only one in its window.
pub fn read_table(context: &CallContext, locator: &Locator, page: Page) -> Result<Rows> {
    if let Some(block) = Block::named(context, locator)? {
        return super::sheet::rows(context, &block, CellPart::Shown, page);
    }
    let found = named_or_only(context, locator)?;
    let found =
        Some(&found).filter(|it| it.element.is_document()).and_then(sheet_of).unwrap_or(found);
    let page = match page.from_end {
        true => page.within(rows_of(context, &found, Page::new(0, Some(1)))?.row_count, "rows")?,
        false => page,
    };
    rows_of(context, &found, page)
}

fn rows_of(context: &CallContext, found: &Found, page: Page) -> Result<Rows> {
    let rows =
        page.offset..page.offset.saturating_add(page.limit.unwrap_or(DEFAULT_ROWS).min(ROW_LIMIT));
    let accessibility = &context.backend.accessibility;
    let deadline = context.now() + context.reader.reading_timeout();
    let table = match accessibility.table(&found.element.id(), rows.clone().into(), deadline) {
        Err(error) if error.code == Code::Unsupported => {
            from_children(context, found, rows.clone())?
        }
        table => table?,
    };
    let is_drawn = |drawn: &Range<usize>| {
        drawn.start <= rows.start && rows.end.min(table.row_count) <= drawn.end && !table.open_ended
    };
    let table = match table.drawn.as_ref().is_none_or(is_drawn) || !context.may_scroll() {
        true => table,
        false => by_scrolling(context, found, rows, table)?,
    };
    if !table.open_ended {
        page.within(table.row_count, "rows")?;
    }
    // A table that holds only what it has drawn starts at the first such row.
    let page = Page {
        offset: table.drawn.as_ref().map_or(page.offset, |drawn| page.offset.max(drawn.start)),
        ..page
    };
    let rows = fill(page, table.rows.iter().map(Vec::as_slice));
    let readable = table.drawn.as_ref().map_or(table.row_count, |drawn| drawn.end);
    Ok(Rows {
        element: found.element.title(),
        row_count: table.row_count,
        open_ended: table.open_ended,
        column_count: table.column_count,
        headers: cells(&table.headers),
        first_row: page.offset + 1,
        rest: page.rest(rows.len(), readable, "rows"),
        rows,
        drawn: table.drawn.map(|drawn| [drawn.start + 1, drawn.end]),
    })
}

/// The `wanted` rows of a table that has `drawn` only some. It stays as it is if its rows do not
/// tell their places.
fn by_scrolling(
    context: &CallContext,
    list: &Found,
    wanted: Range<usize>,
    drawn: Table,
) -> Result<Table> {
    let end = if drawn.open_ended { wanted.end } else { wanted.end.min(drawn.row_count) };
    let mut pager = Pager::new(context, list.clone())?;
    let (mut rows, mut is_at_end) = (BTreeMap::new(), false);
    let mut collect = || -> Result<()> {
        pager.approach(wanted.start as f64, |view| {
            Ok(placed_rows(context, view).into_keys().map(|it| it as f64).collect())
        })?;
        loop {
            let placed = placed_rows(context, &pager.view);
            let first = placed.keys().next().copied();
            let count = rows.len();
            rows.extend(
                placed.into_iter().map(|(place, row)| (place, row_cells(&pager.view, row))),
            );
            let Some(missing) = (wanted.start..end).find(|place| !rows.contains_key(place)) else {
                return Ok(());
            };
            let direction = if first.is_some_and(|first| missing < first) { -1 } else { 1 };
            is_at_end = !pager.turn_on(direction)?;
            if is_at_end || rows.len() == count && first == Some(0) {
                return Ok(());
            }
        }
    };
    let collected = collect();
    pager.put_back();
    collected.or_else(|error| {
        if matches!(error.code, Code::Timeout | Code::Unsupported) { Ok(()) } else { Err(error) }
    })?;
    let known = rows.keys().next_back().map_or(0, |last| last + 1);
    let rows: Vec<_> = (wanted.start..end).map_while(|place| rows.remove(&place)).collect();
    Ok(
        match rows.len() > drawn.rows.len()
            || !rows.is_empty()
                && drawn.drawn.as_ref().is_some_and(|it| !it.contains(&wanted.start))
        {
            true if drawn.open_ended => {
                Table { rows, row_count: known, drawn: None, open_ended: !is_at_end, ..drawn }
            }
            true => Table { rows, drawn: None, ..drawn },
            false => drawn,
        },
    )
}

/// The position in `view` of each row of data, by its place in the whole list.
fn placed_rows(context: &CallContext, view: &View) -> BTreeMap<usize, usize> {
    let rows = row_positions(view);
    let has = |row: usize, role| view.parts_of(row).any(|part| part.node.role == role);
    let headers =
        rows.iter().filter(|&&row| has(row, Role::HeaderItem) && !has(row, Role::Cell)).count();
    let place = |(index, &row): (usize, &usize)| {
        let details =
            context.backend.accessibility.details(&view.elements[row].id(), context.deadline());
        // Chromium tells a place only where it differs from that among the drawn rows.
        Some((details.ok()?.position.unwrap_or(index).checked_sub(headers)?, row))
    };
    rows.iter().enumerate().filter_map(place).collect()
}

fn row_positions(view: &View) -> Vec<usize> {
    let is_outermost = |at: usize| {
        view.elements[at].node.role == Role::TreeItem || !view.ancestors(at).any(Element::is_row)
    };
    (1..view.elements.len()).filter(|&at| view.elements[at].is_row() && is_outermost(at)).collect()
}

/// As many of `rows` as `page` and one reply hold.
pub(super) fn fill<'a>(page: Page, rows: impl Iterator<Item = &'a [String]>) -> Vec<Vec<String>> {
    page.fill(rows.map(cells), |row| {
        row.iter().map(|cell| cell.len() + CELL_OVERHEAD).sum::<usize>() + CELL_OVERHEAD
    })
}

/// Without the empty cells at its end.
fn cells(row: &[String]) -> Vec<String> {
    let used = row.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1);
    row[..used].iter().map(|cell| shortened_to(cell, Table::CELL_LIMIT)).collect()
}

/// The element that `locator` names, or else the only table in its window.
pub(super) fn named_or_only(context: &CallContext, locator: &Locator) -> Result<Found> {
    if locator.by.is_some() {
        return locate::element(context, locator, Need::Present);
    }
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
        [only] => Ok(Found::in_view(&view, only)),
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
    let positions = row_positions(&view);
    if positions.is_empty() && !element.is_collection() {
        return Err(
            Code::Unsupported.because(format!("{} is not a table or list", element.title()))
        );
    }
    let headers = view.elements.iter().filter(|each| each.node.role == Role::HeaderItem);
    let is_grid = matches!(element.node.role, Role::Table | Role::DataGrid) && !element.in_page;
    if is_grid
        && positions.is_empty()
        && headers.clone().next().is_none()
        && element.node.row_count.is_none()
    {
        return Err(Code::Unsupported.because(format!(
            "{} tells of no rows or columns, so it cannot be read; Read mode=ocr shows what it draws",
            element.title()
        )));
    }
    let rows: Vec<_> =
        positions.iter().take(rows.end).skip(rows.start).map(|&at| row_cells(&view, at)).collect();
    let (row_count, is_partial) =
        (element.node.row_count.unwrap_or(positions.len()), element.node.is(States::PARTIAL));
    Ok(Table {
        headers: headers.map(|header| header.name.clone()).collect(),
        column_count: rows.iter().map(Vec::len).max().unwrap_or_default(),
        row_count,
        rows,
        drawn: (is_partial || row_count > positions.len()).then_some(0..positions.len()),
        open_ended: view.gap.is_some()
            || element.node.is(States::OPEN_ENDED)
            || is_partial && element.node.row_count.is_none(),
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
    let text = |cell: &&Element| {
        cell.node.value.clone().filter(|_| cell.is_cell()).unwrap_or_else(|| cell.name.clone())
    };
    cells.iter().take(Table::COLUMN_LIMIT).map(text).collect()
}
