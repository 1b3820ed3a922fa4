//! The text of a file that a person wrote, and its lines.

use std::path::Path;

use anyhow::{Result, ensure};

use crate::config;

const MOST_BYTES: u64 = 64 << 20;

pub struct Source {
    pub text: String,
    /// The offset of each line feed.
    line_ends: Vec<usize>,
}

impl Source {
    pub fn read(path: &Path) -> Result<Self> {
        let size = path.metadata().map_or(0, |file| file.len());
        ensure!(
            size <= MOST_BYTES,
            "{} is over {} MiB; split it",
            path.display(),
            MOST_BYTES >> 20
        );
        config::read_text(path).map(Self::new)
    }

    pub fn new(text: String) -> Self {
        Self { line_ends: text.match_indices('\n').map(|(at, _)| at).collect(), text }
    }

    /// The line of the byte at `offset`, counted from 1.
    pub fn line(&self, offset: usize) -> usize {
        self.line_ends.partition_point(|&end| end < offset) + 1
    }
}
