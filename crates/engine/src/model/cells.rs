//! Text as a block of a sheet's cells, and what a sheet may make of each.

use desktop::{CellAddress, CellRange, Code, Result};

/// The most cells that are read or set in one call.
pub(crate) const CELL_LIMIT: usize = 10_000;

/// The largest sheets have this many rows and columns.
const SHEET_SIZE: CellAddress = CellAddress { row: 1 << 20, column: 1 << 14 };

/// What is to go into each cell of a range.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Entries {
    pub range: CellRange,
    /// Row by row.
    pub texts: Vec<String>,
}

/// How a cell has taken its text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Taken {
    Exactly,
    /// As a number, a date or a formula, which it shows in its own way.
    Converted,
    Not,
}

impl Entries {
    /// Reads `text`, which has a line for each row and a tab between cells. It starts at a single
    /// `target` cell, and fills a range by repeating, with the references in formulas moved along.
    pub fn new(text: &str, target: CellRange) -> Result<Self> {
        let lines = text.strip_suffix('\n').unwrap_or(text).split('\n');
        let rows: Vec<Vec<_>> = lines.map(|line| line.split('\t').collect()).collect();
        let (height, width) = (rows.len(), rows.iter().map(Vec::len).max().unwrap_or(1));
        let range = match target.count() {
            1 => CellRange::sized(target.first, height, width),
            _ if target.height().is_multiple_of(height) && target.width().is_multiple_of(width) => {
                target
            }
            _ => {
                return Err(Code::InvalidArgument.because(format!(
                    "the value has {height} rows and {width} columns, and {target} has {} and {}; \
                     name only the first cell",
                    target.height(),
                    target.width()
                )));
            }
        };
        check_size(range)?;
        let entry = |cell: CellAddress| {
            let (row, column) = (cell.row - range.first.row, cell.column - range.first.column);
            let text = rows[row % height].get(column % width).copied().unwrap_or_default();
            moved(text, row - row % height, column - column % width)
        };
        Ok(Self { range, texts: range.cells().map(entry).collect() })
    }

    /// As sheets paste it. A field that starts with a quotation mark would be read as quoted.
    pub fn to_paste(&self, row_end: &str) -> String {
        let field = |text: &String| match text.starts_with('"') {
            true => format!("\"{}\"", text.replace('"', "\"\"")),
            false => text.clone(),
        };
        let row = |row: &[String]| row.iter().map(field).collect::<Vec<_>>().join("\t") + row_end;
        self.texts.chunks(self.range.width()).map(row).collect()
    }
}

/// Refuses a range that is too large for one call, or lies outside any sheet.
pub(crate) fn check_size(range: CellRange) -> Result<()> {
    if range.last.row >= SHEET_SIZE.row || range.last.column >= SHEET_SIZE.column {
        return Err(Code::InvalidArgument.because(format!("{range} reaches past the sheet's end")));
    }
    match range.count() {
        0..=CELL_LIMIT => Ok(()),
        count => Err(Code::TooLarge
            .because(format!("{range} has {count} cells, and one call takes {CELL_LIMIT}"))),
    }
}

/// Compares what a cell was `given` with what it `holds`: its formula, or else what it shows.
pub(crate) fn judge(given: &str, holds: &str) -> Taken {
    let has_digit = |text: &str| text.contains(|c: char| c.is_numeric());
    // A sheet respells a formula's names, spaces and separators.
    let plain = |formula: &str| {
        let marks = formula.chars().filter(|c| !matches!(c, ' ' | ',' | ';' | '.' | '0' | '\''));
        marks.flat_map(char::to_uppercase).collect::<String>()
    };
    match holds.strip_prefix('=').zip(given.strip_prefix('=')) {
        Some((holds, given)) => {
            let is_same = match holds.strip_suffix('…') {
                Some(start) => plain(given).starts_with(&plain(start)),
                None => plain(given).trim_end_matches(')') == plain(holds).trim_end_matches(')'),
            };
            if is_same { Taken::Converted } else { Taken::Not }
        }
        None if holds == given || given.strip_prefix('\'') == Some(holds) => Taken::Exactly,
        None if given.starts_with('=') => Taken::Not,
        None if holds.eq_ignore_ascii_case(given.trim()) => Taken::Converted,
        // A column that is too narrow for a number shows hash signs.
        None if has_digit(given) && (has_digit(holds) || holds.starts_with("##")) => {
            Taken::Converted
        }
        None => Taken::Not,
    }
}

