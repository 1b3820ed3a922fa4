//! Controls with a state: checked, selected, open, focused or in view.

use desktop::{Action, Expansion, Result, Role, States, Toggle};

use super::control::{Control, Seen};
use crate::input::{self, bring_forward};
use crate::model::outcome::{Doubt, Effect};
use crate::model::view::Element;

pub(crate) fn check(control: &mut Control, checked: bool) -> Result<Effect> {
    let wanted = if checked { Toggle::On } else { Toggle::Off };
    let Some(start) = control.element().node.toggle else {
        return Err(control.cannot("cannot be checked; try press or select"));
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
        control.perform_or_click(&Action::Press)?;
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

pub(super) fn is_selected(element: &Element) -> bool {
    element.node.is(States::SELECTED) || element.node.toggle == Some(Toggle::On)
}

pub(crate) fn select(control: &mut Control) -> Result<Effect> {
    if is_selected(control.element()) {
        return Ok(Effect::CONFIRMED);
    }
    control.perform_or_click(&Action::Select)?;
    let selected =
        control.confirm("selected", |now| Seen::compare(is_selected(now), "not selected"));
    // Some lists never say what is selected. One that does has something else to show for it.
    let tells = |control: &mut Control| {
        control.found.reread(control.context()).ok();
        let parent = control.found.lineage().nth(1).zip(control.found.view.as_ref());
        control.element().node.toggle.is_some()
            || parent.is_some_and(|(parent, view)| {
                view.descendants(&parent.node.key).iter().any(is_selected)
            })
    };
    match selected {
        Err(error) if error.code == desktop::Code::Mismatch && !tells(control) => {
            Ok(Effect::Sent(Doubt::Unreadable))
        }
        selected => selected,
    }
}

pub(crate) fn expand(control: &mut Control, open: bool) -> Result<Effect> {
    let is_open = |now: &Element| now.node.expansion.map(|state| state != Expansion::Collapsed);
    let word = |open| if open { Expansion::Expanded } else { Expansion::Collapsed }.name();
    match is_open(control.element()) {
        Some(state) if state == open => return Ok(Effect::CONFIRMED),
        None if control.element().node.role != Role::ComboBox => {
            return Err(control.cannot("does not open or close"));
        }
        _ => control.perform_or_click(if open { &Action::Expand } else { &Action::Collapse })?,
    }
    // Some combo boxes always say that they are closed, and their list is the only sign.
    let (context, window) = (control.context(), &control.found.window);
    let is_combo_box = control.element().node.role == Role::ComboBox;
    control.confirm(word(open), |now| match is_open(now) {
        Some(false) if open && is_combo_box && !super::menu::popups(context, window).is_empty() => {
            Seen::Wanted
        }
        Some(state) => Seen::compare(state == open, word(state)),
        None => Seen::Nothing,
    })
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
