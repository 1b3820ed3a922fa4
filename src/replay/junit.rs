//! `--junit`: a test case for each step or, with a table, for each row.

use std::path::Path;
use std::time::Duration;

use anyhow::Result;
use desktop::Error;
use jiff::Timestamp;
use maud::{Markup, PreEscaped, html};

use super::spool::Spool;
use super::{Plan, RowResult, Summary};

pub struct JunitReport<'a> {
    plan: &'a Plan,
    spool: Spool,
    started: Timestamp,
    cases: usize,
}

impl<'a> JunitReport<'a> {
    pub fn create(path: &Path, plan: &'a Plan) -> Result<Self> {
        Ok(Self { plan, spool: Spool::create(path)?, started: Timestamp::now(), cases: 0 })
    }

    pub fn add(&mut self, row: &RowResult) {
        let failure = row.failure(self.plan);
        if self.plan.table.is_some() || row.refusal.is_some() {
            return self.case(row.time(), failed(failure.as_ref()));
        }
        for step in &row.steps {
            self.case(step.time, failed(failure.as_ref().filter(|_| step.outcome.is_err())));
        }
    }

    pub fn finish(mut self, summary: &Summary) -> Result<()> {
        let ran = self.cases;
        while self.next_name().is_some() {
            self.case(Duration::ZERO, html! { skipped {} });
        }
        let (failures, time) = (usize::from(summary.failure.is_some()), seconds(summary.time));
        let document = html! {
            (PreEscaped("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"))
            testsuites tests=(self.cases) failures=(failures) errors="0" time=(time) {
                testsuite name=(self.suite()) tests=(self.cases) failures=(failures) errors="0"
                    skipped=(self.cases - ran) time=(time)
                    timestamp=(self.started.strftime("%Y-%m-%dT%H:%M:%S")) { "\n" (Spool::BODY) }
            }
            "\n"
        };
        self.spool.finish(document)
    }

    fn case(&mut self, time: Duration, content: Markup) {
        let case = html! {
            testcase name=[self.next_name()] classname=(self.suite()) time=(seconds(time)) { (content) } "\n"
        };
        self.spool.add(case);
        self.cases += 1;
    }

    /// It holds no value, so that CI can follow one case from run to run.
    fn next_name(&self) -> Option<String> {
        match &self.plan.table {
            Some(_) => self.plan.rows.clone().nth(self.cases).map(|row| format!("row {row}")),
            None => self
                .plan
                .file
                .steps
                .get(self.cases)
                .map(|it| format!("step {}: {}", it.number, it.tool)),
        }
    }

    fn suite(&self) -> String {
        self.plan.file.path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
    }
}

fn failed(error: Option<&Error>) -> Markup {
    html! {
        @if let Some(error) = error {
            failure type=(error.code.as_str()) message=(error.message) { (format!("{:#}", error.to_json())) }
        }
    }
}

fn seconds(time: Duration) -> String {
    format!("{:.3}", time.as_secs_f64())
}
