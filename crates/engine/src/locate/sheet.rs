//! The cells of a sheet, most of which are in no tree.

use std::sync::Arc;

use desktop::{CellAddress, CellPart, CellRange, Code, Result, States, Table};

use super::{By, Found, Locator, Need};
use crate::model::cells::CELL_LIMIT;
use crate::model::summary::ElementName;
use crate::model::view::{Element, View};
use crate::text::{loose, mentions};
use crate::{CallContext, Target};

/// The most cells that are searched for some words.
const SEARCH_LIMIT: usize = 10 * CELL_LIMIT;

/// A range of one sheet.
pub(crate) struct Block {
    pub sheet: Found,
    pub range: CellRange,
}

impl Block {
    /// The range of several cells that `locator` names, if it names one.
    pub fn named(context: &CallContext, locator: &Locator) -> Result<Option<Self>> {
        let Some(By::Target(target)) = &locator.by else { return Ok(None) };
        let Some(range) = target.cells().filter(|range| range.count() > 1) else { return Ok(None) };
        let by = Some(By::Target(target.renamed(range.first.to_string())));
        let first = super::element(context, &Locator { by, ..locator.clone() }, Need::Present)?;
        let no_sheet = || Code::Unsupported.because("only a sheet has ranges; name one cell");
        Ok(Some(Self { range, ..Self::of_cell(&first).ok_or_else(no_sheet)? }))
    }

    pub fn of_cell(cell: &Found) -> Option<Self> {
        Some(Self { range: cell.element.address()?.into(), sheet: sheet_of(cell)? })
    }

    /// The part of `sheet` that is in use, and whether that is known to be all.
    pub fn in_use(context: &CallContext, sheet: Found) -> Result<(Self, bool)> {
        let Table { row_count, column_count, open_ended, .. } = context
            .backend
            .accessibility
            .table(&sheet.element.id(), (0..USED_WIDTH_ROWS).into(), context.long_deadline())?;
        let range = CellRange::sized(CellAddress { row: 0, column: 0 }, row_count, column_count);
        Ok((Self { sheet, range }, !open_ended))
    }

    pub fn title(&self) -> ElementName {
        ElementName { label: None, role: desktop::Role::Cell, name: self.range.to_string() }
    }

    /// Row by row.
    pub fn read(&self, context: &CallContext, part: CellPart) -> Result<Vec<String>> {
        let id = self.sheet.element.id();
        context.backend.accessibility.cells(&id, self.range, part, context.long_deadline())
    }

    /// Its rows after the first `skipped`: up to `most`, and no more than one call takes.
    pub fn rows(&self, skipped: usize, most: usize) -> Self {
        let (width, left) = (self.range.width(), self.range.height() - skipped);
        let first = CellAddress { row: self.range.first.row + skipped, ..self.range.first };
        let range = CellRange::sized(first, left.min(most).min(CELL_LIMIT / width), width);
        Self { sheet: self.sheet.clone(), range }
    }
}

/// A sheet's width is judged by this many rows.
const USED_WIDTH_ROWS: usize = 50;

/// The sheet that `found` is, is in, or holds.
pub(crate) fn sheet_of(found: &Found) -> Option<Found> {
    let is_sheet = |element: &&Element| element.node.is(States::SHEET);
    if is_sheet(&&found.element) {
        return Some(found.clone());
    }
    let view = found.view.as_ref()?;
    let in_window =
        || view.elements.iter().find(is_sheet).filter(|_| found.element.address().is_some());
    let sheet = found.lineage().chain(found.descendants()).find(is_sheet).or_else(in_window)?;
    Some(Found::in_view(view, sheet))
}

/// The sheets in `view` that the outer steps of `target` allow.
pub(super) fn sheets(view: &Arc<View>, target: &Target) -> Vec<Found> {
    let containers = target.containers(view).into_iter().map(|at| &view.elements[at]);
    containers.filter(|it| it.node.is(States::SHEET)).map(|it| Found::in_view(view, it)).collect()
}

pub(crate) fn cell(context: &CallContext, sheet: &Found, address: CellAddress) -> Option<Found> {
    let (accessibility, name) = (&context.backend.accessibility, address.to_string());
    let node = accessibility.find_item(&sheet.element.id(), &name, context.deadline()).ok()??;
    Some(Found { element: Element::alone(&sheet.window, node, &name, false), ..sheet.clone() })
}

/// The cells of `sheet` that show `words`, or that hold them if a part will do, and whether all of
/// the sheet was searched.
pub(super) fn search(
    context: &CallContext,
    sheet: &Found,
    words: &str,
    is_part: bool,
) -> Result<(Vec<CellAddress>, bool)> {
    let ((used, is_all), end) = (Block::in_use(context, sheet.clone())?, context.long_deadline());
    let (mut found, mut done, whole) = (Vec::new(), 0, loose(words));
    while done < used.range.height() {
        context.check()?;
        if done * used.range.width() >= SEARCH_LIMIT || context.now() > end {
            return Ok((found, false));
        }
        let rows = used.rows(done, CELL_LIMIT / 10);
        let fits = |text: &str| if is_part { mentions(text, words) } else { loose(text) == whole };
        let cells = rows.range.cells().zip(rows.read(context, CellPart::Shown)?);
        found.extend(cells.filter(|(_, text)| fits(text)).map(|(address, _)| address));
        done += rows.range.height();
    }
    Ok((found, is_all))
}
