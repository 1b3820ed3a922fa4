//! Follows a window across an action: waits for it to settle, and says whether the action worked.

mod settling;
mod weighing;

use std::sync::Arc;
use std::time::Instant;

use desktop::{Code, Result, Window, WindowKind};

use super::changes::{self, Scene};
use crate::context::InputTarget;
use crate::locate::{self, Found, capture, front};
use crate::model::evidence::{Cause, Evidence, Reading};
use crate::model::facts::Slot;
use crate::model::history::Standing;
use crate::model::outcome::{Doubt, Effect, Outcome};
use crate::model::view::View;
use crate::{CallContext, Keep};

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
    /// Whether the action's own effect has been read back.
    is_read_back: bool,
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
        let tracker =
            Self { context, window: window.cloned(), subject, input, armed: first.clone(), first };
        tracker.note_start();
        Ok(tracker)
    }

    /// Leaves in the trace how things stood before the call's first input.
    fn note_start(&self) {
        let (trace, windows) = (self.context.trace, &self.first.windows);
        if trace.note(|seen| std::mem::replace(&mut seen.has_begun, true)) != Some(false) {
            return;
        }
        let pictured = self.window.as_ref().filter(|_| trace.keep == Keep::Pixels);
        let pixels = pictured.and_then(|it| capture::windows(self.context, windows, &[it]).ok());
        trace.note(|seen| {
            seen.windows = Some(windows.clone());
            seen.window = self.window.clone().filter(|_| self.input != Input::System);
            seen.subject = self.subject.as_ref().map(|found| found.element.clone());
            seen.before.extend(self.first.view().cloned());
            seen.pixels = pixels;
        });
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
        let element = || subject.as_ref().map(|found| found.element.clone());
        self.context.trace.note(|seen| seen.subject = element());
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
            is_read_back: known.as_ref().is_some_and(Effect::is_confirmed) && !awaits_reaction,
        };
        self.take_in(&mut watch, scene);
        if is_answering {
            // The action is done, so a takeover or a cancellation only ends the waiting.
            self.watch(&mut watch, awaits_reaction).ok();
        }
        let has_worked =
            is_answering && self.has_subject_changed(&watch.scene) || watch.evidence.is_sure();
        tracing::debug!("the evidence is {}", watch.evidence);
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

    fn outcome(&self, effect: Effect, watch: &Watch) -> Outcome {
        let (context, after) = (self.context, &watch.scene);
        let history = |slot: &Slot| {
            self.window.as_ref().map(|window| {
                context.reader.history.lock().standing(window.id, slot, context.now())
            })
        };
        let is_apps_own = |slot: &Slot| {
            watch.evidence.cause(slot) == Cause::App || history(slot) == Some(Standing::Restless)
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
        context.trace.note(|seen| seen.after = after.view().cloned());
        if let Some(view) = after.view() {
            context.client.hand_over(Arc::clone(view), context.now());
        }
        Outcome { effect, changes, more_changes, windows }
    }
}
