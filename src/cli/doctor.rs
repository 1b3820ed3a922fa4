//! `deskhand doctor`: tries each thing that the tools rely on, and says how to mend what fails.
//!
//! It sends no input and changes no window.

use std::fs::OpenOptions;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow, bail, ensure};
use desktop::{Backend, Finding, Image, Scope, Tree, TreeRequest, Window, WindowKind};
use engine::control::State;

use super::{process, say};
use crate::config::{Flags, Settings, Transport};
use crate::http::Binding;
use crate::lazy_desktop::Connection;
use crate::tools::Toolbox;

/// How many windows are tried before concluding that none has a tree.
const WINDOWS_TRIED: usize = 5;
const OCR_TIMEOUT: Duration = Duration::from_secs(20);

#[derive(Default)]
struct Report {
    failed: bool,
}

impl Report {
    /// Something that deskhand cannot do without.
    fn need(&mut self, subject: &str, finding: Result<String>) {
        self.failed |= finding.is_err();
        Self::print(subject, finding, "FAIL");
    }

    /// Something that only a part of it needs.
    fn want(&self, subject: &str, finding: Result<String>) {
        Self::print(subject, finding, "warn");
    }

    fn add(&mut self, Finding { subject, is_vital, state }: Finding) {
        let state = state.map_err(|error| anyhow!(error.message));
        if is_vital { self.need(subject, state) } else { self.want(subject, state) }
    }

    fn print(subject: &str, finding: Result<String>, otherwise: &str) {
        let (verdict, detail) = match finding {
            Ok(detail) => ("ok", detail),
            Err(error) => (otherwise, format!("{error:#}")),
        };
        say(format_args!("{verdict:<5} {subject:<12} {detail}"));
    }
}

pub fn run(flags: Flags) -> Result<ExitCode> {
    let mut report = Report::default();
    say(format_args!("deskhand {} on {}", env!("CARGO_PKG_VERSION"), std::env::consts::OS));
    match Settings::load(flags) {
        Ok(settings) => examine(&mut report, &Toolbox::new(settings)),
        Err(error) => report.need("settings", Err(error)),
    }
    Ok(if report.failed { ExitCode::FAILURE } else { ExitCode::SUCCESS })
}

fn examine(report: &mut Report, toolbox: &Toolbox) {
    let settings = toolbox.settings();
    let source = settings.file.as_ref().map_or("no file".into(), |file| file.display().to_string());
    report.need("settings", Ok(format!("{source}; {} tools on offer", toolbox.list().len())));
    if settings.network.transport != Transport::Stdio {
        let url = settings.network.url(&settings.network.host, settings.network.port);
        report.need("network", Binding::check(&settings.network).map(|_| url));
    }
    if let Some(path) = &settings.audit_log {
        let opened = OpenOptions::new().append(true).open(path).map(drop);
        let is_new = !path.exists() && path.parent().is_some_and(|folder| folder.is_dir());
        let finding = if is_new { Ok(()) } else { opened }.map(|()| path.display().to_string());
        report
            .need("audit log", finding.with_context(|| format!("cannot write {}", path.display())));
    }

    if cfg!(windows) {
        let finding =
            system::container::check(&"the registry and AppData").map_err(|it| anyhow!(it.message));
        report.want(
            "container",
            finding.map(|()| "changes reach the real registry and AppData".into()),
        );
    }

    let _desktop = match process::prepare(settings) {
        Ok(desktop) => desktop,
        Err(error) => return report.need("start", Err(error)),
    };
    match toolbox.desktop().connect() {
        Ok(connection) => examine_desktop(report, connection, settings),
        Err(error) => report.need("desktop", Err(anyhow!(error.message))),
    }
    toolbox.desktop().close();
}

