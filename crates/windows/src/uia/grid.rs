//! Tables, in one call a row where the provider has rows.

use std::collections::HashMap;
use std::ops::Range;

use desktop::{Cells, Code, Result, Table, Tree};
use windows::Win32::UI::Accessibility::{
    self as sys, IUIAutomationElement, IUIAutomationGridPattern, IUIAutomationScrollPattern,
    IUIAutomationTablePattern, TreeScope_Children,
};

use super::describe::Cached;
use super::{Automated, elements, items, optional};
use crate::accessibility::{Call, not_a_table};
use crate::com;

/// Gives the rows that were read by the deadline.
pub fn read(table: &Automated, wanted: &Cells, call: &Call) -> Result<Table> {
    let grid: IUIAutomationGridPattern =
        table.pattern(sys::UIA_GridPatternId, call)?.ok_or_else(not_a_table)?;
    let _position = ScrollPosition::keep(table, call)?;
    // SAFETY: the calls take no arguments.
    let size = com::read("read the table's size", call, || unsafe {
        Ok([grid.CurrentRowCount()?, grid.CurrentColumnCount()?])
    })?;
    let [row_count, column_count] = size.map(|count| usize::try_from(count).unwrap_or(0));
    let columns = wanted.columns_of(column_count);
    let headers = headers(table, &columns, call)?;
    let mut reader = RowReader {
        table,
        grid,
        columns,
        call,
        texts: HashMap::new(),
        last_row: None,
        has_rows: true,
    };

    let mut header_rows = 0;
    if row_count > 0 && !reader.columns.is_empty() {
        // WinForms' list view has a grid that gives no cells.
        let first = reader.brief_cell(0, reader.columns.start)?.ok_or_else(not_a_table)?;
        // Browsers count the headers as a row.
        let is_header = |header: &IUIAutomationElement| {
            Cached(&first).key().is_some_and(|key| Cached(header).key() == Some(key))
        };
        header_rows = usize::from(headers.first().is_some_and(is_header));
    }
    let (row_count, mut rows) = (row_count - header_rows, Vec::new());
    for row in wanted.rows_of(row_count) {
        match reader.row(row + header_rows) {
            Err(error) if error.code == Code::Unresponsive && !rows.is_empty() => break,
            cells => rows.push(cells?),
        }
    }
    let name = |header| Cached(header).words(sys::UIA_NamePropertyId).unwrap_or_default();
    Ok(Table {
        headers: headers.iter().map(name).collect(),
        rows,
        row_count,
        column_count,
        ..Table::default()
    })
}

fn headers(
    table: &Automated,
    columns: &Range<usize>,
    call: &Call,
) -> Result<Vec<IUIAutomationElement>> {
    let titled = table.pattern::<IUIAutomationTablePattern>(sys::UIA_TablePatternId, call)?;
    // SAFETY: the call takes no arguments.
    let all = titled.and_then(|titled| unsafe { titled.GetCurrentColumnHeaders() }.ok());
    let wanted = all.iter().flat_map(elements).take(columns.end).skip(columns.start);
    wanted.map(|header| table.briefly(&header, call)).collect()
}

/// `None` for a place that is empty or outside the grid.
pub fn cell(
    grid: &IUIAutomationGridPattern,
    row: usize,
    column: usize,
    call: &Call,
) -> Result<Option<IUIAutomationElement>> {
    match com::read("find a cell", call, || {
        // SAFETY: the call takes only values.
        optional(unsafe { grid.GetItem(row as i32, column as i32) })
    }) {
        Err(error) if error.code == Code::InvalidArgument => Ok(None),
        other => other,
    }
}

struct RowReader<'a> {
    table: &'a Automated,
    grid: IUIAutomationGridPattern,
    columns: Range<usize>,
    call: &'a Call<'a>,
    /// The cells that have come along with others, by row and column.
    texts: HashMap<(usize, usize), String>,
    last_row: Option<IUIAutomationElement>,
    /// False once the cells have proved to be in no rows, as in a sheet.
    has_rows: bool,
}

