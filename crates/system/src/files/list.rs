//! Listing and searching a folder.

use std::fs;
use std::path::Path;
use std::time::{Duration, Instant};

use desktop::{Cancel, Code, Result};
use globset::{GlobBuilder, GlobMatcher};
use walkdir::{DirEntry, WalkDir};

use super::path::{Kind, expect};
use super::{IGNORES_CASE, Range, failed};
use crate::text::{one_line, size};

const USUAL_COUNT: u64 = 500;
const TIME_LIMIT: Duration = Duration::from_secs(30);
const LONGEST_PATTERN: usize = 1000;

/// What to list.
#[derive(Clone, Copy, Debug)]
pub struct Query<'a> {
    /// A glob on names or, if it has a separator, on paths within the folder.
    pub pattern: Option<&'a str>,
    /// Whether to look in folders inside it. Links are never entered.
    pub recursive: bool,
    /// Whether names that start with a dot count.
    pub hidden: bool,
    /// Which of the matches.
    pub range: Range,
}

/// The matches in a folder: folders first, then by name.
#[derive(Debug, Default)]
pub struct Listing {
    /// A line for each, such as `  [FILE] a.txt  1.5 KB`.
    pub rows: Vec<String>,
    /// Whether more matches follow.
    pub truncated: bool,
    /// Whether the time ran out before everything was looked at.
    pub timed_out: bool,
    /// How many folders could not be read.
    pub unreadable: usize,
}

/// Lists what matches `query` in `folder`.
pub fn list(folder: &Path, query: Query, cancel: &Cancel) -> Result<Listing> {
    expect(folder, Kind::Directory)?;
    fs::read_dir(folder).map_err(failed("list", folder))?;
    let pattern = query.pattern.map(Pattern::new).transpose()?;
    let depth = match &pattern {
        _ if query.recursive => usize::MAX,
        Some(pattern) => pattern.depth,
        None => 1,
    };
    let order = |entry: &DirEntry| {
        let name = entry.file_name();
        (!entry.file_type().is_dir(), name.to_string_lossy().to_lowercase(), name.to_owned())
    };
    let is_shown =
        |entry: &DirEntry| query.hidden || !entry.file_name().as_encoded_bytes().starts_with(b".");
    let walk = WalkDir::new(folder).min_depth(1).max_depth(depth).sort_by_key(order);

    let (mut listing, start) = (Listing::default(), Instant::now());
    let (mut matches, mut bytes) = (0, 0);
    for entry in walk.into_iter().filter_entry(is_shown) {
        cancel.check()?;
        if start.elapsed() > TIME_LIMIT {
            listing.timed_out = true;
            break;
        }
        let Ok(entry) = entry else {
            listing.unreadable += 1;
            continue;
        };
        let inner = entry.path().strip_prefix(folder).unwrap_or(entry.path());
        if pattern.as_ref().is_some_and(|pattern| !pattern.matches(inner)) {
            continue;
        }
        matches += 1;
        if matches < query.range.first {
            continue;
        }
        let row = row(&entry, inner);
        bytes += row.len() + 1;
        let is_full = listing.rows.len() as u64 == query.range.count.unwrap_or(USUAL_COUNT);
        if is_full || bytes > query.range.room() {
            listing.truncated = true;
            break;
        }
        listing.rows.push(row);
    }
    Ok(listing)
}

fn row(entry: &DirEntry, inner: &Path) -> String {
    let name = one_line(&inner.to_string_lossy());
    match entry.file_type().into() {
        Kind::Directory => format!("  [DIR ] {name}"),
        Kind::Link => format!("  [LINK] {name}"),
        Kind::File | Kind::Special => match entry.metadata() {
            Ok(metadata) => format!("  [FILE] {name}  {}", size(metadata.len())),
            Err(_) => format!("  [FILE] {name}"),
        },
    }
}

struct Pattern {
    glob: GlobMatcher,
    /// How many levels the pattern itself spans.
    depth: usize,
}

impl Pattern {
    fn new(text: &str) -> Result<Self> {
        if text.len() > LONGEST_PATTERN {
            return Err(
                Code::TooLarge.because(format!("a pattern has at most {LONGEST_PATTERN} bytes"))
            );
        }
        let text = if cfg!(windows) { text.replace('\\', "/") } else { text.to_owned() };
        let depth = if text.contains("**") { usize::MAX } else { text.split('/').count() };
        let glob = GlobBuilder::new(&format!("**/{text}"))
            .literal_separator(true)
            .case_insensitive(IGNORES_CASE)
            .build()
            .map_err(|error| {
                Code::InvalidArgument
                    .because(format!("pattern {text:?} is no glob: {}", error.kind()))
            })?;
        Ok(Self { glob: glob.compile_matcher(), depth })
    }

    fn matches(&self, inner: &Path) -> bool {
        self.glob.is_match(inner)
    }
}