/// `text` as it would be if it were copied this far down and right.
fn moved(text: &str, down: usize, right: usize) -> String {
    if !text.starts_with('=') || (down, right) == (0, 0) {
        return text.to_owned();
    }
    let is_in_name = |c: char| c.is_alphanumeric() || matches!(c, '$' | '_');
    let (mut result, mut quote) = (String::new(), None);
    for piece in text.split_inclusive(|c| !is_in_name(c)) {
        let (name, end) = piece.split_at(piece.trim_end_matches(|c| !is_in_name(c)).len());
        // The name of a function or a sheet may look like an address.
        let is_reference = quote.is_none() && !matches!(end, "(" | "!" | ".");
        match CellAddress::parse(name).filter(|_| is_reference) {
            Some(CellAddress { row, column }) => {
                let fixes = [name.starts_with('$'), name[1..].contains('$')];
                let [column_mark, row_mark] = fixes.map(|is_fixed| if is_fixed { "$" } else { "" });
                let column = CellAddress::column_name(column + if fixes[0] { 0 } else { right });
                let row = row + 1 + if fixes[1] { 0 } else { down };
                result += &format!("{column_mark}{column}{row_mark}{row}{end}");
            }
            None => result += piece,
        }
        quote = match (quote, end) {
            (None, "\"" | "'") => Some(end),
            (Some(open), _) if open == end => None,
            _ => quote,
        };
    }
    result
}

#[cfg(test)]
mod tests {
    use super::*;

    fn entries(text: &str, target: &str) -> Result<(String, String)> {
        let entries = Entries::new(text, CellRange::parse(target).unwrap())?;
        Ok((entries.range.to_string(), entries.to_paste("|")))
    }

    #[test]
    fn a_block_starts_at_a_cell_and_repeats_over_a_range() {
        assert_eq!(entries("a\tb\n\"c\n", "B2"), Ok(("B2:C3".into(), "a\tb|\"\"\"c\"\t|".into())));
        assert_eq!(entries("x\t=A1", "A1:B2").unwrap().1, "x\t=A1|x\t=A2|");
        assert_eq!(entries("a\nb", "A1:A3").unwrap_err().code, Code::InvalidArgument);
        assert_eq!(entries("a", "A1:Z1000").unwrap_err().code, Code::TooLarge);
        assert_eq!(entries("a\nb", "A1048576").unwrap_err().code, Code::InvalidArgument);
    }

    #[test]
    fn only_relative_references_move() {
        let formula = r#"=LOG10(B2)+SUM($B2:b$3,$C$4)&"A1 ""B1"""&Q1!A1&'Q1 x'.A1+1E5"#;
        let expected = r#"=LOG10(C4)+SUM($B4:C$3,$C$4)&"A1 ""B1"""&Q1!B3&'Q1 x'.B3+1E5"#;
        assert_eq!(moved(formula, 2, 1), expected);
        assert_eq!(moved("B2", 2, 1), "B2");
    }

    #[test]
    fn a_number_may_be_converted_and_a_word_may_not() {
        for (given, holds, taken) in [
            ("North", "North", Taken::Exactly),
            ("'007", "007", Taken::Exactly),
            ("007", "7", Taken::Converted),
            ("true", "TRUE", Taken::Converted),
            ("=sum(a1; b1)", "=SUM(A1,B1)", Taken::Converted),
            ("=SUM(A1:B1)", "=SUM(A1…", Taken::Converted),
            ("North", "Northwest", Taken::Not),
            ("=A1", "=B1", Taken::Not),
            ("=A1", "5", Taken::Not),
            ("", "5", Taken::Not),
        ] {
            assert_eq!(judge(given, holds), taken, "{given}");
        }
    }
}
