//! The settings file: where it is, and what it holds.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail};
use desktop::did_you_mean;
use toml_edit::{Document, DocumentMut, Item, Value};

use super::keys;

/// The name of the file in its usual folders.
pub const FILE_NAME: &str = "config.toml";

/// A settings file whose tables and keys are all known.
pub struct File {
    /// Where it is, as an absolute path.
    pub path: PathBuf,
    document: Document<String>,
}

/// The folder of deskhand's own files.
pub fn folder() -> Result<PathBuf> {
    Ok(home()?.join(".deskhand"))
}

/// The user's home folder.
pub fn home() -> Result<PathBuf> {
    std::env::home_dir().context("the home folder is unknown; set HOME")
}

/// Where the file is looked for when none is named, in order.
pub fn usual_paths() -> Vec<PathBuf> {
    let folders = [folder(), home().map(|home| home.join(".windows-mcp"))];
    folders.into_iter().flatten().map(|folder| folder.join(FILE_NAME)).collect()
}

/// The file that is used when none is named.
pub fn usual_file() -> Option<PathBuf> {
    usual_paths().into_iter().find(|path| path.exists())
}

/// The text of a file that a person edits, whichever Unicode form their editor saved it in.
pub fn read_text(path: &Path) -> Result<String> {
    let bytes =
        std::fs::read(path).with_context(|| format!("could not read {}", path.display()))?;
    let (text, _, malformed) = encoding_rs::UTF_8.decode(&bytes);
    if malformed || text.contains('\0') {
        bail!("{} is not UTF-8 text; save it again as UTF-8", path.display());
    }
    Ok(text.into_owned())
}

impl File {
    /// Reads and checks a file.
    pub fn open(path: &Path) -> Result<Self> {
        Self::parse(std::path::absolute(path)?, read_text(path)?)
    }

    pub(super) fn parse(path: PathBuf, text: String) -> Result<Self> {
        // The parser's own report quotes the line, which may hold a key.
        let document = Document::parse(text.clone()).map_err(|error| {
            let hint = if error.message().contains("escape") || error.message().contains("unicode")
            {
                r"; write a Windows path in single quotes, as 'C:\folder'"
            } else {
                ""
            };
            anyhow!("{}: {}{hint}", place(&path, &text, error.span()), error.message())
        })?;
        let file = Self { path, document };
        file.refuse_unknown_keys()?;
        Ok(file)
    }

    /// The value of `table.key`, and where it stands.
    pub fn get(&self, entry: &str) -> Option<(&Value, String)> {
        let (table, key) = entry.split_once('.')?;
        let value = self.document.get(table)?.get(key)?.as_value()?;
        Some((value, format!("{}: {entry}", self.place(value.span()))))
    }

    /// Whether it holds a bearer key or an OAuth secret.
    pub fn holds_secret(&self) -> bool {
        [keys::AUTH_KEY, keys::OAUTH_CLIENT_SECRET].iter().any(|key| self.get(key.entry).is_some())
    }

    /// The document with its comments, to edit.
    pub fn into_editable(self) -> DocumentMut {
        self.document.into_mut()
    }

    fn refuse_unknown_keys(&self) -> Result<()> {
        let known = || keys::all().map(|key| key.entry);
        let tables = || known().filter_map(|entry| Some(entry.split_once('.')?.0));
        let unknown = |entry: &str, name: &str, item: &Item| {
            let moved = known().find(|known| known.split('.').next_back() == Some(name));
            let hint = match moved.and_then(|entry| entry.split_once('.')) {
                Some(_) if moved == Some(entry) => "; it takes a value, not a table".to_owned(),
                Some((table, _)) => format!("; it belongs under [{table}]"),
                None => did_you_mean(entry, known()),
            };
            anyhow!("{}: unknown setting {entry}{hint}", self.place(item.span()))
        };

        for (name, item) in self.document.iter() {
            let Some(table) = item.as_table_like() else { return Err(unknown(name, name, item)) };
            if !tables().any(|known| known == name) {
                let hint = did_you_mean(name, tables());
                bail!("{}: unknown table [{name}]{hint}", self.place(item.span()));
            }
            for (key, item) in table.iter() {
                let entry = format!("{name}.{key}");
                if !item.is_value() || !known().any(|known| known == entry) {
                    return Err(unknown(&entry, key, item));
                }
            }
        }
        Ok(())
    }

    fn place(&self, span: Option<std::ops::Range<usize>>) -> String {
        place(&self.path, self.document.raw(), span)
    }
}

fn place(path: &Path, text: &str, span: Option<std::ops::Range<usize>>) -> String {
    match span.and_then(|span| text.get(..span.start)) {
        Some(before) => format!("{}, line {}", path.display(), before.matches('\n').count() + 1),
        None => path.display().to_string(),
    }
}
