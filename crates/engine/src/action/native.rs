//! Native windows' text and window messages, for apps whose tree falls short.

use desktop::{Delivery, Message, Result, Role};

use super::tracker::{Input, Tracker};
use crate::CallContext;
use crate::context::InputTarget;
use crate::locate::window::native;
use crate::model::outcome::{Doubt, Effect, mismatch, with_old_value};
use crate::model::readback::{Fit, fit};
use crate::model::report::{Deed, Report};
use crate::model::summary::ElementName;
use crate::text::{shortened, with_line_feeds};

/// Replaces the text of a top-level or child window, and reads it back.
pub fn set_text(context: &CallContext, name: Option<&str>, text: &str) -> Result<Report> {
    let (handle, top_level) = native(context, name)?;
    let target = InputTarget::new(context, &top_level)?;
    let tracker = Tracker::of_window(&target, Input::Keys)?;
    let read = || {
        context.backend.windows.text(handle, context.deadline()).map(|now| with_line_feeds(&now))
    };
    let was = read().unwrap_or_default();
    target.set_text(handle, text)?;
    let effect = match read().map(|now| (fit("", &with_line_feeds(text), &now), now)) {
        Ok((Some(Fit::Exact), _)) => Effect::CONFIRMED,
        Ok((Some(Fit::Formatted), now)) => Effect::Confirmed { formatted: Some(shortened(&now)) },
        Ok((None, now)) => {
            let window = ElementName { label: None, role: Role::Window, name: handle.to_string() };
            return Err(with_old_value(mismatch(&window, text, &now), &was));
        }
        Err(_) => Effect::Sent(Doubt::Unreadable),
    };
    context.trace.note_text(effect.is_confirmed());
    Ok(Deed::SetText { handle }.with(tracker.report(effect)?))
}

/// Delivers a message to a top-level or child window.
pub fn message(context: &CallContext, name: Option<&str>, message: Message) -> Result<Report> {
    let (handle, top_level) = native(context, name)?;
    let target = InputTarget::new(context, &top_level)?;
    let tracker = Tracker::of_window(&target, Input::Keys)?;
    let result = target.message(handle, message);
    let answer = result.as_ref().ok().copied().flatten();
    let deed =
        Deed::Message { message: message.id, posted: message.delivery == Delivery::Post, answer };
    Ok(deed.with(tracker.conclude(result.map(|_| None))?))
}
