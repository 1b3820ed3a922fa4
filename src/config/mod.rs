//! The settings, resolved once into one validated value.
//!
//! Each comes from its flag, else `DESKHAND_X`, else `WINDOWS_MCP_X`, else the file, else its
//! default. Anything unknown or malformed stops start-up, with its place.

mod file;
pub mod keys;
mod network;
mod sources;
mod value;

use std::path::PathBuf;

use anyhow::Result;
use engine::control::{self, Policy};

pub use file::{FILE_NAME, File, folder, home, read_text, usual_file, usual_paths};
pub use network::{Network, OAuthClient, Origin, Secret, Tls, Transport};
pub use sources::Flags;
use sources::Sources;
use value::{Parsed, Setting, Within, choose};

use crate::tools;

/// Everything that a user can set.
#[derive(Clone, Debug)]
pub struct Settings {
    /// The settings file in use, as an absolute path.
    pub file: Option<PathBuf>,
    /// Whether to log each call.
    pub debug: bool,
    /// Where the log goes instead of standard error.
    pub log_file: Option<PathBuf>,
    /// Whether to start a private desktop.
    pub headless: bool,
    /// Which tools are offered.
    pub tools: ToolFilter,
    /// How the desktop is read, and which apps may be.
    pub engine: engine::Settings,
    /// How the desktop is shared with the person.
    pub control: control::Settings,
    /// Whether only what observes is offered and allowed.
    pub read_only: bool,
    /// Where each call is recorded, as an absolute path.
    pub audit_log: Option<PathBuf>,
    /// How clients reach the server, and who may.
    pub network: Network,
}

impl Settings {
    /// Reads the flags, this process's environment and the file.
    pub fn load(flags: Flags) -> Result<Self> {
        Self::resolve(&Sources::of_process(flags)?)
    }

    /// Reads the flags and the file, as a server started later and elsewhere would find them.
    pub fn saved(flags: Flags) -> Result<Self> {
        Self::resolve(&Sources::without_environment(flags)?)
    }

    /// Reads the flags alone, whatever the environment and the home folder hold.
    #[cfg(test)]
    pub fn from_flags(flags: &[(&'static str, &str)]) -> Result<Self> {
        let values = flags.iter().map(|(flag, value)| (*flag, (*value).to_owned())).collect();
        let flags = Flags { config: None, values };
        Self::resolve(&Sources { flags, environment: [].into(), file: None })
    }

    fn resolve(sources: &Sources) -> Result<Self> {
        sources.refuse_misspelt_variables()?;
        let max_elements = sources.get::<Within<1, 1_000_000>>(&keys::MAX_TREE_ELEMENTS)?;
        let travel = |key| sources.get::<Within<40, 2000>>(key).map(|travel| travel.0);
        let apps = |key| -> Result<Vec<String>> {
            let mut names: Vec<String> = sources.get(key)?;
            // A flag's list, pasted into the file as one string, means each of its names.
            let lists = names.iter().filter(|name| name.contains(','));
            let parts: Vec<_> = lists.flat_map(|list| Vec::from_text(list)).flatten().collect();
            names.extend(parts);
            Ok(names)
        };
        let read_only = sources.get(&keys::READ_ONLY)? || sources.get(&keys::BUNDLE_READ_ONLY)?;
        Ok(Self {
            file: sources.file.as_ref().map(|file| file.path.clone()),
            debug: sources.get(&keys::DEBUG)?,
            log_file: sources.path(&keys::LOG_FILE)?,
            headless: sources.get(&keys::HEADLESS)?,
            tools: ToolFilter {
                only: sources.get(&keys::TOOLS)?,
                excluded: sources.get(&keys::EXCLUDE_TOOLS)?,
            },
            engine: engine::Settings {
                max_elements: max_elements.0.try_into()?,
                screenshot_scale: sources.get::<f64>(&keys::SCREENSHOT_SCALE)?.clamp(0.1, 1.0),
                excluded_processes: apps(&keys::EXCLUDE_PROCESSES)?,
                app_timeout: sources.get(&keys::APP_TIMEOUT)?,
                read_only,
                apps: engine::AppPolicy::new(apps(&keys::ALLOW_APPS)?, apps(&keys::DENY_APPS)?),
            },
            control: control::Settings {
                enabled: sources.get(&keys::CONTROL)?,
                policy: sources.get(&keys::CONTROL_POLICY)?,
                idle_timeout: sources.get(&keys::CONTROL_IDLE_TIMEOUT)?,
                takeover_units: travel(&keys::MOUSE_TAKEOVER_UNITS)?,
                takeover_pixels: travel(&keys::MOUSE_TAKEOVER_PIXELS)?,
                flash: !sources.get::<bool>(&keys::DISABLE_FLASH)?,
            },
            read_only,
            audit_log: sources.path(&keys::AUDIT_LOG)?,
            network: Network::resolve(sources)?,
        })
    }
}

/// `--tools` and `--exclude-tools`.
#[derive(Clone, Debug)]
pub struct ToolFilter {
    only: Vec<ToolName>,
    excluded: Vec<ToolName>,
}

impl ToolFilter {
    /// Whether the tool is offered. A model can always ask who has the desktop.
    pub fn keeps(&self, tool: &str) -> bool {
        let names = |list: &[ToolName]| list.iter().any(|name| name.0 == tools::local_name(tool));
        tool == "ControlStatus"
            || if self.only.is_empty() { !names(&self.excluded) } else { names(&self.only) }
    }
}

#[derive(Clone, Debug)]
struct ToolName(&'static str);

impl Setting for ToolName {
    fn from_text(text: &str) -> Parsed<Self> {
        let names: Vec<_> = tools::names_on_any_system().map(|name| (name, name)).collect();
        choose(text, &names).map(|name| Self(tools::local_name(name)))
    }
}

impl Setting for Policy {
    fn from_text(text: &str) -> Parsed<Self> {
        choose(text, &Self::ALL.map(|policy| (policy.as_str(), policy)))
    }
}
