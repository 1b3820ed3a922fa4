//! How long to go on watching after an input.

use std::time::Duration;

use desktop::{Result, Role, States, WindowKind};

use super::{Input, Tracker, Watch};
use crate::model::facts::{Slot, slots};
use crate::model::view::Element;
use crate::model::window::is_app_window;
use crate::watch::Waited;
use crate::widget::PAGE_STEADY_TIME;

/// How long after taking input a native app may be in showing any sign of it.
const NATIVE_LAG: Duration = Duration::from_millis(15);

/// Some dialogs ignore input for a while after they open, against clicks meant for what was there.
const DIALOG_GUARD_TIME: Duration = Duration::from_millis(1_500);

/// The longest that a window is watched after its app has taken the input.
const WATCH_LIMIT: Duration = Duration::from_secs(4);

impl Tracker<'_> {
    pub(super) fn watch(&self, watch: &mut Watch, awaits_reaction: bool) -> Result<()> {
        let context = self.context;
        let look = |watch: &mut Watch| Ok(self.take_in(watch, self.look()?).then_some(()));
        let mut may_be_busy = awaits_reaction && self.is_in_page();
        loop {
            while let Some(left) = self.time_left(watch, awaits_reaction) {
                context.wait(left, || look(watch))?;
            }
            // A page with no news may still be running the script that the input started.
            let Some(window) = self
                .window
                .as_ref()
                .filter(|_| std::mem::take(&mut may_be_busy) && !watch.evidence.is_sure())
            else {
                return Ok(());
            };
            let bounds = [Duration::ZERO, context.settings.reaction_timeout()];
            if context.waiter.wait_on(&window.app, bounds, || look(watch))? != Waited::Answered(())
            {
                return Ok(());
            }
        }
    }

    /// How much longer to watch if nothing else happens.
    fn time_left(&self, watch: &Watch, awaits_reaction: bool) -> Option<Duration> {
        let (settings, now) = (self.context.settings, self.context.now());
        let is_in_page = self.is_in_page();
        let lags = is_in_page
            || self
                .view()
                .is_some_and(|view| view.elements.iter().any(|it| it.node.is(States::LAGS)));
        // The desktop's own keys are answered by another process.
        let lag =
            if lags || self.input == Input::System { settings.short_timeout() } else { NATIVE_LAG };
        let steady_time = if lags { PAGE_STEADY_TIME } else { Duration::ZERO };
        let is_restless =
            watch.first_news.is_some_and(|first| now - first >= settings.short_timeout());
        let ends = [
            self.awaits_sequel(watch, awaits_reaction)
                .then(|| watch.started + settings.reaction_timeout()),
            (awaits_reaction && !watch.evidence.is_sure()).then(|| watch.started + lag),
            watch.last_news.filter(|_| !is_restless).map(|last| last + steady_time),
        ];
        let end = ends
            .into_iter()
            .flatten()
            .filter(|end| *end > now)
            .chain(watch.evidence.next_decision())
            .min();
        let needs_second_look = !watch.is_steady && !is_restless;
        let left = end
            .map(|end| end.saturating_duration_since(now))
            .or(needs_second_look.then_some(Duration::ZERO));
        left.filter(|_| now - watch.started < WATCH_LIMIT)
    }

    /// Whether there are signs that more is to come: a dialog, its closing, or suggestions.
    fn awaits_sequel(&self, watch: &Watch, awaits_reaction: bool) -> bool {
        let (Some(window), now) = (&self.window, &watch.scene.windows) else { return false };
        let is_blocked =
            window.enabled && now.iter().any(|now| now.id == window.id && !now.enabled);
        let has_opened = now.iter().any(|now| self.is_new(now) && is_app_window(now));
        let is_promised = awaits_reaction
            && self.input == Input::Press
            && self.subject.as_ref().is_some_and(|found| promises_a_dialog(&found.element));
        let has_popup = now.iter().any(|now| self.is_new(now));
        (is_promised && !(self.is_in_page() && watch.has_additions) || is_blocked) && !has_opened
            || awaits_reaction && self.answered_dialog().is_some() && !watch.evidence.is_sure()
            || self.input == Input::Query && !watch.has_additions && !has_popup
    }

    /// The dialog that the input answers: the window itself, or the slot of one inside it.
    fn answered_dialog(&self) -> Option<Option<Slot>> {
        let is_button =
            self.subject.as_ref().is_some_and(|found| found.element.node.role == Role::Button);
        if self.input != Input::Answer && !(self.input == Input::Press && is_button) {
            return None;
        }
        let inner = self.view().zip(self.subject.as_ref()).and_then(|(view, found)| {
            let dialog = view
                .lineage(&found.element.node.key)
                .find(|over| over.node.role == Role::Dialog)?;
            slots(view, view.position(&dialog.node.key).filter(|&at| at > 0)?).next()
        });
        let is_dialog =
            self.window.as_ref().is_some_and(|window| window.kind == WindowKind::Dialog);
        (inner.is_some() || is_dialog).then_some(inner)
    }

    pub(super) fn answers_new_dialog(&self) -> bool {
        let (Some(window), Some(slot), Some(_)) =
            (&self.window, self.answered_dialog(), self.view())
        else {
            return false;
        };
        let absent_at = self.context.reader.history.lock().absent_at(window.id, slot.as_ref());
        let waited = self.context.settings.reaction_timeout();
        absent_at.is_some_and(|time| self.context.now() - time < DIALOG_GUARD_TIME + waited)
    }

    fn is_in_page(&self) -> bool {
        self.view().is_some_and(|view| view.has_page())
    }
}

/// By convention, a command that asks something first ends in an ellipsis.
fn promises_a_dialog(element: &Element) -> bool {
    !element.is_field() && (element.name.ends_with('…') || element.name.ends_with("..."))
}
