//! Tables, and items that exist only when asked for.

use desktop::{CellAddress, Cells, Code, NodeKey, Result, Table};
use windows::Win32::UI::Accessibility::{
    IUIAutomationElement, IUIAutomationGridPattern, IUIAutomationItemContainerPattern,
    IUIAutomationTablePattern, IUIAutomationVirtualizedItemPattern, UIA_GridPatternId,
    UIA_ItemContainerPatternId, UIA_NamePropertyId, UIA_TablePatternId,
    UIA_VirtualizedItemPatternId,
};

use super::describe::Cached;
use super::{Automated, elements, found, optional, pattern};
use crate::accessibility::{Call, Found, not_a_table};
use crate::com;

pub fn read(table: &Automated, wanted: &Cells, call: &Call) -> Result<Table> {
    let grid: IUIAutomationGridPattern =
        table.pattern(UIA_GridPatternId, call)?.ok_or_else(not_a_table)?;
    // SAFETY: the calls take no arguments.
    let size = com::read("read the table's size", call, || unsafe {
        Ok([grid.CurrentRowCount()?, grid.CurrentColumnCount()?])
    })?;
    let [row_count, column_count] = size.map(|count| usize::try_from(count).unwrap_or(0));

    let text = |cell: &IUIAutomationElement| {
        // SAFETY: the call takes only a live interface.
        com::read("read a cell", call, || unsafe { cell.BuildUpdatedCache(&table.client.brief.0) })
    };
    let cell_text = |row, column| -> Result<String> {
        let Some(cell) = cell(&grid, row, column, call)? else { return Ok(String::new()) };
        let cached = text(&cell).or_else(|error| match error.code {
            Code::Stale => realize(&cell, call).and_then(|()| text(&cell)),
            _ => Err(error),
        })?;
        Ok(Cached(&cached).cell_text())
    };
    let columns = wanted.columns_of(column_count);
    let rows = (wanted.rows_of(row_count))
        .map(|row| columns.clone().map(|column| cell_text(row, column)).collect())
        .collect::<Result<_>>()?;

    let titled = table.pattern::<IUIAutomationTablePattern>(UIA_TablePatternId, call)?;
    // SAFETY: the call takes no arguments.
    let headers = titled.and_then(|titled| unsafe { titled.GetCurrentColumnHeaders() }.ok());
    let headers = headers.iter().flat_map(elements).take(columns.end).skip(columns.start);
    let headers = headers
        .map(|header| {
            Ok(Cached(&text(&header)?).get(UIA_NamePropertyId).text().unwrap_or_default())
        })
        .collect::<Result<_>>()?;
    Ok(Table { headers, rows, row_count, column_count, ..Table::default() })
}

pub fn find_item(container: &Automated, name: &str, call: &Call) -> Result<Option<Found>> {
    let mut item = None;
    if let Some(items) =
        container.pattern::<IUIAutomationItemContainerPattern>(UIA_ItemContainerPatternId, call)?
    {
        item = com::read("search the list", call, || {
            // SAFETY: the name outlives the call.
            optional(unsafe { items.FindItemByProperty(None, UIA_NamePropertyId, &name.into()) })
        })?;
    }
    if item.is_none()
        && let Some(CellAddress { row, column }) = CellAddress::parse(name)
        && let Some(grid) = container.pattern(UIA_GridPatternId, call)?
    {
        item = cell(&grid, row, column, call)?;
    }
    let Some(item) = item else { return Ok(None) };
    realize(&item, call)?;
    // SAFETY: the call takes only a live interface.
    let item = com::read("read the item", call, || unsafe {
        item.BuildUpdatedCache(&container.client.element.0)
    })?;
    let key = || NodeKey::new(format!("{}/{name}", container.key.as_str()));
    // A grid that counts its headers gives the neighbour of the cell that was asked for.
    let is_another_cell = |item: &Found| {
        let addresses = CellAddress::parse(&item.node.name).zip(CellAddress::parse(name));
        addresses.is_some_and(|(given, asked)| given != asked)
    };
    Ok(Some(found(&container.client, item, key)).filter(|item| !is_another_cell(item)))
}

/// `None` for a place that is empty or outside the grid.
fn cell(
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

/// Turns a placeholder into a real element.
fn realize(item: &IUIAutomationElement, call: &Call) -> Result<()> {
    match pattern::<IUIAutomationVirtualizedItemPattern>(item, UIA_VirtualizedItemPatternId, call)?
    {
        // SAFETY: the call takes no arguments.
        Some(placeholder) => com::read("load the item", call, || unsafe { placeholder.Realize() }),
        None => Ok(()),
    }
}
