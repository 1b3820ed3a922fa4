//! Focusing, moving, resizing and closing windows.

use desktop::{Code, Point, Rect, Result, Window, WindowCommand, WindowState};

use super::tracker::{Input, Tracker};
use crate::CallContext;
use crate::context::InputTarget;
use crate::input::bring_forward;
use crate::locate::window::{ambiguous, best_fits, lacks_window, matching, one};
use crate::model::outcome::{Doubt, Effect, Outcome};
use crate::model::report::{Arrangement, Deed, Report};
use crate::model::window::{is_app_window, state_name};
use crate::text::likeness;

/// How alike a title has to be for [`switch`] to take it.
const LEAST_LIKENESS: f64 = 0.85;

/// The longest side of a window, which is what 16-bit coordinates allow.
const SIDE_LIMIT: i32 = 32_767;

/// Gives `command` to the window called `name`, or to the focused one.
pub fn arrange(context: &CallContext, name: Option<&str>, command: Arrangement) -> Result<Report> {
    let windows = every_window(context, name)?;
    let window = one(context, &windows, name)?;
    let request = match command {
        Arrangement::Focus => WindowCommand::Focus,
        Arrangement::Minimize => WindowCommand::Minimize,
        Arrangement::Maximize => WindowCommand::Maximize,
        Arrangement::Restore => WindowCommand::Restore,
        Arrangement::Close => WindowCommand::Close,
    };
    let (_, outcome) = command_window(context, window, request)?;
    Ok(Deed::Arrange { command, window: context.title(window) }.with(outcome))
}

/// Moves or resizes a window. What is not given stays as it is.
pub fn resize(
    context: &CallContext,
    name: Option<&str>,
    origin: Option<Point>,
    size: Option<(i32, i32)>,
) -> Result<Report> {
    let windows = every_window(context, name)?;
    let window = one(context, &windows, name)?;
    if window.state != WindowState::Normal {
        let (title, state) = (context.title(window), state_name(window.state).to_lowercase());
        let message = format!("{title} is {state}; use Window mode=restore first");
        return Err(Code::InvalidArgument.because(message));
    }
    let origin = origin.unwrap_or(window.bounds.origin());
    let (width, height) = size.unwrap_or((window.bounds.width(), window.bounds.height()));
    if ![width, height].iter().all(|side| (1..=SIDE_LIMIT).contains(side)) {
        let message = format!("`window_size` is [width, height], each from 1 to {SIDE_LIMIT}");
        return Err(Code::InvalidArgument.because(message));
    }
    let bounds = Rect::sized(origin.x, origin.y, width, height);
    if !context.backend.screen.areas()?.iter().any(|area| area.touches(bounds)) {
        let message = format!("`window_loc` {origin} would put the window on no display");
        return Err(Code::InvalidArgument.because(message));
    }
    let (bounds, outcome) = command_window(context, window, WindowCommand::Place(bounds))?;
    Ok(Deed::Resize { window: context.title(window), bounds }.with(outcome))
}

/// Focuses the window that `name` fits, even if it is misspelt. Of one app's windows, it takes the
/// one that was used last.
pub fn switch(context: &CallContext, name: &str) -> Result<Report> {
    let windows = every_window(context, Some(name))?;
    let likeness_of = |window: &&Window| {
        likeness(name, &window.title).max(likeness(name, &window.app.executable))
    };
    let alike = (windows.iter().rev())
        .filter(|window| is_app_window(window) && likeness_of(window) >= LEAST_LIKENESS)
        .max_by(|a, b| likeness_of(a).total_cmp(&likeness_of(b)));
    let fits = match (matching(context, &windows, name), alike) {
        (Err(error), Some(window)) if error.code == Code::NotFound => vec![window],
        (fits, _) => fits?,
    };
    if fits.iter().any(|window| window.app.executable != fits[0].app.executable) {
        return Err(ambiguous(context, name, &fits));
    }
    let (_, outcome) = command_window(context, fits[0], WindowCommand::Focus)?;
    let was_minimized = fits[0].state == WindowState::Minimized;
    Ok(Deed::Switch { window: context.title(fits[0]), was_minimized }.with(outcome))
}

/// The windows of this virtual desktop, or of all of them if `name` is on another.
pub(super) fn every_window(context: &CallContext, name: Option<&str>) -> Result<Vec<Window>> {
    let windows = context.windows()?;
    if name.is_none_or(|name| !lacks_window(&best_fits(&windows, name))) {
        return Ok(windows);
    }
    let mut all = context.backend.windows.list_all()?;
    all.retain(|window| window.state != WindowState::Hidden);
    Ok(all)
}

/// The window's bounds afterwards, and the outcome.
fn command_window(
    context: &CallContext,
    window: &Window,
    command: WindowCommand,
) -> Result<(Rect, Outcome)> {
    let target = InputTarget::new(context, window)?;
    let tracker = Tracker::of_windows(context, Some(window), Input::Keys)?;
    let current = |windows: &[Window]| windows.iter().find(|now| now.id == window.id).cloned();
    let took_effect = if command == WindowCommand::Focus {
        bring_forward(context, window)?;
        true
    } else {
        target.command(command)?;
        let mut obeyed = false;
        context.until(context.settings.reaction_timeout(), || {
            let windows = context.backend.windows.list()?;
            obeyed = obeys(current(&windows).as_ref(), command);
            let asks_first = windows.iter().any(|now| is_app_window(now) && tracker.is_new(now));
            Ok(obeyed || command == WindowCommand::Close && asks_first)
        })?;
        obeyed
    };
    let bounds = current(&context.backend.windows.list()?).map_or(window.bounds, |now| now.bounds);
    let doubt = match command {
        WindowCommand::Close => Doubt::StillOpen,
        WindowCommand::Place(_) => Doubt::OtherBounds(bounds),
        _ => Doubt::NoChange,
    };
    Ok((bounds, tracker.report(Effect::confirmed_if(took_effect, doubt))?))
}

fn obeys(window: Option<&Window>, command: WindowCommand) -> bool {
    let Some(window) = window else { return command == WindowCommand::Close };
    match command {
        WindowCommand::Focus => window.focused,
        WindowCommand::Place(bounds) => window.bounds == bounds,
        WindowCommand::Minimize => window.state == WindowState::Minimized,
        WindowCommand::Maximize => window.state == WindowState::Maximized,
        WindowCommand::Restore => window.state == WindowState::Normal,
        WindowCommand::Close => false,
    }
}
