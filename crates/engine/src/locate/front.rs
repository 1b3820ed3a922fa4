//! Which window a call means when it names none.
//!
//! That is the focused one, unless the person has moved the focus since the agent last looked, as
//! they do to approve a call. Then it is still the window that the agent was in.

use desktop::{Code, Result, Window};

use crate::CallContext;
use crate::model::window::family;

pub(crate) fn front<'w>(
    context: &CallContext,
    windows: &'w [Window],
) -> Result<Option<&'w Window>> {
    let focused = windows.iter().find(|window| window.focused);
    if !has_person_acted(context) {
        return Ok(focused);
    }
    let last = context.last.lock().window;
    let own = windows.iter().find(|window| Some(window.id) == last);
    let own = match (own, focused) {
        (Some(own), Some(focused)) if family(windows, &[own]).contains(&focused) => {
            return Ok(Some(focused));
        }
        (Some(own), _) if own.state.is_shown() => return Ok(Some(own)),
        (Some(own), _) => format!("{} is minimized", context.title(own)),
        (None, _) if last.is_some() => "the window that you worked in has gone".to_owned(),
        (None, Some(focused)) if context.is_client(&focused.app) => {
            "you have looked at no other".to_owned()
        }
        (None, _) => return Ok(focused),
    };
    match focused {
        Some(focused) if context.may_change() => Err(Code::NotForeground.because(format!(
            "the person has focused {}, and {own}, so nothing was sent; give `window`",
            context.title(focused)
        ))),
        _ => Ok(focused),
    }
}

/// The window that a snapshot which names none shows first, and which the agent is in from now on.
/// The client's own window does not count when the person has only turned to it.
pub(crate) fn look<'w>(context: &CallContext, windows: &'w [Window]) -> Result<Option<&'w Window>> {
    let focused = windows.iter().find(|window| window.focused);
    if has_person_acted(context) && focused.is_some_and(|it| context.is_client(&it.app)) {
        return front(context, windows);
    }
    focused.inspect(|focused| adopt(context, focused));
    Ok(focused)
}

/// Notes that the agent has looked at `window` by name, or worked on it without the focus.
pub(crate) fn visit(context: &CallContext, window: &Window) {
    if window.focused && !context.is_client(&window.app) {
        adopt(context, window);
    } else {
        context.last.lock().window.get_or_insert(window.id);
    }
}

/// Notes that the agent knows `window` to have the focus.
pub(crate) fn adopt(context: &CallContext, window: &Window) {
    let mut last = context.last.lock();
    (last.window, last.person_presses) = (Some(window.id), context.person_presses());
}

pub(crate) fn has_person_acted(context: &CallContext) -> bool {
    context.last.lock().person_presses != context.person_presses()
}
