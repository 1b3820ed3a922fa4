//! The MCP bundle. One serves both systems, since a registry entry cannot choose between two.

use std::fs;
use std::process::Command;

use anyhow::Result;
use lab::{cache, json};

use super::container::{self, Entry};
use super::{Program, Release};
use crate::process::Run;

pub fn make(release: &Release, programs: &[Program; 2]) -> Result<Entry> {
    let mut manifest = json!({
        "manifest_version": "0.3",
        "name": "deskhand",
        "version": release.version,
        "description": release.description,
        "author": {"name": "The deskhand contributors"},
        "license": release.license,
        "server": {
            "type": "binary",
            "entry_point": "server/deskhand",
            "mcp_config": {
                "command": "${__dirname}/server/deskhand",
                // The user's settings may name another transport.
                "args": ["serve", "--transport", "stdio"],
                "platform_overrides": {"win32": {"command": "${__dirname}/server/deskhand.exe"}},
            },
        },
        // Which tools there are depends on the system and the settings.
        "tools_generated": true,
        "compatibility": {"platforms": ["win32", "linux"]},
    });
    if let Some(repository) = &release.repository {
        manifest["repository"] = json!({"type": "git", "url": repository.url()});
    }
    let manifest = Entry::new("manifest.json", format!("{manifest:#}\n").as_bytes());
    validate(&manifest)?;

    let mut entries = vec![manifest];
    entries.extend(programs.iter().map(|program| program.entry().under("server")));
    entries.extend_from_slice(&release.notices);
    let name = format!("deskhand-{}.mcpb", release.version);
    Ok(Entry::new(name, container::zip(&entries, release.compression)?))
}

fn validate(manifest: &Entry) -> Result<()> {
    let scratch = tempfile::tempdir()?;
    let path = scratch.path().join(&manifest.name);
    fs::write(&path, &manifest.bytes)?;
    mcpb().arg("validate").arg(path).run()
}

/// The format's official tool.
pub fn mcpb() -> Command {
    let mut node = Command::new(cache::node());
    node.arg(cache::mcpb().join("node_modules/.bin/mcpb"));
    node
}
