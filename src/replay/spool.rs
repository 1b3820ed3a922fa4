//! A file whose start depends on its end, written without holding it in memory.

use std::fs::File;
use std::io::{self, BufWriter, Seek, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use maud::{Markup, PreEscaped};

pub struct Spool {
    path: PathBuf,
    file: File,
    body: BufWriter<File>,
    length: usize,
    /// Told at the end, since a report that cannot be written is no reason to stop half way.
    failure: Option<io::Error>,
}

impl Spool {
    /// Marks the place of the body in the document around it.
    pub const BODY: PreEscaped<&str> = PreEscaped("<!-- body -->");

    /// Empties the file at once, so that a run which is killed leaves no earlier run's results.
    pub fn create(path: &Path) -> Result<Self> {
        let body = BufWriter::new(tempfile::tempfile().context("could not make a temporary file")?);
        let file =
            File::create(path).with_context(|| format!("could not write {}", path.display()))?;
        Ok(Self { path: path.to_owned(), file, body, length: 0, failure: None })
    }

    /// The bytes so far.
    pub fn length(&self) -> usize {
        self.length
    }

    /// Adds markup to the body.
    pub fn add(&mut self, PreEscaped(markup): Markup) {
        self.length += markup.len();
        self.failure =
            self.failure.take().or(self.body.write_all(legible(&markup).as_bytes()).err());
    }

    pub fn finish(mut self, document: Markup) -> Result<()> {
        let (start, end) = document.0.split_once(Self::BODY.0).expect("the body has a place");
        let write = || {
            self.failure.map_or(Ok(()), Err)?;
            self.body.rewind()?;
            self.file.write_all(legible(start).as_bytes())?;
            io::copy(self.body.get_mut(), &mut self.file)?;
            self.file.write_all(end.as_bytes())
        };
        write().with_context(|| format!("could not write {}", self.path.display()))
    }
}

/// XML forbids most control characters, however they are escaped, so each becomes its symbol: ␛.
fn legible(markup: &str) -> String {
    const SYMBOL_FOR_NULL: u32 = 0x2400;
    let legible = |character| match character {
        '\t' | '\n' | '\r' => Some(character),
        ..' ' => char::from_u32(SYMBOL_FOR_NULL + u32::from(character)),
        '\u{7F}'..='\u{9F}' | '\u{FFFE}' | '\u{FFFF}' => None,
        _ => Some(character),
    };
    markup
        .chars()
        .map(|character| legible(character).unwrap_or(char::REPLACEMENT_CHARACTER))
        .collect()
}
