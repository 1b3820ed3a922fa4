//! Tables: by position through IAccessible2, and otherwise as rows of children.

use std::collections::HashMap;

use desktop::{CellAddress, Cells, Result, Role, Table, TextPart};
use windows::Win32::UI::Accessibility::IAccessible;
use windows_core::{BSTR, Interface};

use super::{Object, describe, ia2};
use crate::accessibility::{Call, Element, Found, not_a_table};
use crate::com::{self, Value};

/// How many rows and columns it has, if it tells.
pub fn size(table: &Object) -> Option<(usize, usize)> {
    let grid: ia2::Grid = table.facet()?;
    let [mut rows, mut columns] = [0; 2];
    // SAFETY: the numbers outlive the calls.
    unsafe { grid.row_count(&mut rows).ok().and(grid.column_count(&mut columns).ok()) }.ok()?;
    usize::try_from(rows).ok().zip(usize::try_from(columns).ok())
}

pub fn read(table: &Object, wanted: &Cells, call: &Call) -> Result<Table> {
    let (Some(grid), Some((row_count, column_count))) = (table.facet::<ia2::Grid>(), size(table))
    else {
        return read_children(table, wanted, call);
    };
    let columns = wanted.columns_of(column_count);
    let mut headers: Vec<_> = columns
        .clone()
        .map(|column| {
            let mut title = BSTR::new();
            // SAFETY: the call is given an empty string to replace.
            let _ = unsafe { grid.column_description(column as i32, &mut title) };
            com::string(&title)
        })
        .collect();
    if headers.iter().all(String::is_empty) {
        headers.clear();
    }
    let text = |row, column| {
        call.check_time()?;
        // A sheet names its cells by their places, so the text comes first.
        let cell = cell(table, &grid, row, column);
        Ok(cell
            .map(|cell| {
                cell.text(TextPart::Whole, Table::CELL_LIMIT + 1, call)
                    .unwrap_or_else(|_| shown(&cell))
            })
            .unwrap_or_default())
    };
    let row = |row| columns.clone().map(|column| text(row, column)).collect::<Result<Vec<_>>>();
    // Browsers count the headers as a row.
    let is_header =
        |column| cell(table, &grid, 0, column).is_some_and(|it| role(&it) == Role::HeaderItem);
    let header_rows =
        usize::from(row_count > 0 && columns.clone().next_back().is_some_and(is_header));
    if header_rows == 1 {
        headers = row(0)?;
    }
    let row_count = row_count - header_rows;
    let rows = wanted.rows_of(row_count).map_while(|at| row(at + header_rows).ok()).collect();
    Ok(Table { headers, rows, row_count, column_count, ..Table::default() })
}

pub fn find_cell(table: &Object, name: &str, call: &Call) -> Result<Option<Found>> {
    let place = table.facet::<ia2::Grid>().zip(CellAddress::parse(name));
    let Some(cell) =
        place.and_then(|(grid, CellAddress { row, column })| cell(table, &grid, row, column))
    else {
        return Ok(None);
    };
    let node = cell.describe(call)?;
    Ok(Some(cell.into_found(node, &mut HashMap::new())))
}

fn cell(table: &Object, grid: &ia2::Grid, row: usize, column: usize) -> Option<Object> {
    let mut cell = None;
    // SAFETY: the call is given an empty place for an interface.
    unsafe { grid.cell_at(row as i32, column as i32, &mut cell) }.ok().ok()?;
    Some(table.offspring(cell?.cast().ok()?, 0))
}

/// Reads a table whose children are rows, the first of which may hold the headers.
fn read_children(table: &Object, wanted: &Cells, call: &Call) -> Result<Table> {
    let cells = |row: &Object| -> Result<Vec<Object>> {
        let cells: Vec<_> = row.offspring_all(call)?.collect();
        Ok(if cells.is_empty() { vec![row.clone()] } else { cells })
    };
    let mut rows = Vec::new();
    for child in table.offspring_all(call)? {
        call.check_time()?;
        rows.extend(matches!(role(&child), Role::Row | Role::ListItem).then_some(child));
    }
    let first = cells(rows.first().ok_or_else(not_a_table)?)?;
    let titled = first.iter().all(|cell| role(cell) == Role::HeaderItem);
    let texts = |cells: &[Object]| -> Vec<String> {
        cells[wanted.columns_of(cells.len())].iter().map(shown).collect()
    };
    let headers = if titled { texts(&first) } else { Vec::new() };
    let body = &rows[usize::from(titled)..];
    let row = |row: &Object| {
        let mut texts = texts(&cells(row)?);
        // An item with no cells has its other columns in its description, as in `Size: 2 KB`.
        texts.extend(row.string(IAccessible::get_accDescription).filter(|_| row.child != 0));
        Ok(texts)
    };
    let rows: Vec<_> = body[wanted.rows_of(body.len())].iter().map(row).collect::<Result<_>>()?;
    let (row_count, column_count) =
        (body.len(), rows.iter().map(Vec::len).fold(first.len(), usize::max));
    Ok(Table { headers, rows, row_count, column_count, ..Table::default() })
}

fn role(object: &Object) -> Role {
    // SAFETY: the child id outlives the call.
    let role = unsafe { object.raw.get_accRole(&object.id()) }.map(Value);
    describe::role(role.ok().and_then(|role| role.int()).unwrap_or(0))
}

fn shown(cell: &Object) -> String {
    cell.string(IAccessible::get_accValue)
        .or_else(|| cell.string(IAccessible::get_accName))
        .unwrap_or_default()
}
