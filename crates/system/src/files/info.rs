//! Describing one file or folder.

use std::path::Path;
use std::time::SystemTime;
use std::{fs, io};

use desktop::Result;
use jiff::ZonedDateTime;

use super::path::{Kind, inspect, link_target};
use crate::text::{grouped, size};

/// Facts about what `path` leads to, each with its label.
pub fn info(path: &Path) -> Result<Vec<(&'static str, String)>> {
    let entry = inspect(path)?;
    let metadata = fs::metadata(path).unwrap_or(entry);
    let kind = Kind::from(metadata.file_type());
    let kind_name = match kind {
        Kind::File => "File",
        Kind::Directory => "Directory",
        Kind::Link => "Broken link",
        Kind::Special => "Other",
    };
    let read_only = if metadata.permissions().readonly() { "True" } else { "False" };
    let mut facts = vec![
        ("Path", path.display().to_string()),
        ("Type", kind_name.into()),
        ("Size", format!("{} ({} bytes)", size(metadata.len()), grouped(metadata.len()))),
        ("Created", local_time(metadata.created())),
        ("Modified", local_time(metadata.modified())),
        ("Accessed", local_time(metadata.accessed())),
        ("Read-only", read_only.into()),
    ];
    facts.push(if kind == Kind::Directory {
        ("Contents", contents(path).unwrap_or_else(|error| format!("unknown ({error})")))
    } else {
        ("Extension", path.extension().map_or("(none)".into(), |end| format!(".{}", end.display())))
    });
    facts.extend(link_target(path).map(|target| ("Link target", target.display().to_string())));
    Ok(facts)
}

fn local_time(time: io::Result<SystemTime>) -> String {
    let local = time.ok().and_then(|time| ZonedDateTime::try_from(time).ok());
    local.map_or("unknown".into(), |time| time.strftime("%Y-%m-%d %H:%M:%S").to_string())
}

fn contents(folder: &Path) -> io::Result<String> {
    let (mut files, mut folders) = (0, 0);
    for entry in fs::read_dir(folder)? {
        *if entry?.file_type()?.is_dir() { &mut folders } else { &mut files } += 1;
    }
    Ok(format!("{files} files, {folders} directories"))
}
