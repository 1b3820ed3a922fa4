//! `server.json`, the entry for the MCP registry.

use std::str::FromStr;

use anyhow::{Error, Result, ensure};
use lab::json;

use super::container::Entry;
use super::{Release, checksum};

const SCHEMA: &str = "https://static.modelcontextprotocol.io/schemas/2025-12-11/server.schema.json";
const LONGEST_DESCRIPTION: usize = 100;

/// A repository on GitHub.
#[derive(Clone)]
pub struct Repository {
    owner: String,
    name: String,
}

impl FromStr for Repository {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let is_word = |word: &str, marks: &str| {
            !word.is_empty() && word.chars().all(|c| c.is_ascii_alphanumeric() || marks.contains(c))
        };
        let (owner, name) = text.split_once('/').unwrap_or_default();
        ensure!(is_word(owner, "-") && is_word(name, "-._"), "expected OWNER/NAME");
        Ok(Self { owner: owner.into(), name: name.into() })
    }
}

impl Repository {
    pub fn url(&self) -> String {
        format!("https://github.com/{}/{}", self.owner, self.name)
    }
}

/// It lists the bundle alone: the registry takes a wheel only once that is on PyPI.
pub fn make(release: &Release, repository: &Repository, bundle: &Entry) -> Result<Entry> {
    let Release { version, description, .. } = release;
    ensure!(
        description.chars().count() <= LONGEST_DESCRIPTION,
        "the registry takes a description of {LONGEST_DESCRIPTION} characters at most"
    );
    let url = repository.url();
    let listing = json!({
        "$schema": SCHEMA,
        "name": format!("io.github.{}/deskhand", repository.owner),
        "description": description,
        "version": version,
        "repository": {"url": url, "source": "github"},
        "packages": [{
            "registryType": "mcpb",
            "identifier": format!("{url}/releases/download/v{version}/{}", bundle.name),
            "fileSha256": checksum(&bundle.bytes),
            "transport": {"type": "stdio"},
        }],
    });
    Ok(Entry::new("server.json", format!("{listing:#}\n").as_bytes()))
}
