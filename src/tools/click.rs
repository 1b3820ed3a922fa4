//! Clicks an element or a point.

use desktop::Result;
use engine::action;
use engine::control::Access;
use schemars::JsonSchema;
use serde::Deserialize;

use super::locator::{Button, Modifiers, Place, Timeout, input_access};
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
    #[serde(flatten)]
    modifiers: Modifiers,
    /// Leave pointer and focus alone
    #[serde(default)]
    background: bool,
    #[serde(flatten)]
    timeout: Timeout,
}

impl Tool for Click {
    const NAME: &str = "Click";
    const DESCRIPTION: &str = "Click a `target`, a Snapshot `label` or `loc` [x,y]. Targets: \
        `button \"Save\"`, `\"Save\"`, `link ~\"part\"`, `@id`, `row:3`, `group \"A\" > edit`, \
        `row containing \"Al\" > button`, `button near \"Al\"`, `ocr \"Save\"` (pixels); \
        they are awaited and scrolled to, in the focused app unless `window` is given. The reply \
        lists what changed, so no new Snapshot is needed.";
    const HINTS: Hints = Hints::DESTRUCTIVE.open_world();
    type Args = Args;

    fn check(args: &Args) -> Result<()> {
        args.modifiers.keys()?;
        args.place.check_given()
    }

    fn access(args: &Args) -> Access {
        input_access(args.background)
    }

    fn run(args: Args, call: &Call) -> Result<Reply> {
        let (button, modifiers) = (args.button.into(), args.modifiers.keys()?);
        let click =
            action::Click { button, count: args.clicks, modifiers, background: args.background };
        let context = call.context()?.with_timeout(args.timeout.get());
        action::click(&context, &args.place.into(), click).map(Reply::of)
    }
}
