//! Controls with a state: checked, selected, focused or in view.

use desktop::{Abilities, Action, Result, Role, States, Toggle};

use super::control::{Control, Seen, is_blocked};
use super::delegate::delegate;
use crate::input::{self, bring_forward};
use crate::model::outcome::{Doubt, Effect};
use crate::model::view::Element;

pub(crate) fn check(control: &mut Control, checked: bool) -> Result<Effect> {
    // A click on an item that can be checked selects it, unless it lands on its box.
    let has_box = control.element().is_item()
        && control.found.view.as_ref().is_some_and(|view| {
            view.own_parts(&control.element().node.key).any(|part| part.node.role == Role::CheckBox)
        });
    delegate(control, |each| each.node.toggle.is_some() && !(has_box && each.is_item()))?;
    let wanted = if checked { Toggle::On } else { Toggle::Off };
    let Some(start) = control.element().node.toggle else {
        return Err(control.cannot("tells of no box to check; try select, or Click"));
    };
    if start == wanted {
        return Ok(Effect::CONFIRMED);
    }
    if !checked && control.element().node.role == Role::RadioButton {
        return Err(control.cannot("is unchecked by checking another of its group"));
    }
    // A box with three states may need two presses. The second follows only a seen change.
    let mut state = start;
    for is_last in [false, true] {
        // A box that takes no focus is a wrapper, which may leave the clicks to an input inside it.
        match control.element().in_page
            && !control.background
            && !control.element().node.is(States::FOCUSABLE)
        {
            true => control.click_or_press()?,
            false => control.perform_or_click(&Action::Press)?,
        }
        let before = state;
        let effect = control.confirm(wanted.name(), |now| {
            state = now.node.toggle.unwrap_or(Toggle::Off);
            Seen::compare(state == wanted || !is_last && state != before, state.name())
        })?;
        if state == wanted || !effect.is_confirmed() {
            return Ok(effect);
        }
    }
    Ok(Effect::Sent(Doubt::Unreadable))
}

pub(crate) fn select(control: &mut Control) -> Result<Effect> {
    if control.element().node.role == Role::Text {
        delegate(control, |each| {
            each.node.can(Abilities::SELECT) || each.node.role == Role::RadioButton
        })?;
    }
    if control.element().is_chosen() {
        return Ok(Effect::CONFIRMED);
    }
    control.perform_or_click(&Action::Select)?;
    // Some providers accept the request and do nothing. A second try at a radio button or a tab
    // cannot undo the first.
    let is_one_of_a_set = matches!(control.element().node.role, Role::RadioButton | Role::TabItem);
    let has_changed =
        || Ok(control.found.again(control.context()).map_or(true, |now| now.is_chosen()));
    if is_one_of_a_set
        && !control.background
        && !control.reacts(has_changed)?
        && !is_blocked(control.context(), &control.found)?
    {
        control.click()?;
    }
    let selected =
        control.confirm("selected", |now| Seen::compare(now.is_chosen(), "not selected"));
    // Some lists never say what is selected. One that does has something else to show for it.
    let tells = |control: &mut Control| {
        control.found.reread(control.context()).ok();
        let parent = control.found.lineage().nth(1).zip(control.found.view.as_ref());
        control.element().node.toggle.is_some()
            || parent.is_some_and(|(parent, view)| {
                view.descendants(&parent.node.key).iter().any(Element::is_chosen)
            })
    };
    match selected {
        Err(error) if error.code == desktop::Code::Mismatch && !tells(control) => {
            Ok(Effect::Sent(Doubt::Unreadable))
        }
        selected => selected,
    }
}

pub(crate) fn focus(control: &Control) -> Result<Effect> {
    if control.background {
        return Err(control.needs_foreground());
    }
    let (context, found) = (control.context(), &control.found);
    bring_forward(context, &found.window)?;
    control.perform(&Action::Focus)?;
    control.confirm("focused", |now| {
        if now.node.is(States::FOCUSED) {
            return Seen::Wanted;
        }
        let Ok(view) = context.reader.visible(&found.window) else { return Seen::Nothing };
        match view.focused() {
            Some(focused) => {
                Seen::compare(view.is_within(&focused.node.key, &now.node.key), "not focused")
            }
            None if now.in_page => Seen::Other("not focused".into()),
            None => Seen::Nothing,
        }
    })
}

pub(crate) fn scroll_into_view(control: &mut Control) -> Result<Effect> {
    let accessibility = &control.context().backend.accessibility;
    if control.background
        && !accessibility.acts_in_background(&control.element().id(), &Action::ScrollIntoView)
    {
        return Err(control.needs_foreground());
    }
    input::scroll_into_view(&control.target, &mut control.found)?
        .then_some(Effect::CONFIRMED)
        .ok_or_else(|| input::hidden(control.element()))
}
