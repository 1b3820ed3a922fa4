//! Moves the pointer, or drags.

use std::time::Duration;

use desktop::Result;
use engine::action::{self, Drag, Side};
use engine::control::Access;
use engine::{By, Locator, Target};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::locator::{Button, Modifiers, Parsed, Place, point};
use super::{Call, Hints, Reply, Tool, require};

/// The most points in a drag's path.
const PATH_LIMIT: usize = 500;

pub struct Move;

#[derive(Deserialize, JsonSchema)]
pub struct Args {
    #[serde(flatten)]
    place: Place,
    #[serde(default)]
    drag: bool,
    from_loc: Option<[i32; 2]>,
    from_label: Option<u32>,
    from_target: Option<Parsed<Target>>,
    /// Points to pass through
    #[serde(default)]
    path: Vec<[i32; 2]>,
    #[serde(default)]
    drop: Drop,
    #[serde(default)]
    button: Button,
    #[serde(flatten)]
    modifiers: Modifiers,
    /// Seconds
    #[schemars(range(min = 0, max = 10))]
    duration: Option<f64>,
}

#[derive(Clone, Copy, Default, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Drop {
    #[default]
    On,
    Before,
    After,
}

impl Args {
    /// A label or a target to start from says by itself that this is a drag.
    fn drags(&self) -> bool {
        self.drag || self.from_label.is_some() || self.from_target.is_some()
    }
}

impl Tool for Move {
    const NAME: &str = "Move";
    const DESCRIPTION: &str = "Move the pointer to an element or point, or `drag` there from \
        `from_target`, `from_label`, `from_loc` or the pointer.";
    const HINTS: Hints = Hints::DESTRUCTIVE.open_world();
    type Args = Args;

    fn check(args: &Args) -> Result<()> {
        args.place.check_given()?;
        require(args.path.len() <= PATH_LIMIT, format!("`path` takes up to {PATH_LIMIT} points"))?;
        let is_plain = args.modifiers.keys()?.is_empty()
            && args.path.is_empty()
            && (args.drop, args.button) == Default::default();
        require(
            args.drags() || args.from_loc.is_none() && args.duration.is_none(),
            "`from_loc` and `duration` need `drag`=true",
        )?;
        require(
            args.drags() || is_plain,
            "`path`, `drop`, `button` and `modifiers` need `drag`=true",
        )
    }

    fn access(_: &Args) -> Access {
        Access::Input
    }

    fn run(args: Args, call: &Call) -> Result<Reply> {
        let (context, drags, to) = (call.context()?, args.drags(), Locator::from(args.place));
        if !drags {
            return action::hover(&context, &to).map(Reply::of);
        }
        let element =
            args.from_label.map(By::Label).or(args.from_target.map(|it| By::Target(it.0)));
        let element = element.map(|by| Locator { by: Some(by), window: to.window.clone() });
        let spot =
            args.from_loc.map(|loc| Locator { by: Some(By::Point(point(loc))), window: None });
        let drag = Drag {
            from: element.or(spot),
            path: args.path.into_iter().map(point).collect(),
            side: match args.drop {
                Drop::On => None,
                Drop::Before => Some(Side::Before),
                Drop::After => Some(Side::After),
            },
            button: args.button.into(),
            modifiers: args.modifiers.keys()?,
            duration: args.duration.map(Duration::from_secs_f64),
        };
        action::drag(&context, &to, &drag).map(Reply::of)
    }
}
