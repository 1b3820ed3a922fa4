//! Runs many calls as one.

use desktop::{Error, Result};
use engine::control::Access;
use engine::text::REPLY_BYTES;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::{Call, Hints, Reply, Tool, require};

pub struct Batch;

#[derive(Deserialize, JsonSchema)]
pub struct Args {
    #[schemars(length(min = 1, max = 200))]
    steps: Vec<Step>,
}

#[derive(Deserialize, JsonSchema)]
struct Step {
    tool: String,
    #[serde(default)]
    args: Map<String, Value>,
}

impl Tool for Batch {
    const NAME: &str = "Batch";
    const DESCRIPTION: &str = "Run other tools in order in one call; the fastest way to work. All \
        steps are checked first, and it stops at the first failure. Use targets, since they wait \
        for what earlier steps open.";
    const HINTS: Hints = Hints::DESTRUCTIVE.open_world();
    type Args = Args;

    fn check(args: &Args) -> Result<()> {
        require(
            args.steps.iter().all(|step| step.tool != Self::NAME),
            "a Batch cannot hold a Batch",
        )
    }

    /// That of its strongest step. A step that is not valid stops the batch before any runs.
    fn access(args: &Args) -> Access {
        let tools = super::all();
        let access = |step: &Step| {
            let tool = tools.iter().find(|tool| tool.name == step.tool)?;
            Some(tool.prepare(step.args.clone().into()).ok()?.access)
        };
        let all: Option<Vec<_>> = args.steps.iter().map(access).collect();
        all.and_then(|all| all.into_iter().max()).unwrap_or(Access::Status)
    }

    fn run(args: Args, call: &Call) -> Result<Reply> {
        let total = args.steps.len();
        let prepare = |(step, number): (Step, usize)| {
            let refusal =
                |error| at_step(error, number, total, "is not valid, so no step ran", &[]);
            call.prepare(&step.tool, step.args.into()).map_err(refusal)
        };
        let steps: Vec<_> = args.steps.into_iter().zip(1..).map(prepare).collect::<Result<_>>()?;

        let (mut results, mut replies, mut image) = (Vec::new(), Vec::new(), None);
        for (step, number) in steps.into_iter().zip(1..) {
            let name = step.name;
            call.progress((number - 1) as f64, total as f64, name);
            let mut reply = call.run_step(step, number == total).map_err(|error| {
                at_step(error, number, total, &format!("({name}) failed"), &fitted(&results))
            })?;
            results.push(format!("{number}. {}", reply.text));
            image = reply.image.take().or(image);
            replies.push((name, reply));
        }
        let step =
            |(tool, reply): (&str, Reply)| json!({"tool": tool, "result": reply.into_json()});
        let data = move || json!({"steps": replies.into_iter().map(step).collect::<Vec<_>>()});
        Ok(Reply::new(summary(&results), data).with_image(image))
    }
}

/// The reply, once every step has its numbered result.
pub fn summary(results: &[String]) -> String {
    format!("Ran {} step(s).\n{}", results.len(), fitted(results).join("\n"))
}

/// The step's own error, saying which it was and what ran before it.
pub fn at_step(mut error: Error, number: usize, total: usize, what: &str, ran: &[String]) -> Error {
    error.message = format!("step {number} of {total} {what}: {}", error.message);
    error.with("step", number).with("ran", ran)
}

/// The results within the size of one reply. The earliest give way first, to their first line.
pub fn fitted(results: &[String]) -> Vec<String> {
    let mut room = REPLY_BYTES;
    let mut fitted: Vec<_> = (results.iter().rev().enumerate())
        .map(|(age, result)| {
            if age == 0 || result.len() <= room {
                room = room.saturating_sub(result.len());
                return result.clone();
            }
            let start: String =
                result.lines().next().unwrap_or_default().chars().take(40).collect();
            format!("{start} ... [cut to fit the reply]")
        })
        .collect();
    fitted.reverse();
    fitted
}
