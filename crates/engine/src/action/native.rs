//! Native windows' text and window messages, for apps whose tree falls short.

use desktop::{Code, Message, Result, WindowId};

use super::{Effect, Outcome, Watch};
use crate::CallContext;
use crate::locate::window::native;
use crate::text::{quoted, with_line_feeds};

/// Replaces the text of a top-level or child window, and reads it back.
pub fn set_text(
    context: &CallContext,
    name: Option<&str>,
    text: &str,
) -> Result<(WindowId, Outcome)> {
    let (id, top_level) = native(context, name)?;
    context.authorize_input(&top_level)?;
    let (watch, windows) = (Watch::window(context, Some(&top_level))?, &context.backend.windows);
    windows.set_text(id, text, context.deadline())?;
    let read_back = windows.text(id, context.deadline());
    context.trace.text_goes_to(read_back.is_ok());
    let effect = match read_back {
        Ok(now) if with_line_feeds(&now) == with_line_feeds(text) => Effect::Confirmed,
        Ok(now) => Effect::doubt(format!("It reads {}.", quoted(&now))),
        Err(_) => Effect::Sent(None),
    };
    Ok((id, watch.report(context, effect)?))
}

/// Delivers a message to a top-level or child window, and returns the answer to one that was sent.
pub fn message(
    context: &CallContext,
    name: Option<&str>,
    message: Message,
) -> Result<(Option<i64>, Outcome)> {
    let (id, top_level) = native(context, name)?;
    context.authorize_input(&top_level)?;
    let watch = Watch::window(context, Some(&top_level))?;
    match context.backend.windows.message(id, message, context.deadline()) {
        Ok(answer) => Ok((answer, watch.settle(context)?)),
        Err(error) if error.code == Code::Unresponsive => {
            Ok((None, watch.report(context, Effect::unknown())?))
        }
        Err(error) => Err(error),
    }
}
