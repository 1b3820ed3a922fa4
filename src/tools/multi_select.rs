//! Clicks several things, as for a multiple selection.

use desktop::Result;
use engine::control::Access;
use engine::{By, Locator, Target, action};
use schemars::JsonSchema;
use serde::Deserialize;

use super::locator::{Parsed, point};
use super::{Call, Hints, Reply, Tool, require, yes};

/// The most things in one call, here and in `MultiEdit`.
pub const ITEM_LIMIT: usize = 500;

pub struct MultiSelect;

#[derive(Deserialize, JsonSchema)]
pub struct Args {
    #[serde(default)]
    locs: Vec<[i32; 2]>,
    #[serde(default)]
    labels: Vec<u32>,
    #[serde(default)]
    targets: Vec<Parsed<Target>>,
    window: Option<String>,
    #[serde(default = "yes")]
    press_ctrl: bool,
}

impl Tool for MultiSelect {
    const NAME: &str = "MultiSelect";
    const DESCRIPTION: &str = "Click several points, labels or targets, holding Ctrl.";
    const HINTS: Hints = Hints::DESTRUCTIVE;
    type Args = Args;

    fn check(args: &Args) -> Result<()> {
        check_count(args.locs.len() + args.labels.len() + args.targets.len())
    }

    fn access(_: &Args) -> Access {
        Access::Input
    }

    fn run(args: Args, call: &Call) -> Result<Reply> {
        let ways = (args.locs.into_iter().map(point).map(By::Point))
            .chain(args.labels.into_iter().map(By::Label))
            .chain(args.targets.into_iter().map(|target| By::Target(target.0)));
        let locators: Vec<_> =
            ways.map(|by| Locator { by: Some(by), window: args.window.clone() }).collect();
        let (points, outcome) = action::click_each(&call.context()?, &locators, args.press_ctrl)?;
        let points: Vec<_> = points.iter().map(ToString::to_string).collect();
        Ok(format!("Multi-selected elements at:\n{}\n{outcome}", points.join("\n")).into())
    }
}

pub fn check_count(items: usize) -> Result<()> {
    let message = format!("give from 1 to {ITEM_LIMIT} items in `locs`, `labels` and `targets`");
    require((1..=ITEM_LIMIT).contains(&items), message)
}
