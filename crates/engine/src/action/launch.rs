//! Starts apps, and waits for the window that they really open.

use std::path::Path;
use std::time::Duration;

use desktop::{App, Code, InstalledApp, Program, Result, Window};

use super::arrival::Arrival;
use super::tracker::{Input, Tracker};
use crate::CallContext;
use crate::locate::front;
use crate::model::outcome::{Doubt, Effect, Outcome};
use crate::model::report::{Deed, Report};
use crate::model::window::is_app_window;
use crate::settings::is_called;
use crate::text::{likeness, loose, mentions, quoted};

/// How alike a misspelt name has to be.
const LEAST_LIKENESS: f64 = 0.9;
const NAMES_SHOWN: usize = 8;

/// How many timeouts an app gets to open a window. A bare executable may never open one.
const APP_TIMEOUTS: u32 = 10;
const PROGRAM_TIMEOUTS: u32 = 2;

/// A program that was started.
#[derive(Clone, Debug)]
pub struct Spawned {
    /// The process that was started, if the system tells.
    pub pid: Option<u32>,
    /// Its window, which a process that it started in turn may own.
    pub window: Option<Window>,
    /// What came of it.
    pub outcome: Outcome,
}

/// Launches the installed app that `name` means. In the `background`, the focus stays where it is.
pub fn launch(context: &CallContext, name: &str, background: bool) -> Result<Report> {
    let apps = &context.backend.apps;
    let timeout = context.settings.app_timeout * APP_TIMEOUTS;
    let installed = apps.installed(context.now() + timeout)?;
    let chosen = choose(&installed, name)?;
    let start = || match background {
        true => apps.launch_behind(chosen, context.now() + timeout),
        false => apps.launch(chosen, context.now() + timeout),
    };
    let Spawned { window, outcome, .. } =
        started(context, &apps.identify_installed(chosen), timeout, background, start)?;
    Ok(Deed::Launch {
        name: chosen.name.clone(),
        elevated: window.as_ref().is_some_and(|window| window.elevated),
        window: window.map(|window| context.title(&window)),
    }
    .with(outcome))
}

/// Starts an executable file.
pub fn spawn(context: &CallContext, program: &Program) -> Result<Spawned> {
    let file_name = |path: &Path| path.file_name().map(|name| name.to_string_lossy().into_owned());
    // A link to a denied app is that app.
    let real = program.executable.canonicalize().unwrap_or_else(|_| program.executable.clone());
    let app = context.backend.apps.identify_executable(&real).unwrap_or_else(|| App {
        executable: file_name(&real).unwrap_or_default(),
        id: file_name(&program.executable),
        ..App::default()
    });
    let timeout = context.settings.app_timeout * PROGRAM_TIMEOUTS;
    started(context, &app, timeout, false, || context.backend.apps.spawn(program).map(Some))
}

/// Opens a file or URL in its default app.
pub fn open(context: &CallContext, target: &str, background: bool) -> Result<Report> {
    let apps = &context.backend.apps;
    let opener = apps.opener(target);
    if opener.is_none() && context.settings.apps.restricts() {
        return Err(Code::PolicyDenied.because(format!(
            "which app would open {} is unknown, and this server limits apps; launch one by name",
            quoted(target)
        )));
    }
    let app = opener.unwrap_or_default();
    let timeout = context.settings.app_timeout * APP_TIMEOUTS;
    let start = || {
        let deadline = context.now() + timeout;
        if background { apps.open_behind(target, deadline) } else { apps.open(target, deadline) }
    };
    let spawned = started(context, &app, timeout, false, || start().map(|()| None))?;
    Ok(Deed::Open { name: target.into() }.with(spawned.outcome))
}

