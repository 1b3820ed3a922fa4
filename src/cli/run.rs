//! `deskhand run`: a step file, once or for each row of a table.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use clap::Args;
use engine::control::Access;
use indicatif::{ProgressBar, ProgressStyle};

use super::call::{self, Format, Output, Shell};
use super::{process, say};
use crate::config::{Flags, Settings};
use crate::replay::{Document, HtmlReport, JunitReport, Plan, RowResult, Runner, Source, Summary};
use crate::tools::Toolbox;

/// How long an interrupted run gets to end its step and write its reports.
const WIND_DOWN: Duration = Duration::from_secs(15);

const PROGRESS: &str = "{bar:30} {pos} of {len} rows, about {eta} left";

#[derive(Args)]
#[group(skip)]
pub struct Run {
    /// The step file, as `serve --record` writes it
    file: PathBuf,
    /// Give a variable its value; for a secret, set DESKHAND_VAR_NAME instead
    #[arg(long = "set", value_name = "NAME=VALUE")]
    settings: Vec<String>,
    /// Run once for each row of this CSV file, with its columns as variables
    #[arg(long, value_name = "FILE")]
    data: Option<PathBuf>,
    /// Start at this row of --data; the one under the columns' names is 1
    #[arg(long, value_name = "N", requires = "data")]
    from_row: Option<NonZeroUsize>,
    /// Write a page that shows each step
    #[arg(long, value_name = "FILE")]
    report: Option<PathBuf>,
    /// Write the results as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    #[command(flatten)]
    output: Output,
}

impl Run {
    pub fn run(self, flags: Flags) -> Result<ExitCode> {
        let source = Source::read(&self.file)?;
        let document = Document::parse(&self.file, &source)?;
        let settings = Settings::load(flags)?;
        self.check_outputs(&settings)?;
        let is_plain =
            self.settings.is_empty() && [&self.data, &self.report, &self.junit] == [&None; 3];
        if let Some(steps) = document.as_batch().filter(|_| is_plain) {
            return call::call(settings, "Batch".to_owned(), steps, &self.output);
        }

        let first_row = self.from_row.map_or(1, NonZeroUsize::get);
        let plan = Plan::new(&document, &self.variables()?, self.data.as_deref(), first_row)?;
        let toolbox = Arc::new(Toolbox::new(settings));
        let access = plan.check(&toolbox)?;
        let _desktop = process::prepare(toolbox.settings())?;
        let shared = Arc::clone(&toolbox);
        let work = move |shell: &Shell| self.replay(&plan, access, &shared, shell);
        let outcome = process::block_on(call::until_interrupted(WIND_DOWN, work));
        toolbox.desktop().close();
        outcome?.unwrap_or_else(|interruption| {
            eprintln!("{}", interruption.to_json());
            Ok(ExitCode::FAILURE)
        })
    }

    fn variables(&self) -> Result<Vec<(String, String)>> {
        // The text is not repeated, since it may be a password whose name was left out.
        let pair = |setting: &String| {
            let (name, value) = setting.split_once('=').context("--set takes NAME=VALUE")?;
            Ok((name.to_owned(), value.to_owned()))
        };
        self.settings.iter().map(pair).collect()
    }

    /// Refuses to write over a file that the run reads, or writes for another purpose.
    fn check_outputs(&self, settings: &Settings) -> Result<()> {
        let files = [
            ("--report", self.report.as_ref()),
            ("--junit", self.junit.as_ref()),
            ("--image", self.output.image.as_ref()),
            ("the step file", Some(&self.file)),
            ("--data", self.data.as_ref()),
            ("the settings file", settings.file.as_ref()),
            ("the audit log", settings.audit_log.as_ref()),
            ("the log", settings.log_file.as_ref()),
        ];
        for (index, (flag, path)) in files.iter().enumerate().take(3) {
            for (other, other_path) in &files[index + 1..] {
                let is_same = path.zip(*other_path).is_some_and(|(a, b)| is_same_file(a, b));
                ensure!(!is_same, "{flag} names the same file as {other}, which it would replace");
            }
        }
        Ok(())
    }

    fn replay(
        &self,
        plan: &Plan,
        access: Access,
        toolbox: &Toolbox,
        shell: &Shell,
    ) -> Result<ExitCode> {
        let mut html = self.report.as_ref().map(|it| HtmlReport::create(it, plan)).transpose()?;
        let mut junit = self.junit.as_ref().map(|it| JunitReport::create(it, plan)).transpose()?;
        let runner = Runner::new(plan, toolbox, html.is_some());
        let (mut summary, mut image) = (Summary::default(), None);
        // It draws only on a terminal.
        let progress = match plan.table {
            Some(_) => ProgressBar::new(plan.rows.clone().count() as u64),
            None => ProgressBar::hidden(),
        };
        progress.set_style(ProgressStyle::with_template(PROGRESS)?);
        progress.tick();

        runner.run(access, shell, |row| {
            summary.add(&row, plan);
            html.iter_mut().for_each(|report| report.add(&row));
            junit.iter_mut().for_each(|report| report.add(&row));
            if !row.has_failed() {
                progress.suspend(|| self.show(&row, plan));
                progress.inc(1);
            }
            image = row.steps.into_iter().rev().find_map(|step| step.image).or(image.take());
        });
        progress.finish_and_clear();

        if let Some(failure) = &summary.failure {
            eprintln!("{}", failure.to_json());
        }
        if let (Some(way_on), Format::Text) = (summary.way_on(), self.output.format) {
            eprintln!("deskhand: {way_on}");
        }
        let written = [html.map(|it| it.finish(&summary)), junit.map(|it| it.finish(&summary))];
        written.into_iter().flatten().collect::<Result<()>>()?;
        match summary.failure {
            Some(_) => Ok(ExitCode::FAILURE),
            None => self.output.save(image).map(|()| ExitCode::SUCCESS),
        }
    }

    fn show(&self, row: &RowResult, plan: &Plan) {
        let number = plan.table.as_ref().map(|_| row.number);
        match (self.output.format, number) {
            (Format::Text, None) => say(row.text().trim_end_matches('\n')),
            (Format::Text, Some(number)) => {
                say(format_args!("Row {number}: {}", row.text().trim_end_matches('\n')));
            }
            (Format::Json, None) => say(row.data()),
            (Format::Json, Some(number)) => {
                say(serde_json::json!({"row": number, "steps": row.data()["steps"]}));
            }
        }
    }
}

/// By any link or spelling, and even if neither exists yet.
fn is_same_file(a: &Path, b: &Path) -> bool {
    let place = |path: &Path| {
        let path = std::path::absolute(path).ok()?;
        Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?))
    };
    // Comparing opens them, and a pipe would block.
    let exist = a.is_file() && b.is_file();
    exist && same_file::is_same_file(a, b).unwrap_or(false)
        || place(a).is_some_and(|it| Some(it) == place(b))
}
