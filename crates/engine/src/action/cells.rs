//! Act and Type on the cells of a sheet.

use desktop::{CellAddress, CellPart, CellRange, Code, Result};

use super::Verb;
use super::tracker::{Input, Tracker};
use crate::CallContext;
use crate::locate::Found;
use crate::locate::sheet::{Block, sheet_of};
use crate::model::cells::Entries;
use crate::model::outcome::Outcome;
use crate::model::report::{Deed, Report, VerbName};
use crate::widget::text::{Method, Typing, places_of, typeable};
use crate::widget::{Control, sheet};

/// The cells that `verb` means when it is done to `found`, if it is one that a sheet takes.
pub(super) fn meant(found: &Found, verb: Verb) -> Option<Block> {
    match verb {
        Verb::SetValue(_) | Verb::Select(None) => Block::of_cell(found),
        Verb::Select(Some(name)) => {
            Some(Block { range: CellRange::parse(name)?, sheet: sheet_of(found)? })
        }
        _ => None,
    }
}

/// What `cell` is to hold with `new` in place of `old`.
pub(super) fn substituted(
    context: &CallContext,
    cell: &Block,
    old: &str,
    new: &str,
    all: bool,
) -> Result<String> {
    let held = cell.read(context, CellPart::Formula { may_move: true })?.concat();
    places_of(&held, old, all)?;
    let text = held.replace(old, new);
    if text.contains(['\n', '\t']) {
        return Err(Code::Unsupported.because(
            "a line break or a tab would spill into other cells; edit this one with Type",
        ));
    }
    Ok(text)
}

/// Sets `block` if that is what `verb` says, or else selects it.
pub(super) fn act(
    context: &CallContext,
    mut block: Block,
    verb: Verb,
    background: bool,
) -> Result<Report> {
    let entries = match verb {
        Verb::SetValue(text) => Some(Entries::new(&typeable(text)?, block.range)?),
        _ => None,
    };
    let (sheet, tracker) = begin(context, &block, background)?;
    let (verb, effect) = match &entries {
        Some(entries) => (VerbName::SetValue, sheet::set(&sheet, entries)?),
        None => (VerbName::Select, sheet::select(&sheet, block.range)?),
    };
    block.range = entries.map_or(block.range, |entries| entries.range);
    Ok(Deed::Act { verb, element: block.title(), option: None }.with(tracker.report(effect)?))
}

/// Enters `typing` as a block if `cell` is a sheet's and that does what its keys would, and leaves
/// the cursor where they would.
pub(super) fn type_block(
    context: &CallContext,
    cell: &Found,
    typing: Typing,
) -> Result<Option<Outcome>> {
    let text = typing.text.strip_suffix(['\n', '\t']).unwrap_or(typing.text);
    let Some(block) = Block::of_cell(cell).filter(|_| !typing.background) else { return Ok(None) };
    let entries = match typing.method {
        Method::Paste => Some(Entries::new(text, block.range)?),
        // Keys pass over a cell that has no text, where pasting would clear it.
        Method::Auto => Entries::new(text, block.range).ok().filter(|it| {
            it.range.count() > 1 && !it.texts.contains(&String::new()) && !text.ends_with('\n')
        }),
        Method::Keys => None,
    };
    let Some(entries) = entries else { return Ok(None) };
    let (sheet, tracker) = begin(context, &block, false)?;
    let effect = sheet::set(&sheet, &entries)?;
    let CellRange { first, last } = entries.range;
    let cursor = match usize::from(typing.text.ends_with('\n')) + usize::from(typing.press_enter) {
        0 => CellAddress { column: last.column + usize::from(typing.text.ends_with('\t')), ..last },
        enters => CellAddress { row: last.row + enters, ..first },
    };
    if effect.is_confirmed() {
        sheet::select(&sheet, cursor.into())?;
    }
    tracker.report(effect).map(Some)
}

fn begin<'a>(
    context: &'a CallContext,
    block: &Block,
    background: bool,
) -> Result<(Control<'a>, Tracker<'a>)> {
    block.sheet.obstacle().map_or(Ok(()), Err)?;
    let sheet = Control::new(context, block.sheet.clone(), background)?;
    Ok((sheet, Tracker::of_element(context, &block.sheet, Input::Keys)?))
}
