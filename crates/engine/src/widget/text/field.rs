//! Reading a field back, to learn what typing did to it.

use desktop::{Code, Key, Result, States};

use crate::CallContext;
use crate::input::Keyboard;
use crate::locate::Found;
use crate::model::outcome::{Doubt, Effect, mismatch};
use crate::model::readback::{Fit, fit, is_calculation, is_completion};
use crate::reader::Reader;
use crate::text::{shortened, with_line_feeds};
use crate::watch::Waited;
use crate::widget::control::{PAGE_STEADY_TIME, still_busy};

/// A field whose text can be read, and what it held before the keys.
#[derive(Clone)]
pub(super) struct Field {
    pub found: Found,
    pub before: String,
    /// Its text when it was last read.
    pub latest: String,
    /// Whether nothing of `before` should stay.
    is_replaced: bool,
    /// What went into the fields before it, for a code that has a box for each part.
    earlier_parts: String,
    /// Whether it opened as typing began, like the editor of a cell.
    is_editor: bool,
}

enum Verdict {
    Fits(Fit),
    /// The app has added to the text, and the addition has to go.
    Completed,
    Gone,
}

impl Field {
    /// `None` for what is no field, keeps its text to itself, or has too much of it.
    pub fn read(context: &CallContext, found: &Found) -> Option<Self> {
        let element = &found.element;
        let holds_text = element.is_field() && !element.node.is(States::TERMINAL)
            || element.is_cell() && element.node.can(desktop::Abilities::SET_VALUE);
        let text = holds_text.then(|| context.reader.contents(element))??;
        (!Reader::is_cut(&text)).then(|| Self {
            found: found.clone(),
            latest: text.clone(),
            before: text,
            is_replaced: false,
            earlier_parts: String::new(),
            is_editor: false,
        })
    }

    pub fn replacing(self, is_replaced: bool) -> Self {
        Self { is_replaced, ..self }
    }

    /// The same, for a field that opened to take keys which were already on their way.
    pub fn into_editor(self) -> Self {
        Self { is_editor: true, ..self.replacing(true) }
    }

    /// Goes on in the `next` box.
    pub fn continue_in(&mut self, context: &CallContext, next: Found) {
        self.refresh(context);
        self.earlier_parts += &std::mem::take(&mut self.latest);
        self.found = next;
        self.refresh(context);
    }

    /// Reads it again, and says whether it has changed. `None` if it cannot be read.
    pub fn refresh(&mut self, context: &CallContext) -> Option<bool> {
        let now = context.reader.contents(&self.found.element)?;
        Some(std::mem::replace(&mut self.latest, now) != self.latest)
    }

    /// Reads it again, and says whether it shows any sign of `typed`.
    pub fn has_reacted(&mut self, context: &CallContext, typed: &str) -> bool {
        self.refresh(context).is_none() || self.latest != self.before || self.fit(typed).is_some()
    }

    fn text(&self) -> String {
        with_line_feeds(&format!("{}{}", self.earlier_parts, self.latest))
    }

    fn fit(&self, typed: &str) -> Option<Fit> {
        let (before, now) = (
            if self.is_replaced { String::new() } else { with_line_feeds(&self.before) },
            self.text(),
        );
        // Text that was there already proves nothing, unless it was selected and typed over.
        let is_new = self.is_replaced || now != before || before.trim_end() == typed;
        let has_one_more = || {
            !typed.trim().is_empty() && now.matches(typed).count() > before.matches(typed).count()
        };
        let is_amid_other_news = self.found.element.node.is(States::MULTILINE)
            && !self.is_replaced
            && !self.is_editor
            && has_one_more();
        is_amid_other_news
            .then_some(Fit::Exact)
            .or_else(|| fit(&before, typed, &now).filter(|_| is_new))
    }

    fn look(&mut self, context: &CallContext, typed: &str) -> Option<Verdict> {
        if self.refresh(context).is_none() {
            let is_gone = self.found.again(context).is_err_and(|error| error.code == Code::Stale);
            return is_gone.then(|| self.fit(typed).map_or(Verdict::Gone, Verdict::Fits));
        }
        let now = self.text();
        let tail = now.get(typed.len()..).filter(|_| is_completion(typed, &now));
        let is_offered = |tail: &str| {
            self.is_editor
                || context
                    .reader
                    .selection(&self.found.element)
                    .is_some_and(|selected| selected == tail)
        };
        match self.fit(typed) {
            Some(Fit::Exact) => Some(Verdict::Fits(Fit::Exact)),
            _ if tail.is_some_and(is_offered) => Some(Verdict::Completed),
            fit => fit.map(Verdict::Fits),
        }
    }

    /// Waits until the field holds `typed`. With a `keyboard`, an offered completion is turned down.
    pub fn confirm(
        mut self,
        context: &CallContext,
        typed: &str,
        mut keyboard: Option<&Keyboard>,
    ) -> Result<Effect> {
        let (element, app) = (self.found.element.clone(), self.found.window.app.clone());
        let (settings, is_multiline) = (context.settings, element.node.is(States::MULTILINE));
        let is_display = !element.node.is(States::EDITABLE) || is_calculation(typed);
        if is_display
            && self.refresh(context).is_some()
            && self.fit(typed).is_none()
            && self.latest != self.before
        {
            return Ok(Effect::Sent(Doubt::Consumed));
        }
        // A console or a code editor takes keys through a text area that never shows them.
        if (is_multiline || is_display)
            && !self.is_editor
            && !context.until(settings.short_timeout(), || Ok(self.has_reacted(context, typed)))?
        {
            return Ok(Effect::Sent(Doubt::Consumed));
        }
        let (mut seen, mut changed_at) = (self.latest.clone(), context.now());
        loop {
            let waited = context.waiter.wait_on(&app, [settings.app_timeout; 2], || {
                let mut verdict = self.look(context, typed);
                if element.in_page && matches!(verdict, Some(Verdict::Fits(_))) {
                    context.waiter.pause(PAGE_STEADY_TIME)?;
                    verdict = self.look(context, typed);
                }
                if seen != self.latest {
                    (seen, changed_at) = (self.latest.clone(), context.now());
                }
                Ok(verdict
                    .filter(|verdict| keyboard.is_some() || !matches!(verdict, Verdict::Completed)))
            })?;
            let is_changing = context.now() - changed_at < settings.reaction_timeout();
            return match waited {
                Waited::Answered(Verdict::Completed) => {
                    keyboard.take().map_or(Ok(()), |keyboard| keyboard.tap(&[Key::Delete]))?;
                    continue;
                }
                Waited::Answered(Verdict::Fits(Fit::Exact)) => Ok(Effect::CONFIRMED),
                Waited::Answered(Verdict::Fits(Fit::Formatted)) => {
                    Ok(Effect::Confirmed { formatted: Some(shortened(&self.text())) })
                }
                Waited::Answered(Verdict::Gone) => Ok(Effect::Sent(Doubt::Gone)),
                _ if is_display => Ok(Effect::Sent(Doubt::Consumed)),
                _ if is_changing && is_multiline => Ok(Effect::Sent(Doubt::Changing)),
                Waited::Idle if !is_changing => {
                    Err(mismatch(&element.title(), typed, &self.text()))
                }
                Waited::Idle | Waited::Busy => Err(still_busy(&element, typed, &self.text())),
            };
        }
    }
}
