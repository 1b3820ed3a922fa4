//! Follows a window across an action: waits for it to settle, and says whether the action worked.

use std::sync::Arc;
use std::time::{Duration, Instant};

use desktop::{Code, Result, Role, States, Window, WindowKind};

use super::changes::{self, Scene};
use crate::CallContext;
use crate::context::InputTarget;
use crate::locate::{self, Found, front};
use crate::model::change::{Difference, has_same_state};
use crate::model::evidence::{Cause, Evidence, Reading};
use crate::model::facts::{Slot, slots};
use crate::model::labels::Identity;
use crate::model::outcome::{Doubt, Effect, Outcome};
use crate::model::view::{Element, View};
use crate::model::window::{is_app_window, is_related};
use crate::watch::Waited;

/// How long after taking input a native app may be in showing any sign of it.
const NATIVE_LAG: Duration = Duration::from_millis(15);

/// A page publishes its tree in batches, so it has to be still for this long.
const PAGE_STEADY_TIME: Duration = Duration::from_millis(30);

/// Some dialogs ignore input for a while after they open, against clicks meant for what was there.
const DIALOG_GUARD_TIME: Duration = Duration::from_millis(1_500);

/// The longest that a window is watched after its app has taken the input.
const WATCH_LIMIT: Duration = Duration::from_secs(4);

/// The kind of input, which decides what counts as its doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Input {
    /// A click or a press. Taking the focus is all that a dead button does too.
    Press,
    Keys,
    /// Enter, Escape or a mnemonic, which answer a dialog.
    Answer,
    /// Keys that the desktop takes for itself, and a launch. Any app's windows may answer.
    System,
    /// The wheel or a drag, which show in things moving.
    Movement,
    /// Typing into a box that may offer suggestions.
    Query,
}

pub(super) struct Tracker<'a> {
    context: &'a CallContext<'a>,
    window: Option<Window>,
    subject: Option<Found>,
    input: Input,
    /// What changes are listed against, and what the last input is judged against.
    first: Scene,
    armed: Scene,
}

/// What has been seen since the input.
struct Watch {
    scene: Scene,
    evidence: Evidence,
    started: Instant,
    first_news: Option<Instant>,
    last_news: Option<Instant>,
    /// Whether the last reading agreed with the one before.
    is_steady: bool,
    has_additions: bool,
}

impl<'a> Tracker<'a> {
    /// Tracks which windows there are.
    pub fn of_windows(
        context: &'a CallContext,
        window: Option<&Window>,
        input: Input,
    ) -> Result<Self> {
        Self::new(context, window, None, None, input)
    }

    /// Tracks what the window of `target` shows too.
    pub fn of_window(target: &InputTarget<'a>, input: Input) -> Result<Self> {
        let (context, window) = (target.context, target.window());
        let quick = window.filter(|window| !context.reader.is_slow(window.id));
        let view = quick.and_then(|window| locate::current_view(context, window).ok());
        Self::new(context, window, view, None, input)
    }

    /// Tracks an element and its window, from the reading in which it was found.
    pub fn of_element(context: &'a CallContext, found: &Found, input: Input) -> Result<Self> {
        Self::new(context, Some(&found.window), found.view.clone(), Some(found.clone()), input)
    }

    fn new(
        context: &'a CallContext,
        window: Option<&Window>,
        view: Option<Arc<View>>,
        subject: Option<Found>,
        input: Input,
    ) -> Result<Self> {
        window.inspect(|window| context.waiter.feed.follow(window));
        let view =
            view.filter(|view| !view.is_interrupted() && !context.reader.is_slow(view.window.id));
        let first = Scene {
            windows: context.reader.windows()?,
            reading: window.map(|window| Reading::new(window, view)),
        };
        let is_shell = window
            .is_none_or(|window| matches!(window.kind, WindowKind::Panel | WindowKind::Desktop));
        let input = if is_shell { Input::System } else { input };
        Ok(Self { context, window: window.cloned(), subject, input, armed: first.clone(), first })
    }

