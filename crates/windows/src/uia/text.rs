//! Reading and selecting text through the text pattern.

use std::ops::Range;

use desktop::{Action, Node, Result, States, TextPart};
use windows::Win32::UI::Accessibility::{
    IUIAutomationTextPattern, IUIAutomationTextRange, IUIAutomationValuePattern,
    TextPatternRangeEndpoint_End as END, TextPatternRangeEndpoint_Start as START,
    TextUnit_Character, UIA_TextPatternId, UIA_ValuePatternId,
};

use super::{Automated, optional};
use crate::accessibility::{Call, Element, outcome, plain_text, secret, unsupported};
use crate::{com, error, wide};

pub fn read(element: &Automated, part: TextPart, limit: usize, call: &Call) -> Result<String> {
    let node = element.describe(call)?;
    if node.is(States::PASSWORD) {
        return Err(secret());
    }
    let units = i32::try_from(limit.saturating_mul(2)).unwrap_or(i32::MAX);
    let text = if let Some(pattern) =
        element.pattern::<IUIAutomationTextPattern>(UIA_TextPatternId, call)?
    {
        com::read("read the text", call, || {
            ranges(&pattern, part)?.iter().map(|range| text_of(range, units)).collect()
        })?
    } else if part == TextPart::Whole
        && let Some(pattern) =
            element.pattern::<IUIAutomationValuePattern>(UIA_ValuePatternId, call)?
    {
        // SAFETY: the call takes no arguments.
        com::string(&com::read("read the value", call, || unsafe { pattern.CurrentValue() })?)
    } else {
        return plain_text(node, part, limit);
    };
    Ok(wide::cut(text, limit))
}

pub fn ranges(
    pattern: &IUIAutomationTextPattern,
    part: TextPart,
) -> windows_core::Result<Vec<IUIAutomationTextRange>> {
    // SAFETY: the calls take only values, and the indices are within the array.
    unsafe {
        match part {
            TextPart::Whole => Ok(vec![pattern.DocumentRange()?]),
            TextPart::Selection => optional(pattern.GetSelection())?
                .map_or(Ok(Vec::new()), |all| {
                    (0..all.Length()?).map(|at| all.GetElement(at)).collect()
                }),
        }
    }
}

/// What is in view, cut to the length of a value. Of a terminal that is its `last` lines.
pub fn on_screen(element: &Automated, last: bool, call: &Call) -> Result<String> {
    /// More than any screen shows.
    const MOST_UNITS: i32 = 50_000;
    let pattern: IUIAutomationTextPattern =
        element.pattern(UIA_TextPatternId, call)?.ok_or_else(error::gone)?;
    // SAFETY: the calls take only values, and the indices are within the array.
    let text: String = com::read("read the text", call, || unsafe {
        let ranges = pattern.GetVisibleRanges()?;
        (0..ranges.Length()?)
            .map(|at| Ok(com::string(&ranges.GetElement(at)?.GetText(MOST_UNITS)?)))
            .collect()
    })?;
    // A terminal pads each line to its width.
    let text = text.lines().map(str::trim_end).collect::<Vec<_>>().join("\n");
    let text = text.trim_end();
    let skipped = if last { text.chars().count().saturating_sub(Node::VALUE_LIMIT) } else { 0 };
    Ok(text.chars().skip(skipped).take(Node::VALUE_LIMIT).collect())
}

/// Up to about `units` of the text of `range`.
fn text_of(range: &IUIAutomationTextRange, units: i32) -> windows_core::Result<String> {
    /// Word may stop an answer at such a length, with no sign that there is more.
    const SUSPECT_LENGTHS: Range<usize> = 64_000..65_537;
    const PIECE: i32 = 30_000;
    // SAFETY: the calls take only values and live interfaces.
    unsafe {
        let whole = range.GetText(units)?;
        if !SUSPECT_LENGTHS.contains(&whole.len()) || whole.len() >= units as usize {
            return Ok(com::string(&whole));
        }
        let (piece, mut text) = (range.Clone()?, Vec::new());
        piece.MoveEndpointByRange(END, range, START)?;
        while text.len() < units as usize && piece.CompareEndpoints(END, range, END)? < 0 {
            piece.MoveEndpointByRange(START, &piece, END)?;
            if piece.MoveEndpointByUnit(END, TextUnit_Character, PIECE)? == 0 {
                break;
            }
            if piece.CompareEndpoints(END, range, END)? > 0 {
                piece.MoveEndpointByRange(END, range, END)?;
            }
            text.extend_from_slice(&piece.GetText(-1)?);
        }
        Ok(String::from_utf16_lossy(&text))
    }
}

pub fn select(element: &Automated, characters: &Range<usize>, call: &Call) -> Result<()> {
    let pattern: IUIAutomationTextPattern = element
        .pattern(UIA_TextPatternId, call)?
        .ok_or_else(|| unsupported(&Action::SelectText(0..0)))?;
    // SAFETY: the calls take only values and live interfaces.
    let wanted = com::read("find the text", call, || unsafe {
        let document = pattern.DocumentRange()?;
        let (before, wanted) =
            (prefix(&document, characters.start)?, prefix(&document, characters.end)?);
        wanted.MoveEndpointByRange(START, &before, END)?;
        Ok(wanted)
    })?;
    call.check_time()?;
    // SAFETY: the call takes no arguments.
    outcome(unsafe { wanted.Select() })
}

/// The range of the first `characters` of `document`.
///
/// A provider's unit may be half a character, or several such as CRLF. So the count of units is
/// searched for, starting from the usual case that it is the count of characters.
fn prefix(
    document: &IUIAutomationTextRange,
    characters: usize,
) -> windows_core::Result<IUIAutomationTextRange> {
    // SAFETY: the calls take only values and live interfaces.
    let measure = |units: usize| unsafe {
        let range = document.Clone()?;
        range.MoveEndpointByRange(END, document, START)?;
        range.MoveEndpointByUnit(
            END,
            TextUnit_Character,
            i32::try_from(units).unwrap_or(i32::MAX),
        )?;
        // The length is in halves, for a range that ends inside a surrogate pair.
        let text = range.GetText(-1)?;
        let split = text.last().is_some_and(|unit| (0xD800..0xDC00).contains(unit));
        windows_core::Result::Ok((
            2 * com::string(&text).chars().count() - usize::from(split),
            range,
        ))
    };
    let halves = characters.saturating_mul(2);
    let (mut low, mut high, mut guess) = (0, halves, characters);
    loop {
        let (covered, range) = measure(guess)?;
        if covered == halves || low >= high {
            return Ok(range);
        }
        (low, high) = if covered < halves { (guess + 1, high) } else { (low, guess) };
        guess = low.midpoint(high);
    }
}
