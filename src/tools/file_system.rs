//! Reads and changes files and folders.

use std::path::{Path, PathBuf};

use desktop::{Code, Result};
use engine::control::Access;
use schemars::JsonSchema;
use serde::Deserialize;
use system::files::{self, Disposal, Encoding, Guard, Query, Range, Transferred};
use system::text::grouped;

use super::{Call, Hints, Reply, Tool, require};
use crate::config::{self, Settings};

pub struct FileSystem;

#[derive(Deserialize, JsonSchema)]
pub struct Args {
    mode: Mode,
    path: String,
    /// The full new path
    destination: Option<String>,
    content: Option<String>,
    /// Glob
    pattern: Option<String>,
    #[serde(default)]
    recursive: bool,
    #[serde(default)]
    append: bool,
    /// If absent, only write replaces
    overwrite: Option<bool>,
    /// First line or entry, from 1
    offset: Option<u64>,
    #[schemars(range(min = 1))]
    limit: Option<u64>,
    /// If absent, the BOM's or utf-8
    encoding: Option<String>,
    #[serde(default)]
    show_hidden: bool,
    #[serde(default)]
    permanent: bool,
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Mode {
    Read,
    Write,
    Copy,
    Move,
    Delete,
    List,
    Search,
    Info,
}

impl Args {
    fn range(&self) -> Range {
        Range { first: self.offset.unwrap_or(1).max(1), count: self.limit }
    }

    fn destination(&self) -> Result<PathBuf> {
        files::resolve(self.destination.as_deref().unwrap_or_default())
    }

    fn encoding(&self) -> Result<Option<Encoding>> {
        self.encoding.as_deref().map(str::parse).transpose()
    }

    fn disposal(&self) -> Disposal {
        if self.permanent { Disposal::Permanent } else { Disposal::Trash }
    }

    /// Where the old destination of a copy or a move goes, if it may be replaced.
    fn replacement(&self) -> Option<Disposal> {
        (self.overwrite == Some(true)).then(|| self.disposal())
    }

    fn query(&self) -> Query<'_> {
        Query {
            pattern: self.pattern.as_deref().filter(|pattern| !pattern.is_empty()),
            recursive: self.recursive,
            hidden: self.show_hidden,
            range: self.range(),
        }
    }
}

impl Tool for FileSystem {
    const NAME: &str = "FileSystem";
    const DESCRIPTION: &str = "Files and folders. Relative paths start at the Desktop. What \
        delete, copy or move removes goes to the trash unless `permanent`.";
    const HINTS: Hints = Hints::DESTRUCTIVE;
    type Args = Args;

    fn check(args: &Args) -> Result<()> {
        let has_pattern = args.query().pattern.is_some();
        match args.mode {
            Mode::Write => require(args.content.is_some(), "write needs `content`"),
            Mode::Search => require(has_pattern, "search needs `pattern`"),
            // Ignoring it would take the whole folder where only some files were meant.
            Mode::Copy | Mode::Move | Mode::Delete if has_pattern => Err(Code::InvalidArgument
                .because("this mode takes no `pattern`; search first, then name each match")),
            Mode::Copy | Mode::Move => {
                require(args.destination.is_some(), "this mode needs `destination`")
            }
            Mode::Read | Mode::Delete | Mode::List | Mode::Info => Ok(()),
        }
    }

    fn access(args: &Args) -> Access {
        match args.mode {
            Mode::Read | Mode::List | Mode::Search | Mode::Info => Access::Observe,
            Mode::Write | Mode::Copy | Mode::Move | Mode::Delete => Access::Change,
        }
    }

    fn run(args: Args, call: &Call) -> Result<Reply> {
        let (path, guard) = (files::resolve(&args.path)?, guard(call.settings()));
        if matches!(args.mode, Mode::Read | Mode::Copy) {
            secrets(call.settings()).check_disclosure(&path)?;
        }
        let text = match args.mode {
            Mode::Read => read(&path, &args, call)?,
            Mode::Write => write(&path, &args, &guard, call)?,
            Mode::Copy => {
                let to = args.destination()?;
                let done = files::copy(&path, &to, args.replacement(), &guard, call.cancel())?;
                format!("Copied {}: {}", done.kind, transfer(&path, &to, done, args.disposal()))
            }
            Mode::Move => {
                let to = args.destination()?;
                let done = files::rename(&path, &to, args.replacement(), &guard, call.cancel())?;
                format!("Moved: {}", transfer(&path, &to, done, args.disposal()))
            }
            Mode::Delete => delete(&path, &args, &guard, call)?,
            Mode::List => {
                let (_, rows) = rows(&path, args.query(), call)?;
                format!("Directory: {}{rows}", path.display())
            }
            Mode::Search => {
                let pattern = args.query().pattern.unwrap_or_default();
                let (count, rows) = rows(&path, Query { hidden: true, ..args.query() }, call)?;
                format!("Search: \"{pattern}\" in {} ({count} matches){rows}", path.display())
            }
            Mode::Info => {
                let facts = files::info(&path)?.into_iter();
                facts.map(|(label, fact)| format!("{label}: {fact}")).collect::<Vec<_>>().join("\n")
            }
        };
        Ok(text.into())
    }
}

