//! Giving a window the keys, and choosing the window for input that names none.

use desktop::{Code, Point, Result, Window, WindowCommand, WindowKind};

use crate::CallContext;
use crate::context::InputTarget;
use crate::locate::{self, front};
use crate::model::window::family;

/// Makes sure that keys go to `window`, or to a dialog that blocks it, and returns which.
pub(crate) fn bring_forward<'a>(
    context: &'a CallContext,
    window: &Window,
) -> Result<InputTarget<'a>> {
    let target = InputTarget::new(context, window)?;
    let holder = || {
        let windows = context.reader.windows()?;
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
        front::adopt(context, &holder);
        return InputTarget::new(context, &holder);
    }
    target.command(WindowCommand::Focus)?;
    let holder = context.wait(context.settings.reaction_timeout(), holder)?.ok_or_else(|| {
        Code::NotForeground.because(format!(
            "{} did not come to the front, so no key was sent; close any open menu, or use \
             `background`",
            context.title(window)
        ))
    })?;
    front::adopt(context, &holder);
    let target = InputTarget::new(context, &holder)?;
    target.await_input_taken()?;
    Ok(target)
}

/// Where keys go that name the window `name`, or none.
pub(crate) fn keys_target<'a>(
    context: &'a CallContext,
    name: Option<&str>,
) -> Result<InputTarget<'a>> {
    let windows = context.windows()?;
    let window = match name {
        Some(_) => Some(locate::window::one(context, &windows, name)?),
        None => front::front(context, &windows)?.filter(|front| !front.focused),
    };
    window.map_or_else(|| InputTarget::foreground(context), |window| bring_forward(context, window))
}

/// Where a click at `point` goes, once the window that is meant is on top there. That is the one
/// called `name`, or the agent's own if the person has brought another over it.
pub(crate) fn point_target<'a>(
    context: &'a CallContext,
    point: Point,
    name: Option<&str>,
) -> Result<InputTarget<'a>> {
    let windows = context.windows()?;
    let on_top = context.backend.windows.at(point)?;
    let is_focused = windows.iter().any(|window| window.focused && Some(window.id) == on_top);
    let meant = match name {
        Some(_) => Some(locate::window::one(context, &windows, name)?),
        None if is_focused => front::front(context, &windows)?,
        None => None,
    };
    let is_on_top = |meant: &Window| {
        let (windows, on_top) = (context.reader.windows()?, context.backend.windows.at(point)?);
        Ok(family(&windows, &[meant]).iter().any(|window| Some(window.id) == on_top))
    };
    if let Some(meant) = meant
        && !is_on_top(meant)?
    {
        let holds_point =
            family(&windows, &[meant]).iter().any(|window| window.bounds.contains(point));
        if holds_point {
            bring_forward(context, meant)?;
        }
        if !holds_point || !context.until(context.settings.short_timeout(), || is_on_top(meant))? {
            let other = InputTarget::at(context, point)?;
            let other =
                other.window().map_or("the desktop".into(), |it| context.title(it).to_string());
            return Err(Code::NotForeground.because(format!(
                "{other} is at {point}, and not {}, so nothing was sent; take a new Snapshot",
                context.title(meant)
            )));
        }
    }
    InputTarget::at(context, point)
}
