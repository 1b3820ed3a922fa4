//! Ranges of a sheet: what they show, their formulas, and which is selected.

use desktop::{CellAddress, CellPart, CellRange, Code, Result};

use super::{Page, table};
use crate::locate::Found;
use crate::locate::sheet::{Block, sheet_of};
use crate::model::cells::{CELL_LIMIT, check_size};
use crate::model::observation::{Rows, SelectedText};
use crate::{CallContext, Locator};

/// The formulas of a cell, a range, or all of a sheet that is in use. Other cells give what they show.
pub fn read_formulas(context: &CallContext, locator: &Locator, page: Page) -> Result<Rows> {
    let part = CellPart::Formula { may_move: context.may_scroll() };
    if let Some(block) = Block::named(context, locator)? {
        return rows(context, &block, part, page);
    }
    let found = table::named_or_only(context, locator)?;
    if let Some(cell) = Block::of_cell(&found) {
        return rows(context, &cell, part, page);
    }
    let title = found.element.title();
    let no_sheet =
        || Code::Unsupported.because(format!("{title} is no sheet, so it has no formulas"));
    let (used, is_all) = Block::in_use(context, sheet_of(&found).ok_or_else(no_sheet)?)?;
    let page = Page { limit: page.limit.or(Some(table::DEFAULT_ROWS)), ..page };
    Ok(Rows { open_ended: !is_all, ..rows(context, &used, part, page)? })
}

pub(super) fn rows(
    context: &CallContext,
    block: &Block,
    part: CellPart,
    page: Page,
) -> Result<Rows> {
    let (range, width) = (block.range, block.range.width());
    let page = page.within(range.height(), "rows")?;
    let wanted = block.rows(page.offset, page.limit.unwrap_or(usize::MAX));
    check_size(wanted.range)?;
    let rows = table::fill(page, wanted.read(context, part)?.chunks(width));
    Ok(Rows {
        element: block.title(),
        row_count: range.height(),
        open_ended: false,
        column_count: width,
        headers: range.columns().map(CellAddress::column_name).collect(),
        first_row: wanted.range.first.row + 1,
        rest: page.rest(rows.len(), range.height(), "rows"),
        rows,
        drawn: None,
    })
}

/// The address of what is selected in `sheet`, and then a line for each row, if the app tells.
pub(super) fn selection(
    context: &CallContext,
    sheet: Found,
    page: Page,
) -> Result<Option<SelectedText>> {
    let details = context.backend.accessibility.details(&sheet.element.id(), context.deadline())?;
    let Some(range) = details.selected_cells else { return Ok(None) };
    let block = Block { sheet, range };
    let text = match range.count() {
        0..=CELL_LIMIT => {
            format!("{range}\n{}", as_text(range, &block.read(context, CellPart::Shown)?))
        }
        _ => range.to_string(),
    };
    Ok(Some(SelectedText { element: block.title(), selection: page.of_text(&text, None)? }))
}

/// A line for each row, with a tab between cells.
pub(super) fn as_text(range: CellRange, cells: &[String]) -> String {
    let line = |row: &[String]| {
        row.iter().map(|cell| cell.replace(['\t', '\n', '\r'], " ")).collect::<Vec<_>>().join("\t")
    };
    cells.chunks(range.width()).map(line).collect::<Vec<_>>().join("\n")
}
