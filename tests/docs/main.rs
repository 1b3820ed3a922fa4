//! The manual's links lead somewhere, and its examples work.

#[cfg(target_os = "linux")]
mod examples;
mod links;
#[cfg(target_os = "linux")]
mod script;

use std::fs;
use std::path::{Path, PathBuf};

use pulldown_cmark::{Event, Options, Parser};

struct Page {
    path: PathBuf,
    text: String,
}

impl Page {
    fn open(path: PathBuf) -> Self {
        Self { text: fs::read_to_string(&path).unwrap(), path }
    }

    /// The pages at the root and in `docs`.
    fn all() -> Vec<Self> {
        let root = Path::new(env!("CARGO_MANIFEST_DIR"));
        let files = [root, &root.join("docs")].map(|folder| folder.read_dir().unwrap());
        let mut paths: Vec<_> = files.into_iter().flatten().map(|it| it.unwrap().path()).collect();
        paths.retain(|path| path.extension().is_some_and(|it| it == "md"));
        paths.sort();
        paths.into_iter().map(Self::open).collect()
    }

    fn events(&self) -> impl Iterator<Item = Event<'_>> {
        Parser::new_ext(&self.text, Options::ENABLE_TABLES)
    }
}
