//! Clicks an element or a point.

use desktop::{Code, Key, Result};
use engine::control::Access;
use engine::{Chord, action};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::locator::{Parsed, Place, input_access};
use super::{Call, Hints, Reply, Tool, one};

pub struct Click;

#[derive(Deserialize, JsonSchema)]
pub struct Args {
    #[serde(flatten)]
    place: Place,
    #[serde(default)]
    button: Button,
    /// 0 hovers
    #[serde(default = "one")]
    #[schemars(range(max = 3))]
    clicks: usize,
    /// Held keys, like ctrl+shift
    modifiers: Option<Parsed<Chord>>,
    /// Leave pointer and focus alone
    #[serde(default)]
    background: bool,
}

impl Args {
    fn modifiers(&self) -> Result<&[Key]> {
        self.modifiers.as_ref().map_or(Some(&[][..]), |chord| chord.0.modifiers()).ok_or_else(
            || {
                Code::InvalidArgument
                    .because("`modifiers` takes only ctrl, alt, shift and win, joined by +")
            },
        )
    }
}

#[derive(Default, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Button {
    #[default]
    Left,
    Right,
    Middle,
}

impl Tool for Click {
    const NAME: &str = "Click";
    const DESCRIPTION: &str = "Click a `target`, a Snapshot `label` or `loc` [x,y]. Targets: \
        `button \"Save\"`, `\"Save\"`, `link ~\"part\"`, `@id`, `row:3`, `group \"A\" > edit`, \
        `row containing \"Al\" > button`; \
        they are awaited and scrolled to, in the focused app unless `window` is given. The reply \
        lists what changed, so no new Snapshot is needed.";
    const HINTS: Hints = Hints::DESTRUCTIVE;
    type Args = Args;

    fn check(args: &Args) -> Result<()> {
        args.modifiers()?;
        args.place.check_given()
    }

    fn access(args: &Args) -> Access {
        input_access(args.background)
    }

    fn run(args: Args, call: &Call) -> Result<Reply> {
        let button = match args.button {
            Button::Left => desktop::Button::Left,
            Button::Right => desktop::Button::Right,
            Button::Middle => desktop::Button::Middle,
        };
        let modifiers = &args.modifiers()?.to_vec();
        let click =
            action::Click { button, count: args.clicks, modifiers, background: args.background };
        action::click(&call.context()?, &args.place.into(), click).map(Reply::of)
    }
}
