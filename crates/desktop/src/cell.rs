//! The addresses of a sheet's cells.

use std::fmt;
use std::ops::RangeInclusive;

/// A cell's place, counted from 0. It prints as `B7`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CellAddress {
    /// From the top.
    pub row: usize,
    /// From the left.
    pub column: usize,
}

impl CellAddress {
    /// Reads `B7`, `$b$7`, or `Cell B7` as some versions of LibreOffice write it.
    pub fn parse(name: &str) -> Option<Self> {
        let name = name.strip_prefix("Cell ").unwrap_or(name).trim().replace('$', "");
        let (letters, digits) = name.split_at(name.find(|c: char| !c.is_ascii_alphabetic())?);
        if letters.len() > 3 || !digits.bytes().all(|digit| digit.is_ascii_digit()) {
            return None;
        }
        let value = |letter: u8| usize::from(letter.to_ascii_uppercase() - b'A') + 1;
        let column = letters.bytes().fold(0, |column, letter| column * 26 + value(letter));
        let row = usize::try_from(digits.parse::<i32>().ok()?).ok()?;
        Some(Self { row: row.checked_sub(1)?, column: column.checked_sub(1)? })
    }

    /// The letters of a column.
    pub fn column_name(column: usize) -> String {
        let mut name = (column / 26).checked_sub(1).map(Self::column_name).unwrap_or_default();
        name.extend(('A'..='Z').nth(column % 26));
        name
    }
}

impl fmt::Display for CellAddress {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", Self::column_name(self.column), self.row + 1)
    }
}

/// A block of cells. It prints as `B2:D5`, or as `B2` if that is all of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CellRange {
    /// Its top left cell.
    pub first: CellAddress,
    /// Its bottom right cell.
    pub last: CellAddress,
}

impl CellRange {
    /// Reads `B2`, or `B2:D5` with any two opposite corners.
    pub fn parse(name: &str) -> Option<Self> {
        let (a, b) = name.split_once(':').unwrap_or((name, name));
        let (a, b) = (CellAddress::parse(a)?, CellAddress::parse(b)?);
        Some(Self {
            first: CellAddress { row: a.row.min(b.row), column: a.column.min(b.column) },
            last: CellAddress { row: a.row.max(b.row), column: a.column.max(b.column) },
        })
    }

    /// The block from `first` with this many rows and columns, and at least one of each.
    pub fn sized(first: CellAddress, height: usize, width: usize) -> Self {
        let row = first.row + height.saturating_sub(1);
        Self { first, last: CellAddress { row, column: first.column + width.saturating_sub(1) } }
    }

    /// Its rows.
    pub fn rows(self) -> RangeInclusive<usize> {
        self.first.row..=self.last.row
    }

    /// Its columns.
    pub fn columns(self) -> RangeInclusive<usize> {
        self.first.column..=self.last.column
    }

    /// How many rows it has.
    pub fn height(self) -> usize {
        self.last.row - self.first.row + 1
    }

    /// How many columns it has.
    pub fn width(self) -> usize {
        self.last.column - self.first.column + 1
    }

    /// How many cells it has.
    pub fn count(self) -> usize {
        self.height().saturating_mul(self.width())
    }

    /// Its cells, row by row.
    pub fn cells(self) -> impl Iterator<Item = CellAddress> {
        self.rows()
            .flat_map(move |row| self.columns().map(move |column| CellAddress { row, column }))
    }
}

impl From<CellAddress> for CellRange {
    fn from(cell: CellAddress) -> Self {
        Self { first: cell, last: cell }
    }
}

impl fmt::Display for CellRange {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.first.fmt(f)?;
        if self.first == self.last { Ok(()) } else { write!(f, ":{}", self.last) }
    }
}

/// What to read of a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CellPart {
    /// The text that it shows.
    Shown,
    /// Its formula with the `=`, or else what it shows.
    Formula {
        /// Whether the cursor may go there and back, for an app that tells all of a formula only at
        /// its cursor. A formula that is cut short ends in `…`.
        may_move: bool,
    },
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_range_runs_from_its_top_left_cell() {
        let spelt = |name| CellRange::parse(name).map(|range| (range.to_string(), range.count()));
        assert_eq!(spelt("d2:$B$5"), Some(("B2:D5".into(), 12)));
        assert_eq!(spelt("B2:B2"), Some(("B2".into(), 1)));
        assert_eq!(["10:30", "A:C", "A1:"].map(spelt), [None, None, None]);
    }

    #[test]
    fn a_name_gives_its_place() {
        for column in [0, 25, 26, 701, 702, 16_383] {
            let address = CellAddress { row: 6, column };
            assert_eq!(CellAddress::parse(&address.to_string()), Some(address));
        }
        assert_eq!(CellAddress::parse("Cell $b$1500"), Some(CellAddress { row: 1499, column: 1 }));
        for name in ["", "B", "7", "B0", "B+7", "Total7", "é7", "Row 1", "B7x"] {
            assert_eq!(CellAddress::parse(name), None, "{name}");
        }
    }
}
