//! Choosing an option of a combo box, list, tree or tab strip.

use std::sync::Arc;

use desktop::{Action, Code, Error, Expansion, Rect, Result, Role, Scope, States};

use super::control::{Control, Seen};
use super::{menu, state};
use crate::Target;
use crate::locate::Found;
use crate::model::outcome::Effect;
use crate::model::view::{Element, View};
use crate::text::{loose, quoted};

const OPTIONS_SHOWN: usize = 20;

/// How far from its combo box a page may put the list that drops from it, in pixels.
const LIST_GAP: i32 = 24;

enum Lookup {
    Found(Box<Found>),
    /// The names of the options that there are.
    Missing(Vec<String>),
}

/// Selects the option called `name`.
pub(crate) fn choose(control: &mut Control, name: &str) -> Result<Effect> {
    let (context, node) = (control.context(), &control.element().node);
    let is_combo_box = node.role == Role::ComboBox;
    let is_open = node.expansion == Some(Expansion::Expanded);
    // Text that was typed into an open box is no choice yet.
    if is_combo_box && !is_open && node.value.as_deref() == Some(name) {
        return Ok(Effect::CONFIRMED);
    }
    let is_done = match look_up(control, name, false)? {
        Lookup::Found(option) => {
            let mut option = Control::new(context, *option, control.background)?;
            if !is_combo_box {
                return state::select(&mut option);
            }
            option.try_perform(&Action::Select)?
        }
        Lookup::Missing(options) if is_combo_box && options.is_empty() => false,
        Lookup::Missing(options) => return Err(no_option(control, name, options)),
    };
    if !is_done && control.background {
        return Err(control.needs_foreground());
    }
    if !is_done {
        choose_from_open_list(control, name, is_open)?;
    }
    control.confirm(name, |now| {
        let shows_it = |shown: &String| loose(shown) == loose(name);
        match &now.node.value {
            _ if shows_it(&now.name) => Seen::Wanted,
            Some(value) => Seen::compare(shows_it(value), value),
            None => Seen::Nothing,
        }
    })
}

/// For a combo box that makes its options, or lets them be chosen, only while it is open.
fn choose_from_open_list(control: &mut Control, name: &str, is_open: bool) -> Result<()> {
    let context = control.context();
    if !is_open {
        control.perform_or_click(&Action::Expand)?;
    }
    // Firefox lists its options in the page too, where they never show and cannot be chosen.
    let shown = context.wait(context.settings.reaction_timeout(), || {
        match look_up(control, name, true) {
            Ok(Lookup::Found(option)) if option.element.visible.is_some() => {
                Ok(Some(Lookup::Found(option)))
            }
            _ => Ok(None),
        }
    })?;
    let chosen =
        shown.map_or_else(|| look_up(control, name, true), Ok).and_then(|lookup| match lookup {
            Lookup::Found(option) => Control::new(context, *option, false)?.click_or_press(),
            Lookup::Missing(options) => Err(no_option(control, name, options)),
        });
    chosen.inspect_err(|_| menu::dismiss(&control.target))
}

fn no_option(control: &Control, name: &str, options: Vec<String>) -> Error {
    let miss = Code::NotFound.because(format!(
        "{} has no option {}",
        control.element().title(),
        quoted(name)
    ));
    if options.is_empty() { miss } else { miss.with("near_misses", options) }
}

fn is_option(element: &Element) -> bool {
    element.is_item() || element.node.role == Role::RadioButton
}

/// Looks inside the control and, once it `is_open`, in the list that it dropped.
fn look_up(control: &Control, name: &str, is_open: bool) -> Result<Lookup> {
    let (context, Found { window, element, .. }) = (control.context(), &control.found);
    let mut views = if is_open { dropped_lists(control) } else { Vec::new() };
    views.push(context.reader.part(window, Some(&element.node.key), Scope::Everything)?);
    let target = Target::named([name]);
    for view in &views {
        if let Some(&position) = target.select(view, is_option).first() {
            let mut option = Found {
                window: view.window.clone(),
                element: view.elements[position].clone(),
                view: None,
            };
            option.element = option.again(context)?;
            option.element.in_page |= element.in_page && view.window.id == window.id;
            return Ok(Lookup::Found(Box::new(option)));
        }
    }
    if element.node.is(States::VIRTUAL_ITEMS)
        && let Some(node) =
            context.backend.accessibility.find_item(&element.id(), name, context.deadline())?
    {
        let element = Element::alone(window, node, name, element.in_page);
        return Ok(Lookup::Found(Box::new(Found { window: window.clone(), element, view: None })));
    }
    let names = |view: &Arc<View>| {
        let options = view.elements.iter().skip(1).filter(|each| is_option(each));
        options.take(OPTIONS_SHOWN).map(|each| each.name.clone()).collect::<Vec<_>>()
    };
    Ok(Lookup::Missing(views.iter().map(names).find(|names| !names.is_empty()).unwrap_or_default()))
}

/// The app's open popups, and in a page the lists that hang from the control.
fn dropped_lists(control: &Control) -> Vec<Arc<View>> {
    let (context, Found { window, element, .. }) = (control.context(), &control.found);
    let popups = menu::popups(context, window);
    let mut lists: Vec<_> = popups
        .iter()
        .flat_map(|popup| context.reader.part(popup, None, Scope::Everything))
        .collect();
    let own = element.node.bounds;
    let reach = Rect {
        top: own.top.saturating_sub(LIST_GAP),
        bottom: own.bottom.saturating_add(LIST_GAP),
        ..own
    };
    let hangs_from_it = |list: &&Element| {
        list.in_page && list.node.role == Role::List && list.node.bounds.touches(reach)
    };
    if element.in_page
        && let Ok(view) = context.reader.visible(window)
    {
        let near = view.elements.iter().filter(hangs_from_it);
        lists.extend(
            near.flat_map(|list| {
                context.reader.part(window, Some(&list.node.key), Scope::Everything)
            }),
        );
    }
    lists
}
