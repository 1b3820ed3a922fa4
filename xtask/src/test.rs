//! Every check, in the order of how soon it tells.

use std::process::{Command, ExitCode};
use std::{env, fs};

use anyhow::{Result, bail};
use lab::{WINDOWS_TARGET, cache};

use crate::process::{Run, python_module};
use crate::report::Report;
use crate::setup::{self, MACOS_TARGET, WINDOWS_ARM_TARGET};
use crate::workspace;

const STAND_IN: &str = "xtask/src/stand_in.sh";

/// The packages with code that only a Windows build contains.
const WINDOWS_PACKAGES: [&str; 3] = ["deskhand", "deskhand-system", "deskhand-windows"];

/// The test programs of the quick tier. They need no browser and no office suite.
const QUICK_TESTS: [&str; 3] = ["contract", "protocol", "reference"];

#[derive(clap::Args)]
pub struct Options {
    /// Only formatting, this system's Clippy, the unit tests and a few tests of the binary.
    #[arg(long)]
    quick: bool,
}

pub fn run(options: &Options) -> Result<ExitCode> {
    env::set_current_dir(workspace())?;
    if options.quick { Ok(quick()) } else { everything() }
}

fn quick() -> ExitCode {
    let mut report = Report::default();
    report.step("rustfmt", rustfmt);
    report.step("Clippy", || clippy(&["--workspace"]).run());
    report.step("tests", || {
        let programs = QUICK_TESTS.into_iter().flat_map(|name| ["--test", name]);
        let units = ["--workspace", "--exclude", "xtask", "--lib"].into_iter();
        test(&units.chain(programs).collect::<Vec<_>>())
    });
    report.conclude()
}

fn everything() -> Result<ExitCode> {
    let setup = setup::everything()?;
    let mut report = Report::default();
    if env::var_os("CI").is_some() {
        report.step("setup", || if setup.passed() { Ok(()) } else { bail!("see above") });
    }

    report.step("rustfmt", rustfmt);
    report.step("ruff", || python_module("ruff").arg("check").run());
    report.step("mypy", mypy);
    if cfg!(target_os = "linux") {
        report.step("oxlint", oxlint);
        report.step("actionlint", actionlint);
        report.step("ShellCheck", || {
            Command::new(cache::release_tool("shellcheck"))
                .args(["xtask/src/setup/wine-uia/build.sh", STAND_IN])
                .run()
        });
        report.step("cargo deny", deny);
    }
    report.step("Clippy", || clippy(&["--workspace"]).run());
    if cfg!(target_os = "linux") {
        report.step("Clippy for Windows", || {
            clippy(&["--workspace", "--target", WINDOWS_TARGET]).run()
        });
        report.step("Clippy for Windows on ARM64", || {
            clippy_without_compiler(WINDOWS_ARM_TARGET, &select(&WINDOWS_PACKAGES))
        });
        report.step("Clippy for macOS", || clippy_without_compiler(MACOS_TARGET, &["--workspace"]));
    }
    report.step("tests", || test(&["--workspace", "--exclude", "xtask"]));
    if cfg!(target_os = "linux") {
        // The root package's integration tests ran above: they drive Wine from outside.
        let [root, libraries @ ..] = WINDOWS_PACKAGES;
        report.step("the binary's unit tests under Wine", || {
            test(&["--target", WINDOWS_TARGET, "--package", root, "--lib"])
        });
        report.step("the libraries' tests under Wine", || {
            test(&[&select(&libraries)[..], &["--target", WINDOWS_TARGET, "--tests"]].concat())
        });
        report.step("the packages", || test(&["--package", "xtask"]));
    }
    #[cfg(target_os = "linux")]
    crate::soak::briefly(&mut report);

    eprintln!();
    if !setup.passed() {
        eprintln!("!!! Setup was incomplete, which may explain failures:");
        setup.print();
    }
    Ok(report.conclude())
}

fn select<'a>(packages: &[&'a str]) -> Vec<&'a str> {
    packages.iter().flat_map(|package| ["--package", package]).collect()
}

fn rustfmt() -> Result<()> {
    lab::cargo().args(["fmt", "--all", "--check"]).run()
}

fn clippy(selection: &[&str]) -> Command {
    let mut cargo = lab::cargo();
    cargo.args(["clippy", "--all-targets"]).args(selection).args(["--", "-Dwarnings"]);
    cargo
}

/// A check links nothing, so a script stands in for the target's tools on the C parts of `ring`.
fn clippy_without_compiler(target: &str, selection: &[&str]) -> Result<()> {
    // For Windows on ARM64, `ring` runs `clang` whatever the variable says.
    let folder = workspace().join("target/stand-ins");
    fs::create_dir_all(&folder)?;
    fs::copy(STAND_IN, folder.join("clang"))?;
    let stand_ins = ["CC", "AR"].map(|tool| (format!("{tool}_{target}"), folder.join("clang")));
    let path = format!("{}:{}", folder.display(), env::var("PATH")?);
    clippy(&[selection, &["--target", target]].concat()).envs(stand_ins).env("PATH", path).run()
}

fn test(selection: &[&str]) -> Result<()> {
    lab::cargo().args(["test", "--no-fail-fast"]).args(selection).run()
}

fn oxlint() -> Result<()> {
    let linter = cache::widget_libraries().join("node_modules/oxlint/bin/oxlint");
    Command::new(cache::node()).arg(linter).args(["--deny-warnings", "crates", "tests"]).run()
}

fn actionlint() -> Result<()> {
    let mut actionlint = Command::new(cache::release_tool("actionlint"));
    actionlint.arg("-shellcheck").arg(cache::release_tool("shellcheck"));
    // By itself it finds the workflows only in a Git checkout.
    for workflow in fs::read_dir(".github/workflows")? {
        actionlint.arg(workflow?.path());
    }
    actionlint.run()
}

/// Advisories are left out: they need the network, and change without a commit.
fn deny() -> Result<()> {
    lab::cargo().args(["fetch", "--quiet", "--locked"]).run()?;
    let mut deny = Command::new(cache::release_tool("cargo-deny"));
    deny.args(["--frozen", "--workspace", "check", "licenses", "sources"]).run()
}

/// Each script stands alone, and one for a single system says so with `assert sys.platform`.
fn mypy() -> Result<()> {
    let files = python_module("ruff").args(["check", "--show-files"]).read()?;
    let scripts = files.lines().filter(|file| file.ends_with(".py"));
    let mut failed = Vec::new();
    for script in scripts {
        let check = |platform| {
            python_module("mypy").args(["--no-error-summary", "--platform", platform, script]).run()
        };
        if check("linux").and_then(|()| check("win32")).is_err() {
            failed.push(script);
        }
    }
    if failed.is_empty() { Ok(()) } else { bail!("errors in {}", failed.join(", ")) }
}
