//! The licences of everything that is linked into the programs.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use lab::{Value, WINDOWS_TARGET};
use walkdir::WalkDir;

use super::container::Entry;
use super::field;
use crate::process::Run;
use crate::workspace;

const PREAMBLE: &str = "\
deskhand contains the Rust crates below, unchanged. The source of each is published under the name
and version given, and `cargo info NAME@VERSION` fetches it.

It embeds the fonts Hack and Ubuntu Light, from the crate epaint_default_fonts.

This software is based in part on the work of the Independent JPEG Group.
";

/// How the name of a file with a notice starts.
const NOTICE_NAMES: [&str; 5] = ["copying", "copyright", "licence", "license", "notice"];

/// The licences of the embedded fonts, which have no such name.
const FONT_NOTICES: [&str; 2] = ["fonts/Hack-Regular.txt", "fonts/UFL.txt"];

/// Licences whose standard text other crates bring, for a crate that ships none of its own.
const STANDARD_LICENCES: [&str; 3] = ["Apache-2.0", "BSL-1.0", "MIT"];

/// `crates` are the packages in Cargo's metadata.
pub fn gather(crates: &[Value]) -> Result<Vec<Entry>> {
    let sysroot = PathBuf::from(Command::new("rustc").args(["--print", "sysroot"]).read()?);
    let standard_library = sysroot.join("share/doc/rust/COPYRIGHT-library.html");
    Ok(vec![
        Entry::read("LICENSE", &workspace().join("LICENSE"))?,
        Entry::new("third-party/crates.txt", of_crates(crates)?.as_bytes()),
        Entry::read("third-party/rust.html", &standard_library)?,
        // Its start-up code is linked into deskhand.exe.
        Entry::read(
            "third-party/mingw-w64.txt",
            "/usr/share/doc/mingw-w64-common/copyright".as_ref(),
        )?,
    ])
}

/// A list of the crates, then each distinct text once.
fn of_crates(crates: &[Value]) -> Result<String> {
    let linked = linked()?;
    let mut page = format!("{PREAMBLE}\n");
    let mut texts = BTreeMap::<String, Vec<String>>::new();
    for package in crates.iter().filter(|package| !package["source"].is_null()) {
        let name = field(package, "name")?;
        let title = format!("{name} v{}", field(package, "version")?);
        if !linked.contains(&title) {
            continue;
        }
        let licence = field(package, "license")?;
        writeln!(page, "{title}: {licence}")?;
        let folder = Path::new(field(package, "manifest_path")?).parent().context("no folder")?;
        let files = notice_files(folder)?;
        if files.is_empty() {
            let is_standard = licence.split([' ', '/']).any(|it| STANDARD_LICENCES.contains(&it));
            ensure!(is_standard && !licence.contains(" AND "), "{title} has no licence text");
            let authors = package["authors"].as_array().into_iter().flatten();
            let authors: Vec<_> = authors.filter_map(Value::as_str).collect();
            let holder = if authors.is_empty() { "its authors".into() } else { authors.join(", ") };
            writeln!(page, "    Copyright {holder}, under the licence's standard text below.")?;
        }
        for file in files {
            let text = String::from_utf8_lossy(&fs::read(folder.join(&file))?).replace('\r', "");
            let source = format!("{title}, {}", file.display());
            texts.entry(text.trim_matches('\n').into()).or_default().push(source);
        }
    }
    let rule = "=".repeat(80);
    for (text, sources) in texts {
        writeln!(page, "\n{rule}\n{}\n{rule}\n\n{text}", sources.join("\n"))?;
    }
    Ok(page)
}

/// Each crate in either program, as `NAME vVERSION`. The metadata has the tests' crates too.
fn linked() -> Result<BTreeSet<String>> {
    let mut tree = lab::cargo();
    tree.args(["tree", "--locked", "--package=deskhand", "--edges=normal,no-proc-macro"]);
    tree.args(["--prefix=none", "--target=x86_64-unknown-linux-gnu", "--target", WINDOWS_TARGET]);
    let tree = tree.arg("--color=never").read()?;
    Ok(tree.lines().map(|line| line.trim_end_matches(" (*)").into()).collect())
}

/// Relative paths, at any depth, since crates keep vendored code's notices beside it.
fn notice_files(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for file in WalkDir::new(folder).sort_by_file_name() {
        let file = file?;
        let name = file.file_name().to_string_lossy().to_lowercase();
        let is_notice = NOTICE_NAMES.iter().any(|start| name.starts_with(start))
            || FONT_NOTICES.iter().any(|font| file.path().ends_with(font));
        if is_notice && file.file_type().is_file() && !name.ends_with(".rs") {
            files.push(file.path().strip_prefix(folder)?.into());
        }
    }
    Ok(files)
}
