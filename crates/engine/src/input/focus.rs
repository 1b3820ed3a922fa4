//! Giving a window the keys.

use desktop::{Code, Result, Window, WindowCommand, WindowKind};

use crate::CallContext;
use crate::model::window::family;

/// Makes sure that keys go to `window`, or to a dialog that blocks it, and returns which.
pub(crate) fn bring_forward(context: &CallContext, window: &Window) -> Result<Window> {
    let holder = || {
        let windows = context.backend.windows.list()?;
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
    context.permit.check()?;
    context.backend.windows.command(window.id, WindowCommand::Focus)?;
    context.poll(context.settings.reaction_timeout(), holder)?.ok_or_else(|| {
        Code::NotForeground.because(format!(
            "{} did not come to the front, so no key was sent; close any open menu, or use \
             `background`",
            context.title(window)
        ))
    })
}
