//! The contents of tables, grids and lists.

use std::ops::Range;

/// A block of a table, counted from 0. It may reach past the table's end.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Cells {
    /// Its rows, not counting the headers.
    pub rows: Range<usize>,
    /// Its first column. It is [`Table::COLUMN_LIMIT`] columns wide.
    pub first_column: usize,
}

impl Cells {
    /// Those of its rows that a table of `count` rows has.
    pub fn rows_of(&self, count: usize) -> Range<usize> {
        self.rows.start.min(count)..self.rows.end.min(count)
    }

    /// Those of its columns that a table of `count` columns has.
    pub fn columns_of(&self, count: usize) -> Range<usize> {
        let end = self.first_column.saturating_add(Table::COLUMN_LIMIT);
        self.first_column.min(count)..end.min(count)
    }
}

/// The first columns of these rows.
impl From<Range<usize>> for Cells {
    fn from(rows: Range<usize>) -> Self {
        Self { rows, first_column: 0 }
    }
}

/// A block of a table, and the size of the whole.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Table {
    /// The headers of the block's columns, if it has any.
    pub headers: Vec<String>,
    /// The text of each cell of the block. A long one may be cut, but only after more than
    /// [`Table::CELL_LIMIT`] characters.
    pub rows: Vec<Vec<String>>,
    /// How many rows the whole table has.
    pub row_count: usize,
    /// How many columns the whole table has.
    pub column_count: usize,
    /// For a table that holds only the rows that it has drawn: which those are. `rows` leaves out
    /// the others.
    pub drawn: Option<Range<usize>>,
    /// Whether more rows may follow than `row_count` says.
    pub open_ended: bool,
}

impl Table {
    /// The most columns read at once. A spreadsheet claims thousands.
    pub const COLUMN_LIMIT: usize = 52;

    /// The most characters of a cell that a reply shows.
    pub const CELL_LIMIT: usize = 1_000;
}
