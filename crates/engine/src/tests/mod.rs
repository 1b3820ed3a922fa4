//! The engine's decisions, on a fake desktop.

mod acting;
mod finding;
mod snapshots;

use desktop::{Button, Result};

use crate::Aim;
use crate::action::{self, Click, Done};
use crate::fake::Bench;

const LEFT_CLICK: Click = Click { button: Button::Left, count: 1, background: false };

fn click(bench: &Bench, aim: &Aim) -> Result<Done> {
    bench.call(|operator| action::click(operator, aim, LEFT_CLICK))
}
