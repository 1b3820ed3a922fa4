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
    if element.node.is(States::TERMINAL) && part.is_some_and(|it| ranges_of(&text, it).is_err()) {
        return Err(Code::NotFound.because("that is not on the screen; Read gives the scrollback"));
    }
    let range = part.map_or_else(|| Ok(0..text.chars().count()), |part| range_of(&text, part))?;
    select_range(control, range, part.unwrap_or(&text))
}

/// Selects the characters in `range`, which are `wanted`.
pub(super) fn select_range(control: &Control, range: Range<usize>, wanted: &str) -> Result<Effect> {
    let (context, element) = (control.context(), control.element());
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
    let wanted = with_line_feeds(wanted);
    control.confirm(&wanted, |now| match context.reader.selection(now) {
        Some(selected) => {
            Seen::compare(with_line_feeds(&selected).trim_end() == wanted.trim_end(), selected)
        }
        None => Seen::Nothing,
    })
}

/// The one place where `text` holds `part`.
pub(super) fn range_of(text: &str, part: &str) -> Result<Range<usize>> {
    let (first, lines, part) =
        (ranges_of(text, part)?.remove(0), with_line_feeds(text), with_line_feeds(part));
    if lines.rfind(&part) != lines.find(&part) {
        let message =
            format!("{} occurs more than once; give more of the text around it", quoted(&part));
        return Err(Code::Ambiguous.because(message));
    }
    Ok(first)
}

/// Each run of characters in `text` that is `part`, whichever line ends each of them has. There is
/// at least one.
pub(super) fn ranges_of(text: &str, part: &str) -> Result<Vec<Range<usize>>> {
    let (lines, part) = (with_line_feeds(text), with_line_feeds(part));
    if part.is_empty() {
        return Err(Code::InvalidArgument.because("`value` is empty; leave it out to select all"));
    }
    if !lines.contains(&part) {
        let message = format!("the text does not hold {}; Read shows it exactly", quoted(&part));
        return Err(Code::NotFound.because(message));
    }
    // Where each character of `lines` starts in `text`, and then where `text` ends.
    let characters: Vec<_> = text.chars().collect();
    let is_second_half = |at: usize| at > 0 && characters.get(at - 1..=at) == Some(&['\r', '\n']);
    let starts: Vec<_> = (0..=characters.len()).filter(|&at| !is_second_half(at)).collect();
    let (length, mut end) = (part.chars().count(), 0);
    let mut gaps: Vec<_> = lines.split(&part).collect();
    gaps.pop();
    let range = |gap: &str| {
        end += gap.chars().count() + length;
        starts[end - length]..starts[end]
    };
    Ok(gaps.into_iter().map(range).collect())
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
