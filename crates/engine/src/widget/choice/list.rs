//! Options that show all the time: lists, trees, tab strips and radio groups.

use desktop::{Button, Result, Role, Scope, States};

use super::{Wanted, no_option};
use crate::Target;
use crate::input::Pointer;
use crate::locate::Found;
use crate::model::outcome::Effect;
use crate::model::view::{Element, View};
use crate::widget::control::Seen;
use crate::widget::pager::Pager;
use crate::widget::selection::{self, is_same_entry};
use crate::widget::{Control, state};

pub(super) fn choose(control: &mut Control, wanted: &Wanted) -> Result<Effect> {
    let context = control.context();
    let option = |control: &mut Control, name| {
        Control::new(context, find(control, name)?, control.background)
    };
    if !wanted.is_whole_set {
        let mut option = option(control, &wanted.names[0])?;
        return match option.element().node.role {
            Role::CheckBox => state::check(&mut option, true),
            _ => state::select(&mut option),
        };
    }
    if !control.element().node.is(States::PARTIAL) {
        // Nothing is changed unless all of them are there.
        wanted.names.iter().try_for_each(|name| find(control, name).map(drop))?;
    }
    let (mut effect, mut named) = (Effect::CONFIRMED, Vec::new());
    for name in &wanted.names {
        let mut option = option(control, name)?;
        effect = effect.and(
            set(&mut option, true)
                .map_err(|error| error.after(named.len(), wanted.names.len(), "options"))?,
        );
        named.push(option.found);
    }
    let whole = contents(control)?;
    for other in whole.elements.iter().skip(1).filter(|each| is_choice(each) && each.is_chosen()) {
        let is_named = |item: &Found| is_same_entry(item, &Found::in_view(&whole, other));
        let other = Found::completed(context, &whole, other)?;
        if !named.iter().any(is_named) && other.element.is_chosen() {
            effect =
                effect.and(set(&mut Control::new(context, other, control.background)?, false)?);
        }
    }
    // A list that takes one item has dropped each for the next.
    let held = || {
        named.iter().filter(|item| {
            item.again(context).map_or(true, |now| now.is_chosen())
                || selection::is_selected(context, item)
        })
    };
    let names = || held().map(|item| item.element.name.as_str()).collect::<Vec<_>>().join(", ");
    match effect.is_confirmed() {
        true => control.confirm_by(&wanted.names.join(", "), || {
            Ok(Seen::compare(held().count() == named.len(), names()))
        }),
        false => Ok(effect),
    }
}

/// Adds one option to the selection, or takes it out.
fn set(option: &mut Control, selected: bool) -> Result<Effect> {
    if option.element().node.toggle.is_some() {
        return state::check(option, selected);
    }
    if option.element().is_chosen() == selected {
        return Ok(Effect::CONFIRMED);
    }
    if option.background {
        return Err(option.needs_foreground());
    }
    let (point, key) = (option.aim()?.point()?, option.context().backend.input.command_key());
    Pointer::new(&option.target)?.click_with(&[key], point, Button::Left, 1)?;
    let word = |selected| if selected { "selected" } else { "not selected" };
    option.confirm(word(selected), |now| {
        Seen::compare(now.is_chosen() == selected, word(now.is_chosen()))
    })
}

fn is_choice(element: &Element) -> bool {
    element.is_item()
        || matches!(element.node.role, Role::RadioButton | Role::CheckBox)
        || element.node.toggle.is_some()
}

fn contents(control: &Control) -> Result<std::sync::Arc<View>> {
    let Found { window, element, .. } = &control.found;
    control.context().reader.part(window, Some(&element.node.key), Scope::Everything)
}

/// The option called `name` inside the control, drawn or not.
pub(super) fn find(control: &Control, name: &str) -> Result<Found> {
    let (context, Found { window, element, .. }) = (control.context(), &control.found);
    let target = Target::named([name]);
    // A combo box's own button may be a toggle that is named after the choice.
    let is_choice = |it: &Element| {
        is_choice(it) && (element.node.role, it.node.role) != (Role::ComboBox, Role::Button)
    };
    let look = |view: &View| {
        Some(Found::completed(
            context,
            view,
            &view.elements[*target.select(view, is_choice).first()?],
        ))
    };
    let whole = contents(control)?;
    let mut option = look(&whole).transpose()?;
    if option.is_none()
        && element.node.is(States::VIRTUAL_ITEMS)
        && let Some(node) =
            context.backend.accessibility.find_item(&element.id(), name, context.deadline())?
    {
        let element = Element::alone(window, node, name, element.in_page);
        option = Some(Found { window: window.clone(), element, view: None });
    }
    if option.is_none() && element.node.is(States::PARTIAL) {
        option = Pager::new(context, control.found.clone())?
            .seek_or_put_back(Some(name), look)?
            .transpose()?;
    }
    let mut option = option.ok_or_else(|| {
        let options =
            whole.elements.iter().skip(1).filter(|each| is_choice(each) && !each.name.is_empty());
        no_option(control, name, options.map(|each| each.name.clone()).collect())
    })?;
    option.element.in_page |= element.in_page;
    option.obstacle().map_or(Ok(option), Err)
}
