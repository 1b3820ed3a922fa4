//! The benchmark. docs/performance.md gives the method of each figure.

mod alone;
mod calculator;
mod http;
mod long_page;
mod office;
mod page_tasks;
mod replay;
mod servers;
mod sheet;
mod timing;
mod trees;
mod wayland;
mod widgets;
mod wine;

use std::fs;
use std::path::PathBuf;
use std::process::{Command, ExitCode};

use anyhow::{Context, Result, ensure};
use lab::System;

use self::sheet::Sheet;
use crate::process::Run;
use crate::report::{Report, attempt};
use crate::{setup, usage, workspace};

const SCREEN: [u16; 2] = [1920, 1080];

/// The lines of docs/performance.md between which the tables go.
const MARKERS: [&str; 2] = ["<!-- bench: start -->\n", "<!-- bench: end -->\n"];

/// Measurements that share a desktop.
type Group = (&'static str, fn(&mut Sheet));

const GROUPS: [Group; 23] = [
    ("linux-idle", |sheet| alone::idle(sheet, System::Linux)),
    ("linux-input", |sheet| alone::input(sheet, System::Linux)),
    ("linux-system", |sheet| alone::system(sheet, System::Linux)),
    ("linux-gate", alone::gate),
    ("linux-http", http::measure),
    ("linux-widgets", widgets::calls),
    ("linux-sheet", office::sheet),
    ("linux-paste", office::paste),
    ("linux-recording", replay::recording),
    ("linux-replay", replay::rows),
    ("linux-long-page", long_page::measure),
    ("linux-wayland", wayland::measure),
    ("wine-idle", |sheet| alone::idle(sheet, System::Windows)),
    ("wine-input", |sheet| alone::input(sheet, System::Windows)),
    ("wine-system", |sheet| alone::system(sheet, System::Windows)),
    ("peers-calculator", calculator::measure),
    ("peers-widgets", trees::widgets),
    ("peers-page-short", |sheet| trees::page(sheet, 1)),
    ("peers-page-long", |sheet| trees::page(sheet, 10)),
    ("peers-page-bytes", widgets::snapshot_bytes),
    ("peers-page-tasks", page_tasks::measure),
    ("peers-spreadsheet", trees::spreadsheet),
    ("peers-windows-mcp", wine::measure),
];

#[derive(clap::Args)]
pub struct Options {
    /// Run only the groups whose name contains one of these, such as `linux`, `wine` or `peers`.
    filters: Vec<String>,
    /// Replace the tables in docs/performance.md.
    #[arg(long, conflicts_with = "filters")]
    write: bool,
    /// An earlier Linux build of deskhand, to time beside this one on a long page.
    #[arg(long, value_name = "PROGRAM")]
    baseline: Option<PathBuf>,
}

#[expect(clippy::print_stdout, reason = "the tables are the one thing on standard output")]
pub fn run(options: &Options) -> Result<ExitCode> {
    let Options { filters, write, baseline } = options;
    if let Some(program) = baseline {
        _ = servers::BASELINE.set(program.canonicalize()?);
    }
    for filter in filters {
        let names = GROUPS.map(|(name, _)| name);
        let known = names.iter().any(|name| name.contains(filter));
        ensure!(known, "no group's name contains {filter:?}; they are {}", names.join(", "));
    }
    let wanted = |name: &str| filters.is_empty() || filters.iter().any(|part| name.contains(part));
    let groups: Vec<_> = GROUPS.into_iter().filter(|(name, _)| wanted(name)).collect();

    // What cannot be installed fails only the rows that need it.
    setup::everything()?.print();
    if groups.iter().any(|(name, _)| name.starts_with("peers")) {
        setup::peers()?.print();
    }
    let load = fs::read_to_string("/proc/loadavg")?;
    let mut report = Report::default();
    let uses_wine =
        groups.iter().any(|(name, _)| name.starts_with("wine") || name.ends_with("windows-mcp"));
    for system in [System::Linux].into_iter().chain(uses_wine.then_some(System::Windows)) {
        let step = format!("building for {system:?}");
        report.step(&step, || attempt(|| drop(lab::release_build(system))));
    }

    let mut sheet = Sheet::default();
    for (name, measure) in groups {
        report.step(name, || sheet.group(name, measure));
    }
    let tables = format!("{}\n{sheet}", machine(&load)?);
    println!("{tables}");
    if *write {
        report.step("writing docs/performance.md", || publish(&tables));
    }
    Ok(report.conclude())
}

fn machine(load: &str) -> Result<String> {
    let system = r#". /etc/os-release; echo "$PRETTY_NAME, $(rustc -V | cut -d' ' -f1,2)""#;
    Ok(format!(
        "Machine: {}, {} cores, {:.0} GB, {}. Load average before the run: {}.\n",
        usage::field("/proc/cpuinfo", "model name"),
        std::thread::available_parallelism()?,
        usage::megabytes("/proc/meminfo", "MemTotal") / 1e3,
        Command::new("sh").args(["-c", system]).read()?,
        load.split(' ').next().unwrap_or_default(),
    ))
}

fn publish(tables: &str) -> Result<()> {
    let [start, end] = MARKERS;
    let path = workspace().join("docs/performance.md");
    let page = fs::read_to_string(&path)?;
    let parts = page.split_once(start).zip(page.split_once(end));
    let ((before, _), (_, after)) = parts.with_context(|| format!("it lacks {MARKERS:?}"))?;
    Ok(fs::write(path, format!("{before}{start}\n{tables}\n{end}{after}"))?)
}
