//! Selecting part of a field's text.

use std::ops::Range;

use desktop::{Action, Code, Result, States};

use crate::model::outcome::Effect;
use crate::text::{quoted, with_line_feeds};
use crate::widget::control::{Control, Seen};
use crate::widget::state;

/// Selects `part` of the control's text, or else all.
pub(crate) fn select_part(control: &Control, part: Option<&str>) -> Result<Effect> {
    let (context, element) = (control.context(), control.element());
    let text =
        context.reader.contents(element).ok_or_else(|| control.cannot("has no text to select"))?;
    let range = part.map_or_else(|| Ok(0..text.chars().count()), |part| range_of(&text, part))?;
    context.trace.note_text(true);
    // Some fields select all on taking the focus, so that comes first.
    if !control.background
        && element.node.is(States::FOCUSABLE)
        && !element.node.is(States::FOCUSED)
    {
        match state::focus(control) {
            Err(error) if !matches!(error.code, Code::Unsupported | Code::Mismatch) => {
                return Err(error);
            }
            _ => {}
        }
    }
    control.perform(&Action::SelectText(range))?;
    let wanted = with_line_feeds(part.unwrap_or(&text));
    control.confirm(&wanted, |now| match context.reader.selection(now) {
        Some(selected) => {
            Seen::compare(with_line_feeds(&selected).trim_end() == wanted.trim_end(), selected)
        }
        None => Seen::Nothing,
    })
}

/// The characters of `text` that are `part`, whichever line ends each of them has.
fn range_of(text: &str, part: &str) -> Result<Range<usize>> {
    let (lines, part) = (with_line_feeds(text), with_line_feeds(part));
    if part.is_empty() {
        return Err(Code::InvalidArgument.because("`value` is empty; leave it out to select all"));
    }
    let Some(start) = lines.find(&part) else {
        let message = format!("the text does not hold {}; Read shows it exactly", quoted(&part));
        return Err(Code::NotFound.because(message));
    };
    if lines.rfind(&part) != Some(start) {
        let message =
            format!("{} occurs more than once; give more of the text around it", quoted(&part));
        return Err(Code::Ambiguous.because(message));
    }
    // Where each character of `lines` starts in `text`, and then where `text` ends.
    let characters: Vec<_> = text.chars().collect();
    let is_second_half = |at: usize| at > 0 && characters.get(at - 1..=at) == Some(&['\r', '\n']);
    let starts: Vec<_> = (0..=characters.len()).filter(|&at| !is_second_half(at)).collect();
    let first = lines[..start].chars().count();
    Ok(starts[first]..starts[first + part.chars().count()])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_range_counts_the_apps_own_characters() {
        assert_eq!(range_of("é🦊\r\none\r\ntwo", "one\ntw"), Ok(4..11));
        assert_eq!(range_of("one\rtwo", "two"), Ok(4..7));
    }

    #[test]
    fn text_that_occurs_twice_or_never_is_not_guessed() {
        assert_eq!(range_of("aaa", "aa").unwrap_err().code, Code::Ambiguous);
        assert_eq!(range_of("aaa", "b").unwrap_err().code, Code::NotFound);
    }
}
