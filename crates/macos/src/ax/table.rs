//! Rows and columns, whether they are scrolled into view or not.

use std::time::Instant;

use desktop::{Cells, Table};

use super::element::{Answer, Element, Fault, Value};

/// How far inside a cell its words may lie.
const CELL_DEPTH: usize = 3;

pub fn read<E: Element>(table: &E, wanted: &Cells, deadline: Instant) -> Answer<Table> {
    let parts = ["AXRows", "AXColumns", "AXHeader", "AXColumnHeaderUIElements"];
    let parts = table.read(&parts, deadline)?;
    parts.get("AXRows").ok_or(Fault::Unsupported)?;
    let headers = match (parts.elements("AXColumnHeaderUIElements"), parts.element("AXHeader")) {
        ([], Some(header)) => header.list("AXChildren", deadline)?,
        (headers, _) => headers.to_vec(),
    };
    let mut rows = parts.elements("AXRows");
    // A page counts its row of headers among the rows.
    if let (Some(header), [first, rest @ ..]) = (headers.first(), rows)
        && first.list("AXChildren", deadline)?.contains(header)
    {
        rows = rest;
    }

    let texts = |cells: &[E]| -> Answer<Vec<String>> {
        let cells = cells[wanted.columns_of(cells.len())].iter();
        cells.map(|cell| words(cell, CELL_DEPTH, deadline)).collect()
    };
    let mut column_count = parts.elements("AXColumns").len().max(headers.len());
    let mut page = Vec::new();
    for row in &rows[wanted.rows_of(rows.len())] {
        let cells = row.list("AXChildren", deadline)?;
        column_count = column_count.max(cells.len());
        page.push(texts(&cells)?);
    }
    Ok(Table {
        headers: texts(&headers)?,
        rows: page,
        row_count: rows.len(),
        column_count,
        ..Table::default()
    })
}

/// What an element says itself, or else what its parts say.
fn words<E: Element>(element: &E, depth: usize, deadline: Instant) -> Answer<String> {
    let names = ["AXRole", "AXSubrole", "AXTitle", "AXDescription", "AXChildren"];
    let about = element.read(&names, deadline)?;
    if about.is_password() || matches!(about.role(), "AXDisclosureTriangle" | "AXImage") {
        return Ok(String::new());
    }
    match element.read(&["AXValue"], deadline)?.get("AXValue") {
        Some(Value::Text(text)) if !text.is_empty() => return Ok(text.clone()),
        Some(Value::Number(number)) => return Ok(number.to_string()),
        _ => {}
    }
    if let Some(title) = about.text("AXTitle") {
        return Ok(title.to_owned());
    }
    let children = if depth == 0 { &[] } else { about.elements("AXChildren") };
    let parts = children.iter().map(|child| words(child, depth - 1, deadline));
    let mut parts = parts.collect::<Answer<Vec<_>>>()?;
    parts.retain(|part| !part.is_empty());
    if parts.is_empty() {
        parts.extend(about.text("AXDescription").map(str::to_owned));
    }
    Ok(parts.join(" "))
}