/// Covers the settings that the next start would read, as well as those in use.
fn guard(settings: &Settings) -> Guard {
    let tls = settings.network.tls.iter().flat_map(|tls| [&tls.certificate, &tls.key]);
    let in_use = settings.file.iter().chain(&settings.audit_log).chain(tls);
    Guard::new(in_use.chain(&config::usual_paths()))
}

/// Covers the files whose content would let another client in.
pub(super) fn secrets(settings: &Settings) -> Guard {
    let files = settings.file.iter().cloned().chain(config::usual_paths());
    let with_keys = files.filter(|path| config::File::open(path).is_ok_and(|it| it.holds_secret()));
    #[cfg(target_os = "linux")]
    let with_keys =
        with_keys.chain(deskhand_linux::consent_files().into_iter().filter(|it| it.exists()));
    Guard::new(with_keys.chain(settings.network.tls.iter().map(|tls| tls.key.clone())))
}

fn read(path: &Path, args: &Args, call: &Call) -> Result<String> {
    let range = args.range();
    let lines = files::read(path, range, args.encoding()?.unwrap_or_default(), call.cancel())?;
    let mut text = format!("File: {}\n", path.display());
    if lines.seen > 0 && (args.offset.is_some() || args.limit.is_some() || lines.truncated) {
        let at_least = if lines.counted { "" } else { "at least " };
        text += &format!("Lines {}-{} of {at_least}{}:\n", range.first, lines.last, lines.seen);
    }
    text += &lines.text;
    if lines.line_is_cut {
        let way = if range.count.is_some() { "the shell can" } else { "limit=1 lets you" };
        text += &format!("\n... [truncated within line {}; {way} read more of it]", lines.last);
    } else if lines.truncated {
        text += &format!("\n... [truncated; pass offset={}]", lines.last + 1);
    }
    Ok(text)
}

fn write(path: &Path, args: &Args, guard: &Guard, call: &Call) -> Result<String> {
    let (content, encoding) = (args.content.as_deref().unwrap_or_default(), args.encoding()?);
    if args.append {
        let size = files::append(path, content, encoding, guard, call.cancel())?;
        return Ok(format!("Appended to {} ({} bytes)", path.display(), grouped(size)));
    }
    // As in windows-mcp, a write needs no `overwrite`.
    let written = files::write(path, content, encoding, args.overwrite.unwrap_or(true), guard)?;
    let mut text = format!("Written to {} ({} bytes)", path.display(), grouped(written.size));
    if let Some(old) = written.replaced {
        text += &format!("\nIt replaced a file of {} bytes", grouped(old.size));
        if old.had_other_encoding {
            text += &format!(" that was not {}, as this one is", written.encoding);
        }
        text += ".";
    }
    Ok(text)
}

/// Both paths of a copy or a move, and what became of the old destination.
fn transfer(from: &Path, to: &Path, done: Transferred, disposal: Disposal) -> String {
    let fate = match disposal {
        Disposal::Trash => format!("is in the {}", Disposal::TRASH_NAME),
        Disposal::Permanent => "is deleted for good".into(),
    };
    let replaced = done.replaced.map(|kind| format!("\nIt replaced a {kind}, which {fate}."));
    format!("{} -> {}{}", from.display(), to.display(), replaced.unwrap_or_default())
}

fn delete(path: &Path, args: &Args, guard: &Guard, call: &Call) -> Result<String> {
    let kind = files::delete(path, args.recursive, args.disposal(), guard, call.cancel())?;
    let mut text = format!("Deleted {kind}: {}", path.display());
    if args.disposal() == Disposal::Trash {
        text += &format!("\nIt is in the {}.", Disposal::TRASH_NAME);
    }
    Ok(text)
}

/// How many entries are shown, and their lines with any notes.
fn rows(folder: &Path, query: Query, call: &Call) -> Result<(usize, String)> {
    let listing = files::list(folder, query, call.cancel())?;
    let (count, mut lines) = (listing.rows.len(), listing.rows);
    if listing.truncated {
        let next = query.range.first + count as u64;
        lines.push(format!("... (truncated, {}+ items); pass offset={next}", next - 1));
    } else if listing.timed_out {
        lines.push("... (stopped for time before the end; try a folder further down)".into());
    } else if count == 0 {
        lines.push("  (nothing)".into());
    }
    if listing.unreadable > 0 {
        lines.push(format!("[{} folders could not be read]", listing.unreadable));
    }
    Ok((count, lines.iter().map(|line| format!("\n{line}")).collect()))
}
