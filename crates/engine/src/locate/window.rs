//! Which windows a title, an app name or a handle means.

use desktop::{Code, Error, Result, Window, WindowId, WindowKind, WindowState};

use super::front::{front, visit};
use crate::CallContext;
use crate::model::window::{family, is_app_window, is_solid};
use crate::settings::is_called;
use crate::text::{escaped, loose, mentions, quoted};

const WINDOWS_SHOWN: usize = 15;

/// The windows that `name` fits best, front to back. There is at least one, and none is denied.
pub(crate) fn matching<'w>(
    context: &CallContext,
    windows: &'w [Window],
    name: &str,
) -> Result<Vec<&'w Window>> {
    if name.trim().is_empty() {
        return Err(Code::InvalidArgument.because("`window` is empty; give a title, app or handle"));
    }
    let best = best_fits(windows, name);
    if lacks_window(&best)
        && let Some(away) = elsewhere(context, name)
        && best.iter().all(|menus| menus.app.pid == away.app.pid)
    {
        let (title, handle) = (context.title(&away), away.id);
        return Err(Code::NotFound.because(format!(
            "{title} is on another desktop; Window mode=focus window=\"{handle}\" goes there"
        )));
    }
    let Some(first) = best.first() else {
        let open = listed(context, windows.iter().filter(|window| is_app_window(window)));
        let message = format!("no window matches {}", quoted(name));
        return Err(Code::NotFound.because(message).with("near_misses", open));
    };
    let permitted: Vec<_> = best.iter().copied().filter(|window| context.permits(window)).collect();
    context.authorize(&permitted.first().unwrap_or(first).app)?;
    permitted.first().inspect(|window| visit(context, window));
    Ok(permitted)
}

/// The window of another virtual desktop that `name` fits.
pub(crate) fn elsewhere(context: &CallContext, name: &str) -> Option<Window> {
    let mut all = context.backend.windows.list_all().ok()?;
    all.retain(|window| window.state == WindowState::Elsewhere && context.permits(window));
    best_fits(&all, name).first().copied().cloned()
}

/// Whether `fits` are at most menus, which yield to their app's window on another virtual desktop.
pub(crate) fn lacks_window(fits: &[&Window]) -> bool {
    fits.iter().all(|fit| fit.kind == WindowKind::Menus)
}

pub(crate) fn best_fits<'w>(windows: &'w [Window], name: &str) -> Vec<&'w Window> {
    let handle = handle(name);
    let is_its_menus = |it: &Window| it.kind == WindowKind::Menus && is_called(&it.app, name);
    let is_status_item = |menus: &Window| menus.state.is_shown() && !menus.focused;
    let tests: [&dyn Fn(&Window) -> bool; 7] = [
        &|window| Some(window.id.0) == handle,
        &|window| window.title == name,
        &|window| loose(&window.title) == loose(name),
        &|window| is_called(&window.app, name) && is_app_window(window),
        &|window| is_its_menus(window) && !is_status_item(window),
        &is_its_menus,
        &|window| mentions(&window.title, name),
    ];
    let passing = |test: &dyn Fn(&Window) -> bool| {
        let real = windows.iter().filter(|window| window.kind != WindowKind::Hint);
        real.filter(|window| test(window)).collect::<Vec<_>>()
    };
    tests.into_iter().map(passing).find(|fits| !fits.is_empty()).unwrap_or_default()
}

/// `name` as a handle, in decimal or with `0x`.
pub(crate) fn handle(name: &str) -> Option<u64> {
    let name = name.trim().to_lowercase();
    name.strip_prefix("0x").map_or_else(|| name.parse(), |hex| u64::from_str_radix(hex, 16)).ok()
}

/// The one window that `name` means, or the focused one. An app's dialogs yield to their owner.
pub(crate) fn one<'w>(
    context: &CallContext,
    windows: &'w [Window],
    name: Option<&str>,
) -> Result<&'w Window> {
    let Some(name) = name else {
        let focused = front(context, windows)?
            .ok_or_else(|| Code::NotFound.because("no window has the focus; name one"))?;
        context.authorize(&focused.app)?;
        return Ok(focused);
    };
    let fits = matching(context, windows, name)?;
    let is_owned = |window: &Window| fits.iter().any(|other| Some(other.id) == window.owner);
    match fits.iter().filter(|window| !is_owned(window)).collect::<Vec<_>>()[..] {
        [only] => Ok(only),
        _ => Err(ambiguous(context, name, &fits)),
    }
}

pub(crate) fn ambiguous(context: &CallContext, name: &str, fits: &[&Window]) -> Error {
    Code::Ambiguous
        .because(format!("{} windows match {}; use a handle", fits.len(), quoted(name)))
        .with("candidates", listed(context, fits.iter().copied()))
}

fn listed<'w>(context: &CallContext, windows: impl Iterator<Item = &'w Window>) -> Vec<String> {
    let line = |window: &Window| {
        let app = escaped(&window.app.executable);
        format!("{} [app:{app}] [handle:{}]", context.title(window), window.id)
    };
    windows.take(WINDOWS_SHOWN).map(line).collect()
}

/// Where to look for a target, in tiers from likeliest to least: open menus, the window named or
/// focused with its dialogs, its owner and tool windows and the panels, and what a dialog blocks.
pub(crate) fn scope<'w>(
    context: &CallContext,
    windows: &'w [Window],
    name: Option<&str>,
) -> Result<Vec<Vec<&'w Window>>> {
    let front = if name.is_some() { None } else { front(context, windows)? };
    let (near, far): (_, Vec<_>) = match (name, front) {
        (Some(name), _) => (family(windows, &matching(context, windows, name)?), Vec::new()),
        (None, Some(focused)) => {
            context.authorize(&focused.app)?;
            // The app's other documents are left out, lest one stand in for a tree that is not ready.
            let holds_focused = |window: &Window| family(windows, &[window]).contains(&focused);
            let is_related = |window: &&Window| {
                let owner = windows.iter().find(|other| Some(other.id) == window.owner);
                let is_tool = window.kind == WindowKind::Dialog && owner.is_none_or(holds_focused);
                window.kind == WindowKind::Panel
                    || window.app.pid == focused.app.pid && (is_tool || holds_focused(window))
            };
            let shown = windows.iter().filter(|window| window.state.is_shown());
            (family(windows, &[focused]), shown.filter(is_related).collect())
        }
        (None, None) => (windows.iter().filter(|window| is_solid(window)).collect(), Vec::new()),
    };
    let mut tiers = vec![Vec::new(); 4];
    for window in windows.iter().filter(|window| context.permits(window)) {
        let tier = match window.kind {
            _ if !near.contains(&window) && !far.contains(&window) => continue,
            WindowKind::Popup => 0,
            _ if !window.enabled => 3,
            _ if near.contains(&window) => 1,
            _ => 2,
        };
        tiers[tier].push(window);
    }
    tiers.iter().flatten().for_each(|window| context.waiter.feed.follow(window));
    tiers.retain(|tier| !tier.is_empty());
    Ok(tiers)
}

/// The window that `name` means, which a handle lets be a child, and the top-level one around it.
pub(crate) fn native(context: &CallContext, name: Option<&str>) -> Result<(WindowId, Window)> {
    let windows = context.windows()?;
    if let Some(id) = name.and_then(handle).map(WindowId)
        && let Some(top_level) = context.backend.windows.top_level(id)?
        && let Some(window) =
            context.backend.windows.list_all()?.into_iter().find(|each| each.id == top_level)
    {
        context.authorize(&window.app)?;
        return Ok((id, window));
    }
    one(context, &windows, name).map(|window| (window.id, window.clone()))
}
