//! Turns the wheel.

use desktop::{Axis, Result};
use engine::action;
use engine::control::Access;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::locator::Place;
use super::{Call, Hints, Reply, Tool, one, require};

pub struct Scroll;

#[derive(Deserialize, JsonSchema)]
pub struct Args {
    #[serde(flatten)]
    place: Place,
    #[serde(default, rename = "type")]
    kind: Kind,
    #[serde(default)]
    direction: Direction,
    #[serde(default = "one")]
    #[schemars(range(max = 1_000))]
    wheel_times: usize,
}

#[derive(Default, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Kind {
    Horizontal,
    #[default]
    Vertical,
}

#[derive(Default, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Direction {
    Up,
    #[default]
    Down,
    Left,
    Right,
}

impl Tool for Scroll {
    const NAME: &str = "Scroll";
    const DESCRIPTION: &str = "Turn the wheel over an element, a point or the pointer. Targets \
        scroll into view by themselves.";
    // The wheel changes a drop-down or a spin box that it turns over.
    const HINTS: Hints = Hints::DESTRUCTIVE.open_world();
    type Args = Args;

    fn check(args: &Args) -> Result<()> {
        let is_sideways = matches!(args.direction, Direction::Left | Direction::Right);
        require(
            is_sideways == (args.kind == Kind::Horizontal),
            "`direction` is up or down for `type` vertical, and left or right for horizontal",
        )
    }

    fn access(_: &Args) -> Access {
        Access::Input
    }

    fn run(args: Args, call: &Call) -> Result<Reply> {
        let axis = if args.kind == Kind::Horizontal { Axis::Horizontal } else { Axis::Vertical };
        let backwards = matches!(args.direction, Direction::Up | Direction::Left);
        action::scroll(&call.context()?, &args.place.into(), axis, backwards, args.wheel_times)
            .map(Reply::of)
    }
}
