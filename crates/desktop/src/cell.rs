//! The addresses of a sheet's cells.

use std::fmt;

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

#[cfg(test)]
mod tests {
    use super::*;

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
