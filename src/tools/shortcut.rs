//! Presses keys.

use desktop::Result;
use engine::control::Access;
use engine::{Chord, action};
use schemars::JsonSchema;
use serde::Deserialize;

use super::{Call, Hints, Reply, Tool};

pub struct Shortcut;

#[derive(Deserialize, JsonSchema)]
pub struct Args {
    shortcut: String,
    /// Focus it first
    window: Option<String>,
}

impl Tool for Shortcut {
    const NAME: &str = "Shortcut";
    const DESCRIPTION: &str = "Press keys, such as `ctrl+s`, `enter` or `shift+tab 3`.";
    const HINTS: Hints = Hints::DESTRUCTIVE.open_world();
    type Args = Args;

    fn check(args: &Args) -> Result<()> {
        args.shortcut.parse::<Chord>().map(drop)
    }

    fn access(_: &Args) -> Access {
        Access::Input
    }

    fn run(args: Args, call: &Call) -> Result<Reply> {
        action::press(&call.context()?, &args.shortcut, args.window.as_deref()).map(Reply::of)
    }
}
