//! The MCP bundle. One serves both systems, since a registry entry cannot choose between two.

use std::fs;
use std::process::Command;

use anyhow::Result;
use lab::{Value, cache, json};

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
                "env": {
                    "DESKHAND_BUNDLE_READ_ONLY": "${user_config.read_only}",
                    "DESKHAND_ALLOW_APPS": "${user_config.allow_apps}",
                    "DESKHAND_DENY_APPS": "${user_config.deny_apps}",
                },
                "platform_overrides": {"win32": {"command": "${__dirname}/server/deskhand.exe"}},
            },
        },
        // One with no default would reach the server as `${…}`.
        "user_config": {
            "read_only": {
                "type": "boolean",
                "title": "Read-only",
                "description": "Offer and allow only what observes.",
                "default": false,
            },
            "allow_apps": app_list("Only these apps", "Read and operate only these."),
            "deny_apps": app_list("Never these apps", "Never read, capture or operate these."),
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

fn app_list(title: &str, effect: &str) -> Value {
    let description = format!(
        "{effect} Give program names with commas between. They replace this list in deskhand's \
         settings file; leave it empty to keep that one."
    );
    json!({"type": "string", "title": title, "description": description, "default": ""})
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
