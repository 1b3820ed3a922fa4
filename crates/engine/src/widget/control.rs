//! One element that is being operated: the ways to act on it, and the wait for the result.

use std::time::Duration;

use desktop::{Action, Button, Code, Details, Error, Point, Result, Role, States};

use crate::CallContext;
use crate::context::InputTarget;
use crate::input::{self, Aim, Keyboard, Pointer, bring_forward};
use crate::locate::Found;
use crate::model::outcome::{Doubt, Effect, mismatch};
use crate::model::view::Element;
use crate::watch::Waited;

/// How long a page has to be still. It publishes its tree in batches, and its script may undo a
/// change a moment after it shows.
pub(crate) const PAGE_STEADY_TIME: Duration = Duration::from_millis(30);

pub(crate) struct Control<'a> {
    pub target: InputTarget<'a>,
    pub found: Found,
    /// Whether the pointer, the keyboard and the focus have to be left alone.
    pub background: bool,
}

/// What a reading says about the state that was asked for.
pub(super) enum Seen {
    Wanted,
    /// This instead.
    Other(String),
    /// This, which may be the control's way to show it.
    Unclear(String),
    /// The control does not tell.
    Nothing,
}

impl Seen {
    pub fn compare(is_wanted: bool, state: impl Into<String>) -> Self {
        if is_wanted { Self::Wanted } else { Self::Other(state.into()) }
    }
}

impl<'a> Control<'a> {
    pub fn new(context: &'a CallContext, found: Found, background: bool) -> Result<Self> {
        Ok(Self { target: InputTarget::new(context, &found.window)?, found, background })
    }

    pub fn context(&self) -> &'a CallContext<'a> {
        self.target.context
    }

    pub fn element(&self) -> &Element {
        &self.found.element
    }

    /// Asks it to do `action` by itself.
    pub fn perform(&self, action: &Action) -> Result<()> {
        let accessibility = &self.context().backend.accessibility;
        if self.background && !accessibility.acts_in_background(&self.element().id(), action) {
            return Err(self.needs_foreground());
        }
        self.target.perform(self.element(), action)
    }

    /// Like [`Self::perform`], and says whether it has an interface for `action`.
    pub fn try_perform(&self, action: &Action) -> Result<bool> {
        match self.perform(action) {
            Err(error) if error.code == Code::Unsupported => Ok(false),
            done => done.map(|()| true),
        }
    }

    /// Does `action`, or clicks where it has no interface for that.
    pub fn perform_or_click(&mut self, action: &Action) -> Result<()> {
        if self.background {
            return self.perform(action);
        }
        let is_click = matches!(action, Action::Press | Action::Select);
        if is_click
            && self.element().node.is(States::CLICK_FIRST)
            && self.element().visible.is_some()
        {
            return self.click_or_press();
        }
        if !self.try_perform(action)? {
            self.click()?.point()?;
        }
        Ok(())
    }

    /// Finds a point to click, and waits until a click there would not join the last one.
    pub fn aim(&mut self) -> Result<Aim> {
        let context = self.context();
        let is_button = matches!(self.element().node.role, Role::Button | Role::CheckBox);
        let aim = input::aim(&self.target, &mut self.found)?;
        let wait = match aim {
            Aim::At(point) if !is_button => Pointer::double_click_wait(context, point),
            _ => Duration::ZERO,
        };
        if wait.is_zero() {
            return Ok(aim);
        }
        context.waiter.pause(wait)?;
        self.found.reread(context)?;
        input::aim(&self.target, &mut self.found)
    }

    /// Clicks it once with the primary button, if the pointer can get there.
    pub fn click(&mut self) -> Result<Aim> {
        let aim = self.aim()?;
        if let Aim::At(point) = aim {
            Pointer::new(&self.target)?.click(point, Button::Left, 1)?;
        }
        Ok(aim)
    }

    /// Clicks it, or has it press itself if the pointer cannot get there.
    pub fn click_or_press(&mut self) -> Result<()> {
        match self.click()? {
            Aim::OutOfReach(error) if !self.try_perform(&Action::Press)? => Err(error),
            _ => Ok(()),
        }
    }

    /// What only an action needs to know of it. An app that does not tell has nothing to add.
    pub fn details(&self) -> Details {
        let context = self.context();
        context
            .backend
            .accessibility
            .details(&self.element().id(), context.deadline())
            .unwrap_or_default()
    }

