//! Moves the pointer, or drags.

use std::time::Duration;

use desktop::Result;
use engine::action;
use engine::control::Access;
use schemars::JsonSchema;
use serde::Deserialize;

use super::locator::{Place, point};
use super::{Call, Hints, Reply, Tool, require};

pub struct Move;

#[derive(Deserialize, JsonSchema)]
pub struct Args {
    #[serde(flatten)]
    place: Place,
    #[serde(default)]
    drag: bool,
    from_loc: Option<[i32; 2]>,
    /// Seconds
    #[schemars(range(min = 0, max = 10))]
    duration: Option<f64>,
}

impl Tool for Move {
    const NAME: &str = "Move";
    const DESCRIPTION: &str = "Move the pointer to an element or point, or `drag` there from \
        `from_loc` or the pointer.";
    const HINTS: Hints = Hints::DESTRUCTIVE;
    type Args = Args;

    fn check(args: &Args) -> Result<()> {
        args.place.check_given()?;
        let describes_a_drag = args.from_loc.is_some() || args.duration.is_some();
        require(args.drag || !describes_a_drag, "`from_loc` and `duration` need `drag`=true")
    }

    fn access(_: &Args) -> Access {
        Access::Input
    }

    fn run(args: Args, call: &Call) -> Result<Reply> {
        let (context, locator) = (call.context()?, args.place.into());
        if !args.drag {
            return action::hover(&context, &locator).map(Reply::of);
        }
        let duration = args.duration.map(Duration::from_secs_f64);
        action::drag(&context, args.from_loc.map(point), &locator, duration).map(Reply::of)
    }
}
