//! Lets time pass.

use std::time::{Duration, Instant};

use desktop::Result;
use engine::control::Access;
use schemars::JsonSchema;
use serde::Deserialize;

use super::{Call, Hints, Reply, Tool};

const PROGRESS_EVERY: Duration = Duration::from_secs(1);

pub struct Wait;

#[derive(Deserialize, JsonSchema)]
pub struct Args {
    #[schemars(range(min = 0, max = 3_600))]
    duration: f64,
}

impl Tool for Wait {
    const NAME: &str = "Wait";
    const DESCRIPTION: &str = "Pause for `duration` seconds. Prefer WaitFor.";
    const HINTS: Hints = Hints::READ_ONLY;
    type Args = Args;

    fn access(_: &Args) -> Access {
        Access::Observe
    }

    fn run(args: Args, call: &Call) -> Result<Reply> {
        let (started, total) = (Instant::now(), Duration::from_secs_f64(args.duration));
        while let Some(left) = total.checked_sub(started.elapsed()) {
            call.progress(started.elapsed().as_secs_f64(), args.duration, "waiting");
            call.permit().pause(left.min(PROGRESS_EVERY))?;
        }
        Ok(format!("Waited for {} seconds.", args.duration).into())
    }
}
