//! The engine's decisions, on a fake desktop.

mod acting;
mod finding;
mod snapshots;

use desktop::{Button, Result};

use crate::Locator;
use crate::action::{self, Click, Done};
use crate::fake::Bench;

const LEFT_CLICK: Click = Click { button: Button::Left, count: 1, background: false };

fn click(bench: &Bench, locator: &Locator) -> Result<Done> {
    bench.call(|context| action::click(context, locator, LEFT_CLICK))
}