fn examine_desktop(report: &mut Report, connection: &Connection, settings: &Settings) {
    let backend = &*connection.backend;
    report.need("desktop", displays(backend));
    match backend.windows.list() {
        Ok(mut windows) => {
            report.want("permissions", permissions(&windows));
            windows.retain(|window| is_worth_reading(window, settings));
            if windows.is_empty() {
                report.want(
                    "tree",
                    Err(anyhow!("no app is open to try; open one and run this again")),
                );
            } else {
                report.need("tree", tree(backend, &windows, settings));
            }
        }
        Err(error) => report.need("windows", Err(error.into())),
    }
    match &backend.consent {
        // Trying these would open the desktop's dialogs.
        Some(consent) => consent.findings().into_iter().for_each(|finding| report.add(finding)),
        None => {
            report.need("input", input(backend));
            report.need("capture", capture(backend));
        }
    }
    report.need("takeover", takeover(connection));
    report.want("ocr", ocr(backend));
}

fn displays(backend: &Backend) -> Result<String> {
    backend.screen.check_available()?;
    let displays = backend.screen.displays()?;
    let describe = |it: &desktop::Display| {
        format!("{}x{} at {} dpi", it.bounds.width(), it.bounds.height(), it.dpi)
    };
    Ok(displays.iter().map(describe).collect::<Vec<_>>().join(", "))
}

fn permissions(windows: &[Window]) -> Result<String> {
    let elevated = windows.iter().filter(|window| window.elevated);
    let elevated: Vec<_> = elevated.map(|window| window.app.executable.as_str()).collect();
    ensure!(
        elevated.is_empty(),
        "{} has more rights than deskhand; to operate it, start the client as administrator",
        elevated.join(", ")
    );
    Ok("no open window has more rights than deskhand".to_owned())
}

fn is_worth_reading(window: &Window, settings: &Settings) -> bool {
    matches!(window.kind, WindowKind::Main | WindowKind::Dialog)
        && window.state.is_shown()
        && !window.elevated
        && settings.engine.apps.permits(&window.app)
        && !settings.engine.excludes(&window.app)
}

fn tree(backend: &Backend, windows: &[Window], settings: &Settings) -> Result<String> {
    let request = TreeRequest {
        with_identifiers: false,
        root: None,
        scope: Scope::Visible,
        node_limit: settings.engine.max_elements,
        with_cells: false,
    };
    let mut faults = Vec::new();
    for window in windows.iter().take(WINDOWS_TRIED) {
        let (app, deadline) =
            (&window.app.executable, Instant::now() + settings.engine.app_timeout);
        match backend.accessibility.read(window, &request, deadline) {
            Ok(tree) => match tree.walk(Tree::ROOT).count() {
                ..=1 => faults.push(format!("{app}: it shows only its frame")),
                count => return Ok(format!("read {count} elements of {app}")),
            },
            Err(error) => faults.push(format!("{app}: {}", error.message)),
        }
    }
    bail!("no window could be read ({})", faults.join("; "))
}

fn input(backend: &Backend) -> Result<String> {
    let pointer = backend.input.pointer()?;
    Ok(format!("the pointer is at ({},{}); nothing was sent", pointer.x, pointer.y))
}

fn takeover(connection: &Connection) -> Result<String> {
    match connection.control.status().state {
        State::Unavailable => {
            bail!("your input cannot be watched, so none is sent; --no-control runs without")
        }
        State::Disabled => Ok("turned off".to_owned()),
        _ => Ok("your mouse, a key or Ctrl+Alt+Shift+Backspace takes the desktop back".to_owned()),
    }
}

fn capture(backend: &Backend) -> Result<String> {
    let display = backend.screen.displays()?.into_iter().next().context("there is no display")?;
    let image = backend.screen.capture(display.bounds)?;
    Ok(format!("{}x{} by {}", image.width, image.height, backend.screen.capture_method()))
}

fn ocr(backend: &Backend) -> Result<String> {
    let blank = Image::filled(64, 64, [255; 4]);
    backend.ocr.recognize(&blank, Instant::now() + OCR_TIMEOUT)?;
    Ok("text can be read from pixels".to_owned())
}