impl RowReader<'_> {
    fn row(&mut self, row: usize) -> Result<Vec<String>> {
        if !self.has(row) && self.has_rows {
            self.call.check_time()?;
            self.has_rows = self.step_to(row).or_else(|| self.jump_to(row)).is_some();
        }
        let columns = self.columns.clone();
        let text = |column| match self.texts.remove(&(row, column)) {
            Some(text) => Ok(text),
            None => Ok(self
                .brief_cell(row, column)?
                .map(|it| Cached(&it).cell_text())
                .unwrap_or_default()),
        };
        columns.map(text).collect()
    }

    fn has(&self, row: usize) -> bool {
        self.texts.contains_key(&(row, self.columns.start))
    }

    /// Reads the row after the last, if that is there and is `row`.
    fn step_to(&mut self, row: usize) -> Option<()> {
        let (client, last) = (&self.table.client, self.last_row.take()?);
        let request = &client.brief_subtree.as_ref()?.0;
        // SAFETY: the calls take only live interfaces.
        let next = unsafe {
            client.automation.RawViewWalker().ok()?.GetNextSiblingElementBuildCache(&last, request)
        };
        self.keep_row(next.ok()?, row)
    }

    /// Reads what is around the first cell of `row`.
    fn jump_to(&mut self, row: usize) -> Option<()> {
        let client = &self.table.client;
        let first = cell(&self.grid, row, self.columns.start, self.call).ok()??;
        // SAFETY: the calls take only values and live interfaces.
        unsafe {
            let parent = client
                .automation
                .RawViewWalker()
                .ok()?
                .GetParentElementBuildCache(&first, &client.brief.0)
                .ok()?;
            if Cached(&parent).key()? != self.table.key {
                return self.keep_row(
                    parent.BuildUpdatedCache(&client.brief_subtree.as_ref()?.0).ok()?,
                    row,
                );
            }
            let drawn = parent
                .FindAllBuildCache(TreeScope_Children, &client.on_screen.0, &client.brief.0)
                .ok()?;
            elements(&drawn).for_each(|cell| self.keep_cells(&cell, Tree::DEPTH_LIMIT));
        }
        None
    }

    fn keep_row(&mut self, element: IUIAutomationElement, row: usize) -> Option<()> {
        self.keep_children(&element, 0);
        self.last_row = Some(element);
        self.has(row).then_some(())
    }

    fn keep_cells(&mut self, element: &IUIAutomationElement, depth: usize) {
        match Cached(element).place() {
            Some(place) => _ = self.texts.insert(place, Cached(element).cell_text()),
            None if depth < Tree::DEPTH_LIMIT => self.keep_children(element, depth),
            None => {}
        }
    }

    fn keep_children(&mut self, element: &IUIAutomationElement, depth: usize) {
        // SAFETY: the call takes no arguments.
        let children = unsafe { element.GetCachedChildren() };
        children.iter().flat_map(elements).for_each(|child| self.keep_cells(&child, depth + 1));
    }

    fn brief_cell(&self, row: usize, column: usize) -> Result<Option<IUIAutomationElement>> {
        let Some(cell) = cell(&self.grid, row, column, self.call)? else { return Ok(None) };
        match self.table.briefly(&cell, self.call) {
            Err(error) if error.code == Code::Stale => {
                items::realize(&cell, self.call)?;
                self.table.briefly(&cell, self.call).map(Some)
            }
            brief => brief.map(Some),
        }
    }
}

/// Scrolls a table back when it is dropped, since WPF scrolls to each cell that is asked for.
struct ScrollPosition {
    scroller: IUIAutomationScrollPattern,
    percents: [f64; 2],
}

impl ScrollPosition {
    fn keep(table: &Automated, call: &Call) -> Result<Option<Self>> {
        if !table.framework.has_templates() {
            return Ok(None);
        }
        let now = table.afresh(call)?;
        let percents = [
            sys::UIA_ScrollHorizontalScrollPercentPropertyId,
            sys::UIA_ScrollVerticalScrollPercentPropertyId,
        ]
        .map(|axis| Cached(&now).get(axis).number().unwrap_or(sys::UIA_ScrollPatternNoScroll));
        Ok(table
            .pattern(sys::UIA_ScrollPatternId, call)?
            .map(|scroller| Self { scroller, percents }))
    }
}

impl Drop for ScrollPosition {
    fn drop(&mut self) {
        let [across, down] = self.percents;
        // SAFETY: the call takes only values.
        if let Err(error) = unsafe { self.scroller.SetScrollPercent(across, down) } {
            tracing::debug!(%error, "a table stays scrolled");
        }
    }
}
