//! Giving a control a new value, without ever pressing Enter or Tab.

use desktop::{Abilities, Action, Code, Result, Role, States};

use super::choice;
use super::control::{Control, Seen};
use super::text::{self, Entered, Typing};
use crate::model::outcome::Effect;
use crate::model::readback::fit;
use crate::model::view::Element;

/// Whether a field's text is typed, or set through its own interface, where both would do.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Preference {
    Keys,
    Interface,
}

pub(crate) fn set(control: &mut Control, value: &str, preference: Preference) -> Result<Entered> {
    text::descend_to_only_field(control)?;
    let (context, element) = (control.context(), control.element());
    let value = check(control, value)?;
    let is_editable = element.node.is(States::EDITABLE);
    let takes_number =
        element.node.range.is_some() && (!is_editable || preference == Preference::Interface);
    if takes_number || element.node.role == Role::ComboBox && !is_editable {
        let effect = if takes_number {
            set_number(control, &value)
        } else {
            choice::choose(control, &value)
        }?;
        context.trace.note_text(effect.is_confirmed());
        return Ok(Entered::plain(control.place(), effect));
    }
    // A page's script sees keys, but may not see a value that was set behind its back.
    let prefers_interface = preference == Preference::Interface && !element.in_page;
    let needs_interface = control.background || value.contains(['\n', '\t']);
    let typing = Typing { text: &value, clear: true, ..Typing::default() };
    if needs_interface || prefers_interface && element.node.can(Abilities::SET_VALUE) {
        return text::insert(control, typing);
    }
    let (entered, typist) = text::type_into(control, typing)?;
    let effect = typist.commit_cell(entered.effect.clone())?;
    Ok(Entered { effect, ..entered })
}

/// `value` as the control will get it, or why it cannot.
pub(crate) fn check(control: &Control, value: &str) -> Result<String> {
    let (element, value) = (control.element(), text::typeable(value)?);
    // A final line feed is how a typed cell is finished, and this finishes it anyway.
    let value = if element.is_cell() { value.trim_end_matches('\n').to_owned() } else { value };
    let node = &element.node;
    let has_value = node.is(States::EDITABLE)
        || node.can(Abilities::SET_VALUE)
        || node.range.is_some()
        || node.role == Role::ComboBox;
    if !has_value {
        return Err(control.cannot("has no value that can be set"));
    }
    if value.contains(['\n', '\t']) && !node.is(States::MULTILINE) {
        return Err(Code::InvalidArgument.because(format!(
            "{} holds one line, and the value has a line break or a tab; Type presses those as keys",
            element.title()
        )));
    }
    if value.contains(['\n', '\t']) && !node.can(Abilities::SET_VALUE) {
        return Err(control.cannot(
            "takes text only as keys, and Enter or Tab could send it; use Type, or Clipboard and a \
             shortcut to paste",
        ));
    }
    Ok(value)
}

fn set_number(control: &Control, value: &str) -> Result<Effect> {
    let range = control.element().node.range.expect("only ranges are set to numbers");
    let is_in_range = |number: &f64| {
        number.is_finite() && (range.min >= range.max || (range.min..=range.max).contains(number))
    };
    let number = value.trim().parse().ok().filter(is_in_range).ok_or_else(|| {
        Code::InvalidArgument
            .because(format!("`value` has to be a number from {} to {}", range.min, range.max))
    })?;
    control.perform(&Action::SetNumber(number))?;
    control.confirm(value, |now: &Element| {
        let Some(shown) = &now.node.value else { return Seen::Nothing };
        let is_close = |now: f64| (now - number).abs() <= 1e-6 * number.abs().max(1.0);
        Seen::compare(
            shown.trim().parse().is_ok_and(is_close) || fit("", value.trim(), shown).is_some(),
            shown,
        )
    })
}