/// If `any_window` will do, one that the app has already ends the wait.
fn started(
    context: &CallContext,
    app: &App,
    timeout: Duration,
    any_window: bool,
    start: impl FnOnce() -> Result<Option<u32>>,
) -> Result<Spawned> {
    context.authorize(app)?;
    let before = context.windows()?;
    let tracker = Tracker::of_windows(context, None, Input::System)?;
    let pid = start()?;
    let is_its = |window: &Window| {
        Some(window.app.pid) == pid
            || is_called(&window.app, &app.executable)
            || app.id.as_ref().is_some_and(|id| is_called(&window.app, id))
    };
    let window = match before.iter().find(|old| any_window && is_app_window(old) && is_its(old)) {
        Some(old) => Some(old.clone()),
        None => Arrival { context, before: &before, is_its: &is_its }.wait(timeout)?,
    };
    let window = window.filter(|window| context.permits(window));
    if let Some(focused) = window.as_ref().filter(|window| window.focused) {
        front::adopt(context, focused);
    }
    let outcome = tracker.report(Effect::confirmed_if(window.is_some(), Doubt::NoWindow))?;
    Ok(Spawned { pid, window, outcome })
}

fn choose<'a>(installed: &'a [InstalledApp], name: &str) -> Result<&'a InstalledApp> {
    let wanted = loose(name);
    if wanted.is_empty() {
        return Err(Code::InvalidArgument.because("`name` is empty; give an app's name"));
    }
    let has_word =
        |text: &str| loose(text).split(|c: char| !c.is_alphanumeric()).any(|word| word == wanted);
    let tests: [&dyn Fn(&InstalledApp) -> bool; 7] = [
        &|app| loose(&app.name) == wanted,
        &|app| is_called(&app.identity(), name),
        &|app| app.aliases.iter().any(|alias| loose(alias) == wanted),
        &|app| has_word(&app.name),
        &|app| mentions(&app.name, name),
        // `Microsoft.WindowsCalculator_…!App` is the same in every language.
        &|app| app.id.contains('!') && mentions(&app.id, name),
        &|app| likeness(&app.name, name) >= LEAST_LIKENESS,
    ];
    let passing =
        |test: &dyn Fn(&InstalledApp) -> bool| installed.iter().filter(|app| test(app)).collect();
    let fits: Vec<_> =
        tests.into_iter().map(passing).find(|fits: &Vec<_>| !fits.is_empty()).unwrap_or_default();
    let names = |mut apps: Vec<&InstalledApp>| {
        apps.sort_by(|a, b| likeness(&b.name, name).total_cmp(&likeness(&a.name, name)));
        apps.iter().take(NAMES_SHOWN).map(|app| app.name.clone()).collect::<Vec<_>>()
    };
    match fits.first() {
        Some(first) if fits.iter().all(|app| app.name == first.name) => Ok(first),
        Some(_) => Err(Code::Ambiguous
            .because(format!("{} apps match {}; give the whole name", fits.len(), quoted(name)))
            .with("candidates", names(fits))),
        None => Err(Code::NotFound
            .because(format!(
                "no installed app is called {}; mode launch_executable takes a path",
                quoted(name)
            ))
            .with("near_misses", names(installed.iter().collect()))),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn installed() -> Vec<InstalledApp> {
        let app = |name: &str, id: &str, executable: Option<&str>| InstalledApp {
            name: name.into(),
            id: id.into(),
            executable: executable.map(Into::into),
            aliases: Vec::new(),
        };
        vec![
            app("计算器", "Microsoft.WindowsCalculator_8wekyb3d8bbwe!App", None),
            app("WordPad", "wordpad", Some("write.exe")),
            app("Microsoft Word", "office.word", Some("WINWORD.EXE")),
            app("Microsoft Edge", "MSEdge", Some("msedge.exe")),
        ]
    }

    #[test]
    fn an_app_is_found_by_name_id_or_executable_in_any_language() {
        for (name, meant) in [
            ("计算器", "计算器"),
            ("calculator", "计算器"),
            ("winword", "Microsoft Word"),
            ("word", "Microsoft Word"),
            ("wordpda", "WordPad"),
        ] {
            assert_eq!(choose(&installed(), name).unwrap().name, meant);
        }
    }

    #[test]
    fn no_app_is_guessed() {
        assert_eq!(choose(&installed(), "microsoft").unwrap_err().code, Code::Ambiguous);
        assert_eq!(choose(&installed(), "paint").unwrap_err().code, Code::NotFound);
    }
}
