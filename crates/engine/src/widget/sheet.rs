//! Selecting and setting the cells of a sheet.
//!
//! They are pasted, since a sheet completes and corrects what is typed.

use desktop::{Action, CellAddress, CellPart, CellRange, Code, Error, Key, Result, States};

use super::control::{Control, Seen, is_blocked};
use crate::input::{Keyboard, Paste, bring_forward};
use crate::locate::sheet::{self, Block};
use crate::model::cells::{Entries, Taken, judge};
use crate::model::outcome::{Conversion, Doubt, Effect, mismatch, with_old_value};
use crate::watch::Waited;

/// The most arrow keys that extend a selection, where a sheet takes no range.
const STEP_LIMIT: usize = 2_000;

const MISMATCHES_NAMED: usize = 10;

/// About this many cells are read beforehand, to see the new text arrive.
const SAMPLE_CELLS: usize = 50;

/// Leaves `range` of the control, which is a sheet, selected.
pub(crate) fn select(sheet: &Control, range: CellRange) -> Result<Effect> {
    if sheet.background {
        return Err(sheet.needs_foreground());
    }
    let context = sheet.context();
    let target = bring_forward(context, &sheet.found.window)?;
    let document = sheet.found.document();
    if document
        .is_some_and(|it| it.descendants().any(|it| it.is_field() && it.node.is(States::FOCUSED)))
    {
        return Err(
            Code::Covered.because("a cell is being edited; end that with enter or escape first")
        );
    }
    if !sheet.try_perform(&Action::SelectCells(range))? {
        if range.height() + range.width() > STEP_LIMIT {
            return Err(sheet.cannot(&format!("takes a selection of up to {STEP_LIMIT} rows")));
        }
        let missing = || Code::NotFound.because(format!("the sheet has no cell {}", range.first));
        let first = sheet::cell(context, &sheet.found, range.first).ok_or_else(missing)?;
        target.perform(&first.element, &Action::Select)?;
        let keyboard = Keyboard::new(target)?;
        for (key, count) in [(Key::Down, range.height()), (Key::Right, range.width())] {
            (1..count).try_for_each(|_| keyboard.tap(&[Key::Shift, key]))?;
        }
    }
    sheet.confirm_by(&range.to_string(), || {
        Ok(match sheet.details().selected_cells {
            Some(selected) => Seen::compare(selected == range, selected.to_string()),
            None => Seen::Nothing,
        })
    })
}

/// Puts `entries` into the control, which is a sheet, and reads each cell back.
pub(crate) fn set(sheet: &Control, entries: &Entries) -> Result<Effect> {
    let context = sheet.context();
    let block = Block { sheet: sheet.found.clone(), range: entries.range };
    let before =
        block.rows(0, SAMPLE_CELLS.div_ceil(block.range.width())).read(context, part(entries))?;
    let is_blank = entries.texts.iter().all(String::is_empty);
    let selected = if is_blank { entries.range } else { entries.range.first.into() };
    let is_selected = select(sheet, selected)?.is_confirmed();
    let has_cursor = || {
        let first = sheet::cell(context, &sheet.found, selected.first);
        Ok(first.is_some_and(|cell| cell.element.node.is(States::FOCUSED)))
    };
    if !is_selected && selected.count() > 1 || !sheet.reacts(has_cursor)? {
        return Err(Code::NotForeground
            .because(format!("the cursor did not go to {selected}, so nothing was entered")));
    }
    let keyboard = Keyboard::new(bring_forward(context, &sheet.found.window)?)?;
    let read_back = || confirm(sheet, &block, entries, &before);
    let effect = if is_blank {
        clear(sheet, &keyboard, entries.range).and_then(|()| read_back())
    } else {
        let paste = Paste::prepare(&keyboard, &entries.to_paste(context.clipboard.row_end()))?;
        paste.send(false, || is_blocked(context, &sheet.found).unwrap_or(false), read_back)
    };
    context.trace.note_text(effect.as_ref().is_ok_and(Effect::is_confirmed));
    effect
}

