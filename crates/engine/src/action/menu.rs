//! Following a menu path, such as `File > Save As`.

use desktop::{Abilities, Action, Code, Key, Result, Role, Scope, Window, WindowKind};

use super::reach::{self, perform};
use super::{Outcome, Watch};
use crate::locate::{self, Found, Need};
use crate::model::chord::tap;
use crate::model::view::{Element, View};
use crate::model::window;
use crate::text::quoted;
use crate::{CallContext, Locator, Target};

const DEPTH_LIMIT: usize = 10;
const ITEMS_SHOWN: usize = 30;

/// Runs the item at `path` in the menus of a window.
pub(super) fn follow(
    context: &CallContext,
    locator: &Locator,
    path: &str,
    background: bool,
) -> Result<(String, Outcome)> {
    let names: Vec<_> = path.split('>').map(str::trim).collect();
    if names.contains(&"") || names.len() > DEPTH_LIMIT {
        return Err(Code::InvalidArgument.because(format!(
            "`value` is a menu path of up to {DEPTH_LIMIT} names, such as File > Save As"
        )));
    }
    context.trace.text_goes_to(true);
    let window = match locator.by {
        Some(_) => locate::element(context, locator, Need::Present)?.window,
        None => {
            locate::window::one(context, &context.windows()?, locator.window.as_deref())?.clone()
        }
    };
    context.authorize_input(&window)?;
    if !window.enabled {
        let title = context.title(&window);
        return Err(Code::Disabled.because(format!("a dialog blocks {title}; answer that first")));
    }
    let whole = context.reader.part(&window, None, Scope::Everything)?;
    let closed_item = item(&whole, &names, |_| true).map(|element| {
        let view = context.reader.try_quick_read(&window);
        let found = Found { window: window.clone(), element: element.clone(), view };
        found.again(context).map(|element| Found { element, ..found })
    });
    // An app may enable an item only as its menu opens, so a disabled one is tried that way too.
    let is_pressable =
        |found: &Found| found.element.is_enabled() && found.element.node.can(Abilities::PRESS);
    let pressed = closed_item
        .transpose()?
        .filter(is_pressable)
        .map(|found| reach::perform_and_settle(context, &found, &Action::Press, background));
    let outcome = match pressed {
        Some(Err(error)) if error.code == Code::Unsupported && !background => None,
        None if background => {
            return Err(Code::Unsupported.because(format!(
                "{} is missing or disabled while its menu is closed; retry without `background`",
                quoted(path)
            )));
        }
        pressed => pressed.transpose()?,
    };
    let opened = || open_each(context, &window, &names).inspect_err(|_| dismiss(context, &window));
    Ok((quoted(&names.join(" > ")), outcome.map_or_else(opened, Ok)?))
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

/// Clicks through the path as a person would, for menus that are built as they open.
fn open_each(context: &CallContext, window: &Window, names: &[&str]) -> Result<Outcome> {
    let mut watch = Watch::window(context, Some(window))?;
    let mut opened: Vec<Element> = Vec::new();
    for name in names {
        let mut seen = Vec::new();
        let found = context.poll(context.settings.app_timeout, || {
            let windows = context.windows()?;
            let is_menu_or_own =
                |each: &&Window| each.kind == WindowKind::Popup || each.id == window.id;
            let places: Vec<_> =
                window::family(&windows, &[window]).into_iter().filter(is_menu_or_own).collect();
            let views: Vec<_> = context.reader.each(&places).into_iter().flatten().collect();
            let is_new = |each: &Element| {
                each.visible.is_some()
                    && opened.iter().all(|old| old.node.bounds != each.node.bounds)
            };
            let entries = views
                .iter()
                .flat_map(|view| &view.elements)
                .filter(|each| is_entry(each) && is_new(each));
            seen = entries.take(ITEMS_SHOWN).map(|each| each.name.clone()).collect();
            Ok(views.iter().find_map(|view| {
                let element = item(view, &[name], is_new)?.clone();
                Some(Found { window: view.window.clone(), element, view: Some(view.clone()) })
            }))
        })?;
        let mut found = found.ok_or_else(|| {
            let title = context.title(window);
            Code::NotFound
                .because(format!("no menu item is called {} in {title}", quoted(name)))
                .with("near_misses", seen)
        })?;
        if !found.element.is_enabled() {
            return Err(Code::Disabled.because(format!("{} is disabled", found.element.title())));
        }
        if reach::click_element(context, &mut found)?.is_none() {
            perform(context, &found.element, &Action::Press, false)?;
        }
        watch.expect_from(&found.element);
        opened.push(found.element);
    }
    watch.settle(context)
}

/// Closes the menus that a failed attempt left open.
pub(super) fn dismiss(context: &CallContext, window: &Window) {
    let open_menus = || {
        let windows = context.backend.windows.list()?;
        let family = window::family(&windows, &[window]);
        Ok(family.iter().filter(|each| each.kind == WindowKind::Popup).count())
    };
    let close_all = || -> Result<()> {
        for left in (0..open_menus()?).rev() {
            context.permit.input()?.send(&tap(&[Key::Escape]))?;
            context.until(context.settings.short_timeout(), || Ok(open_menus()? <= left))?;
        }
        Ok(())
    };
    if let Err(error) = close_all() {
        tracing::debug!("a menu stays open: {error}");
    }
}
