//! Giving a control a new value, without ever pressing Enter or Tab.

use desktop::{Abilities, Action, Code, Result, Role, States};

use super::control::{Control, Seen};
use super::delegate::delegate;
use super::text::{self, Entered, Method, Typing};
use super::{choice, date, number, sheet};
use crate::locate::sheet::Block;
use crate::model::cells::Entries;
use crate::model::date::Moment;
use crate::model::outcome::{Doubt, Effect, with_old_value};
use crate::model::readback::fit;

/// Whether a field's text is typed, or set through its own interface, where both would do.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Preference {
    Keys,
    Interface,
}

pub(crate) fn set(control: &mut Control, value: &str, preference: Preference) -> Result<Entered> {
    to_field(control)?;
    let (context, element) = (control.context(), control.element());
    let value = check(control, value)?;
    if let Some(Block { sheet, range }) = Block::of_cell(&control.found) {
        let sheet = Control::new(context, sheet, control.background)?;
        return Ok(Entered::plain(
            control.place(),
            sheet::set(&sheet, &Entries::new(&value, range)?)?,
        ));
    }
    if element.is_date {
        return Ok(Entered::plain(control.place(), date::set(control, &value)?));
    }
    let is_editable = element.node.is(States::EDITABLE);
    let takes_number = element.node.range.is_some()
        && (!is_editable || preference == Preference::Interface && !element.in_page);
    if takes_number || element.node.role == Role::ComboBox && !is_editable {
        let effect = match takes_number {
            true => number::set(control, &value)?,
            false => choice::choose(control, &value)?.unwrap_or(Effect::Sent(Doubt::Unreadable)),
        };
        context.trace.note_text(effect.is_confirmed());
        return Ok(Entered::plain(control.place(), effect));
    }
    let moment = Moment::parse(&value);
    let in_its_form = |date: Moment| {
        element.node.hint.iter().chain([&element.name]).find_map(|it| date.in_form_of(it))
    };
    let value = moment.and_then(in_its_form).unwrap_or(value);
    // A page's script sees keys, but may not see a value that was set behind its back.
    let prefers_interface = preference == Preference::Interface && !element.in_page;
    let has_breaks = value.contains(['\n', '\t']);
    let method = if has_breaks { Method::Paste } else { Method::Auto };
    let typing = Typing { text: &value, clear: true, method, ..Typing::default() };
    // A paragraph that is given several lines becomes several paragraphs, of which it is the first.
    let splits = has_breaks && control.found.document().is_some_and(|it| it.element != *element);
    let can_set =
        element.node.can(Abilities::SET_VALUE) && !splits && !element.node.is(States::NEEDS_KEYS);
    if control.background || can_set && (prefers_interface || has_breaks) {
        return text::insert(control, typing);
    }
    let (entered, typist) = text::type_into(control, typing)?;
    let effect = typist.commit_cell(entered.effect.clone())?;
    let is_parsed = moment.is_some() || value.parse::<f64>().is_ok();
    let effect =
        if is_parsed && effect.is_confirmed() { commit(control, &value, effect)? } else { effect };
    Ok(Entered { effect, ..entered })
}

/// Lets a label, a cell or a wrapper stand for its one field.
pub(crate) fn to_field(control: &mut Control) -> Result<()> {
    text::descend_to_only_field(control)?;
    if matches!(control.element().node.role, Role::Text | Role::Group)
        && !control.element().takes_text()
        && !control.element().node.can(Abilities::SET_VALUE)
    {
        delegate(control, |each| each.is_field())?;
    }
    Ok(())
}

/// A page's widget parses a number or a date only as its field loses the focus. So the focus is
/// taken away, and given back for any keys that follow.
fn commit(control: &Control, value: &str, typed: Effect) -> Result<Effect> {
    let (context, element) = (control.context(), control.element());
    let page = control.found.lineage().find(|over| over.node.is(States::WEB));
    let Some(page) = page.filter(|_| {
        element.node.role != Role::ComboBox
            && !element.node.is(States::MULTILINE)
            && !element.is_password()
    }) else {
        return Ok(typed);
    };
    let has_left =
        || Ok(!control.found.again(context).is_ok_and(|now| now.node.is(States::FOCUSED)));
    if control.target.perform(page, &Action::Focus).is_err() || !control.reacts(has_left)? {
        return Ok(typed);
    }
    let (mut shown, moment) = (String::new(), Moment::parse(value));
    let old = element.node.value.as_deref().unwrap_or_default();
    let effect = control.confirm(value, |now| {
        shown = now.node.value.clone().unwrap_or_default();
        match fit("", value, &shown) {
            _ if moment.is_some_and(|date| date.is_written_out_in(&shown)) => Seen::Wanted,
            None if moment.is_some() && shown != old && !shown.is_empty() => {
                Seen::Unclear(shown.clone())
            }
            fit => Seen::compare(fit.is_some(), &shown),
        }
    });
    if moment.is_none() {
        control.perform(&Action::Focus).ok();
    }
    match effect.map_err(|error| with_old_value(error, old))? {
        Effect::Confirmed { .. } => {
            Ok(Effect::Confirmed { formatted: (shown != value).then_some(shown) })
        }
        sent => Ok(sent),
    }
}

/// `value` as the control will get it, or why it cannot.
pub(crate) fn check(control: &Control, value: &str) -> Result<String> {
    let (element, value) = (control.element(), text::typeable(value)?);
    if let Some(block) = Block::of_cell(&control.found) {
        return Entries::new(&value, block.range).map(|_| value);
    }
    // A final line feed is how a typed cell is finished, and this finishes it anyway.
    let value = if element.is_cell() { value.trim_end_matches('\n').to_owned() } else { value };
    let node = &element.node;
    let has_value = node.is(States::EDITABLE)
        || node.can(Abilities::SET_VALUE)
        || node.range.is_some()
        || element.is_date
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
    Ok(value)
}
