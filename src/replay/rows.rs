//! The rows of `--data`: a CSV file whose first row names its columns.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};
use csv::{ReaderBuilder, StringRecord};

use super::source::Source;
use super::variables::key;

const MOST_ROWS: usize = 100_000;

/// Spreadsheets choose by the person's language.
const SEPARATORS: [char; 3] = [',', ';', '\t'];

pub struct Table {
    pub path: PathBuf,
    pub columns: Vec<String>,
    pub rows: Vec<Row>,
}

pub struct Row {
    /// Where it starts in the file.
    pub line: usize,
    /// One for each column.
    pub values: Vec<String>,
}

impl Table {
    /// `wanted` are the keys of the variables that the steps use.
    pub fn read(path: &Path, wanted: &HashSet<String>) -> Result<Self> {
        let source = Source::read(path)?;
        let (columns, rows) = parse(&source, wanted).with_context(|| path.display().to_string())?;
        Ok(Self { path: path.to_owned(), columns, rows })
    }
}

fn parse(source: &Source, wanted: &HashSet<String>) -> Result<(Vec<String>, Vec<Row>)> {
    // Excel takes a first line such as `sep=;` to name the separator.
    let stated = source.text.lines().next().and_then(|line| line.strip_prefix("sep="));
    let (start, separator) = match stated.and_then(|rest| rest.chars().next()) {
        Some(separator) if separator.is_ascii() => ("sep=,".len(), separator),
        _ => (0, separator(source, wanted)?),
    };
    let mut rows = records(source, start, separator);
    let header = rows.next().context("it is empty; its first row must name the columns")??;
    let columns: Vec<_> = header.values.iter().map(|name| name.trim().to_owned()).collect();
    let mut used = HashSet::new();
    for name in columns.iter().filter(|name| wanted.contains(&key(name))) {
        ensure!(used.insert(key(name)), "line {}: two columns are called {name}", header.line);
    }
    if used.is_empty() && !wanted.is_empty() {
        let mut names: Vec<_> = wanted.iter().map(String::as_str).collect();
        names.sort_unstable();
        bail!(
            "line {} must name the columns, with nothing above it, and it names none of the \
             variables: {}",
            header.line,
            names.join(", ")
        );
    }

    let rows: Vec<_> = rows.take(MOST_ROWS + 1).collect::<Result<_>>()?;
    ensure!(rows.len() <= MOST_ROWS, "it has over {MOST_ROWS} rows; split it");
    ensure!(!rows.is_empty(), "it has no row under the names of its columns");
    if let Some(row) = rows.iter().find(|row| row.values.len() != columns.len()) {
        bail!(
            "line {} has {} value(s) for {} column(s); a value that holds {separator:?} needs quotes, \
             and a first line such as sep=; names another separator",
            row.line,
            row.values.len(),
            columns.len()
        );
    }
    let is_padded = |row: &Row| row.values[1..].iter().all(|value| value.starts_with(' '));
    ensure!(
        columns.len() == 1 || !is_padded(&header) || !rows.iter().any(is_padded),
        "a space follows each {separator:?}, and would be part of each value; take the spaces out"
    );
    Ok((columns, rows))
}

/// The one that makes the most variables of the first row, and then the most columns.
fn separator(source: &Source, wanted: &HashSet<String>) -> Result<char> {
    let score = |separator| {
        let header = records(source, 0, separator).next().and_then(Result::ok);
        let names = header.map(|header| header.values).unwrap_or_default();
        (names.iter().filter(|name| wanted.contains(&key(name))).count(), names.len())
    };
    let scores = SEPARATORS.map(|separator| (separator, score(separator)));
    let best = scores.iter().map(|(_, score)| *score).max().unwrap_or_default();
    match scores.iter().filter(|(_, score)| *score == best).collect::<Vec<_>>()[..] {
        [(one, _), (other, _), ..] if best.1 > 1 => Err(anyhow!(
            "its columns could be separated by {one:?} or by {other:?}; say which in a first line \
             such as sep=;"
        )),
        ref fitting => Ok(fitting[0].0),
    }
}

