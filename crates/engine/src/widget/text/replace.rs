//! Replacing the text of one element, and of nothing around it.
//!
//! Select All means the whole sheet in a cell, the whole document in a paragraph and Home in a
//! terminal. So text is selected through its own interface where that works, and nothing is typed
//! over a selection that has not been read back.

use desktop::{Abilities, Action, Code, Error, Key, Result, States};

use super::Typist;
use super::field::Field;
use crate::context::InputTarget;
use crate::model::view::Element;

/// Refuses an element whose text cannot be told from what is around it.
pub(crate) fn check_replaceable(element: Option<&Element>) -> Result<()> {
    let why = match element {
        Some(element) if element.node.is(States::TERMINAL) => {
            "is a terminal, whose program owns the line"
        }
        Some(element) if element.node.is(States::EDITABLE) => return Ok(()),
        Some(_) => "is no field whose text can be replaced",
        None => "tells of no field",
    };
    Err(refusal(element, why))
}

fn refusal(element: Option<&Element>, why: &str) -> Error {
    let subject =
        element.map_or_else(|| "the window".into(), |element| element.title().to_string());
    Code::Unsupported.because(format!(
        "{subject} {why}, so no key was sent; remove the old text with Shortcut, and type without `clear`"
    ))
}

/// Makes `text` take the place of all that the focused element holds, and returns that.
pub(super) fn select_all(typist: &Typist, text: &str) -> Result<String> {
    let (context, keyboard) = (typist.context(), &typist.keyboard);
    check_replaceable(typist.focused.as_ref().map(|found| &found.element))?;
    let found = typist.focused.as_ref().expect("an element was checked");
    let (element, target) = (&found.element, keyboard.target());
    let select_by_key =
        || keyboard.tap(&[context.backend.input.command_key(), Key::Character('a')]);
    let can_set = element.node.can(Abilities::SET_VALUE) && !element.needs_keys();
    if element.is_cell() {
        // Typing replaces a cell.
        if text.is_empty() {
            keyboard.tap(&[Key::Delete])?;
        }
        return Ok(element.node.value.clone().unwrap_or_default());
    }
    if element.is_password() {
        // It has one line, which Select All cannot reach beyond.
        match can_set {
            true => target.perform(element, &Action::SetText(String::new()))?,
            false => select_by_key().and_then(|()| keyboard.tap(&[Key::Backspace]))?,
        }
        return Ok(String::new());
    }
    let old = Field::read(context, found).map(|field| field.before);
    let is_selected = |old: &str| {
        let words = |text: &str| text.split_whitespace().collect::<String>();
        let is_all = || {
            Ok(context
                .reader
                .selection(element)
                .is_some_and(|selected| !selected.is_empty() && words(&selected) == words(old)))
        };
        context.until(context.settings.short_timeout(), is_all)
    };
    let is_confined =
        element.in_page || element.node.is(States::TEXT_BOX) || !element.node.is(States::MULTILINE);
    let was_selected = match &old {
        Some(old) if old.trim_end_matches('\n').is_empty() => return Ok(String::new()),
        Some(old) if context.reader.selection(element).is_some() => {
            let by_interface =
                match target.perform(element, &Action::SelectText(0..old.chars().count())) {
                    Err(error) if error.code == Code::Unsupported => false,
                    done => done.and_then(|()| is_selected(old))?,
                };
            by_interface || is_confined && select_by_key().and_then(|()| is_selected(old))?
        }
        _ => false,
    };
    if !was_selected && !can_set {
        return Err(refusal(Some(element), "does not let its own text be selected"));
    }
    if !was_selected {
        target.perform(element, &Action::SetText(String::new()))?;
    } else if text.chars().next().is_none_or(char::is_control) || element.node.is(States::MULTILINE)
    {
        // An editor would put a bracket or a quotation mark around the selection.
        keyboard.tap(&[Key::Backspace])?;
    }
    Ok(old.unwrap_or_default())
}

/// [`restore`] for the field that the typist is in.
pub(super) fn put_back(typist: &Typist, was: &str, error: Error) -> Error {
    match &typist.focused {
        Some(found) => restore(typist.keyboard.target(), &found.element, was, error),
        None => error,
    }
}

/// Gives a field that has refused all of its new text the text that it had.
pub(super) fn restore(
    target: &InputTarget,
    element: &Element,
    was: &str,
    mut error: Error,
) -> Error {
    let contents = || target.context.reader.contents(element);
    let is_emptied = error.code == Code::Mismatch
        && !was.is_empty()
        && !element.node.is(States::NEEDS_KEYS)
        && contents().is_some_and(|now| now.is_empty());
    if is_emptied
        && target.perform(element, &Action::SetText(was.into())).is_ok()
        && contents().is_some_and(|now| now == was)
    {
        error.message += ". Its old text was put back";
    }
    error
}
