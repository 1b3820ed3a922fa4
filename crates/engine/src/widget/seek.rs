//! Finds an element even where its list has not drawn it, or its frame is not published yet.

use std::time::Instant;

use desktop::{Action, Result, States};

use super::pager::Pager;
use crate::context::InputTarget;
use crate::input;
use crate::locate::{self, Found, Need, Undrawn};
use crate::{By, CallContext, Locator};

/// The element to act on. What was scrolled to it stays there.
pub(crate) fn element(context: &CallContext, locator: &Locator, need: Need) -> Result<Found> {
    let mut seeker = Seeker::new(context);
    let found = locate::element_or(context, locator, need, |place| seeker.reveal(place));
    found.inspect_err(|_| seeker.put_back())
}

/// Like [`element`], where a point means the control at it, and a window the one with its focus.
pub(crate) fn control(context: &CallContext, locator: &Locator) -> Result<Found> {
    match locator.by {
        Some(By::Label(_) | By::Target(_)) => element(context, locator, Need::Enabled),
        _ => locate::control(context, locator),
    }
}

/// What `read` makes of an element. What was scrolled to it is put back.
pub(crate) fn read<T>(
    context: &CallContext,
    locator: &Locator,
    read: impl FnOnce(&Found) -> Result<T>,
) -> Result<T> {
    let mut seeker = Seeker::new(context);
    let found = locate::element_or(context, locator, Need::Present, |place| seeker.reveal(place));
    let result = found.and_then(|found| read(&found));
    seeker.put_back();
    result
}

struct Seeker<'a> {
    context: &'a CallContext<'a>,
    lists: Vec<Pager<'a>>,
    /// What was in the middle of the page before it was scrolled to a frame.
    home: Option<Found>,
    end: Instant,
}

impl<'a> Seeker<'a> {
    fn new(context: &'a CallContext<'a>) -> Self {
        Self {
            context,
            lists: Vec::new(),
            home: None,
            end: context.now() + context.scroll_timeout(),
        }
    }

    /// Has `place` draw the target if it holds it, and says whether all of it was seen.
    fn reveal(&mut self, Undrawn { holder, target, .. }: &Undrawn) -> Result<bool> {
        if !self.context.may_scroll() || self.context.now() > self.end {
            return Ok(false);
        }
        if !holder.element.is_collection() {
            return self.publish(holder.clone()).map(|()| true);
        }
        let mut pager = Pager::new(self.context, holder.clone())?;
        let found =
            pager.seek_or_put_back(target.clue(), |view| target.select(view, |_| true).pop())?;
        self.lists.extend(found.map(|_| pager));
        Ok(true)
    }

    /// Brings a frame into view, and waits for its page. One that has none by then is empty.
    fn publish(&mut self, mut frame: Found) -> Result<()> {
        let (context, is_in_view) = (self.context, frame.lineage().next().is_some());
        if is_in_view {
            return Ok(());
        }
        if let Some(view) = frame.view.as_ref().filter(|_| self.home.is_none()) {
            let shown: Vec<_> = view
                .elements
                .iter()
                .filter(|it| it.in_page && it.is_leaf && it.visible.is_some())
                .collect();
            self.home = shown
                .get(shown.len().saturating_sub(1) / 2)
                .map(|middle| Found::in_view(view, middle));
        }
        if input::scroll_into_view(&InputTarget::new(context, &frame.window)?, &mut frame)? {
            context.until(context.settings.app_timeout, || {
                Ok(!frame.again(context)?.node.is(States::PARTIAL))
            })?;
        }
        Ok(())
    }

    fn put_back(&mut self) {
        self.lists.iter_mut().for_each(Pager::put_back);
        if let Some(home) = &self.home {
            InputTarget::new(self.context, &home.window)
                .and_then(|it| it.perform(&home.element, &Action::ScrollIntoView))
                .ok();
        }
    }
}
