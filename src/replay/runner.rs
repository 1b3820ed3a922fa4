//! Runs all the rows under one lease, so that a person who takes over at any moment ends the run.

use std::ops::RangeInclusive;
use std::time::Instant;

use desktop::{Code, Error, Point};
use engine::control::Access;
use engine::describe::{Exposure, Illustration, Scene};
use engine::{Keep, Trace};
use serde_json::Value;

use super::Plan;
use super::file::Step;
use super::results::{Answer, Picture, RowResult, StepResult};
use crate::config::Secret;
use crate::gate::{Entry, Secrets, WITHHELD};
use crate::tools::{Call, Caller, Prepared, Toolbox};

/// Beyond this, only a failure gets a picture.
const MOST_PICTURE_BYTES: usize = 7_000_000;

/// How many lines tell what was on screen at a failure.
const SURROUNDING_LINES: usize = 300;

pub struct Runner<'a> {
    plan: &'a Plan,
    toolbox: &'a Toolbox,
    /// Whether each step gets its changes and a picture.
    is_reported: bool,
    picture_bytes: usize,
    /// Once a secret has gone anywhere but to a password field, any window may show it.
    may_show_secret: bool,
    /// Those of the row that is running.
    secrets: Secrets,
}

impl<'a> Runner<'a> {
    pub fn new(plan: &'a Plan, toolbox: &'a Toolbox, is_reported: bool) -> Self {
        let secrets = Secrets::default();
        Self { plan, toolbox, is_reported, picture_bytes: 0, may_show_secret: false, secrets }
    }

    /// Tells `done` of each row, up to the first that fails.
    pub fn run(mut self, access: Access, caller: &dyn Caller, mut done: impl FnMut(RowResult)) {
        let rows = self.plan.rows.clone();
        let held = self.toolbox.hold(access, caller, |call| {
            for number in rows.clone() {
                let row = self
                    .row(number, call)
                    .unwrap_or_else(|error| RowResult::refused(number, error));
                let has_failed = row.has_failed();
                done(row);
                if has_failed {
                    break;
                }
            }
        });
        held.unwrap_or_else(|error| done(RowResult::refused(*rows.start(), error)));
    }

    fn row(&mut self, number: usize, call: &Call) -> desktop::Result<RowResult> {
        let (plan, values) = (self.plan, self.plan.values(number));
        let prepared = plan.file.steps.iter().map(|step| plan.prepare(step, &values, self.toolbox));
        let prepared: Vec<_> = prepared.collect::<desktop::Result<_>>()?;
        call.permit().check()?;
        self.secrets = call.settings().network.secrets().map(Secret::expose).collect();
        // A field may still hold the last row's.
        self.add_secrets(number.max(2) - 1..=number);

        let mut row = RowResult { number, steps: Vec::new(), refusal: None };
        for (step, prepared) in plan.file.steps.iter().zip(prepared) {
            row.steps.push(self.step(step, prepared, call));
            if row.has_failed() {
                // It tells of all that is on screen.
                self.add_secrets(1..=number);
                break;
            }
        }
        // Only now is it known which texts were passwords.
        row.steps.iter_mut().for_each(|step| step.hide(&self.secrets));
        Ok(row)
    }

    fn add_secrets(&mut self, rows: RangeInclusive<usize>) {
        rows.for_each(|row| self.secrets.join(self.plan.values(row).secrets()));
    }

