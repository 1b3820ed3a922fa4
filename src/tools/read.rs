//! Reads text, tables and pixels.

use desktop::Result;
use engine::control::Access;
use engine::observe::{self, Page};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::locator::Element;
use super::{Call, Hints, Reply, Tool};

pub struct Read;

#[derive(Deserialize, JsonSchema)]
pub struct Args {
    #[serde(flatten)]
    element: Element,
    #[serde(default)]
    mode: Mode,
    /// Characters, rows or lines to skip
    offset: Option<usize>,
    #[schemars(range(min = 1))]
    limit: Option<usize>,
}

#[derive(Default, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Mode {
    #[default]
    Text,
    Selection,
    Table,
    Ocr,
}

impl Tool for Read {
    const NAME: &str = "Read";
    const DESCRIPTION: &str = "Read an element or window in full: its text, its selection, a \
        table by rows, or (ocr, for windows with no tree) text with points to click.";
    const HINTS: Hints = Hints::READ_ONLY;
    type Args = Args;

    fn access(_: &Args) -> Access {
        Access::Observe
    }

    fn run(args: Args, call: &Call) -> Result<Reply> {
        let (context, locator) = (call.context()?, args.element.into());
        let page = Page { offset: args.offset.unwrap_or_default(), limit: args.limit };
        match args.mode {
            Mode::Text => observe::read_text(&context, &locator, page).map(Reply::of),
            Mode::Selection => observe::read_selection(&context, &locator, page).map(Reply::of),
            Mode::Table => observe::read_table(&context, &locator, page).map(Reply::of),
            Mode::Ocr => observe::ocr(&context, &locator, page).map(Reply::of),
        }
    }
}
