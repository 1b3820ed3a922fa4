//! Finding and starting programs.

use std::path::{Path, PathBuf};
use std::time::Instant;

use crate::{App, Code, Error, Result};

const KEY_VARIABLES: [&str; 4] = [
    "DESKHAND_AUTH_KEY",
    "DESKHAND_OAUTH_CLIENT_SECRET",
    "WINDOWS_MCP_AUTH_KEY",
    "WINDOWS_MCP_OAUTH_CLIENT_SECRET",
];

/// The variables that hold the server's keys or a step file's secrets, which no program that it
/// starts may inherit.
pub fn secret_variables() -> Vec<String> {
    let names = std::env::vars_os().filter_map(|(name, _)| name.into_string().ok());
    let of_steps = names.filter(|name| name.to_uppercase().starts_with("DESKHAND_VAR_"));
    of_steps.chain(KEY_VARIABLES.map(String::from)).collect()
}

/// A system's launcher. What it starts outlives us, and shares none of our standard streams or
/// [`secret_variables`].
pub trait Apps: Send + Sync {
    /// What the Start menu, or its like, offers.
    fn installed(&self, deadline: Instant) -> Result<Vec<InstalledApp>>;

    /// Starts an installed app, and returns its process if the system tells. That process may be a
    /// stub that starts the real one.
    fn launch(&self, app: &InstalledApp, deadline: Instant) -> Result<Option<u32>>;

    /// Starts a program without a shell, and returns its process.
    fn spawn(&self, program: &Program) -> Result<u32>;

    /// Opens an absolute path or a URL in its default app.
    fn open(&self, target: &str, deadline: Instant) -> Result<()>;

    /// Like [`launch`](Self::launch), and the app is asked to leave the focus where it is.
    fn launch_behind(&self, _: &InstalledApp, _deadline: Instant) -> Result<Option<u32>> {
        Err(takes_the_focus())
    }

    /// The same for [`open`](Self::open).
    fn open_behind(&self, _target: &str, _deadline: Instant) -> Result<()> {
        Err(takes_the_focus())
    }

    /// The app that [`open`](Self::open) would start, if it is known.
    fn opener(&self, target: &str) -> Option<App>;

    /// The names that an installed app will have once it runs.
    fn identify_installed(&self, app: &InstalledApp) -> App {
        app.identity()
    }

    /// The app that an executable file is a part of, where apps are more than files.
    fn identify_executable(&self, _: &Path) -> Option<App> {
        None
    }
}

fn takes_the_focus() -> Error {
    Code::Unsupported
        .because("only macOS can start an app without the focus; retry without `background`")
}

/// An entry of the Start menu, or its like.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct InstalledApp {
    /// Its name in the person's language.
    pub name: String,
    /// Its other names: untranslated, in other languages, or generic.
    pub aliases: Vec<String>,
    /// What launches it: an AppUserModelID, a shortcut's path, a desktop file id or a bundle id.
    pub id: String,
    /// The name of its executable file, if that is known.
    pub executable: Option<String>,
}

impl InstalledApp {
    /// Its executable and its id, as its windows will give them.
    pub fn identity(&self) -> App {
        let id = self.id.strip_suffix(".desktop").unwrap_or(&self.id);
        let executable = self.executable.clone().unwrap_or_else(|| self.name.clone());
        App { executable, id: Some(id.to_owned()), ..App::default() }
    }
}

/// An executable file, and how to run it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Program {
    /// Its absolute path.
    pub executable: PathBuf,
    /// Its arguments, each passed as it is.
    pub args: Vec<String>,
    /// Its working directory, instead of ours.
    pub cwd: Option<PathBuf>,
}
