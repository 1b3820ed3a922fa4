//! Finds an element even where its list has not drawn it, or its frame is not published yet.

use desktop::{Result, States};

use super::pager::Pager;
use crate::context::InputTarget;
use crate::input;
use crate::locate::{self, Found, Need, Undrawn};
use crate::{By, CallContext, Locator};

/// The element to act on. A list that was scrolled to it stays there.
pub(crate) fn element(context: &CallContext, locator: &Locator, need: Need) -> Result<Found> {
    locate::element_or(context, locator, need, |place| reveal(context, place, &mut Vec::new()))
}

/// Like [`element`], where a point means the control at it, and a window the one with its focus.
pub(crate) fn control(context: &CallContext, locator: &Locator) -> Result<Found> {
    match locator.by {
        Some(By::Label(_) | By::Target(_)) => element(context, locator, Need::Enabled),
        _ => locate::control(context, locator),
    }
}

/// What `read` makes of an element. A list that was scrolled to it is put back.
pub(crate) fn read<T>(
    context: &CallContext,
    locator: &Locator,
    read: impl FnOnce(&Found) -> Result<T>,
) -> Result<T> {
    let mut scrolled = Vec::new();
    let found = locate::element_or(context, locator, Need::Present, |place| {
        reveal(context, place, &mut scrolled)
    });
    let result = found.and_then(|found| read(&found));
    scrolled.iter_mut().for_each(Pager::put_back);
    result
}

fn reveal<'a>(
    context: &'a CallContext,
    place: &Undrawn,
    scrolled: &mut Vec<Pager<'a>>,
) -> Result<bool> {
    let Undrawn { holder, target, .. } = place;
    if !holder.element.is_collection() {
        return if context.may_change() { publish(context, holder.clone()) } else { Ok(false) };
    }
    if !context.may_scroll() {
        return Ok(false);
    }
    let mut pager = Pager::new(context, holder.clone())?;
    let found =
        pager.seek_or_put_back(target.clue(), |view| target.select(view, |_| true).pop())?;
    scrolled.extend(found.map(|_| pager));
    Ok(true)
}

/// Brings a frame into view, and waits for its page. One that has none by then is empty.
fn publish(context: &CallContext, mut frame: Found) -> Result<bool> {
    if frame.lineage().next().is_none()
        && input::scroll_into_view(&InputTarget::new(context, &frame.window)?, &mut frame)?
    {
        context.until(context.settings.app_timeout, || {
            Ok(!frame.again(context)?.node.is(States::PARTIAL))
        })?;
    }
    Ok(true)
}
