//! Whole documents, and how their text looks.

use desktop::{Code, Result, Run, States, TextPart};

use super::Page;
use super::read::{named_or_focused, refuse_password};
use crate::locate::sheet::{self, Block};
use crate::model::observation::{Formats, FormattedText};
use crate::model::view::Element;
use crate::render::document::Blocks;
use crate::text::shortened;
use crate::{CallContext, Locator};

/// Each cell's format takes several calls.
const CELL_LIMIT: usize = 500;

/// About how many bytes a run takes besides its text.
const RUN_OVERHEAD: usize = 100;

/// All of a document with its pages, headings and tables, or of a terminal, where the app tells
/// more than its text.
pub(super) fn whole(context: &CallContext, element: &Element) -> Result<Option<String>> {
    if !element.is_document() && !element.node.is(States::TERMINAL) {
        return Ok(None);
    }
    let accessibility = &context.backend.accessibility;
    match accessibility.blocks(&element.id(), context.may_scroll(), context.long_deadline()) {
        Err(error) if error.code == Code::Unsupported => Ok(None),
        blocks => Ok(Some(Blocks(&blocks?).to_string())),
    }
}

/// The format of a range of cells, or of the text that is selected in an element, or else of all its
/// text.
pub fn read_format(context: &CallContext, locator: &Locator, page: Page) -> Result<Formats> {
    let runs = |element: &Element, part| {
        refuse_password(element)?;
        context.backend.accessibility.runs(&element.id(), part, context.long_deadline())
    };
    let (element, is_selection, all) = if let Some(block) = Block::named(context, locator)? {
        if block.range.count() > CELL_LIMIT {
            return Err(
                Code::TooLarge.because(format!("the format of {CELL_LIMIT} cells is read at most"))
            );
        }
        let mut all = Vec::new();
        for cell in block.range.cells().filter_map(|at| sheet::cell(context, &block.sheet, at)) {
            let own = runs(&cell.element, TextPart::Whole)?;
            all.extend(own.into_iter().map(|run| formatted(run, Some(cell.element.name.clone()))));
        }
        (block.title(), false, all)
    } else {
        let found = named_or_focused(context, locator)?;
        let is_paragraph = locator.by.is_none() && found.element.is_field();
        let found = found.document().filter(|_| is_paragraph).unwrap_or(found);
        let selected = runs(&found.element, TextPart::Selection)?;
        let is_selection = !selected.is_empty();
        let all = if is_selection { selected } else { runs(&found.element, TextPart::Whole)? };
        (
            found.element.title(),
            is_selection,
            all.into_iter().map(|run| formatted(run, None)).collect(),
        )
    };
    let (total, page) = (all.len(), page.within(all.len(), "runs")?);
    let runs = page.fill(all.into_iter().skip(page.offset), |run| run.text.len() + RUN_OVERHEAD);
    let rest = page.rest(runs.len(), total, "runs");
    Ok(Formats { element, is_selection, runs, rest, complete: total < Run::LIMIT })
}

fn formatted(Run { text, format }: Run, cell: Option<String>) -> FormattedText {
    const SEMIBOLD: u16 = 600;
    let hex = |[red, green, blue]: [u8; 3]| format!("#{red:02x}{green:02x}{blue:02x}");
    FormattedText {
        cell,
        text: shortened(&text),
        style: format.style,
        font: format.font,
        size: format.size,
        bold: format.weight >= Some(SEMIBOLD),
        italic: format.italic,
        underline: format.underline,
        strikethrough: format.strikethrough,
        color: format.color.map(hex),
        background: format.background.map(hex),
    }
}
