//! Grids in the shapes that their providers give them, and what they cost.

use super::*;

const COLUMNS: usize = 10;

/// Whose shape a grid has.
#[derive(Clone, Copy, Debug)]
enum Shape {
    /// Cells with values, named by their addresses, in no rows.
    Excel,
    /// Rows of cells with values.
    WinForms,
    /// Rows of cells, each of which holds a piece of text.
    Wpf,
}

fn grid(shape: Shape, rows: usize) -> &'static Widget {
    let framework = match shape {
        Shape::Excel => "Win32",
        Shape::WinForms => "WinForm",
        Shape::Wpf => "WPF",
    };
    let part =
        |kind, name: &str| widget(kind, name).with(sys::UIA_FrameworkIdPropertyId, framework);
    let cell = |row: usize, column: usize| {
        let (text, address) = (format!("{row}:{column}"), CellAddress { row, column });
        let cell = match shape {
            Shape::Wpf => part(sys::UIA_CustomControlTypeId, &text)
                .holding([part(sys::UIA_TextControlTypeId, &text)]),
            _ => part(sys::UIA_DataItemControlTypeId, &address.to_string())
                .with(sys::UIA_ValueValuePropertyId, text.as_str()),
        };
        cell.with(sys::UIA_IsGridItemPatternAvailablePropertyId, true)
            .with(sys::UIA_GridItemRowPropertyId, row as i32)
            .with(sys::UIA_GridItemColumnPropertyId, column as i32)
    };
    let cells: Vec<Vec<_>> =
        (0..rows).map(|row| (0..COLUMNS).map(|column| cell(row, column)).collect()).collect();
    let grid = part(sys::UIA_DataGridControlTypeId, "Orders");
    for row in cells.clone() {
        grid.holding(match shape {
            Shape::Excel => row,
            Shape::WinForms => vec![part(sys::UIA_CustomControlTypeId, "Row").holding(row)],
            Shape::Wpf => vec![part(sys::UIA_DataItemControlTypeId, "Row").holding(row)],
        });
    }
    let headers = (0..COLUMNS).map(|_| part(sys::UIA_HeaderItemControlTypeId, "Heading"));
    grid.rows.replace([headers.collect()].into_iter().chain(cells).collect());
    grid.with(sys::UIA_GridRowCountPropertyId, rows as i32).offering(sys::UIA_GridPatternId)
}

#[test]
fn a_window_of_2000_cells_is_read_in_a_few_calls() {
    for (shape, expected) in
        [(Shape::Excel, [3, 3]), (Shape::WinForms, [4, 3]), (Shape::Wpf, [4, 3])]
    {
        let window = Window::of([grid(shape, 2_000 / COLUMNS)]);
        let costs = [(); 2].map(|()| {
            let tree = window.read();
            let cells = tree
                .walk(Tree::ROOT)
                .filter(|&at| tree[at].role == Role::Cell || tree[at].value.is_some());
            assert_eq!((cells.count(), tree.gap()), (2_000, None), "{shape:?}");
            calls().len()
        });
        assert_eq!(costs, expected, "{shape:?}");
    }
}

#[test]
fn each_row_of_a_table_costs_at_most_one_call() {
    for shape in [Shape::Excel, Shape::WinForms, Shape::Wpf] {
        let (window, _, element) = alone(grid(shape, 200));
        let [few, many] = [10, 200].map(|rows| {
            let table = element.table((0..rows).into(), &window.call()).unwrap();
            assert_eq!(table.rows[rows - 1][3], format!("{}:3", rows - 1), "{shape:?}");
            calls().len()
        });
        assert!(few <= 10 + 10 && many - few <= 190, "{shape:?}: {few} and {many}");
    }
}

#[test]
fn a_cell_is_found_by_its_address_even_if_the_grid_counts_its_headers() {
    let by_name = grid(Shape::Excel, 20).offering(sys::UIA_SpreadsheetPatternId);
    let with_headers = grid(Shape::Excel, 20);
    let header = || widget(sys::UIA_HeaderItemControlTypeId, "");
    with_headers.rows.borrow_mut().insert(0, vec![header(); COLUMNS]);
    with_headers.rows.borrow_mut().iter_mut().for_each(|row| row.insert(0, header()));
    for sheet in [by_name, with_headers] {
        let (window, _, element) = alone(sheet);
        let find = |name| element.find_item(name, &window.call()).unwrap().unwrap().node.name;
        assert_eq!(["A1", "A7", "B1", "B7"].map(find), ["A1", "A7", "B1", "B7"]);
    }
}

fn virtual_grid(rows: usize) -> &'static Widget {
    let cell = |name: String| {
        let cell = widget(sys::UIA_DataItemControlTypeId, &name)
            .offering(sys::UIA_VirtualizedItemPatternId);
        cell.unavailable.set(true);
        cell
    };
    let headers =
        ["Id", "City"].map(|name| widget(sys::UIA_HeaderItemControlTypeId, name)).to_vec();
    let body = (0..rows).map(|row| vec![cell(row.to_string()), cell(format!("City {row}"))]);
    let grid = widget(sys::UIA_DataGridControlTypeId, "Orders")
        .with(sys::UIA_GridRowCountPropertyId, rows as i32);
    grid.rows.replace([headers].into_iter().chain(body).collect());
    grid.offering(sys::UIA_GridPatternId)
        .offering(sys::UIA_TablePatternId)
        .offering(sys::UIA_ItemContainerPatternId)
}

#[test]
fn a_grid_gives_the_rows_asked_for_and_its_true_size() {
    let (window, node, element) = alone(virtual_grid(2_000));
    let table = element.table((1_999..2_010).into(), &window.call()).unwrap();
    assert_eq!(
        (table.headers, table.rows),
        (vec!["Id".into(), "City".into()], vec![vec!["1999".into(), "City 1999".into()]])
    );
    assert_eq!((node.row_count, table.row_count, table.column_count), (Some(2_000), 2_000, 2));
    assert!(calls().len() < 25);
}

#[test]
fn a_virtualized_item_is_found_by_name_or_by_place() {
    let (window, node, element) = alone(virtual_grid(20));
    let find = |name| element.find_item(name, &window.call()).unwrap().map(|found| found.node.name);
    assert!(node.is(States::VIRTUAL_ITEMS));
    assert_eq!(
        ["City 15", "B7", "Nowhere", "C1"].map(find),
        [Some("City 15".into()), Some("City 6".into()), None, None]
    );
}

#[test]
fn a_sheet_gives_a_range_its_formulas_and_its_selection() {
    let sheet = grid(Shape::Excel, 5)
        .with(sys::UIA_IsSpreadsheetPatternAvailablePropertyId, true)
        .offering(sys::UIA_SpreadsheetPatternId)
        .offering(sys::UIA_SelectionPattern2Id);
    sheet.children.borrow()[COLUMNS + 2]
        .with(sys::UIA_SpreadsheetItemFormulaPropertyId, "=SUM(A1:A2)");
    sheet.selection.set([1, COLUMNS + 2]);
    let ((window, node, element), range) = (alone(sheet), CellRange::parse("B1:C2"));
    let read = |part| element.cells(range.unwrap(), part, &window.call()).unwrap();
    assert!(node.is(States::SHEET));
    assert_eq!(read(CellPart::Shown), ["0:1", "0:2", "1:1", "1:2"]);
    assert_eq!(read(CellPart::Formula { may_move: false })[2..], ["1:1", "=SUM(A1:A2)"]);
    assert_eq!(element.details(&window.call()).unwrap().selected_cells, range);
}