    /// Gives it the focus without a click. `None` if it is not seen to take it.
    pub(super) fn keyboard(&self) -> Result<Option<Keyboard<'a>>> {
        if self.background {
            return Err(self.needs_foreground());
        }
        let target = bring_forward(self.context(), &self.found.window)?;
        let has_focus = || self.found.has_keys(self.context());
        let has_taken_it =
            has_focus()? || self.try_perform(&Action::Focus)? && self.reacts(has_focus)?;
        has_taken_it.then(|| Keyboard::new(target)).transpose()
    }

    pub(super) fn refused_focus(&self) -> Error {
        let title = self.element().title();
        Code::NotForeground.because(format!("{title} did not take the focus, so no key was sent"))
    }

    /// Whether `condition` comes to hold before the app has nothing left to do. If it does not, the
    /// last input did nothing, and another route may be tried.
    pub(super) fn reacts(&self, mut condition: impl FnMut() -> Result<bool>) -> Result<bool> {
        let context = self.context();
        let bounds = [context.settings.short_timeout() * 2, context.settings.app_timeout];
        let waited = context
            .waiter
            .wait_on(&self.found.window.app, bounds, || Ok(condition()?.then_some(())))?;
        Ok(waited == Waited::Answered(()))
    }

    /// Where a reply says that it is. On Wayland, nothing has a known place.
    pub fn place(&self) -> Option<Point> {
        (!self.found.window.bounds.is_empty()).then(|| self.found.centre())
    }

    pub fn cannot(&self, what: &str) -> Error {
        Code::Unsupported.because(format!("{} {what}", self.element().title()))
    }

    pub fn needs_foreground(&self) -> Error {
        Code::Unsupported.because(format!(
            "this cannot be done to {} without the pointer, keyboard or focus; retry without \
             `background`",
            self.element().title()
        ))
    }

    /// Waits for `read` to see the state called `wanted`. It is a `MISMATCH` if the app comes to
    /// rest in another.
    pub(super) fn confirm(
        &self,
        wanted: &str,
        mut read: impl FnMut(&Element) -> Seen,
    ) -> Result<Effect> {
        self.confirm_by(wanted, || self.found.again(self.context()).map(|now| read(&now)))
    }

    /// The same, for a state that shows in more than the element.
    pub(super) fn confirm_by(
        &self,
        wanted: &str,
        mut look: impl FnMut() -> Result<Seen>,
    ) -> Result<Effect> {
        let (context, found) = (self.context(), &self.found);
        let mut saw = String::new();
        let timeout = context.settings.app_timeout;
        let waited = context.waiter.wait_on(&found.window.app, [timeout; 2], || {
            let mut seen = look()?;
            if matches!(seen, Seen::Wanted) && found.element.in_page {
                context.waiter.pause(PAGE_STEADY_TIME)?;
                seen = look().or_else(|error| {
                    if error.code == Code::Stale { Ok(Seen::Wanted) } else { Err(error) }
                })?;
            }
            Ok(match seen {
                Seen::Wanted => Some(Effect::CONFIRMED),
                Seen::Nothing => Some(Effect::Sent(Doubt::Unreadable)),
                Seen::Unclear(text) => Some(Effect::Sent(Doubt::ShownAs(text))),
                Seen::Other(state) => {
                    saw = state;
                    is_blocked(context, found)?.then_some(Effect::Sent(Doubt::Asks))
                }
            })
        });
        match waited {
            Ok(Waited::Answered(effect)) => Ok(effect),
            Ok(Waited::Idle) => Err(mismatch(&found.element.title(), wanted, &saw)),
            Ok(Waited::Busy) => Err(still_busy(&found.element, wanted, &saw)),
            Err(error) if error.code == Code::Stale => Ok(Effect::Sent(Doubt::Gone)),
            Err(error) => Err(error),
        }
    }
}

pub(super) fn is_blocked(context: &CallContext, found: &Found) -> Result<bool> {
    Ok(context.reader.windows()?.iter().any(|now| now.id == found.window.id && !now.enabled))
}

/// The state is not the wanted one yet, and the app may still be getting there.
pub(super) fn still_busy(element: &Element, wanted: &str, saw: &str) -> Error {
    let mut error = mismatch(&element.title(), wanted, saw);
    (error.code, error.message) =
        (Code::Timeout, format!("the app is still at work, and so far {}", error.message));
    error
}
