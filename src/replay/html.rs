//! `--report`: one page that needs no network and runs no script.

use std::path::Path;
use std::time::Duration;

use anyhow::Result;
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use desktop::Error;
use jiff::ZonedDateTime;
use maud::{DOCTYPE, Markup, PreEscaped, html};
use serde_json::Value;

use super::results::{Picture, StepResult};
use super::spool::Spool;
use super::{Plan, RowResult, Summary};

/// Beyond this, only a failure is shown in full, and a row that passed takes one line.
const MOST_DETAIL_BYTES: usize = 15_000_000;

const MOST_TEXT_BYTES: usize = 8_000;
const MOST_ARGUMENT_BYTES: usize = 400;

const POLICY: &str = "default-src 'none'; img-src data:; style-src 'unsafe-inline'";

pub struct HtmlReport<'a> {
    plan: &'a Plan,
    spool: Spool,
    started: ZonedDateTime,
    is_abridged: bool,
}

impl<'a> HtmlReport<'a> {
    pub fn create(path: &Path, plan: &'a Plan) -> Result<Self> {
        Ok(Self {
            plan,
            spool: Spool::create(path)?,
            started: ZonedDateTime::now(),
            is_abridged: false,
        })
    }

    pub fn add(&mut self, row: &RowResult) {
        let has_failed = row.has_failed();
        let mut room = MOST_DETAIL_BYTES.saturating_sub(self.spool.length());
        let listed = row.steps.iter().take(if room > 0 || has_failed { usize::MAX } else { 0 });
        let steps = html! {
            @for step in listed {
                @let markup = self::step(step, room > 0 || step.outcome.is_err());
                @let () = room = room.saturating_sub(markup.0.len());
                (markup)
            }
            @if let Some(refusal) = &row.refusal { section #failure .step.failed { (problem(refusal)) } }
        };
        self.is_abridged |= room == 0;
        self.spool.add(match &self.plan.table {
            None => steps,
            Some(table) => html! {
                details.row.failed[has_failed] open[has_failed || row.number == *self.plan.rows.start()] {
                    summary {
                        b { "Row " (row.number) } " "
                        span.verdict { @if has_failed { "failed" } @else { "passed" } } " "
                        small { "line " (table.rows[row.number - 1].line) " · " (time(row.time())) }
                    }
                    (steps)
                }
            },
        });
    }

    pub fn finish(self, summary: &Summary) -> Result<()> {
        let Plan { file, table, rows, .. } = self.plan;
        let name = file.path.file_name().unwrap_or_default().to_string_lossy();
        let verdict = if summary.failure.is_some() { "failed" } else { "passed" };
        let page = html! {
            (DOCTYPE)
            html lang="en" {
                head {
                    meta charset="utf-8";
                    meta http-equiv="Content-Security-Policy" content=(POLICY);
                    meta name="viewport" content="width=device-width";
                    title { (name) ": " (verdict) }
                    style { (PreEscaped(include_str!("report.css"))) }
                }
                body {
                    header.failed[summary.failure.is_some()] {
                        h1 { (name) " " span.verdict { (verdict) } }
                        small {
                            @if table.is_some() {
                                (summary.rows_done) " of " (rows.clone().count()) " rows done · "
                            }
                            (file.steps.len()) " steps · " (time(summary.time)) " · "
                            (self.started.strftime("%Y-%m-%d %H:%M:%S %:z"))
                            " · deskhand " (env!("CARGO_PKG_VERSION"))
                        }
                        @if let Some(failure) = &summary.failure {
                            p { a href="#failure" { (cut(&failure.message, MOST_ARGUMENT_BYTES)) } }
                        }
                        @if let Some(way_on) = summary.way_on() { p { (way_on) } }
                        @if self.is_abridged {
                            p { "To keep this page small, the later steps that passed are not shown in full." }
                        }
                    }
                    main { (Spool::BODY) }
                }
            }
        };
        self.spool.finish(page)
    }
}

fn step(step: &StepResult, is_in_full: bool) -> Markup {
    let (verdict, has_failed) = (step.verdict(), step.outcome.is_err());
    html! {
        section.step.failed[has_failed].sent[verdict == "sent"] id=[has_failed.then_some("failure")] {
            div {
                h2 {
                    (step.number) ". " (step.tool) " " span.verdict { (verdict) } " "
                    small { "line " (step.line) " · " (time(step.time)) }
                }
                @if is_in_full {
                    @if let Some(comment) = &step.comment { p { (cut(comment, MOST_ARGUMENT_BYTES)) } }
                    p { code { (cut(&step.argument_line(), MOST_ARGUMENT_BYTES)) } }
                    @match &step.outcome {
                        Ok(answer) => pre { (cut(&answer.text, MOST_TEXT_BYTES)) },
                        Err(error) => (problem(error)),
                    }
                    @if !step.surroundings.is_empty() {
                        details open { summary { "What was there" } pre { (step.surroundings) } }
                    }
                }
            }
            @match step.picture.as_ref().filter(|_| is_in_full) {
                Some(Picture::Taken(picture)) => img alt={ "The window at step " (step.number) }
                    width=(picture.width) height=(picture.height)
                    src={ "data:" (picture.mime_type) ";base64," (BASE64_STANDARD.encode(&picture.bytes)) };,
                Some(Picture::Missing(reason)) => small { "No picture: " (reason) },
                None => {},
            }
        }
    }
}

/// The message, and then each detail under its own heading: the near misses, what was seen.
fn problem(error: &Error) -> Markup {
    let line = |value: &Value| value.as_str().map_or_else(|| value.to_string(), String::from);
    let text = |value: &Value| match value.as_array() {
        Some(items) => items.iter().map(line).collect::<Vec<_>>().join("\n"),
        None => line(value),
    };
    html! {
        p.message { (cut(&error.message, MOST_TEXT_BYTES)) }
        @for (name, text) in error.details.iter().map(|(name, value)| (name, text(value))) {
            @if !text.is_empty() {
                h3 { (name.replace('_', " ")) }
                pre { (cut(&text, MOST_TEXT_BYTES)) }
            }
        }
    }
}

fn cut(text: &str, bytes: usize) -> String {
    let (kept, rest) = text.split_at(text.floor_char_boundary(bytes));
    if rest.is_empty() { kept.to_owned() } else { format!("{kept}… [{} more bytes]", rest.len()) }
}

fn time(time: Duration) -> String {
    match time.as_secs() {
        0 => format!("{} ms", time.as_millis()),
        1..60 => format!("{:.1} s", time.as_secs_f64()),
        seconds => format!("{} min {} s", seconds / 60, seconds % 60),
    }
}
