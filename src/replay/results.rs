//! What came of a run.

use std::time::Duration;

use desktop::Error;
use engine::picture::Encoded;
use serde_json::{Value, json};

use super::Plan;
use crate::gate::Secrets;
use crate::tools::{Reply, batch};

pub struct RowResult {
    /// Counted from 1.
    pub number: usize,
    /// The steps that ran, and then the one that failed, if one did.
    pub steps: Vec<StepResult>,
    /// Why it did not even start, as when the person has the desktop.
    pub refusal: Option<Error>,
}

pub struct StepResult {
    pub number: usize,
    pub line: usize,
    pub tool: &'static str,
    pub arguments: Value,
    pub comment: Option<String>,
    pub time: Duration,
    pub outcome: Result<Answer, Error>,
    pub picture: Option<Picture>,
    /// For a failure, the lines of what was on screen.
    pub surroundings: String,
    /// The image of its reply.
    pub image: Option<Encoded>,
}

/// A reply, as text and as data.
pub struct Answer {
    pub text: String,
    pub data: Value,
    /// That of an action. It is kept apart, since hiding a short secret may garble the data.
    effect: Option<String>,
}

impl Answer {
    /// A reply repeats what was entered, so what may have been a password is taken out.
    pub(super) fn of(reply: Reply, doubtful: &Secrets) -> Self {
        let (text, mut data) = (doubtful.hide(&reply.text), reply.into_json());
        let effect = data["effect"].as_str().map(String::from);
        doubtful.hide_in(&mut data);
        Self { text, data, effect }
    }
}

pub enum Picture {
    Taken(Encoded),
    /// Completes "No picture: …".
    Missing(String),
}

/// The totals of the rows so far.
#[derive(Default)]
pub struct Summary {
    pub rows_done: usize,
    pub time: Duration,
    pub failure: Option<Error>,
}

impl StepResult {
    /// The effect of an action, `done` for any other step, or the code of its error.
    pub fn verdict(&self) -> &str {
        match &self.outcome {
            Ok(answer) => answer.effect.as_deref().unwrap_or("done"),
            Err(error) => error.code.as_str(),
        }
    }

    /// Its arguments on one line, as `deskhand call` takes them.
    pub fn argument_line(&self) -> String {
        let arguments = self.arguments.as_object().into_iter().flatten();
        let pair = |(name, value): (&String, &Value)| match value.as_str() {
            Some(target) if name.ends_with("target") => format!("{name}={target}"),
            _ => format!("{name}={value}"),
        };
        arguments.map(pair).collect::<Vec<_>>().join(" ")
    }

    pub(super) fn hide(&mut self, secrets: &Secrets) {
        secrets.hide_in(&mut self.arguments);
        let texts = [&mut self.surroundings].into_iter().chain(&mut self.comment);
        let (text, data): (_, Vec<_>) = match &mut self.outcome {
            Ok(Answer { text, data, .. }) => (text, vec![data]),
            Err(Error { message, details, .. }) => (message, details.values_mut().collect()),
        };
        texts.chain([text]).for_each(|text| *text = secrets.hide(text));
        data.into_iter().for_each(|value| secrets.hide_in(value));
    }
}

impl RowResult {
    pub(super) fn refused(number: usize, error: Error) -> Self {
        Self { number, steps: Vec::new(), refusal: Some(error) }
    }

    pub fn has_failed(&self) -> bool {
        self.refusal.is_some() || self.steps.last().is_some_and(|step| step.outcome.is_err())
    }

    pub fn time(&self) -> Duration {
        self.steps.iter().map(|step| step.time).sum()
    }

    /// The error that ended it, in the form of a `Batch`'s, with its line and its row.
    pub fn failure(&self, plan: &Plan) -> Option<Error> {
        let error = self.refusal.clone().or_else(|| {
            let StepResult { number, line, tool, outcome, .. } = self.steps.last()?;
            let (error, total) = (outcome.as_ref().err()?.clone(), plan.file.steps.len());
            let what = format!("({tool}, line {line}) failed");
            let ran = batch::fitted(&self.replies());
            Some(batch::at_step(error, *number, total, &what, &ran).with("line", *line))
        })?;
        Some(if plan.table.is_some() { error.with("row", self.number) } else { error })
    }

    /// The reply of a `Batch` of the same steps.
    pub fn text(&self) -> String {
        batch::summary(&self.replies())
    }

    /// The same as data.
    pub fn data(&self) -> Value {
        let step = |(step, answer): (&StepResult, &Answer)| json!({"tool": step.tool, "result": answer.data});
        json!({"steps": self.answers().map(step).collect::<Vec<_>>()})
    }

    fn replies(&self) -> Vec<String> {
        self.answers().map(|(step, answer)| format!("{}. {}", step.number, answer.text)).collect()
    }

    fn answers(&self) -> impl Iterator<Item = (&StepResult, &Answer)> {
        self.steps.iter().filter_map(|step| Some((step, step.outcome.as_ref().ok()?)))
    }
}

impl Summary {
    pub fn add(&mut self, row: &RowResult, plan: &Plan) {
        self.time += row.time();
        self.failure = row.failure(plan);
        if let Some(failure) = &mut self.failure
            && plan.table.is_some()
        {
            failure.details.insert("resume".into(), format!("--from-row {}", row.number).into());
        }
        self.rows_done += usize::from(self.failure.is_none());
    }

    /// After a failure in a table: what is done, what is half done, and how to go on.
    pub fn way_on(&self) -> Option<String> {
        let details = &self.failure.as_ref()?.details;
        let (row, flag) = (details.get("row")?.as_u64()?, details.get("resume")?.as_str()?);
        let state = match details.get("step").and_then(Value::as_u64) {
            None => format!("Row {row} has not started."),
            Some(step) => format!(
                "Row {row} stopped at step {step}, and what it did until then stays done. Undo \
                 that, or finish the row by hand and resume one row later."
            ),
        };
        Some(format!(
            "{} row(s) were done. {state} To resume from this row, add: {flag}",
            self.rows_done
        ))
    }
}
