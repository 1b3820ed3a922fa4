//! Captures the screen.

use desktop::{Rect, Result};
use engine::Locator;
use engine::control::Access;
use engine::observe::{self, Area, Picture};
use schemars::JsonSchema;
use serde::Deserialize;

use super::{Call, Hints, Reply, Tool};

pub struct Screenshot;

#[derive(Deserialize, JsonSchema)]
pub struct Args {
    window: Option<String>,
    /// Mark the pointer
    #[serde(default)]
    use_annotation: bool,
    #[serde(flatten)]
    frame: Frame,
}

/// What an image shows, and its grid.
#[derive(Deserialize, JsonSchema)]
pub struct Frame {
    /// Grid columns
    #[schemars(range(max = 200))]
    width_reference_line: Option<u32>,
    /// Grid rows
    #[schemars(range(max = 200))]
    height_reference_line: Option<u32>,
    #[schemars(length(max = 64))]
    display: Option<Vec<usize>>,
    /// [left,top,right,bottom]
    region: Option<[i32; 4]>,
}

impl Frame {
    pub fn area(self) -> Area {
        Area {
            region: self
                .region
                .map(|[left, top, right, bottom]| Rect::new(left, top, right, bottom)),
            displays: self.display.unwrap_or_default(),
        }
    }

    pub fn picture(&self, annotated: bool) -> Picture {
        let count = |lines: Option<u32>| lines.filter(|&lines| lines > 0);
        Picture {
            annotated,
            grid: (count(self.width_reference_line), count(self.height_reference_line)),
        }
    }
}

impl Tool for Screenshot {
    const NAME: &str = "Screenshot";
    const DESCRIPTION: &str = "An image of the screen, a window or a region. Prefer Snapshot \
        unless the look matters.";
    const HINTS: Hints = Hints::READ_ONLY;
    type Args = Args;

    fn access(_: &Args) -> Access {
        Access::Observe
    }

    fn run(args: Args, call: &Call) -> Result<Reply> {
        let request = observe::SnapshotRequest {
            locator: Locator { by: None, window: args.window },
            elements: None,
            picture: Some(args.frame.picture(args.use_annotation)),
            area: args.frame.area(),
        };
        let (snapshot, image) = observe::snapshot(&call.context()?, &request)?;
        Ok(Reply::of(snapshot).with_image(image))
    }
}
