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
    /// Characters, rows or lines to skip; negative counts from the end
    offset: Option<isize>,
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
    Formula,
    Format,
    Menu,
    Ocr,
}

impl Tool for Read {
    const NAME: &str = "Read";
    const DESCRIPTION: &str = "Read an element or window in full: its text (all pages of a document, a \
        terminal's scrollback), its selection, a table or a range like `cell \"A1:F20\"` by rows, \
        formulas, the format of the selected or else all text, all menus, or (ocr, for windows with no tree) text with points to click.";
    const HINTS: Hints = Hints::READ_ONLY;
    type Args = Args;

    fn access(_: &Args) -> Access {
        Access::Observe
    }

    fn run(args: Args, call: &Call) -> Result<Reply> {
        let (context, locator) = (call.context()?, args.element.into());
        let page = Page::new(args.offset.unwrap_or_default(), args.limit);
        match args.mode {
            Mode::Text => observe::read_text(&context, &locator, page).map(Reply::of),
            Mode::Selection => observe::read_selection(&context, &locator, page).map(Reply::of),
            Mode::Table => observe::read_table(&context, &locator, page).map(Reply::of),
            Mode::Formula => observe::read_formulas(&context, &locator, page).map(Reply::of),
            Mode::Format => observe::read_format(&context, &locator, page).map(Reply::of),
            Mode::Menu => observe::read_menus(&context, &locator, page).map(Reply::of),
            Mode::Ocr => observe::ocr(&context, &locator, page).map(Reply::of),
        }
    }
}
