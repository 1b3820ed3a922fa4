//! Installs what the lab needs. Each part knows whether it is there already, so a repeat is cheap.

mod debian;
mod frameworks;
mod packages;
mod rust;

use std::fs::{self, File, TryLockError};
use std::path::PathBuf;

use anyhow::{Result, ensure};
use lab::{WINDOWS_TARGET, cache};

use crate::report::Report;

pub const WINDOWS_ARM_TARGET: &str = "aarch64-pc-windows-msvc";
pub const MACOS_TARGET: &str = "aarch64-apple-darwin";

/// Something to install.
struct Part {
    name: String,
    is_present: Box<dyn Fn() -> bool>,
    install: Box<dyn Fn() -> Result<()>>,
}

impl Part {
    fn new(
        name: impl Into<String>,
        is_present: impl Fn() -> bool + 'static,
        install: impl Fn() -> Result<()> + 'static,
    ) -> Self {
        Self { name: name.into(), is_present: Box::new(is_present), install: Box::new(install) }
    }

    /// A folder of the cache, which is made anew when its `recipe` changes or `fill` was cut short.
    fn folder(
        name: &str,
        folder: PathBuf,
        recipe: &[&str],
        fill: impl Fn() -> Result<()> + 'static,
    ) -> Self {
        let (stamp, recipe) = (folder.with_extension("recipe"), recipe.join("\n"));
        let is_present = {
            let (folder, stamp, recipe) = (folder.clone(), stamp.clone(), recipe.clone());
            move || folder.exists() && fs::read_to_string(&stamp).is_ok_and(|made| made == recipe)
        };
        Self::new(name, is_present, move || {
            fs::write(&stamp, "")?;
            if folder.exists() {
                fs::remove_dir_all(&folder)?;
            }
            fill()?;
            Ok(fs::write(&stamp, &recipe)?)
        })
    }
}

/// All that `cargo xtask test` needs.
pub fn everything() -> Result<Report> {
    let is_known = cfg!(any(target_os = "linux", target_os = "macos", windows));
    ensure!(is_known, "the tests need a Linux, Windows or Mac host");
    let mut parts = vec![rust::component("rustfmt", "fmt"), rust::component("clippy", "clippy")];
    let windows_apps = || {
        [
            packages::windows_python(),
            frameworks::powershell(),
            frameworks::java(),
            frameworks::wheels(),
        ]
    };
    if !cfg!(target_os = "linux") {
        parts.extend([packages::venv(), packages::nodejs(), packages::npm_project()]);
        parts.extend(cfg!(windows).then(windows_apps).into_iter().flatten());
        return install(parts);
    }
    parts.extend([debian::desktop(), debian::build_tools(), debian::tools()]);
    parts.extend([debian::apps(), debian::browsers(), debian::compositors()]);
    parts.extend([packages::venv(), packages::nodejs(), packages::npm_project()]);
    parts.extend([packages::mcpb(), packages::release_tools(), packages::widget_libraries()]);
    parts.extend([packages::clients(), rust::target(WINDOWS_TARGET), debian::wine()]);
    parts.extend(windows_apps());
    #[cfg(target_os = "linux")]
    parts.extend([
        Part::folder(
            "a Wine prefix",
            cache::wine_template(),
            &[lab::WINE_SETTINGS],
            lab::create_wine_template,
        ),
        frameworks::uia_patterns(),
    ]);
    parts.extend([MACOS_TARGET, WINDOWS_ARM_TARGET].map(rust::target));
    install(parts)
}

/// A Linux desktop with a calculator.
#[cfg(target_os = "linux")]
pub fn for_demo() -> Result<Report> {
    install(vec![debian::desktop()])
}

/// The cross-compiler, and the validator of bundles.
#[cfg(target_os = "linux")]
pub fn for_dist() -> Result<Report> {
    let mut parts = vec![debian::build_tools(), packages::venv(), rust::target(WINDOWS_TARGET)];
    parts.extend([packages::nodejs(), packages::mcpb()]);
    install(parts)
}

/// The servers that the benchmark compares deskhand with.
#[cfg(target_os = "linux")]
pub fn peers() -> Result<Report> {
    install(vec![packages::peers(), packages::windows_mcp(), packages::playwright_mcp()])
}

fn install(mut parts: Vec<Part>) -> Result<Report> {
    let mut report = Report::default();
    parts.retain(|part| !(part.is_present)());
    if !parts.is_empty() {
        let _lock = lock()?;
        // Whoever held the lock may have done the work.
        for part in parts.iter().filter(|part| !(part.is_present)()) {
            report.step(&format!("installing {}", part.name), &part.install);
        }
    }
    Ok(report)
}

fn lock() -> Result<File> {
    fs::create_dir_all(cache::root())?;
    let file = File::create(cache::root().join("setup.lock"))?;
    if let Err(TryLockError::WouldBlock) = file.try_lock() {
        eprintln!("Waiting for another setup to finish");
        file.lock()?;
    }
    Ok(file)
}
