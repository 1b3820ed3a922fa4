//! Where each MCP client keeps its list of servers.

use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::ValueEnum;

use super::entry::Format;
use crate::config;

/// What leads to the desktop and its apps on Linux.
const SESSION_VARIABLES: [&str; 12] = [
    "DISPLAY",
    "XAUTHORITY",
    "WAYLAND_DISPLAY",
    "SWAYSOCK",
    "DBUS_SESSION_BUS_ADDRESS",
    "XDG_RUNTIME_DIR",
    "XDG_SESSION_TYPE",
    "XDG_CURRENT_DESKTOP",
    "XDG_CONFIG_HOME",
    "XDG_DATA_HOME",
    "XDG_DATA_DIRS",
    "XDG_STATE_HOME",
];

/// What leads Scrape to the web.
const PROXY_VARIABLES: [&str; 10] = [
    "HTTPS_PROXY",
    "https_proxy",
    "HTTP_PROXY",
    "http_proxy",
    "ALL_PROXY",
    "all_proxy",
    "NO_PROXY",
    "no_proxy",
    "SSL_CERT_FILE",
    "SSL_CERT_DIR",
];

/// The shell's limit of a day, and a minute for its reply.
const LONGEST_CALL_SECONDS: u32 = 86_460;

#[derive(Clone, Copy, ValueEnum)]
pub enum Client {
    ClaudeDesktop,
    ClaudeCode,
    Cursor,
    #[value(alias = "vs-code")]
    Vscode,
    Codex,
    #[value(alias = "gemini")]
    GeminiCli,
}

impl Client {
    pub fn format(self) -> Format {
        match self {
            Self::ClaudeDesktop | Self::GeminiCli => {
                Format::Json { table: "mcpServers", typed: false }
            }
            Self::ClaudeCode | Self::Cursor => Format::Json { table: "mcpServers", typed: true },
            Self::Vscode => Format::Json { table: "servers", typed: true },
            Self::Codex => Format::Toml,
        }
    }

    /// The variables that the client keeps from a server unless the entry names them.
    pub fn withheld_variables(self) -> Vec<&'static str> {
        let session = if cfg!(target_os = "linux") { &SESSION_VARIABLES[..] } else { &[] };
        match self {
            Self::Codex => [session, &PROXY_VARIABLES].concat(),
            // It takes these for secrets. Naming one that is not set would pass it on as empty.
            Self::GeminiCli => {
                ["XAUTHORITY", "SSL_CERT_FILE", "SSL_CERT_DIR"].into_iter().filter(is_set).collect()
            }
            _ => Vec::new(),
        }
    }

    /// The setting that lifts the client's time limit on a call, if that is shorter than ours.
    pub fn timeout(self) -> Option<(&'static str, u32)> {
        match self {
            Self::Codex => Some(("tool_timeout_sec", LONGEST_CALL_SECONDS)),
            Self::GeminiCli => Some(("timeout", LONGEST_CALL_SECONDS * 1000)),
            _ => None,
        }
    }

    /// The files that apply to all of the user's projects.
    pub fn files(self) -> Result<Vec<PathBuf>> {
        let home = config::home()?;
        Ok(vec![match self {
            Self::ClaudeDesktop => return claude_desktop(),
            Self::ClaudeCode => folder_in("CLAUDE_CONFIG_DIR").unwrap_or(home).join(".claude.json"),
            Self::Cursor => home.join(".cursor").join("mcp.json"),
            Self::Vscode => app_settings()?.join("Code").join("User").join("mcp.json"),
            Self::Codex => {
                folder_in("CODEX_HOME").unwrap_or(home.join(".codex")).join("config.toml")
            }
            Self::GeminiCli => {
                folder_in("GEMINI_CLI_HOME").unwrap_or(home).join(".gemini").join("settings.json")
            }
        }])
    }
}

/// The Store's edition has its own copy of the settings folder, which hides the usual one.
fn claude_desktop() -> Result<Vec<PathBuf>> {
    let packages = folder_in("LOCALAPPDATA").filter(|_| cfg!(windows));
    let packages = packages.and_then(|local| local.join("Packages").read_dir().ok());
    let mut files: Vec<_> = (packages.into_iter().flatten().flatten())
        .filter(|package| package.file_name().to_string_lossy().starts_with("Claude_"))
        .map(|package| package.path().join("LocalCache").join("Roaming"))
        .chain([app_settings()?])
        .map(|settings| settings.join("Claude").join("claude_desktop_config.json"))
        .collect();
    if files.iter().any(|file| file.exists()) {
        files.retain(|file| file.exists());
    } else {
        files.truncate(1);
    }
    Ok(files)
}

fn app_settings() -> Result<PathBuf> {
    let roaming = folder_in("APPDATA").filter(|_| cfg!(windows));
    roaming.or_else(dirs::config_dir).context("the folder of apps' settings is unknown")
}

fn is_set(variable: &&str) -> bool {
    folder_in(variable).is_some()
}

fn folder_in(variable: &str) -> Option<PathBuf> {
    std::env::var_os(variable).filter(|value| !value.is_empty()).map(PathBuf::from)
}
