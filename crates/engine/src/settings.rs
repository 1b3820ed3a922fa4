//! What the person running the server decides about the engine.

use std::time::Duration;

use desktop::{App, Code, Result};

use crate::text::quoted;

/// The engine's settings.
#[derive(Clone, Debug, PartialEq)]
pub struct Settings {
    /// The most elements in a snapshot that does not ask for another number.
    pub max_elements: usize,
    /// Images are shrunk to this fraction, or further.
    pub screenshot_scale: f64,
    /// Executables whose windows are listed, but whose trees are never read.
    pub excluded_processes: Vec<String>,
    /// Which apps may be seen and operated at all.
    pub apps: AppPolicy,
    /// How long an app may take over one request. The engine's other waits scale with it.
    pub app_timeout: Duration,
    /// Whether nothing may be changed, so that no list is scrolled to be read.
    pub read_only: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            max_elements: 500,
            screenshot_scale: 1.0,
            excluded_processes: Vec::new(),
            apps: AppPolicy::default(),
            app_timeout: Duration::from_secs(2),
            read_only: false,
        }
    }
}

impl Settings {
    /// How long a wait may be when the call can do without what it waits for.
    pub(crate) fn short_timeout(&self) -> Duration {
        self.app_timeout / 8
    }

    /// How long a change that was asked for may take to show.
    pub(crate) fn reaction_timeout(&self) -> Duration {
        self.app_timeout / 2
    }

    /// Whether the app's trees are never read.
    pub fn excludes(&self, app: &App) -> bool {
        self.excluded_processes.iter().any(|name| is_called(app, name))
    }
}

/// The allowed and the denied apps, by executable name, app id or shown name. Denial wins.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct AppPolicy {
    allow: Vec<String>,
    deny: Vec<String>,
}

impl AppPolicy {
    /// An empty `allow` list allows every app.
    pub fn new(allow: Vec<String>, deny: Vec<String>) -> Self {
        Self { allow, deny }
    }

    /// Whether `app` may be read, captured, launched and sent input.
    pub fn permits(&self, app: &App) -> bool {
        self.permits_process(std::slice::from_ref(app))
    }

    /// The same for a process that goes by several names. One that has none is refused by any list.
    pub fn permits_process(&self, identities: &[App]) -> bool {
        let is_named = |name: &String| identities.iter().any(|app| is_called(app, name));
        let is_allowed = self.allow.is_empty() || self.allow.iter().any(is_named);
        let is_nameless = identities.iter().all(|app| *app == App::unidentified());
        let is_denied = self.deny.iter().any(|name| is_nameless || is_named(name));
        is_allowed && !is_denied
    }

    pub(crate) fn check(&self, app: &App) -> Result<()> {
        if self.permits(app) {
            return Ok(());
        }
        Err(Code::PolicyDenied.because(format!(
            "the app {} is off limits by this server's --allow-apps or --deny-apps",
            quoted(&app.executable)
        )))
    }

    /// Whether any app is refused.
    pub fn restricts(&self) -> bool {
        !self.allow.is_empty() || !self.deny.is_empty()
    }
}

/// Whether `name` is the app's executable, id or shown name. Letter case, folders, `.exe` and `.app`
/// do not count.
pub(crate) fn is_called(app: &App, name: &str) -> bool {
    let name = bare_name(name);
    let own_names = [Some(&app.executable), app.id.as_ref(), app.name.as_ref()];
    !name.is_empty() && own_names.into_iter().flatten().any(|own| answers_to(own, &name))
}

/// `python3` and `gimp` are links to `python3.11` and `gimp-2.10`, which is what their windows tell.
fn answers_to(own: &str, name: &str) -> bool {
    let is_version = |rest: &str| {
        rest.starts_with(['.', '-']) && rest[1..].split('.').all(|part| part.parse::<u32>().is_ok())
    };
    bare_name(own).strip_prefix(name).is_some_and(|rest| rest.is_empty() || is_version(rest))
}

fn bare_name(path: &str) -> String {
    let file = path.trim().rsplit(['/', '\\']).next().unwrap_or_default().to_lowercase();
    let stem = [".exe", ".app"].into_iter().find_map(|ending| file.strip_suffix(ending));
    stem.unwrap_or(&file).to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn app(executable: &str) -> App {
        App { executable: executable.into(), ..App::default() }
    }

    #[test]
    fn a_denial_holds_in_every_spelling() {
        for name in ["keepass", "KeePass.EXE", r"C:\Apps\KeePass.exe", " keepass "] {
            let policy = AppPolicy::new(vec![], vec![name.into()]);
            assert!(!policy.permits(&app("KeePass.exe")), "{name}");
            assert!(policy.permits(&app("KeePassXC.exe")), "{name}");
        }
    }

    #[test]
    fn an_app_is_denied_by_its_id_and_by_the_name_that_it_shows() {
        let (id, name) = (Some("com.microsoft.VSCode".into()), Some("Visual Studio Code".into()));
        let editor = App { id, name, ..app("Electron") };
        for name in ["com.microsoft.vscode", "Visual Studio Code", "Visual Studio Code.app"] {
            assert!(!AppPolicy::new(vec![], vec![name.into()]).permits(&editor), "{name}");
        }
    }

    #[test]
    fn a_name_covers_its_numbered_versions_and_no_other_program() {
        let policy = AppPolicy::new(vec![], vec!["python3".into(), "gimp".into()]);
        let names = ["python3.11", "gimp-2.10", "gimp-console", "python31", "gimp."];
        assert_eq!(names.map(|name| policy.permits(&app(name))), [false, false, true, true, true]);
    }

    #[test]
    fn an_allow_list_refuses_the_unnamed_the_unknown_and_the_denied() {
        let policy = AppPolicy::new(vec!["notepad".into(), "cmd".into()], vec!["cmd".into()]);
        assert!(policy.permits(&app("notepad.exe")));
        for other in ["calc.exe", "", "cmd.exe"] {
            assert!(!policy.permits(&app(other)), "{other}");
        }
    }
}
