//! Finds and opens apps through `NSWorkspace`, whose methods here are safe on any thread.

use std::path::{Path, PathBuf};
use std::sync::mpsc;
use std::time::{Duration, Instant};

use block2::{DynBlock, RcBlock};
use desktop::{App, Apps, Code, InstalledApp, Program, Result};
use objc2::rc::{Retained, autoreleasepool};
use objc2_app_kit::{NSRunningApplication, NSWorkspace, NSWorkspaceOpenConfiguration};
use objc2_foundation::{NSBundle, NSError, NSFileManager, NSString, NSURL};

use super::Native;
use super::convert::{complaint, string};
use crate::{bundles, spawn, worker};

type Handler = DynBlock<dyn Fn(*mut NSRunningApplication, *mut NSError)>;

/// How long to look for a file's app. The file may be on a share that has gone.
const LOOKUP_TIMEOUT: Duration = Duration::from_secs(5);

impl Apps for Native {
    fn installed(&self, deadline: Instant) -> Result<Vec<InstalledApp>> {
        Ok(listing(deadline)?.into_iter().map(|(app, _)| app).collect())
    }

    fn launch(&self, app: &InstalledApp, deadline: Instant) -> Result<Option<u32>> {
        launch(app, Place::InFront, deadline)
    }

    fn launch_behind(&self, app: &InstalledApp, deadline: Instant) -> Result<Option<u32>> {
        launch(app, Place::Behind, deadline)
    }

    fn spawn(&self, program: &Program) -> Result<u32> {
        spawn::detached(program)
    }

    fn open(&self, target: &str, deadline: Instant) -> Result<()> {
        open(target, Place::InFront, deadline)
    }

    fn open_behind(&self, target: &str, deadline: Instant) -> Result<()> {
        open(target, Place::Behind, deadline)
    }

    fn opener(&self, target: &str) -> Option<App> {
        let (target, deadline) = (target.to_owned(), Instant::now() + LOOKUP_TIMEOUT);
        worker::until(deadline, move || autoreleasepool(|_| opener(&target)))?
    }

    fn identify_installed(&self, app: &InstalledApp) -> App {
        App { name: Some(app.name.clone()), ..app.identity() }
    }

    fn identify_executable(&self, executable: &Path) -> Option<App> {
        let bundle = executable.ancestors().find(|folder| bundles::is_app(folder))?;
        autoreleasepool(|_| identify(&*NSURL::from_directory_path(bundle)?))
    }
}

/// Where an app is to open.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Place {
    InFront,
    Behind,
}

fn launch(app: &InstalledApp, place: Place, deadline: Instant) -> Result<Option<u32>> {
    // An app and its beta may share a bundle id, and the system would choose between them.
    let path = listing(deadline)?.into_iter().find(|(listed, _)| listed == app);
    autoreleasepool(|_| {
        let bundle = path.and_then(|(_, path)| NSURL::from_directory_path(path));
        let bundle = bundle.ok_or_else(|| {
            Code::NotFound.because(format!("{} is no longer installed", app.name))
        })?;
        let workspace = NSWorkspace::sharedWorkspace();
        opened(&app.name, place, deadline, |settings, handler| {
            let handler = Some(handler);
            workspace
                .openApplicationAtURL_configuration_completionHandler(&bundle, settings, handler);
        })
    })
}

fn open(target: &str, place: Place, deadline: Instant) -> Result<()> {
    autoreleasepool(|_| {
        let url = url(target).ok_or_else(|| {
            Code::InvalidArgument.because(format!("{target:?} is no absolute path or URL"))
        })?;
        let workspace = NSWorkspace::sharedWorkspace();
        let open = |settings: &_, handler: &_| {
            workspace.openURL_configuration_completionHandler(&url, settings, Some(handler));
        };
        opened(target, place, deadline, open).map(drop)
    })
}

fn listing(deadline: Instant) -> Result<Vec<(InstalledApp, PathBuf)>> {
    let described = |path: PathBuf| Some((autoreleasepool(|_| describe(&path))?, path));
    worker::until(deadline, move || {
        bundles::installed().into_iter().filter_map(described).collect()
    })
    .ok_or_else(|| Code::Timeout.because("the apps could not be listed in time; retry"))
}

fn opener(target: &str) -> Option<App> {
    let url = url(target)?;
    // To open an app, or a link to one, is to launch it.
    let file = url.isFileURL().then(|| url.to_file_path()?.canonicalize().ok()).flatten();
    let app = match file.filter(|file| bundles::is_app(file)) {
        Some(app) => NSURL::from_directory_path(app)?,
        None => NSWorkspace::sharedWorkspace().URLForApplicationToOpenURL(&url)?,
    };
    identify(&app)
}

fn identify(app: &NSURL) -> Option<App> {
    let bundle = NSBundle::bundleWithURL(app)?;
    let (executable, id) = (executable(&bundle)?, identifier(&bundle));
    Some(App { pid: 0, executable, id, name: shown_name(app) })
}

/// What Finder calls the bundle.
pub fn shown_name(bundle: &NSURL) -> Option<String> {
    let shown = string(&NSFileManager::defaultManager().displayNameAtPath(&*bundle.path()?));
    Some(bundles::without_ending(&shown).to_owned())
}

fn url(target: &str) -> Option<Retained<NSURL>> {
    let text = NSString::from_str(target);
    if target.starts_with('/') {
        Some(NSURL::fileURLWithPath(&text))
    } else {
        NSURL::URLWithString(&text)
    }
}

fn describe(path: &Path) -> Option<InstalledApp> {
    let spelt = NSString::from_str(path.to_str()?);
    let bundle = NSBundle::bundleWithPath(&spelt)?;
    let shown = string(&NSFileManager::defaultManager().displayNameAtPath(&spelt));
    Some(bundles::entry(path, &shown, identifier(&bundle), executable(&bundle)))
}

fn identifier(bundle: &NSBundle) -> Option<String> {
    bundle.bundleIdentifier().map(|id| string(&id))
}

fn executable(bundle: &NSBundle) -> Option<String> {
    Some(string(&*bundle.executableURL()?.lastPathComponent()?))
}

/// Makes a request to open `what`, and waits for the process that takes it.
fn opened(
    what: &str,
    place: Place,
    deadline: Instant,
    request: impl FnOnce(&NSWorkspaceOpenConfiguration, &Handler),
) -> Result<Option<u32>> {
    let (sender, outcome) = mpsc::channel();
    let handler = RcBlock::new(move |app: *mut NSRunningApplication, error: *mut NSError| {
        // SAFETY: each argument is null, or valid until the handler returns.
        _ = sender.send(autoreleasepool(|_| unsafe {
            let pid = app.as_ref().and_then(|app| app.processIdentifier().try_into().ok());
            if error.is_null() { Ok(pid) } else { Err(complaint(error)) }
        }));
    });
    let settings = NSWorkspaceOpenConfiguration::configuration();
    settings.setActivates(place == Place::InFront);
    request(&settings, &handler);
    match outcome.recv_timeout(deadline.saturating_duration_since(Instant::now())) {
        Ok(Ok(pid)) => Ok(pid),
        Ok(Err(reason)) => Err(Code::Io.because(format!("could not open {what}: {reason}"))),
        Err(_) => Err(Code::Timeout.because(format!(
            "{what} has not opened yet; macOS may be asking the user about it, so take a Snapshot"
        ))),
    }
}
