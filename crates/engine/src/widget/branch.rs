//! Opening and closing: branches of trees, accordions and drop-downs.

use desktop::{Abilities, Action, Expansion, Key, Result, Role, States};

use super::control::{Control, Seen};
use super::delegate::delegate;
use super::popup;
use crate::input::{Keyboard, bring_forward};
use crate::locate::Found;
use crate::model::outcome::{Doubt, Effect};
use crate::model::view::Element;

pub(crate) fn expand(control: &mut Control, open: bool) -> Result<Effect> {
    let opens = |each: &Element| each.node.expansion.is_some() || each.node.role == Role::ComboBox;
    delegate(control, |each| opens(each) || each.node.role == Role::TreeItem)?;
    let element = control.element();
    // Some trees give a branch no state until it has been open.
    let has_button =
        || marker(&control.found).is_some_and(|it| it.element.node.role == Role::Button);
    if !(opens(element) || open && element.in_page && has_button()) {
        return Err(control.cannot("does not open or close"));
    }
    if element.node.expansion.is_some() && element.is_open() == open {
        return Ok(Effect::CONFIRMED);
    }
    let is_combo_box = element.node.role == Role::ComboBox;
    toggle(control, open)?;
    let word = |open| if open { Expansion::Expanded } else { Expansion::Collapsed }.name();
    let (context, found) = (control.context(), &control.found);
    let effect = control.confirm(word(open), |now| match now.node.expansion {
        // Some combo boxes always say that they are closed, and their list is the only sign.
        _ if open && is_combo_box && !popup::windows(context, &found.window).is_empty() => {
            Seen::Wanted
        }
        Some(_) => Seen::compare(now.is_open() == open, word(now.is_open())),
        None => Seen::Nothing,
    })?;
    // A page may hide all else from us while a list is open.
    let has_list = || {
        let view = context.reader.visible(&found.window);
        view.is_ok_and(|view| {
            view.elements.iter().any(|it| {
                matches!(it.node.role, Role::List | Role::Menu)
                    && found.view.as_ref().is_some_and(|old| old.get(&it.node.key).is_none())
            })
        })
    };
    Ok(if open && effect == Effect::Sent(Doubt::Gone) && has_list() {
        Effect::CONFIRMED
    } else {
        effect
    })
}

fn toggle(control: &mut Control, open: bool) -> Result<()> {
    let (element, action) =
        (control.element(), if open { Action::Expand } else { Action::Collapse });
    let has_popup = element.node.role == Role::ComboBox || element.node.is(States::HAS_POPUP);
    match (element.in_page, element.is_item() && !element.opens_popup()) {
        _ if control.background => control.perform(&action),
        (true, _) if has_popup && !open => popup::Popup::of(control).map(|mut popup| popup.close()),
        (true, true) if toggle_branch(control, open)? => Ok(()),
        (false, true) if !control.try_perform(&action)? => {
            // A click gives a toolkit's item the focus, and does not open it.
            control.click()?.point()?;
            Keyboard::new(bring_forward(control.context(), &control.found.window)?)?
                .tap(&[arrow_key(open)])
        }
        (false, true) => Ok(()),
        _ => control.perform_or_click(&action),
    }
}

fn arrow_key(open: bool) -> Key {
    if open { Key::Right } else { Key::Left }
}

/// In a page, an item's own action is a click, which selects it or follows it. So the arrow keys
/// come first, and then the marker before its words. Says whether either did anything.
fn toggle_branch(control: &Control, open: bool) -> Result<bool> {
    let context = control.context();
    let has_changed = || Ok(control.found.again(context).map_or(true, |now| now.is_open() == open));
    if control.element().node.is(States::FOCUSABLE)
        && let Some(keyboard) = control.keyboard()?
    {
        keyboard.tap(&[arrow_key(open)])?;
        if control.reacts(has_changed)? {
            return Ok(true);
        }
    }
    let Some(marker) = marker(&control.found) else { return Ok(false) };
    Control::new(context, marker, false)?.click_or_press()?;
    control.reacts(has_changed)
}

fn marker(branch: &Found) -> Option<Found> {
    let view = branch.view.as_ref()?;
    let parts = || view.own_parts(&branch.element.node.key).filter(|part| part.visible.is_some());
    let words = parts()
        .find(|part| part.is_words() && part.name.contains(char::is_alphanumeric))?
        .node
        .bounds;
    let is_marker = |part: &&Element| {
        (part.node.can(Abilities::PRESS) || part.node.role == Role::Image)
            && part.node.toggle.is_none()
            && part.node.bounds.right <= words.left + 2
    };
    Some(Found::in_view(view, parts().find(is_marker)?))
}