    /// What the window showed before the input.
    pub fn view(&self) -> Option<&Arc<View>> {
        self.armed.view()
    }

    pub fn is_new(&self, window: &Window) -> bool {
        self.armed.lacks(window)
    }

    /// Names the element that the input is for.
    pub fn set_subject(&mut self, subject: Option<Found>) {
        self.subject = subject;
    }

    /// The same, for another kind of input than it was started for.
    pub fn expect(self, input: Input) -> Self {
        Self { input, ..self }
    }

    /// Starts judging afresh, for `input` that is about to follow.
    pub fn rearm(&mut self, input: Input) -> Result<()> {
        (self.armed, self.input) = (self.look()?, input);
        Ok(())
    }

    /// Waits for the action to play out. A change of its own making confirms it.
    pub fn settle(self) -> Result<Outcome> {
        self.finish(None, true)
    }

    /// Waits for the action to play out, though its `effect` has been read back already.
    pub fn settle_with(self, effect: Effect) -> Result<Outcome> {
        self.finish(Some(effect), true)
    }

    /// Lists what has changed so far, for an action whose `effect` has been read back.
    pub fn report(self, effect: Effect) -> Result<Outcome> {
        self.finish(Some(effect), false)
    }

    /// [`Self::settle`] or [`Self::report`], by the result of a request to the app.
    pub fn conclude(self, result: Result<Option<Effect>>) -> Result<Outcome> {
        match result {
            Ok(None) => self.settle(),
            Ok(Some(effect)) => self.report(effect),
            Err(error) if error.code == Code::Unresponsive => {
                self.report(Effect::Sent(Doubt::Unanswered))
            }
            Err(error) => Err(error),
        }
    }

    fn finish(self, known: Option<Effect>, awaits_reaction: bool) -> Result<Outcome> {
        let context = self.context;
        let is_answering = known != Some(Effect::Sent(Doubt::Unanswered)) && self.has_taken_input();
        let started = context.now();
        let scene = if is_answering {
            self.look()?
        } else {
            Scene { windows: context.reader.windows()?, reading: None }
        };
        let mut watch = Watch {
            scene: self.armed.clone(),
            evidence: Evidence::new(context.lists_changes),
            started,
            first_news: None,
            last_news: None,
            is_steady: true,
            has_additions: false,
        };
        watch.evidence.is_corroborated =
            known.as_ref().is_some_and(Effect::is_confirmed) && !awaits_reaction;
        self.take_in(&mut watch, scene);
        if is_answering {
            // The action is done, so a takeover or a cancellation only ends the waiting.
            self.watch(&mut watch, awaits_reaction).ok();
        }
        let has_worked =
            is_answering && self.has_subject_changed(&watch.scene) || watch.evidence.is_sure();
        if let Some(window) = &self.window {
            watch.evidence.teach(&mut context.reader.history.lock(), window);
        }
        if is_answering && awaits_reaction && !has_worked && self.answers_new_dialog() {
            let title = self
                .window
                .as_ref()
                .map(|window| context.title(window).to_string())
                .unwrap_or_default();
            return Err(Code::Timeout.because(format!(
                "a dialog in {title} had only just opened, and showed no reaction; look, and repeat the step if it is still there"
            )));
        }
        let doubt = match self.view() {
            _ if !is_answering => Doubt::Unanswered,
            Some(_) => Doubt::NoChange,
            None => Doubt::Unreadable,
        };
        let effect = known.unwrap_or_else(|| Effect::confirmed_if(has_worked, doubt));
        Ok(self.outcome(effect, &watch))
    }

    fn has_taken_input(&self) -> bool {
        self.window.as_ref().is_none_or(|window| {
            let taken =
                self.context.backend.windows.await_input_taken(window.id, self.context.deadline());
            !taken.is_err_and(|error| error.code == Code::Unresponsive)
        })
    }

