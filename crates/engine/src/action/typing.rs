//! Type and MultiEdit.

use desktop::{Button, Code, Key, Point, Result, Role};

use super::cells::type_block;
use super::click::resolved;
use super::multi_select::target_of;
use super::tracker::{Input, Tracker};
use crate::context::InputTarget;
use crate::input::{Pointer, bring_forward, check_not_behind_modal, keys_target, point_target};
use crate::locate::{self, Found, Need, pixels};
use crate::model::outcome::{Effect, Outcome};
use crate::model::report::{Deed, Report, Typed};
use crate::text::shortened;
use crate::widget::text::{self, Entered, Typing, Typist, typeable};
use crate::widget::value::{self, Preference};
use crate::widget::{Control, date, seek};
use crate::{By, CallContext, Locator};

/// Types into an element, at a point, or into what has the focus in a window.
pub fn type_text(context: &CallContext, locator: &Locator, typing: Typing) -> Result<Report> {
    let text = typeable(typing.text)?;
    let (typing, locator) = (Typing { text: &text, ..typing }, &pixels::resolve(context, locator)?);
    let (entered, outcome, resolved) = match &locator.by {
        None if locator.window.is_none() => {
            return Err(Code::InvalidArgument.because("give `loc`, `label`, `target` or `window`"));
        }
        Some(By::Point(_)) | None if !typing.background => {
            let (target, tracker, focused, point) = prepare_window(context, locator, typing.clear)?;
            if let Some(cell) = &focused
                && let Some(outcome) = type_block(context, cell, typing)?
            {
                (Entered::plain(Some(point), outcome.effect.clone()), outcome, None)
            } else {
                let (entered, typist) = text::type_at_focus(target, focused, typing)?;
                let outcome = finish(tracker, typist, &entered, typing)?;
                (Entered { point: Some(point), ..entered }, outcome, None)
            }
        }
        _ => {
            let mut control =
                Control::new(context, seek::control(context, locator)?, typing.background)?;
            let resolved = resolved(context, locator, control.element());
            text::descend_to_only_field(&mut control)?;
            let tracker = Tracker::of_element(context, &control.found, Input::Keys)?;
            if let Some(outcome) = type_block(context, &control.found, typing)? {
                (Entered::plain(control.place(), outcome.effect.clone()), outcome, resolved)
            } else if control.element().is_date {
                let entered =
                    Entered::plain(control.place(), date::set(&mut control, typing.text)?);
                let typist =
                    Typist::new(bring_forward(context, &control.found.window)?, None, false)?;
                let outcome = finish(tracker, typist, &entered, typing)?;
                (entered, outcome, resolved)
            } else if typing.background {
                check_not_behind_modal(context, &control.found)?;
                let entered = text::insert(&control, typing)?;
                let outcome = tracker.report(entered.effect.clone())?;
                (entered, outcome, resolved)
            } else {
                let (entered, typist) = text::type_into(&mut control, typing)?;
                let outcome = finish(tracker, typist, &entered, typing)?;
                (entered, outcome, resolved)
            }
        }
    };
    Ok(Report { deed: Deed::Type(typed(&text, entered)), resolved, outcome })
}

fn typed(text: &str, entered: Entered) -> Typed {
    let text = (!entered.is_secret).then(|| shortened(text));
    Typed { text, loc: entered.point, replaced: entered.replaced.as_deref().map(shortened) }
}

