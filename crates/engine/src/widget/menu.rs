//! Following a menu path, such as `File > Save As`.

use desktop::{Abilities, Action, Code, Key, Result, Role, Scope, Window, WindowKind};

use super::Control;
use crate::context::InputTarget;
use crate::locate::Found;
use crate::model::chord::tap;
use crate::model::view::{Element, View};
use crate::model::window::family;
use crate::text::quoted;
use crate::{CallContext, Target};

const ITEMS_SHOWN: usize = 30;

/// Has the item at the end of `names` press itself while its menu is closed, if it can.
pub(crate) fn press_closed(
    context: &CallContext,
    window: &Window,
    names: &[&str],
    background: bool,
) -> Result<Option<Element>> {
    let whole = context.reader.part(window, None, Scope::Everything)?;
    let Some(element) = item(&whole, names, |_| true) else { return Ok(None) };
    let mut found = Found { window: window.clone(), element: element.clone(), view: None };
    found.element = found.again(context)?;
    let item = Control::new(context, found, background)?;
    // An app may enable an item only as its menu opens, so a disabled one is tried that way too.
    let is_pressable = item.element().is_enabled() && item.element().node.can(Abilities::PRESS);
    Ok((is_pressable && item.try_perform(&Action::Press)?).then_some(item.found.element))
}

/// Clicks through all but the last of `names`, for menus that are built as they open, and returns
/// the last.
pub(crate) fn open_to<'a>(
    context: &'a CallContext,
    window: &Window,
    names: &[&str],
) -> Result<Control<'a>> {
    let (last, path) = names.split_last().expect("a path has a name");
    let mut opened = Vec::new();
    for name in path {
        let mut item = Control::new(context, shown_item(context, window, name, &opened)?, false)?;
        item.click_or_press()?;
        opened.push(item.found.element);
    }
    Control::new(context, shown_item(context, window, last, &opened)?, false)
}

/// Waits for the item called `name` to show, other than those that have been `opened`.
fn shown_item(
    context: &CallContext,
    window: &Window,
    name: &str,
    opened: &[Element],
) -> Result<Found> {
    let is_new = |each: &Element| {
        each.visible.is_some() && opened.iter().all(|old| old.node.bounds != each.node.bounds)
    };
    let mut seen = Vec::new();
    let found = context.wait(context.settings.app_timeout, || {
        let popups = popups(context, window);
        let places: Vec<_> = popups.iter().chain([window]).collect();
        let views: Vec<_> = context.reader.each(&places).into_iter().flatten().collect();
        let entries = views
            .iter()
            .flat_map(|view| &view.elements)
            .filter(|each| is_entry(each) && is_new(each));
        seen = entries.take(ITEMS_SHOWN).map(|each| each.name.clone()).collect();
        Ok(views.iter().find_map(|view| Some(Found::in_view(view, item(view, &[name], is_new)?))))
    })?;
    let found = found.ok_or_else(|| {
        let message =
            format!("no menu item is called {} in {}", quoted(name), context.title(window));
        Code::NotFound.because(message).with("near_misses", seen)
    })?;
    if !found.element.is_enabled() {
        return Err(Code::Disabled.because(format!("{} is disabled", found.element.title())));
    }
    Ok(found)
}

fn is_entry(element: &Element) -> bool {
    matches!(element.node.role, Role::MenuItem | Role::Menu)
}

/// The first entry at the end of `names`.
fn item<'a>(
    view: &'a View,
    names: &[&str],
    eligible: impl Fn(&Element) -> bool,
) -> Option<&'a Element> {
    let target = Target::named(names.iter().copied());
    let matches = target.select(view, |element| is_entry(element) && eligible(element));
    matches.first().map(|&position| &view.elements[position])
}

/// The open menus and lists of `window`, front to back.
pub(super) fn popups(context: &CallContext, window: &Window) -> Vec<Window> {
    let windows = context.reader.windows().unwrap_or_default();
    family(&windows, &[window])
        .into_iter()
        .filter(|each| each.kind == WindowKind::Popup)
        .cloned()
        .collect()
}

/// Closes the menus that a failed attempt left open.
pub(crate) fn dismiss(target: &InputTarget) {
    let context = target.context;
    let open_menus = || target.window().map_or(0, |window| popups(context, window).len());
    let close_all = || -> Result<()> {
        for left in (0..open_menus()).rev() {
            target.devices()?.send(&tap(&[Key::Escape]))?;
            context.until(context.settings.short_timeout(), || Ok(open_menus() <= left))?;
        }
        Ok(())
    };
    if let Err(error) = close_all() {
        tracing::debug!("a menu stays open: {error}");
    }
}
