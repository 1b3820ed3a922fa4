//! Lists windows and their elements.

use desktop::Result;
use engine::control::Access;
use engine::observe::{self, Elements};
use engine::{By, Detail, Locator, Target};
use schemars::JsonSchema;
use serde::Deserialize;

use super::locator::Parsed;
use super::screenshot::Frame;
use super::{Call, Hints, Reply, Tool, require, yes};

pub struct Snapshot;

#[derive(Deserialize, JsonSchema)]
pub struct Args {
    window: Option<String>,
    /// Only this element's subtree
    target: Option<Parsed<Target>>,
    /// Only changes since the last Snapshot
    #[serde(default)]
    diff: bool,
    #[schemars(range(min = 1, max = 10_000))]
    max_elements: Option<usize>,
    offset: Option<usize>,
    /// Add each element's box
    #[serde(default)]
    bounds: bool,
    /// Leave out points and actions, for fewer tokens
    #[serde(default)]
    brief: bool,
    /// Add an image
    #[serde(default)]
    use_vision: bool,
    /// Only the browser's page
    #[serde(default)]
    use_dom: bool,
    #[serde(default = "yes")]
    use_annotation: bool,
    #[serde(default = "yes")]
    use_ui_tree: bool,
    #[serde(flatten)]
    frame: Frame,
}

impl Tool for Snapshot {
    const NAME: &str = "Snapshot";
    const DESCRIPTION: &str = "List open windows and the visible elements of the focused one (or \
        of `window`: title, app or handle) as `#label (x,y) role \"name\" [state]`. Labels stay \
        valid until their element goes or is renamed.";
    const HINTS: Hints = Hints::READ_ONLY;
    type Args = Args;

    fn check(args: &Args) -> Result<()> {
        let needs_tree = args.use_dom || args.diff || args.target.is_some();
        require(
            args.use_ui_tree || !needs_tree,
            "`use_dom`, `diff` and `target` need `use_ui_tree`",
        )
    }

    fn access(_: &Args) -> Access {
        Access::Observe
    }

    fn run(args: Args, call: &Call) -> Result<Reply> {
        let request = observe::SnapshotRequest {
            locator: Locator {
                by: args.target.map(|target| By::Target(target.0)),
                window: args.window,
            },
            elements: args.use_ui_tree.then_some(Elements {
                pages_only: args.use_dom,
                diff: args.diff,
                offset: args.offset.unwrap_or_default(),
                limit: args.max_elements,
            }),
            picture: args.use_vision.then(|| args.frame.picture(args.use_annotation)),
            area: args.frame.area(),
        };
        let detail = Detail { bounds: args.bounds, brief: args.brief };
        let (snapshot, image) = observe::snapshot(&call.context()?.with_detail(detail), &request)?;
        Ok(Reply::of(snapshot).with_image(image))
    }
}
