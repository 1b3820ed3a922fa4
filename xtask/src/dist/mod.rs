//! Makes the release packages, for Linux and, by cross-compiling, for Windows.

mod archive;
mod bundle;
mod container;
mod inspect;
mod listing;
mod notices;
mod program;
#[cfg(test)]
mod tests;
mod wheel;

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use clap::Args;
use flate2::Compression;
use lab::System;
use serde_json::Value;
use sha2::{Digest, Sha256};

use self::container::Entry;
use self::listing::Repository;
use self::program::Program;
use crate::process::Run;
use crate::report::attempt;
use crate::{setup, workspace};

const MOST_WINDOWS_BYTES: usize = 15_000_000;

#[derive(Args)]
pub struct Options {
    /// The GitHub repository whose release will hold the packages. server.json needs it.
    #[arg(long, value_name = "OWNER/NAME")]
    repository: Option<Repository>,
}

pub fn run(options: Options) -> Result<ExitCode> {
    ensure!(cfg!(target_arch = "x86_64"), "the packages are made on an x86-64 host");
    env::set_current_dir(workspace())?;
    let setup = setup::for_dist()?;
    if !setup.passed() {
        return Ok(setup.conclude());
    }

    let release = Release::describe(options.repository, Compression::best())?;
    let load = |system| {
        eprintln!("Building for {system:?}");
        Program::load(system, &attempt(|| lab::release_build(system))?, &release.version)
    };
    let linux = load(System::Linux)?;
    let windows = load(System::Windows)?;
    let size = windows.bytes.len();
    ensure!(size < MOST_WINDOWS_BYTES, "deskhand.exe has {size} bytes, over {MOST_WINDOWS_BYTES}");

    let folder = workspace().join("target/dist");
    for path in release.write(&[linux, windows], &folder)? {
        eprintln!("{:>10}  {}", path.metadata()?.len(), path.display());
    }
    if release.repository.is_none() {
        eprintln!("There is no server.json, which needs --repository.");
    }
    Ok(ExitCode::SUCCESS)
}

/// What all packages have in common.
struct Release {
    version: String,
    description: String,
    license: String,
    /// Our licence, and those of the code that is linked in.
    notices: Vec<Entry>,
    repository: Option<Repository>,
    compression: Compression,
}

impl Release {
    fn describe(repository: Option<Repository>, compression: Compression) -> Result<Self> {
        let metadata = lab::cargo().args(["metadata", "--locked", "--format-version=1"]).read()?;
        let metadata: Value = serde_json::from_str(&metadata)?;
        let crates = metadata["packages"].as_array().context("Cargo listed no packages")?;
        let ours = crates.iter().find(|it| it["name"] == "deskhand").context("no deskhand")?;
        Ok(Self {
            version: field(ours, "version")?.into(),
            description: field(ours, "description")?.into(),
            license: field(ours, "license")?.into(),
            notices: notices::gather(crates)?,
            repository,
            compression,
        })
    }

    /// Replaces `folder` with one that holds the packages, and returns their paths.
    fn write(&self, programs: &[Program; 2], folder: &Path) -> Result<Vec<PathBuf>> {
        let bundle = bundle::make(self, programs)?;
        let listing = self.repository.as_ref().map(|at| listing::make(self, at, &bundle));
        let mut files = vec![bundle];
        files.extend(listing.transpose()?);
        for program in programs {
            files.extend([archive::make(self, program)?, wheel::make(self, program)?]);
        }
        files.sort_by(|a, b| a.name.cmp(&b.name));
        let sums = files.iter().map(|file| format!("{}  {}\n", checksum(&file.bytes), file.name));
        files.push(Entry::new("SHA256SUMS", sums.collect::<String>().as_bytes()));

        if folder.exists() {
            fs::remove_dir_all(folder)?;
        }
        fs::create_dir_all(folder)?;
        let save = |file: &Entry| {
            let path = folder.join(&file.name);
            fs::write(&path, &file.bytes)?;
            Ok(path)
        };
        files.iter().map(save).collect()
    }
}

/// A text that Cargo's metadata gives for a package.
fn field<'a>(package: &'a Value, key: &str) -> Result<&'a str> {
    package[key].as_str().with_context(|| format!("the crate {} has no {key}", package["name"]))
}

fn checksum(bytes: &[u8]) -> String {
    Sha256::digest(bytes).iter().map(|byte| format!("{byte:02x}")).collect()
}