/// The rows from the byte `start` on, less those that are blank.
fn records(source: &Source, start: usize, separator: char) -> impl Iterator<Item = Result<Row>> {
    let text = &source.text[start..];
    let mut builder = ReaderBuilder::new();
    builder.has_headers(false).flexible(true).delimiter(separator as u8);
    let row = move |record: csv::Result<StringRecord>| {
        let record = record?;
        let offset = record.position().map_or(0, |position| position.byte() as usize);
        let written = text[offset..].trim_start_matches(['\r', '\n']);
        let line = source.line(source.text.len() - written.len());
        ensure!(
            is_written_as(&record, written, separator),
            "line {line}: a value starts with a quotation mark and does not end with one; inside a \
             quoted value, write two"
        );
        Ok(Row { line, values: record.iter().map(String::from).collect() })
    };
    let is_blank = |row: &Row| row.values.iter().all(|value| value.trim().is_empty());
    let rows = builder.from_reader(text.as_bytes()).into_records().map(row);
    rows.filter(move |row| !row.as_ref().is_ok_and(is_blank))
}

/// The reader refuses nothing: after a stray quote, it would take the rest of the file for one value.
fn is_written_as(record: &StringRecord, text: &str, separator: char) -> bool {
    let after = |text: &'_ str, value: &str| -> Option<usize> {
        let quoted = format!("\"{}\"", value.replace('"', "\"\""));
        let written = if text.starts_with('"') { &quoted } else { value };
        text.starts_with(written).then_some(written.len() + separator.len_utf8())
    };
    record.iter().try_fold(0, |at, value| Some(at + after(text.get(at..)?, value)?)).is_some()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rows(text: &str) -> Result<Vec<(usize, Vec<String>)>> {
        let wanted = ["name", "note"].map(String::from).into();
        let (_, rows) = parse(&Source::new(text.into()), &wanted)?;
        Ok(rows.into_iter().map(|row| (row.line, row.values)).collect())
    }

    #[test]
    fn a_file_as_a_spreadsheet_saves_it_keeps_each_value_as_it_is() {
        let text =
            "Name; Note, long ;note\r\n007;1,5;\"a;\"\"b\"\"\nc\"\r\n\r\n5\" disk;; x\r\n;;\r\n";
        let expected = [(2, ["007", "1,5", "a;\"b\"\nc"]), (5, ["5\" disk", "", " x"])];
        let expected = expected.map(|(line, values)| (line, values.map(String::from).to_vec()));
        assert_eq!(rows(text).unwrap(), expected);
        assert_eq!(rows("sep=|\nname|x\na,b|c").unwrap()[0].1, ["a,b", "c"]);
        assert_eq!(rows("name\tx\na,b\tc").unwrap()[0].1, ["a,b", "c"]);
    }

    #[test]
    fn a_file_that_could_be_misread_says_why() {
        for (text, cause) in [
            ("", "empty"),
            ("name\n", "no row"),
            ("Orders\nname,note\na,b", "line 1 must name the columns"),
            ("name, note\na, b", "a space follows each ','"),
            ("name,NAME\na,b", "two columns"),
            ("name\n1,5", "line 2 has 2 value(s) for 1"),
            ("name,note\na,b\nc", "line 3 has 1 value(s) for 2"),
            ("name,x;note\na,b;c", "',' or by ';'"),
            ("name,note\na,\"b\nc,d\n", "line 2: a value starts with a quotation mark"),
            ("name,note\n\"a\" b,c\n", "line 2: a value starts with a quotation mark"),
        ] {
            let error = rows(text).unwrap_err().to_string();
            assert!(error.contains(cause), "{text:?}: {error}");
        }
    }
}