/// Empties `range`, which is selected.
fn clear(sheet: &Control, keyboard: &Keyboard, range: CellRange) -> Result<()> {
    keyboard.tap(&[Key::Delete])?;
    keyboard.target().await_input_taken()?;
    // LibreOffice goes on giving the old text of an emptied cell until the cursor has left it.
    if range.count() == 1 && !is_blocked(sheet.context(), &sheet.found)? {
        let beside = CellAddress { row: range.first.row ^ 1, ..range.first };
        select(sheet, beside.into())?;
        select(sheet, range)?;
    }
    Ok(())
}

/// What tells whether a cell has taken its text. Formulas are slower to read.
fn part(entries: &Entries) -> CellPart {
    match entries.texts.iter().any(|text| text.starts_with('=')) {
        true => CellPart::Formula { may_move: false },
        false => CellPart::Shown,
    }
}

fn confirm(sheet: &Control, block: &Block, entries: &Entries, before: &[String]) -> Result<Effect> {
    let (context, given, mut now) = (sheet.context(), &entries.texts, Vec::new());
    let is_taken = |now: &[String]| given.iter().zip(now).all(|(a, b)| judge(a, b) != Taken::Not);
    let bounds = [context.settings.reaction_timeout(), context.reader.search_timeout()];
    let waited = context.waiter.wait_on(&sheet.found.window.app, bounds, || {
        if is_blocked(context, &sheet.found)? {
            return Ok(Some(Effect::Sent(Doubt::Asks)));
        }
        now = block.read(context, part(entries))?;
        // An old number would pass for a converted one, so something has to have changed.
        let has_arrived = !now.starts_with(before) || now == *given;
        Ok((has_arrived && is_taken(&now)).then_some(Effect::CONFIRMED))
    })?;
    match waited {
        Waited::Answered(Effect::Sent(doubt)) => Ok(Effect::Sent(doubt)),
        Waited::Busy => Ok(Effect::Sent(Doubt::Unanswered)),
        _ if is_taken(&now) => converted(sheet, block, given, now),
        _ => Err(refusal(block, given, &now, before)),
    }
}

/// A formula counts only if it gives an error, or is the one cell that was set.
fn converted(
    sheet: &Control,
    block: &Block,
    given: &[String],
    held: Vec<String>,
) -> Result<Effect> {
    let has_formula = held.iter().any(|text| text.starts_with('='));
    let shown = if has_formula { block.read(sheet.context(), CellPart::Shown)? } else { held };
    if let ([given], [shown]) = (given, &shown[..]) {
        let formatted = (judge(given, shown) != Taken::Exactly).then(|| shown.clone());
        return Ok(Effect::Confirmed { formatted });
    }
    let is_news = |given: &str, shown: &str| match given.starts_with('=') {
        // LibreOffice gives no text for an error.
        true => shown.is_empty() || shown.starts_with('#'),
        false => judge(given, shown) != Taken::Exactly,
    };
    let converted: Vec<_> = (block.range.cells().zip(given).zip(shown))
        .filter(|((_, given), shown)| is_news(given, shown))
        .map(|((cell, given), shown)| Conversion {
            cell: cell.to_string(),
            given: given.clone(),
            shown,
        })
        .collect();
    Ok(if converted.is_empty() { Effect::CONFIRMED } else { Effect::Converted { converted } })
}

/// The `MISMATCH` of the first cell that has not taken its text, which names the others.
fn refusal(block: &Block, given: &[String], now: &[String], before: &[String]) -> Error {
    let is_wrong = |&(at, _): &(usize, _)| judge(&given[at], &now[at]) == Taken::Not;
    let wrong: Vec<_> =
        block.range.cells().enumerate().filter(is_wrong).take(MISMATCHES_NAMED).collect();
    let (at, first) = wrong[0];
    let title = Block { sheet: block.sheet.clone(), range: first.into() }.title();
    let error = with_old_value(
        mismatch(&title, &given[at], &now[at]),
        before.get(at).map_or("", String::as_str),
    );
    error.with("cells", wrong.iter().map(|(_, cell)| cell.to_string()).collect::<Vec<_>>())
}
