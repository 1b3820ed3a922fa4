//! Replacing some words of a text, wherever they are in it.

use std::ops::Range;

use desktop::{Abilities, Action, Code, Key, Result, States};

use super::paste::letters;
use super::select::{range_of, ranges_of, select_range};
use super::{Method, Typing, doubt_unnoticed, type_into};
use crate::input::bring_forward;
use crate::locate::Found;
use crate::model::outcome::Effect;
use crate::text::{excerpts, with_line_feeds};
use crate::widget::control::{Control, Seen};

/// The most places in one call.
const PLACE_LIMIT: usize = 200;

/// Puts `new` in place of `old`, which has to occur once unless `all` are meant.
pub(crate) fn substitute(control: &mut Control, old: &str, new: &str, all: bool) -> Result<Effect> {
    let (context, element) = (control.context(), control.element().clone());
    if element.node.is(States::TERMINAL)
        || !element.is_document() && !element.node.is(States::EDITABLE)
    {
        return Err(control.cannot("has no text that can be changed"));
    }
    let before =
        context.reader.contents(&element).ok_or_else(|| control.cannot("tells no text"))?;
    let places = places_of(&before, old, all)?;
    if !control.background {
        bring_forward(context, &control.found.window)?;
    }
    // From the end, so that the places before stay as they are.
    for (done, place) in places.iter().rev().enumerate() {
        let replaced = match select_range(control, place.clone(), old) {
            Ok(effect) if effect.is_confirmed() => write_over(control, new),
            Ok(_) => {
                Err(control.cannot("does not tell what is selected, so nothing was typed over"))
            }
            Err(error) => Err(error),
        };
        replaced.map_err(|error| error.after(done, places.len(), "places"))?;
    }
    let wanted = with_line_feeds(&before).replace(&with_line_feeds(old), new);
    let effect = control.confirm(new, |now| {
        match context.reader.contents(now).as_deref().map(with_line_feeds) {
            Some(text) if letters(&text) == letters(&wanted) => Seen::Wanted,
            Some(text) => Seen::Other(first_difference(&text, &wanted)),
            None => Seen::Nothing,
        }
    })?;
    context.trace.note_text(effect.is_confirmed());
    Ok(if control.background { doubt_unnoticed(control, effect) } else { effect })
}

/// Where `text` holds `old`, which has to be once unless `all` are meant.
pub(crate) fn places_of(text: &str, old: &str, all: bool) -> Result<Vec<Range<usize>>> {
    let places = match all {
        true => ranges_of(text, old)?,
        false => vec![range_of(text, old).map_err(|mut error| {
            error.message += if error.code == Code::Ambiguous { ", or pass `all`" } else { "" };
            error
        })?],
    };
    if places.len() > PLACE_LIMIT {
        return Err(Code::TooLarge.because(format!(
            "the text holds that {} times, and one call replaces {PLACE_LIMIT}",
            places.len()
        )));
    }
    Ok(places)
}

/// Puts `text` in place of the control's selection.
fn write_over(control: &mut Control, text: &str) -> Result<()> {
    let context = control.context();
    control.found.reread(context)?;
    let inner = control.found.descendants().filter(|it| it.node.is(States::FOCUSED)).last();
    let field =
        Found { element: inner.unwrap_or(control.element()).clone(), ..control.found.clone() };
    let mut field = Control::new(context, field, control.background)?;
    let (element, is_one_line) = (field.element(), !text.contains(['\n', '\t']));
    if element.node.can(Abilities::INSERT_TEXT)
        && !element.in_page
        && (field.background || !element.needs_keys())
        && (is_one_line || inner.is_none())
    {
        return field.perform(&Action::InsertText(text.into()));
    }
    if field.background {
        return Err(field.needs_foreground());
    }
    let method = if is_one_line { Method::Auto } else { Method::Paste };
    let (_, typist) = type_into(&mut field, Typing { text, method, ..Typing::default() })?;
    if text.is_empty() { typist.keyboard.tap(&[Key::Delete]) } else { Ok(()) }
}

fn first_difference(text: &str, wanted: &str) -> String {
    let mut pairs = text.lines().zip(wanted.lines().map(Some).chain([None]));
    let line = pairs.find(|&(line, wanted)| Some(line) != wanted).map(|(line, _)| line);
    line.and_then(|line| excerpts(line, "").next()).unwrap_or_default()
}
