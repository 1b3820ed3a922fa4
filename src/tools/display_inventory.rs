//! Describes the displays.

use desktop::{Display, Rect, Result};
use engine::control::Access;
use engine::observe;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use super::{Call, Hints, Reply, Tool};

pub struct DisplayInventory;

#[derive(Deserialize, JsonSchema)]
pub struct Args {}

impl Tool for DisplayInventory {
    const NAME: &str = "DisplayInventory";
    const DESCRIPTION: &str = "Each display's index, bounds, work area and scaling.";
    const HINTS: Hints = Hints::READ_ONLY;
    type Args = Args;

    fn access(_: &Args) -> Access {
        Access::Observe
    }

    fn run(_: Args, call: &Call) -> Result<Reply> {
        let displays = observe::displays(&call.context()?)?;
        Ok(Reply::of(displays.iter().enumerate().map(describe).collect::<Value>()))
    }
}

fn describe((index, display): (usize, &Display)) -> Value {
    let (width, height) = (display.bounds.width(), display.bounds.height());
    json!({
        "index": index,
        "device": display.device,
        "primary": display.primary,
        "bounds": edges(display.bounds),
        "work_area": edges(display.work_area),
        "resolution": format!("{width}x{height}"),
        "orientation": if width >= height { "landscape" } else { "portrait" },
        "effective_dpi": display.dpi,
        "scale": f64::from(display.dpi) / 96.0,
    })
}

fn edges(rect: Rect) -> Value {
    json!({
        "left": rect.left,
        "top": rect.top,
        "right": rect.right,
        "bottom": rect.bottom,
        "width": rect.width(),
        "height": rect.height(),
    })
}
