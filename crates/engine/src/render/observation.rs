//! How matches, text, tables, lists and waits are written.

use std::fmt::{self, Display, Formatter};

use desktop::Table;
use serde::Serialize;

use crate::model::observation::{
    Matches, PageText, Recognized, Records, Rest, Rows, Satisfied, SelectedText, Shortfall,
    Sighting, Text,
};
use crate::text::{escaped, quoted, quoted_whole};

impl Display for Matches {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let (total, listed) = (self.total, self.matches.len());
        write!(f, "Found {total} matching {}{}", self.target, if total == 0 { "." } else { ":" })?;
        if !self.near_misses.is_empty() {
            let names: Vec<_> = self.near_misses.iter().map(|name| escaped(name)).collect();
            write!(f, "\nNearest: {}", names.join(", "))?;
        }
        for group in self.matches.chunk_by(|a, b| a.window == b.window) {
            write!(f, "\n{}", group[0].window)?;
            group.iter().try_for_each(|found| write!(f, "\n  {}", found.element))?;
        }
        if listed < total {
            write!(
                f,
                "\n... [truncated: {listed} of {total} shown; raise `limit`, or narrow the target]"
            )?;
        }
        if !self.complete {
            f.write_str(
                "\n[a window or a list could not be read to its end, so there may be more]",
            )?;
        }
        Ok(())
    }
}

impl Display for Rest {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Self { next_offset, total, units } = self;
        write!(
            f,
            "... [truncated: {} of {total} {units} left; continue with offset={next_offset}]",
            total - next_offset
        )
    }
}

impl Display for Shortfall {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::TooLong => "[the text is longer, and only the first 4,000,000 characters can be read]",
            Self::Interrupted => "[this is only the start: the app's text could not be read to its end; Read a smaller `target`]",
            Self::Loading => "[the page is still loading, so there may be more; Read again]",
            Self::OnlyDrawn => "[the app gives only what it has drawn, so there may be more; Scroll, and Read again]",
        })
    }
}

/// Writes `line` after a line break, if there is one.
pub(super) fn write_line(f: &mut Formatter<'_>, line: Option<impl Display>) -> fmt::Result {
    line.map_or(Ok(()), |line| write!(f, "\n{line}"))
}

impl Display for Text {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)?;
        write_line(f, self.rest)?;
        write_line(f, self.shortfall)
    }
}

impl Display for SelectedText {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self.selection.text.is_empty() {
            true => write!(f, "Nothing is selected in {}.", self.element),
            false => self.selection.fmt(f),
        }
    }
}

impl Display for PageText {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let top = if self.more_above { "Scroll up to see more" } else { "Reached top" };
        let bottom = if self.more_below { "Scroll down to see more" } else { "Reached bottom" };
        write!(f, "{top}\n{}\n{bottom}", self.text)
    }
}

/// A row's cells as JSON.
pub(super) fn array(cells: &[String]) -> String {
    format!("[{}]", cells.iter().map(|cell| quoted_whole(cell)).collect::<Vec<_>>().join(","))
}

impl Display for Rows {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let so_far = match (self.open_ended, self.drawn) {
            (false, _) => "",
            (true, Some(_)) => " drawn so far",
            (true, None) => " found so far",
        };
        write!(
            f,
            "{}: {} rows{so_far}, {} columns",
            self.element, self.row_count, self.column_count
        )?;
        if self.column_count > self.headers.len().max(Table::COLUMN_LIMIT) {
            write!(f, " (the first {} are read)", Table::COLUMN_LIMIT)?;
        }
        write_line(
            f,
            (!self.headers.is_empty()).then(|| format!("Headers: {}", array(&self.headers))),
        )?;
        self.rows
            .iter()
            .zip(self.first_row..)
            .try_for_each(|(row, number)| write!(f, "\n{number}: {}", array(row)))?;
        write_line(f, self.rest)?;
        match self.drawn {
            Some([first, last]) => write!(
                f,
                "\n[the app gives only the rows that it has drawn, {first} to {last}; Scroll, and Read again]"
            ),
            None if self.open_ended => {
                f.write_str("\n[there may be more after a long gap; `offset` reads any row]")
            }
            None => Ok(()),
        }
    }
}

impl Display for Recognized {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{} lines of text in {}, each with its `loc`:", self.total, self.window)?;
        self.lines
            .iter()
            .try_for_each(|line| write!(f, "\n{} {}", line.loc, quoted(&line.text)))?;
        write_line(f, self.rest)?;
        write_line(
            f,
            self.cover
                .as_ref()
                .map(|cover| format!("[{cover} covers part of it, which was not read]")),
        )?;
        write_line(
            f,
            self.behind
                .as_ref()
                .map(|cover| format!("[it is behind {cover}, so pass `window` with `loc`]")),
        )
    }
}

impl<T: Serialize> Display for Records<T> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let lines: Result<Vec<_>, _> = self.0.iter().map(serde_json::to_string).collect();
        write!(f, "[{}]", lines.map_err(|_| fmt::Error)?.join(",\n"))
    }
}

impl Display for Satisfied {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Self { condition, seconds, attempts, seen } = self;
        write!(
            f,
            "WaitFor condition '{condition}' satisfied after {seconds:.2}s and {attempts} attempt(s): "
        )?;
        match seen {
            Sighting::Element(element) => write!(f, "{element}."),
            Sighting::Title(window) => write!(f, "{window}."),
            Sighting::Active(window) => write!(f, "{window} is active."),
            Sighting::Closed => f.write_str("the window has closed."),
            Sighting::Nothing => f.write_str("nothing matches."),
        }
    }
}