/// Gives a window the keys, by a click if `locator` has a point, and finds what has its focus.
fn prepare_window<'a>(
    context: &'a CallContext,
    locator: &Locator,
    clears: bool,
) -> Result<(InputTarget<'a>, Tracker<'a>, Option<Found>, Point)> {
    let name = locator.window.as_deref();
    let Some(By::Point(point)) = locator.by else {
        let target = keys_target(context, name)?;
        let mut tracker = Tracker::of_window(&target, Input::Keys)?;
        let window = target.window().expect("a window was named").clone();
        let view = tracker.view().cloned().or_else(|| context.reader.visible(&window).ok());
        let focused = view.and_then(|view| Some(Found::in_view(&view, view.focused()?)));
        tracker.set_subject(focused.clone());
        return Ok((target, tracker, focused, window.bounds.centre()));
    };
    context.waiter.pause(Pointer::double_click_wait(context, point))?;
    let target = point_target(context, point, name)?;
    let window = target
        .window()
        .cloned()
        .ok_or_else(|| Code::NotFound.because(format!("no window is at {point} to type into")))?;
    let mut tracker = Tracker::of_window(&target, Input::Keys)?;
    let under = tracker.view().and_then(|view| Some(Found::in_view(view, view.control_at(point)?)));
    if let Some(under) = &under {
        text::check_takes_text(&Control::new(context, under.clone(), false)?)?;
    } else if clears
        && tracker.view().is_none_or(|view| view.is_bare())
        && !context.reader.is_slow(window.id)
    {
        text::check_replaceable(None)?;
    }
    // Reading the window took time, in which another may have come over the point.
    Pointer::new(&point_target(context, point, name)?)?.click(point, Button::Left, 1)?;
    target.await_input_taken()?;
    let target = bring_forward(context, &window)?;
    let focused = text::focus_after_click(context, &window, under)?;
    tracker.set_subject(focused.clone());
    Ok((target, tracker, focused, point))
}

/// Presses Enter if that was asked for, and waits for what the text has set going.
fn finish(
    mut tracker: Tracker,
    mut typist: Typist,
    entered: &Entered,
    typing: Typing,
) -> Result<Outcome> {
    let effect = entered.effect.clone();
    if typing.press_enter {
        tracker.rearm(Input::Answer)?;
        typist.keyboard.tap_last(&[Key::Enter])?;
        let effect = effect.and(typist.read_cell()?);
        drop(typist);
        return tracker.settle_with(effect);
    }
    let offers_suggestions = typist
        .focused
        .as_ref()
        .is_some_and(|found| found.element.in_page && found.element.node.role == Role::ComboBox);
    drop(typist);
    match typing.text.chars().last() {
        Some('\n' | '\t') => tracker.settle_with(effect),
        Some(_) if offers_suggestions => tracker.expect(Input::Query).report(effect),
        _ if effect.is_confirmed() => tracker.report(effect),
        _ => tracker.settle_with(effect),
    }
}

/// Replaces the text of each of `fields`.
pub fn fill_each(context: &CallContext, fields: &[(Locator, String)]) -> Result<Report> {
    // Nothing is changed unless all of it can be.
    for (locator, text) in fields {
        value::check(&field(context, locator)?, text)?;
    }
    let tracker = Tracker::of_window(&target_of(context, &fields[0].0)?, Input::Keys)?;
    let (mut done, mut effect) = (Vec::new(), Effect::CONFIRMED);
    for (locator, text) in fields {
        let entered = field(context, locator)
            .and_then(|mut field| value::set(&mut field, text, Preference::Keys));
        let entered = entered.map_err(|error| error.after(done.len(), fields.len(), "fields"))?;
        effect = effect.and(entered.effect.clone());
        let loc = if let Some(By::Point(point)) = locator.by { Some(point) } else { entered.point };
        done.push(Typed { loc, ..typed(text, entered) });
    }
    Ok(Deed::MultiEdit { fields: done }.with(tracker.report(effect)?))
}

fn field<'a>(context: &'a CallContext, locator: &Locator) -> Result<Control<'a>> {
    let found = match locator.by {
        Some(By::Point(_)) => {
            target_of(context, locator).and_then(|_| locate::control(context, locator))
        }
        _ => seek::element(context, locator, Need::Enabled),
    };
    let mut control = Control::new(context, found?, false)?;
    value::to_field(&mut control)?;
    Ok(control)
}
