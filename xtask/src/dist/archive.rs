//! The program with its manual, for unpacking by hand.

use anyhow::Result;
use lab::System;
use walkdir::WalkDir;

use super::container::{self, Entry};
use super::{Program, Release};
use crate::workspace;

pub fn make(release: &Release, program: &Program) -> Result<Entry> {
    let (system, extension, pack): (_, _, fn(&[Entry], _) -> _) = match program.system {
        System::Windows => ("windows", "zip", container::zip),
        _ => ("linux", "tar.gz", container::tar_gz),
    };
    let folder = format!("deskhand-{}-{system}-x86_64", release.version);
    let entries = [vec![program.entry()], release.notices.clone(), manual()?].concat();
    let entries: Vec<_> = entries.iter().map(|entry| entry.under(&folder)).collect();
    Ok(Entry::new(format!("{folder}.{extension}"), pack(&entries, release.compression)?))
}

/// The pages at the root, and `docs` with its pictures.
fn manual() -> Result<Vec<Entry>> {
    let root = workspace();
    let docs = root.join("docs");
    let walk = WalkDir::new(&root).min_depth(1).sort_by_file_name().into_iter();
    let mut entries = Vec::new();
    for file in walk.filter_entry(|it| {
        it.path().starts_with(&docs) || it.path().extension().is_some_and(|it| it == "md")
    }) {
        let path = file?.into_path();
        if path.is_file() {
            entries.push(Entry::read(path.strip_prefix(&root)?.to_string_lossy(), &path)?);
        }
    }
    Ok(entries)
}
