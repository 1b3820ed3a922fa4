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
    /// Keep what is selected
    #[serde(default)]
    keep: bool,
}

impl Tool for MultiSelect {
    const NAME: &str = "MultiSelect";
    const DESCRIPTION: &str = "Select several points, labels or targets, and no other items.";
    const HINTS: Hints = Hints::DESTRUCTIVE.open_world();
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
        let mode = match (args.press_ctrl, args.keep) {
            (false, _) => action::MultiSelect::PlainClicks,
            (true, true) => action::MultiSelect::Keep,
            (true, false) => action::MultiSelect::Replace,
        };
        action::multi_select(&call.context()?, &locators, mode).map(Reply::of)
    }
}

pub fn check_count(items: usize) -> Result<()> {
    let message = format!("give from 1 to {ITEM_LIMIT} items in `locs`, `labels` and `targets`");
    require((1..=ITEM_LIMIT).contains(&items), message)
}
