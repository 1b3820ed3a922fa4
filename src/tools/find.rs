//! Searches whole trees.

use desktop::Result;
use engine::Detail;
use engine::control::Access;
use engine::{Target, observe};
use schemars::JsonSchema;
use serde::Deserialize;

use super::locator::Parsed;
use super::{Call, Hints, Reply, Tool};

pub struct Find;

#[derive(Deserialize, JsonSchema)]
pub struct Args {
    target: Parsed<Target>,
    window: Option<String>,
    #[serde(default = "default_limit")]
    #[schemars(range(min = 1, max = 1_000))]
    limit: usize,
    #[serde(default)]
    bounds: bool,
}

fn default_limit() -> usize {
    20
}

impl Tool for Find {
    const NAME: &str = "Find";
    const DESCRIPTION: &str = "List the elements matching `target` (see Click), with labels, in \
        all windows or one, even off screen or in closed menus. Quoted words are sought in cells and documents too.";
    const HINTS: Hints = Hints::READ_ONLY;
    type Args = Args;

    fn access(_: &Args) -> Access {
        Access::Observe
    }

    fn run(args: Args, call: &Call) -> Result<Reply> {
        observe::find(
            &call.context()?.with_detail(Detail { bounds: args.bounds, brief: false }),
            &args.target.0,
            args.window.as_deref(),
            args.limit,
        )
        .map(Reply::of)
    }
}
