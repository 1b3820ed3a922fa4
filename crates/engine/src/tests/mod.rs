//! The engine's decisions, on a fake desktop.

mod absence;
mod clicking;
mod describing;
mod drivers;
mod finding;
mod lines;
mod snapshots;
mod typing;
mod verdicts;
mod widgets;

use desktop::{Button, Result};

use crate::Locator;
use crate::action::{self, Click, Report, Typing, Verb};
use crate::fake::{Bench, target};

const LEFT_CLICK: Click =
    Click { button: Button::Left, count: 1, modifiers: &[], background: false };

fn click(bench: &Bench, locator: &Locator) -> Result<Report> {
    bench.call(|context| action::click(context, locator, LEFT_CLICK))
}

fn act(bench: &Bench, name: &str, verb: Verb) -> Result<Report> {
    bench.call(|context| action::act(context, &target(name), verb, false))
}

fn type_text(bench: &Bench, locator: &Locator, text: &str) -> Result<Report> {
    bench.call(|context| action::type_text(context, locator, Typing { text, ..Typing::default() }))
}
