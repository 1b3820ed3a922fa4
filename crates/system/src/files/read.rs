//! Reading some lines of a file of any size, in constant memory.

use std::fs::File;
use std::path::Path;

use desktop::{Cancel, Code, Result};

use super::decode::{Piece, TextReader};
use super::path::{Kind, expect};
use super::{Encoding, failed};
use crate::text::REPLY_BYTES;

/// The most text for a caller who names a number of lines. Clients refuse a result of 1 MB.
const MOST_BYTES: usize = 400_000;

/// A larger file is not read to its end just to count its lines.
const LARGEST_COUNTED: u64 = 32 << 20;

/// Which lines, or which entries of a listing.
#[derive(Clone, Copy, Debug)]
pub struct Range {
    /// The first, counted from 1.
    pub first: u64,
    /// How many, or else as many as fit an ordinary reply.
    pub count: Option<u64>,
}

impl Range {
    pub(super) fn room(self) -> usize {
        if self.count.is_some() { MOST_BYTES } else { REPLY_BYTES }
    }
}

/// Part of a text file.
#[derive(Debug, Default)]
pub struct Lines {
    /// The lines, with their line ends as the file has them.
    pub text: String,
    /// The number of the last line in `text`.
    pub last: u64,
    /// The number of lines seen.
    pub seen: u64,
    /// Whether the file was read to its end, so that `seen` is all of them.
    pub counted: bool,
    /// Whether lines that were asked for did not fit.
    pub truncated: bool,
    /// Whether `text` is only the start of one line that did not fit.
    pub line_is_cut: bool,
}

/// Reads lines of the file at `path`. A byte order mark overrides `encoding`.
///
/// It fails if those lines hold bytes that are not valid in the encoding.
pub fn read(path: &Path, range: Range, encoding: Encoding, cancel: &Cancel) -> Result<Lines> {
    let counts_all = expect(path, Kind::File)?.len() <= LARGEST_COUNTED;
    let failed = failed("read", path);
    let file = File::open(path).map_err(failed)?;
    let encoding = Encoding::from_bom(&file).map_err(failed)?.unwrap_or(encoding);
    let mut reader = TextReader::new(file, encoding);
    let lines = Lines::default();
    let mut collector =
        Collector { range, lines, line_start: 0, previous: '\n', invalid_line: None };
    while !collector.lines.counted && (counts_all || !collector.is_done()) {
        cancel.check()?;
        let has_more = reader.read_chunk(|piece| collector.add(piece)).map_err(failed)?;
        collector.lines.counted = !has_more;
    }

    let Collector { lines, invalid_line, .. } = collector;
    if range.first > lines.seen.max(1) {
        let (path, first, seen) = (path.display(), range.first, lines.seen);
        return Err(Code::InvalidArgument
            .because(format!("offset {first} is past the end: {path} has {seen} lines")));
    }
    if lines.text.contains('\0') {
        return Err(Code::Unsupported.because(format!(
            "{} is not text; if it is UTF-16 without a byte order mark, pass encoding=\"utf-16-le\"",
            path.display()
        )));
    }
    if let Some(line) = invalid_line.filter(|&line| line <= lines.last) {
        let (path, why) = (path.display(), encoding.explain_invalid());
        return Err(Code::InvalidArgument.because(format!("line {line} of {path} {why}")));
    }
    Ok(lines)
}

/// Counts lines that arrive in pieces, and keeps the wanted ones while they fit.
struct Collector {
    range: Range,
    lines: Lines,
    /// Where the current line starts in the kept text.
    line_start: usize,
    /// The last character so far. LF, CR and CRLF each end a line.
    previous: char,
    /// The first wanted line that holds invalid bytes.
    invalid_line: Option<u64>,
}

impl Collector {
    fn add(&mut self, piece: Piece) {
        match piece {
            Piece::Text(text) => text.split_inclusive(['\r', '\n']).for_each(|it| self.push(it)),
            Piece::Invalid => {
                self.push("\u{FFFD}");
                if self.lines.seen >= self.range.first && !self.is_done() {
                    self.invalid_line.get_or_insert(self.lines.seen);
                }
            }
        }
    }

    fn push(&mut self, piece: &str) {
        if self.previous == '\n' || (self.previous == '\r' && piece != "\n") {
            self.lines.seen += 1;
            self.line_start = self.lines.text.len();
        }
        self.previous = piece.chars().next_back().unwrap_or(self.previous);
        if self.lines.seen < self.range.first || self.is_done() {
            return;
        }

        let lines = &mut self.lines;
        let room = self.range.room() - lines.text.len();
        lines.truncated = piece.len() > room;
        if lines.truncated && self.line_start > 0 {
            lines.text.truncate(self.line_start);
            lines.last = lines.seen - 1;
        } else {
            lines.text.push_str(&piece[..piece.floor_char_boundary(room)]);
            lines.last = lines.seen;
            lines.line_is_cut = lines.truncated;
        }
    }

    fn is_done(&self) -> bool {
        let Range { first, count } = self.range;
        self.lines.truncated
            || count.is_some_and(|count| self.lines.seen >= first.saturating_add(count))
    }
}
