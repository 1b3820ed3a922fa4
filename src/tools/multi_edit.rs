//! Fills in several fields.

use desktop::{Point, Result};
use engine::control::Access;
use engine::{By, Locator, Target, action};
use schemars::JsonSchema;
use serde::Deserialize;

use super::locator::Parsed;
use super::multi_select::check_count;
use super::type_text::echo;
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
    const HINTS: Hints = Hints::DESTRUCTIVE;
    type Args = Args;

    fn check(args: &Args) -> Result<()> {
        check_count(args.locs.len() + args.labels.len() + args.targets.len())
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
        let (typed, outcome) = action::fill_each(&call.context()?, &fields)?;
        let edits: Vec<_> = (typed.iter().zip(&fields))
            .map(|(typed, (_, text))| format!("{} with text '{}'", typed.point, echo(text, typed)))
            .collect();
        Ok(format!("Multi-edited elements at: {}\n{outcome}", edits.join(", ")).into())
    }
}