    fn watch(&self, watch: &mut Watch, awaits_reaction: bool) -> Result<()> {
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
        let lag = if is_in_page { settings.short_timeout() } else { NATIVE_LAG };
        let steady_time = if is_in_page { PAGE_STEADY_TIME } else { Duration::ZERO };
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

    fn answers_new_dialog(&self) -> bool {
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

    fn look(&self) -> Result<Scene> {
        let reader = self.context.reader;
        let windows = reader.windows()?;
        let own = self.window.as_ref().and_then(|own| windows.iter().find(|now| now.id == own.id));
        let Some(window) = own else { return Ok(Scene { windows, reading: None }) };
        if self.first.view().is_none() {
            return Ok(Scene { reading: Some(Reading::new(window, None)), windows });
        }
        match reader.visible(window).ok().filter(|view| !view.is_interrupted()) {
            // It may have closed while it was read.
            None => {
                Ok(Scene { reading: Some(Reading::new(window, None)), windows: reader.windows()? })
            }
            view => Ok(Scene { reading: Some(Reading::new(window, view)), windows }),
        }
    }

    /// Weighs a new look at the desktop, and says whether it holds anything new.
    fn take_in(&self, watch: &mut Watch, scene: Scene) -> bool {
        let (context, now) = (self.context, self.context.now());
        let mut has_news = self.window_facts(&scene) != self.window_facts(&watch.scene);
        watch.evidence.is_corroborated |=
            self.window_facts(&scene) != self.window_facts(&self.armed);
        if let (Some(window), Some(before), Some(after)) =
            (&self.window, &self.armed.reading, &scene.reading)
        {
            let differences = after.since(before);
            let is_unexplained = |(difference, sign): &(Difference, Option<_>)| {
                sign.is_none() && matches!(difference, Difference::Altered(_))
            };
            let has_moved_focus = differences
                .iter()
                .filter(|each| is_unexplained(each))
                .any(|(difference, _)| self.counts_focus(difference.element()));
            let has_moved = self.input == Input::Movement && scene.places() != self.armed.places();
            watch.evidence.is_corroborated |= has_moved_focus || has_moved;
            has_news |= scene.focused_element() != watch.scene.focused_element()
                || self.input == Input::Movement && scene.places() != watch.scene.places();
            let signs = differences
                .iter()
                .filter_map(|(_, sign)| sign.clone())
                .chain(after.sign(before, Slot::Title));
            let history = context.reader.history.lock();
            has_news |= watch.evidence.weigh(
                after,
                signs,
                |slot| history.standing(window.id, slot, now),
                now,
            );
            watch.has_additions = differences.iter().any(|(difference, sign)| {
                matches!(difference, Difference::Added(_))
                    && sign
                        .as_ref()
                        .is_some_and(|sign| watch.evidence.cause(&sign.slot) != Cause::App)
            });
        } else {
            watch.evidence.abandon();
        }
        if has_news {
            (watch.first_news, watch.last_news) = (watch.first_news.or(Some(now)), Some(now));
        }
        (watch.scene, watch.is_steady) = (scene, !has_news);
        has_news
    }

    fn counts_focus(&self, element: &Element) -> bool {
        match self.input {
            Input::Keys | Input::Answer | Input::System => true,
            // A click in an inactive window gives its last field the focus again.
            _ => {
                element.takes_text()
                    && (self.window.as_ref().is_some_and(|window| window.focused)
                        || self.subject.as_ref().is_none_or(|found| found.element.takes_text()))
            }
        }
    }

    /// What the action may have changed about windows. A window's taking the focus from a click
    /// says nothing of what the click did, and its title is judged with its contents.
    fn window_facts(&self, scene: &Scene) -> Vec<impl PartialEq> {
        let own = self.window.as_ref().map(|window| window.id);
        let has_lost_focus =
            scene.windows.iter().all(|window| !window.focused || Some(window.id) != own);
        let was_focused = |window: &Window| {
            self.armed.windows.iter().any(|old| old.id == window.id && old.focused)
        };
        let mut facts: Vec<_> =
            (scene.windows.iter().filter(|window| self.concerns(window, scene)))
                .map(|window| {
                    let place = (Some(window.id) == own).then_some((window.bounds, window.enabled));
                    (
                        window.id,
                        window.state.is_shown(),
                        place,
                        window.focused && has_lost_focus && !was_focused(window),
                    )
                })
                .collect();
        facts.sort_by_key(|facts| facts.0);
        facts
    }

    fn concerns(&self, window: &Window, scene: &Scene) -> bool {
        let is_own = |own: &Window| is_related(&scene.windows, window, own);
        window.kind != WindowKind::Hint
            && (self.input == Input::System || self.window.as_ref().is_some_and(is_own))
    }

    /// For an element that no reading of its window shows. It also keeps the element's label when
    /// our own action has renamed it or changed its row.
    fn has_subject_changed(&self, after: &Scene) -> bool {
        let Some(found) = &self.subject else { return false };
        let before = &found.element;
        let is_tracked = self.view().is_some_and(|view| view.get(&before.node.key).is_some());
        let now = match after.view().and_then(|view| view.get(&before.node.key)) {
            Some(now) => now.clone(),
            None if is_tracked && after.view().is_some() => return false,
            None => match found.again(self.context) {
                Ok(now) => now,
                // A menu's items may go when it closes, whatever they did.
                Err(error) => {
                    return error.code == Code::Stale && before.node.role != Role::MenuItem;
                }
            },
        };
        let mut labels = self.context.labels.lock();
        if let (Some(old), Some(new), true) =
            (&before.row, &now.row, before.is_field() || before.node.toggle.is_some())
        {
            labels.follow_edit(old, new);
        }
        if Identity::of(&now) == Identity::of(before) && labels.number(&now).is_some() {
            labels.assign(&now);
        }
        let has_taken_focus =
            now.takes_text() && now.node.is(States::FOCUSED) && !before.node.is(States::FOCUSED);
        !is_tracked && (!has_same_state(before, &now) || has_taken_focus)
    }

    fn outcome(&self, effect: Effect, watch: &Watch) -> Outcome {
        let (context, after) = (self.context, &watch.scene);
        let history = |slot: &Slot| {
            self.window.as_ref().map(|window| {
                context.reader.history.lock().standing(window.id, slot, context.now())
            })
        };
        let is_apps_own = |slot: &Slot| {
            watch.evidence.cause(slot) == Cause::App
                || history(slot) == Some(crate::model::history::Standing::Restless)
        };
        let subject = self.subject.as_ref().map(|found| &found.element);
        let (changes, more_changes) = match context.lists_changes {
            true => changes::of_elements(context, &self.first, after, subject, is_apps_own),
            false => (Vec::new(), 0),
        };
        let renamed =
            self.window.as_ref().filter(|_| !is_apps_own(&Slot::Title)).map(|window| window.id);
        let concerns =
            |window: &Window| self.concerns(window, after) || self.concerns(window, &self.first);
        let windows = changes::of_windows(context, &self.first, after, concerns, renamed);
        if let Some(focused) = after.windows.iter().find(|window| window.focused)
            && !front::has_person_acted(context)
        {
            front::adopt(context, focused);
        }
        if let Some(view) = after.view() {
            context.client.hand_over(Arc::clone(view), context.now());
        }
        Outcome { effect, changes, more_changes, windows }
    }
}

/// By convention, a command that asks something first ends in an ellipsis.
fn promises_a_dialog(element: &Element) -> bool {
    !element.is_field() && (element.name.ends_with('…') || element.name.ends_with("..."))
}
