//! Fills in several fields.

use desktop::{Point, Result};
use engine::control::Access;
use engine::{By, Locator, Target, action};
use schemars::JsonSchema;
use serde::Deserialize;

use super::locator::Parsed;
use super::multi_select::check_count;
use super::{Call, Hints, Reply, Tool};

pub struct MultiEdit;

#[derive(Deserialize, JsonSchema)]
pub struct Args {
    /// [[x,y,text]]
    #[serde(default)]
    locs: Vec<(i32, i32, String)>,
    /// [[label,text]]
    #[serde(default)]
    labels: Vec<(u32, String)>,
    /// [[target,text]]
    #[serde(default)]
    targets: Vec<(Parsed<Target>, String)>,
    window: Option<String>,
}

impl Tool for MultiEdit {
    const NAME: &str = "MultiEdit";
    const DESCRIPTION: &str = "Replace the text of several fields.";
    const HINTS: Hints = Hints::DESTRUCTIVE.open_world();
    type Args = Args;

    fn check(args: &Args) -> Result<()> {
        let texts = (args.locs.iter().map(|field| &field.2))
            .chain(args.labels.iter().map(|field| &field.1))
            .chain(args.targets.iter().map(|field| &field.1));
        check_count(texts.clone().count())?;
        texts.into_iter().try_for_each(|text| action::typeable(text).map(drop))
    }

    fn access(_: &Args) -> Access {
        Access::Input
    }

    fn run(args: Args, call: &Call) -> Result<Reply> {
        let fields =
            (args.locs.into_iter().map(|(x, y, text)| (By::Point(Point::new(x, y)), text)))
                .chain(args.labels.into_iter().map(|(label, text)| (By::Label(label), text)))
                .chain(args.targets.into_iter().map(|(target, text)| (By::Target(target.0), text)));
        let locator = |by| Locator { by: Some(by), window: args.window.clone() };
        let fields: Vec<_> = fields.map(|(by, text)| (locator(by), text)).collect();
        action::fill_each(&call.context()?, &fields).map(Reply::of)
    }
}
