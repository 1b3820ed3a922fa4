//! Following a menu path, such as `File > Save As`.

use std::time::Duration;

use desktop::{Abilities, Action, Code, Error, Result, Role, Scope, States, Window};

use super::choice::{named, with_options};
use super::popup::{self, Popup, Route};
use super::{Control, sight};
use crate::input::{bring_forward, check_not_behind_modal};
use crate::locate::{self, Found};
use crate::model::view::{Element, View};
use crate::text::{loose, quoted};
use crate::{CallContext, Target};

/// A menu that opens under the pointer may open again this long after the pointer has entered it.
const HOVER_DELAY: Duration = Duration::from_millis(150);

/// Runs the item at the end of `names` in the menus of `window`, and returns it.
pub(crate) fn follow(
    context: &CallContext,
    window: &Window,
    names: &[&str],
    background: bool,
) -> Result<Found> {
    // A page's own menus come before its browser's.
    let is_pages = first_entry(context, window, names).0.is_some_and(|first| first.element.in_page);
    if !is_pages && let Some(item) = press_closed(context, window, names, background)? {
        return Ok(item);
    }
    if background {
        return Err(Code::Unsupported.because(format!(
            "{} is missing or disabled while its menu is closed; retry without `background`",
            quoted(&names.join(" > "))
        )));
    }
    // No menu shows while its window is put away.
    let restored =
        (!window.state.is_shown()).then(|| bring_forward(context, window)).transpose()?;
    let window = restored.as_ref().and_then(|target| target.window()).unwrap_or(window);
    let attempt = || {
        let mut others = Vec::new();
        let first = context.wait(context.target_timeout(), || {
            let first;
            (first, others) = first_entry(context, window, names);
            Ok(first)
        })?;
        let first = first.ok_or_else(|| no_item(context, window, names[0], others))?;
        click_through(Control::new(context, first, false)?, None, &names[1..])
    };
    match attempt() {
        // A page's menu may close on the way to its item, which has then not been clicked.
        Err(error) if is_pages && error.code == Code::Stale => attempt(),
        chosen => chosen,
    }
}

/// The same in the menu that `owner` opens, or else in its context menu.
pub(crate) fn follow_from(owner: Control, names: &[&str]) -> Result<Found> {
    let element = owner.element();
    if matches!(element.node.role, Role::MenuBar | Role::Window | Role::Dialog) {
        return follow(owner.context(), &owner.found.window, names, owner.background);
    }
    if owner.background {
        return Err(owner.needs_foreground());
    }
    let is_menu_button =
        element.opens_popup() && !element.is_field() || element.node.role == Role::MenuItem;
    let starts_with_owner =
        is_menu_button && names.len() > 1 && loose(names[0]) == loose(&element.name);
    let routes = (!is_menu_button).then_some(&[Route::RightClick][..]);
    click_through(owner, routes, &names[usize::from(starts_with_owner)..])
}

/// Has the item at the end of `names` press itself while its menu is closed, if it can.
fn press_closed(
    context: &CallContext,
    window: &Window,
    names: &[&str],
    background: bool,
) -> Result<Option<Found>> {
    let whole = context.reader.part(window, None, Scope::Everything)?;
    let matches =
        Target::named(names.iter().copied()).select(&whole, |each| is_entry(each) && !each.in_page);
    let Some(&position) = matches.first() else { return Ok(None) };
    let item = Control::new(
        context,
        Found::completed(context, &whole, &whole.elements[position])?,
        background,
    )?;
    // An app may enable an item only as its menu opens, so a disabled one is tried that way too.
    let node = &item.element().node;
    let is_pressable = item.element().is_enabled()
        && node.can(Abilities::PRESS)
        && (background || !node.is(States::CLICK_FIRST));
    Ok((is_pressable && item.try_perform(&Action::Press)?).then_some(item.found))
}

/// What shows that the path starts with, and the names of the others that a path could start with.
fn first_entry(
    context: &CallContext,
    window: &Window,
    names: &[&str],
) -> (Option<Found>, Vec<String>) {
    let popups = popup::windows(context, window);
    let in_popups = context.reader.each(&popups.iter().collect::<Vec<_>>());
    let views: Vec<_> =
        in_popups.into_iter().chain([locate::current_view(context, window)]).flatten().collect();
    let shown = |wanted: &dyn Fn(&Element) -> bool| -> Vec<_> {
        let in_view = |view: &std::sync::Arc<View>| -> Vec<_> {
            view.elements
                .iter()
                .filter(|each| each.visible.is_some() && wanted(each))
                .map(|each| Found::in_view(view, each))
                .collect()
        };
        views.iter().flat_map(in_view).collect()
    };
    let is_opener = |each: &Element| {
        is_entry(each) || names.len() > 1 && each.opens_popup() && !each.is_field()
    };
    let is_button =
        |each: &Element| names.len() > 1 && matches!(each.node.role, Role::Button | Role::Link);
    let tiers =
        [shown(&|each| each.in_page && is_opener(each)), shown(&is_opener), shown(&is_button)];
    let first = tiers.iter().find_map(|tier| named(tier, names[0]));
    (
        first,
        tiers[1]
            .iter()
            .map(|each| each.element.name.clone())
            .filter(|name| !name.is_empty())
            .collect(),
    )
}

