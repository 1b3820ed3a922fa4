//! Focusing, moving, resizing and closing windows.

use desktop::{Code, Point, Rect, Result, Window, WindowCommand, WindowKind, WindowState};

use super::search::{ambiguous, best_fits, family, matching, one};
use super::{is_app_window, state_name, title};
use crate::Operator;
use crate::action::{Effect, Outcome, Watch};
use crate::text::likeness;

/// How alike a title has to be for [`switch`] to take it.
const LEAST_LIKENESS: f64 = 0.85;

/// The longest side of a window, which is what 16-bit coordinates allow.
const SIDE_LIMIT: i32 = 32_767;

/// A window that was asked to change.
#[derive(Clone, Debug)]
pub struct Arranged {
    /// The window as it was.
    pub before: Window,
    /// Its bounds now.
    pub bounds: Rect,
    /// What came of it.
    pub outcome: Outcome,
}

/// Gives `command` to the window called `name`, or to the focused one.
pub fn arrange(
    operator: &Operator,
    name: Option<&str>,
    command: WindowCommand,
) -> Result<Arranged> {
    let windows = every_window(operator, name)?;
    command_window(operator, one(operator, &windows, name)?, command)
}

/// Moves or resizes a window. What is not given stays as it is.
pub fn resize(
    operator: &Operator,
    name: Option<&str>,
    origin: Option<Point>,
    size: Option<(i32, i32)>,
) -> Result<Arranged> {
    let windows = every_window(operator, name)?;
    let window = one(operator, &windows, name)?;
    if window.state != WindowState::Normal {
        let (title, state) = (title(operator, window), state_name(window.state).to_lowercase());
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
    if !operator.backend.screen.areas()?.iter().any(|area| area.touches(bounds)) {
        let message = format!("`window_loc` {origin} would put the window on no display");
        return Err(Code::InvalidArgument.because(message));
    }
    command_window(operator, window, WindowCommand::Place(bounds))
}

/// Focuses the window that `name` fits, even if it is misspelt. Of one app's windows, it takes the
/// one that was used last.
pub fn switch(operator: &Operator, name: &str) -> Result<Arranged> {
    let windows = every_window(operator, Some(name))?;
    let likeness_of = |window: &&Window| {
        likeness(name, &window.title).max(likeness(name, &window.app.executable))
    };
    let alike = (windows.iter().rev())
        .filter(|window| is_app_window(window) && likeness_of(window) >= LEAST_LIKENESS)
        .max_by(|a, b| likeness_of(a).total_cmp(&likeness_of(b)));
    let fits = match (matching(operator, &windows, name), alike) {
        (Err(error), Some(window)) if error.code == Code::NotFound => vec![window],
        (fits, _) => fits?,
    };
    if fits.iter().any(|window| window.app.executable != fits[0].app.executable) {
        return Err(ambiguous(operator, name, &fits));
    }
    command_window(operator, fits[0], WindowCommand::Focus)
}

/// The windows of this virtual desktop, or of all of them if `name` is on another.
fn every_window(operator: &Operator, name: Option<&str>) -> Result<Vec<Window>> {
    let windows = operator.windows()?;
    if name.is_none_or(|name| !best_fits(&windows, name).is_empty()) {
        return Ok(windows);
    }
    let mut all = operator.backend.windows.list_all()?;
    all.retain(|window| window.state != WindowState::Hidden);
    Ok(all)
}

fn command_window(
    operator: &Operator,
    window: &Window,
    command: WindowCommand,
) -> Result<Arranged> {
    operator.aim_input_at(window)?;
    let watch = Watch::windows_only(operator)?;
    let current = |windows: &[Window]| windows.iter().find(|now| now.id == window.id).cloned();
    let took_effect = if command == WindowCommand::Focus {
        bring_forward(operator, window)?;
        true
    } else {
        operator.backend.windows.command(window.id, command)?;
        let mut obeyed = false;
        operator.until(operator.settings.reaction(), || {
            let windows = operator.backend.windows.list()?;
            obeyed = obeys(current(&windows).as_ref(), command);
            let asks_first = windows.iter().any(|now| is_app_window(now) && watch.is_new(now));
            Ok(obeyed || command == WindowCommand::Close && asks_first)
        })?;
        obeyed
    };
    let bounds = current(&operator.backend.windows.list()?).map_or(window.bounds, |now| now.bounds);
    let effect = match command {
        _ if took_effect => Effect::Confirmed,
        WindowCommand::Close => Effect::doubt("The window is still open."),
        WindowCommand::Place(_) => Effect::doubt(format!("The app chose the bounds {bounds}.")),
        _ => Effect::Sent(None),
    };
    Ok(Arranged { before: window.clone(), bounds, outcome: watch.report(operator, effect)? })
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

/// Makes sure that keys go to `window`, or to a dialog that blocks it, and returns which.
pub(crate) fn bring_forward(operator: &Operator, window: &Window) -> Result<Window> {
    let holder = || {
        let windows = operator.backend.windows.list()?;
        let Some(now) = windows.iter().find(|now| now.id == window.id) else { return Ok(None) };
        // An open menu has the keys while its app's window keeps the foreground.
        let stands_in = |focused: &&Window| match now.kind {
            WindowKind::Popup => focused.app.pid == now.app.pid,
            _ => !now.enabled && family(&windows, &[now]).contains(focused),
        };
        let focused = windows.iter().find(|other| other.focused && other.state.is_shown());
        Ok(focused.filter(|focused| focused.id == now.id || stands_in(focused)).cloned())
    };
    if let Some(holder) = holder()? {
        return Ok(holder);
    }
    operator.permit.check()?;
    operator.backend.windows.command(window.id, WindowCommand::Focus)?;
    operator.poll(operator.settings.reaction(), holder)?.ok_or_else(|| {
        Code::NotForeground.because(format!(
            "{} did not come to the front, so no key was sent; close any open menu, or use \
             `background`",
            title(operator, window)
        ))
    })
}
