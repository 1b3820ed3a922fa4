//! Dates and times with a box for each part.

use desktop::{Code, Result};

use super::control::{Control, Seen};
use super::number;
use crate::input::{self, Keyboard, bring_forward};
use crate::locate::Found;
use crate::model::date::Moment;
use crate::model::outcome::{Effect, with_old_value};

/// Enters `text`, which is in ISO's form or in the order of the boxes.
pub(crate) fn set(control: &mut Control, text: &str) -> Result<Effect> {
    let context = control.context();
    if control.background {
        return Err(control.needs_foreground());
    }
    if control.element().visible.is_none() {
        input::scroll_into_view(&control.target, &mut control.found)?;
    }
    let view = control.found.view.clone().ok_or_else(|| input::hidden(control.element()))?;
    let segments = view.position(&control.element().node.key).and_then(|at| view.segments_at(at));
    let segments = segments.ok_or_else(|| input::hidden(control.element()))?;
    let moment = Moment::parse(text)
        .and_then(|it| segments.complete(it))
        .or_else(|| segments.parse_as_shown(text));
    let moment = moment.ok_or_else(|| {
        let forms = ["2027-03-18", "14:35", "2027-03-18 14:35", "2027-03"];
        let form = forms
            .into_iter()
            .find(|form| Moment::parse(form).and_then(|it| segments.complete(it)).is_some());
        Code::InvalidArgument.because(format!(
            "{} takes a value that exists, like {}",
            control.element().title(),
            form.unwrap_or(forms[0])
        ))
    })?;
    for (segment, keys) in segments.keys(moment) {
        let mut segment = Control::new(context, Found::in_view(&view, segment), false)?;
        segment.found.obstacle().map_or(Ok(()), Err)?;
        let keyboard = segment.keyboard()?.map_or_else(|| click_into(&mut segment), Ok)?;
        for key in keys.chars() {
            keyboard.type_text(&key.to_string())?;
            keyboard.target().await_input_taken()?;
        }
        // The keys reach the page by another way than the request for the next box's focus.
        let shows_them = |shown: &str| {
            shown.to_uppercase().starts_with(&keys)
                || shown
                    .split(|c: char| !c.is_ascii_digit())
                    .next()
                    .and_then(|it| it.parse::<u32>().ok())
                    .is_some_and(|it| keys.parse() == Ok(it))
        };
        let has_taken_them = segment.reacts(|| {
            let now = segment.found.again(context)?;
            Ok(now.node.value.as_deref().is_some_and(shows_them)
                || now.node.number.is_some_and(|it| keys.parse() == Ok(it)))
        })?;
        // Some boxes take only the arrow keys.
        if !has_taken_them && keys.parse::<u32>().is_ok() && segment.element().node.range.is_some()
        {
            drop(keyboard);
            segment.found.reread(context)?;
            number::set(&mut segment, &keys)?;
        }
    }
    let wanted = moment.to_string();
    let effect = control.confirm_by(&wanted, || {
        let now = control.found.in_later(&context.reader.visible(&control.found.window)?);
        let shown = now
            .ok_or_else(|| Code::Stale.because("it is gone"))?
            .element
            .node
            .value
            .unwrap_or_default();
        Ok(Seen::compare(shown == wanted, shown))
    });
    context.trace.note_text(effect.is_ok());
    effect.map_err(|error| {
        with_old_value(error, control.element().node.value.as_deref().unwrap_or_default())
    })
}

fn click_into<'a>(segment: &mut Control<'a>) -> Result<Keyboard<'a>> {
    segment.click()?.point()?;
    let has_focus =
        || Ok(segment.found.again(segment.context())?.node.is(desktop::States::FOCUSED));
    if !segment.reacts(has_focus)? {
        return Err(segment.refused_focus());
    }
    Keyboard::new(bring_forward(segment.context(), &segment.found.window)?)
}