/// Opens the menu of `start`, by `routes` if they are given, and so on to the last of `names`.
fn click_through(start: Control, mut routes: Option<&[Route]>, names: &[&str]) -> Result<Found> {
    let context = start.context();
    check_not_behind_modal(context, &start.found)?;
    let mut opened: Vec<Popup> = Vec::new();
    let walk = || {
        let (mut item, mut opens_on_hover) = (start, false);
        for (depth, name) in names.iter().enumerate() {
            item.found.obstacle().map_or(Ok(()), Err)?;
            let routes =
                routes.take().unwrap_or_else(|| routes_of(&item.found, !opened.is_empty()));
            opens_on_hover = matches!(routes.first(), Some(Route::Hover));
            opened.push(Popup::of(&item)?);
            let popup = opened.last_mut().expect("one was just added");
            popup.open(routes)?;
            if let Some(window) = popup.blind_window()? {
                return click_by_sight(context, window, &names[depth..]).map(|()| item.found);
            }
            item = Control::new(context, entry(popup, name)?, false)?;
        }
        match (choose(item, opens_on_hover), opened.last_mut().zip(names.last())) {
            // A page may make its entries anew while their menu opens. No click went out then.
            (Err(error), Some((popup, name))) if error.code == Code::Stale => {
                popup.read()?;
                choose(Control::new(context, entry(popup, name)?, false)?, opens_on_hover)
            }
            (chosen, _) => chosen,
        }
    };
    let chosen = walk();
    // A menu may stay open when one of its boxes is checked.
    let may_stay = chosen.as_ref().is_ok_and(|item| item.element.node.toggle.is_some());
    if let Some(last) = opened.last_mut().filter(|_| may_stay) {
        last.settle_on_entries();
        context.until(context.settings.short_timeout() * 2, || {
            last.read().map(|()| !last.is_open())
        })?;
    }
    if chosen.is_err() || may_stay && opened.last().is_some_and(Popup::is_open) {
        opened.iter_mut().rev().for_each(Popup::close);
    }
    chosen
}

fn choose(mut item: Control, opens_on_hover: bool) -> Result<Found> {
    item.found.obstacle().map_or(Ok(()), Err)?;
    if opens_on_hover && item.aim().is_ok() {
        item.context().waiter.pause(HOVER_DELAY)?;
    }
    item.click_or_press().map(|()| item.found)
}

/// Goes on from a `menu` that has no tree.
fn click_by_sight(context: &CallContext, mut menu: Window, names: &[&str]) -> Result<()> {
    for (depth, name) in names.iter().enumerate() {
        let before = popup::windows(context, &menu);
        sight::click(context, &menu, name)?
            .map_err(|others| no_item(context, &menu, name, others))?;
        let timeout = context.settings.reaction_timeout();
        match names.get(depth + 1) {
            Some(next) => {
                let submenu = || {
                    Ok(popup::windows(context, &menu)
                        .into_iter()
                        .find(|now| before.iter().all(|old| old.id != now.id)))
                };
                menu = context
                    .wait(timeout, submenu)?
                    .ok_or_else(|| no_item(context, &menu, next, Vec::new()))?;
            }
            None if !context.until(timeout, || {
                Ok(popup::windows(context, &menu).iter().all(|now| now.id != menu.id))
            })? =>
            {
                return Err(Code::Disabled.because(format!(
                    "{} did not close its menu, so it is disabled or opens another",
                    quoted(name)
                )));
            }
            None => {}
        }
    }
    Ok(())
}

fn routes_of(opener: &Found, is_nested: bool) -> &'static [Route] {
    let element = &opener.element;
    match element.in_page {
        // A click may shut a submenu that the pointer has just opened.
        true if is_nested || popup::is_in_menu(opener) => {
            &[Route::Hover, Route::Keys, Route::Click]
        }
        true if element.opens_popup() => &[Route::Click, Route::Keys],
        true => &[Route::Hover, Route::Click],
        false => &[Route::Click],
    }
}

/// Waits for the entry called `name` to show.
fn entry(popup: &mut Popup, name: &str) -> Result<Found> {
    let context = popup.context();
    let entry = match named(&popup.entries, name) {
        None => context.wait(context.target_timeout(), || {
            popup.read().map(|()| named(&popup.entries, name))
        })?,
        entry => entry,
    };
    popup.settle_on_entries();
    entry.ok_or_else(|| {
        let others = popup.entries.iter().map(|entry| entry.element.name.clone()).collect();
        no_item(context, &popup.opener.found.window, name, others)
    })
}

fn no_item(context: &CallContext, window: &Window, name: &str, others: Vec<String>) -> Error {
    let message = format!("no menu item is called {} in {}", quoted(name), context.title(window));
    with_options(Code::NotFound.because(message), others)
}

fn is_entry(element: &Element) -> bool {
    element.node.role == Role::MenuItem || element.node.role == Role::Menu && !element.in_page
}
