//! Text, its selection and its caret, through IAccessible2 where the app has it.

use desktop::{Action, Result, States, TextPart};
use windows::Win32::UI::Accessibility::IAccessible;
use windows_core::BSTR;

use super::{Object, ia2};
use crate::accessibility::{Call, Element, outcome, plain_text, secret, unsupported};
use crate::error::Context;
use crate::{com, wide};

/// Stands in the text for a child, whose own text is not included.
const EMBEDDED: char = '\u{FFFC}';

pub fn read(object: &Object, part: TextPart, limit: usize, call: &Call) -> Result<String> {
    let node = object.describe(call)?;
    if node.is(States::PASSWORD) {
        return Err(secret());
    }
    let editable = node.is(States::EDITABLE);
    let text = match (object.facet::<ia2::Text>(), part) {
        (Some(text), TextPart::Whole) => slice(&text, 0, length(&text).min(units(limit)))?,
        (Some(text), TextPart::Selection) => {
            let (start, end) = selection(&text);
            slice(&text, start, end.min(start.saturating_add(units(limit))))?
        }
        (None, TextPart::Whole) => match object.string(IAccessible::get_accValue) {
            Some(value) => value,
            None => return plain_text(node, part, limit),
        },
        (None, TextPart::Selection) => return plain_text(node, part, limit),
    };
    if text.contains(EMBEDDED) && part == TextPart::Whole && !editable {
        return Err(desktop::Code::Unsupported
            .because("the text is in the elements inside; Snapshot this one"));
    }
    Ok(wide::cut(text, limit))
}

/// Selects or inserts.
pub fn act(object: &Object, action: &Action) -> Result<()> {
    let text: ia2::Text = object.facet().ok_or_else(|| unsupported(action))?;
    match (action, object.facet::<ia2::EditableText>()) {
        (Action::SelectText(range), _) => {
            let before = slice(&text, 0, length(&text).min(units(range.end)))?;
            let [start, end] = [range.start, range.end].map(|at| wide::units(&before, at) as i32);
            let mut selections = 0;
            // SAFETY: the calls take only values, and a number that outlives them.
            outcome(unsafe {
                let _ = text.selection_count(&mut selections);
                match selections {
                    _ if start == end => text.set_caret_offset(start),
                    0 => text.add_selection(start, end),
                    _ => text.set_selection(0, start, end),
                }
                .ok()
            })
        }
        (Action::InsertText(new), Some(editable)) => {
            let ((start, end), new) = (selection(&text), BSTR::from(new));
            // SAFETY: the string outlives the call.
            outcome(unsafe { editable.replace_text(start, end, &new) }.ok())?;
            // SAFETY: the call takes only a value.
            let _ = unsafe { text.set_caret_offset(start.saturating_add(new.len() as i32)) };
            Ok(())
        }
        _ => Err(unsupported(action)),
    }
}

/// The most units that this many characters can take.
fn units(characters: usize) -> i32 {
    i32::try_from(characters.saturating_mul(2)).unwrap_or(i32::MAX)
}

fn length(text: &ia2::Text) -> i32 {
    let mut length = 0;
    // SAFETY: the number outlives the call.
    let _ = unsafe { text.character_count(&mut length) };
    length
}

/// The selection, or else the caret.
fn selection(text: &ia2::Text) -> (i32, i32) {
    let [mut start, mut end] = [0; 2];
    // SAFETY: the numbers outlive the calls.
    unsafe {
        if text.selection(0, &mut start, &mut end).is_err() || start == end {
            let _ = text.caret_offset(&mut start);
            start = start.max(0);
            end = start;
        }
    }
    (start.min(end), start.max(end))
}

fn slice(text: &ia2::Text, start: i32, end: i32) -> Result<String> {
    let mut part = BSTR::new();
    if start < end {
        // SAFETY: the call is given an empty string to replace.
        unsafe { text.text(start, end, &mut part) }.ok().context("read the text")?;
    }
    Ok(com::string(&part))
}