    fn step(&mut self, step: &Step, prepared: Prepared, call: &Call) -> StepResult {
        let has_room = self.picture_bytes < MOST_PICTURE_BYTES;
        let wants_picture = self.is_reported && has_room && !self.may_show_secret;
        let trace = Trace::keeping(if wants_picture { Keep::Pixels } else { Keep::Readings });
        let (tool, mut arguments) = (prepared.name, prepared.arguments.clone());
        let has_secret = !prepared.inputs.secrets.is_empty();
        let reaches_desktop =
            prepared.access >= Access::Disturb && prepared.inputs.environment.is_empty();

        let start = Instant::now();
        let lists_changes = self.is_reported || step.number == self.plan.file.steps.len();
        let mut reply = call.run_traced(prepared, lists_changes, &trace);
        let time = start.elapsed();

        let mut scene = Scene::of(&trace);
        let (passwords, doubtful) = withhold_entries(tool, &mut arguments, &scene, reply.is_ok());
        let has_acted = reply.is_ok() || scene.has_begun();
        let exposes_secret = has_secret && reaches_desktop && has_acted && passwords.is_empty();
        self.secrets.join(passwords);

        let image = reply.as_mut().ok().and_then(|reply| reply.image.take());
        let outcome = match reply {
            Ok(reply) => Ok(Answer::of(reply, &doubtful)),
            Err(error) if has_secret => Err(without_values(error)),
            Err(error) => Err(error),
        };
        let mut result = StepResult {
            number: step.number,
            line: step.line,
            tool,
            arguments,
            comment: step.comment.clone(),
            time,
            outcome,
            picture: None,
            surroundings: String::new(),
            image,
        };
        let before = Illustration::before_input(&mut scene, point(&result.arguments));
        let before = before.filter(|_| result.outcome.is_ok());
        // A picture from before the input cannot show what the input was.
        self.may_show_secret |= exposes_secret && before.is_none();
        if self.is_reported && scene.is_on_desktop() && (has_room || result.outcome.is_err()) {
            let illustration =
                before.map_or_else(|| illustrate(call, &scene, &result.arguments), Ok);
            if let (Ok(illustration), Err(_)) = (&illustration, &result.outcome) {
                let lines: Vec<_> = illustration.lines().take(SURROUNDING_LINES).collect();
                result.surroundings = lines.join("\n");
            }
            result.picture = Some(self.picture(illustration));
        }
        self.may_show_secret |= exposes_secret;
        result
    }

    fn picture(&mut self, illustration: desktop::Result<Illustration>) -> Picture {
        let shows_secret = |it: &Illustration| {
            // The desktop may show the terminal in which the secret was given.
            !self.secrets.is_empty()
                && (it.is_whole_desktop || it.texts().any(|text| self.secrets.are_in(text)))
        };
        if self.may_show_secret || illustration.as_ref().is_ok_and(shows_secret) {
            return Picture::Missing("it could show a secret".into());
        }
        match illustration.and_then(Illustration::encode) {
            Ok(picture) => {
                self.picture_bytes += picture.bytes.len();
                Picture::Taken(picture)
            }
            Err(error) => Picture::Missing(error.message),
        }
    }
}

/// Takes out of `arguments` the texts that were passwords and those that may have been, and returns
/// both kinds.
fn withhold_entries(
    tool: &str,
    arguments: &mut Value,
    scene: &Scene,
    has_succeeded: bool,
) -> (Secrets, Secrets) {
    let (mut passwords, mut doubtful) = (Secrets::default(), Secrets::default());
    for entry in Entry::all_in(tool, arguments) {
        match entry.exposure(scene, has_succeeded) {
            Exposure::Open => continue,
            Exposure::Password => passwords.add(&entry.text),
            Exposure::Unknown => doubtful.add(&entry.text),
        }
        entry.replace(arguments, WITHHELD.into());
    }
    (passwords, doubtful)
}

/// The window of a step as it is now.
fn illustrate(call: &Call, scene: &Scene, arguments: &Value) -> desktop::Result<Illustration> {
    let named = arguments["window"].as_str().map(String::from);
    Illustration::now(&call.context()?, named.or_else(|| scene.window()).as_deref())
}

fn point(arguments: &Value) -> Option<Point> {
    let [x, y] = serde_json::from_value(arguments["loc"].clone()).ok()?;
    Some(Point::new(x, y))
}

/// What an app made of a secret may be most of it, and yet not be recognised.
fn without_values(error: Error) -> Error {
    match error.code {
        Code::Mismatch => {
            error.code.because("the app holds something other than the secret it was given")
        }
        _ => error,
    }
}
