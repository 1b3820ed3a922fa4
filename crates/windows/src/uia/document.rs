//! The structure and the format of text, through the text pattern's units and attributes.

use desktop::{Block, Format, Result, Role, Run, States, TextPart};
use windows::Win32::UI::Accessibility::{
    self as sys, IUIAutomationTextPattern, IUIAutomationTextRange,
    TextPatternRangeEndpoint_End as END, TextPatternRangeEndpoint_Start as START, TextUnit,
    UIA_TEXTATTRIBUTE_ID,
};

use super::{Automated, Cached, Framework, text};
use crate::accessibility::{Call, Element as _, only_text, secret};
use crate::com::{self, Value};

/// Only Office has more to tell than text, and each paragraph takes several calls.
pub fn blocks(document: &Automated, call: &Call) -> Result<Vec<Block>> {
    let is_offices = document.framework == Framework::Win32 && document.control.is_none();
    let pattern =
        text_pattern(document, call).ok().filter(|_| is_offices && document.role == Role::Document);
    let pattern =
        pattern.filter(|_| !Cached(&document.raw).node(document.key.clone()).is(States::TERMINAL));
    let pattern = pattern.ok_or_else(only_text)?;
    // SAFETY: the call takes no arguments.
    let whole = com::read("read the document", call, || unsafe { pattern.DocumentRange() })?;
    let pages = split(&whole, sys::TextUnit_Page, usize::MAX, call)?;
    let (mut blocks, mut last_cell) = (Vec::new(), None);
    for (number, page) in (1..).zip(&pages) {
        blocks.extend((pages.len() > 1).then_some(Block::Page(number)));
        for paragraph in split(page, sys::TextUnit_Paragraph, usize::MAX, call)? {
            let text = words(&paragraph, call)?;
            let cell = place_in_table(document, &paragraph, call);
            match (std::mem::replace(&mut last_cell, cell), cell, blocks.last_mut()) {
                (last, Some(_), Some(Block::Row(cells))) if last == cell => {
                    cells.last_mut().into_iter().for_each(|it| *it += &format!("\n{text}"));
                }
                (Some((last, _)), Some((row, _)), Some(Block::Row(cells))) if last == row => {
                    cells.push(text)
                }
                (_, Some(_), _) => blocks.push(Block::Row(vec![text])),
                // The mark that ends a row.
                (Some(_), None, _) if text.is_empty() => {}
                (_, None, _) => blocks.push(match heading_level(&paragraph) {
                    Some(level) => Block::Heading(level, text),
                    None => Block::Paragraph(text),
                }),
            }
        }
    }
    Ok(blocks)
}

pub fn runs(element: &Automated, part: TextPart, call: &Call) -> Result<Vec<Run>> {
    if element.describe(call)?.is(States::PASSWORD) {
        return Err(secret());
    }
    let pattern = text_pattern(element, call)?;
    let mut runs = Vec::new();
    for range in com::read("read the text", call, || text::ranges(&pattern, part))? {
        for run in split(&range, sys::TextUnit_Format, Run::LIMIT.saturating_sub(runs.len()), call)?
        {
            let text = words(&run, call)?;
            runs.extend((!text.is_empty()).then(|| Run { text, format: format(&run) }));
        }
    }
    Ok(runs)
}

fn text_pattern(element: &Automated, call: &Call) -> Result<IUIAutomationTextPattern> {
    element.pattern(sys::UIA_TextPatternId, call)?.ok_or_else(only_text)
}

/// Up to `limit` of the `unit`s in `range`. A provider that lacks a unit takes the next larger one.
fn split(
    range: &IUIAutomationTextRange,
    unit: TextUnit,
    limit: usize,
    call: &Call,
) -> Result<Vec<IUIAutomationTextRange>> {
    let mut pieces: Vec<IUIAutomationTextRange> = Vec::new();
    while pieces.len() < limit {
        call.check_time()?;
        // SAFETY: the calls take only values and live interfaces.
        let next = com::read("read the text", call, || unsafe {
            let piece = range.Clone()?;
            if let Some(last) = pieces.last() {
                piece.MoveEndpointByRange(START, last, END)?;
            }
            if piece.CompareEndpoints(START, range, END)? >= 0 {
                return Ok(None);
            }
            piece.MoveEndpointByRange(END, &piece, START)?;
            let has_moved = piece.MoveEndpointByUnit(END, unit, 1)? > 0;
            if !has_moved || piece.CompareEndpoints(END, range, END)? > 0 {
                piece.MoveEndpointByRange(END, range, END)?;
            }
            Ok(Some(piece))
        })?;
        let Some(next) = next else { break };
        pieces.push(next);
    }
    Ok(pieces)
}

/// Without the marks that end a paragraph, a cell or a page.
fn words(range: &IUIAutomationTextRange, call: &Call) -> Result<String> {
    // SAFETY: the call takes only a value.
    let text = com::string(&com::read("read the text", call, || unsafe { range.GetText(-1) })?);
    Ok(text.trim_end_matches(['\r', '\n', '\u{7}', '\u{c}']).to_owned())
}

fn place_in_table(
    document: &Automated,
    range: &IUIAutomationTextRange,
    call: &Call,
) -> Option<(usize, usize)> {
    // SAFETY: the call takes no arguments.
    let around = unsafe { range.GetEnclosingElement() }.ok()?;
    Cached(&document.briefly(&around, call).ok()?).place()
}

fn attribute(range: &IUIAutomationTextRange, id: UIA_TEXTATTRIBUTE_ID) -> Value {
    // SAFETY: the call takes only a value.
    Value(unsafe { range.GetAttributeValue(id) }.unwrap_or_default())
}

fn heading_level(paragraph: &IUIAutomationTextRange) -> Option<u8> {
    let style = attribute(paragraph, sys::UIA_StyleIdAttributeId).int()?;
    u8::try_from(style - sys::StyleId_Heading1.0 + 1).ok().filter(|level| (1..=9).contains(level))
}

fn format(run: &IUIAutomationTextRange) -> Format {
    let get = |id| attribute(run, id);
    let has_line = |id| get(id).int().is_some_and(|style| style != 0);
    let color =
        |id| get(id).int().map(i32::to_le_bytes).map(|[red, green, blue, _]| [red, green, blue]);
    Format {
        style: get(sys::UIA_StyleNameAttributeId).text().filter(|name| !name.is_empty()),
        font: get(sys::UIA_FontNameAttributeId).text(),
        size: get(sys::UIA_FontSizeAttributeId).number(),
        weight: get(sys::UIA_FontWeightAttributeId).int().and_then(|it| it.try_into().ok()),
        italic: get(sys::UIA_IsItalicAttributeId).flag() == Some(true),
        underline: has_line(sys::UIA_UnderlineStyleAttributeId),
        strikethrough: has_line(sys::UIA_StrikethroughStyleAttributeId),
        color: color(sys::UIA_ForegroundColorAttributeId),
        background: color(sys::UIA_BackgroundColorAttributeId),
    }
}
