//! Watches a window across an action: waits for it to settle, and tells what changed.
//!
//! Nothing here waits a fixed time. The app is asked to say when it has taken the input, and its
//! window is then read until two readings agree.

use std::sync::Arc;
use std::time::{Duration, Instant};

use desktop::{Code, Result, States, Window, WindowKind};

use super::{Effect, Outcome};
use crate::CallContext;
use crate::locate::Found;
use crate::model::change::{self, has_same_state};
use crate::model::labels::Identity;
use crate::model::view::{Element, View};
use crate::model::window;

/// How long after taking input a native app may be in showing any sign of it.
const NATIVE_LAG: Duration = Duration::from_millis(15);
const BETWEEN_READINGS: Duration = Duration::from_millis(3);

const CHANGES_SHOWN: usize = 20;
const NEW_WINDOW_LINES: usize = 30;
const NEW_WINDOWS_READ: usize = 3;

/// The desktop just before an action.
pub(crate) struct Watch {
    before: Scene,
    window: Option<Window>,
    /// False when the window is too slow to read twice, so that `before` is from an earlier call.
    is_fresh: bool,
    subject: Option<Found>,
    expects_a_dialog: bool,
}

#[derive(Clone)]
struct Scene {
    windows: Vec<Window>,
    view: Option<Arc<View>>,
}

impl Watch {
    /// Watches which windows there are.
    pub fn windows_only(context: &CallContext) -> Result<Self> {
        Self::window(context, None)
    }

    /// Watches the contents of `window` too.
    pub fn window(context: &CallContext, window: Option<&Window>) -> Result<Self> {
        let view =
            window.filter(|window| context.reader.slow(window.id).is_none()).and_then(|window| {
                context
                    .client
                    .take_handover(window.id)
                    .or_else(|| context.reader.try_quick_read(window))
            });
        Self::new(context, window, view, None)
    }

    /// Watches an element and its window.
    pub fn element(context: &CallContext, found: &Found) -> Result<Self> {
        Self::new(context, Some(&found.window), found.view.clone(), Some(found.clone()))
    }

    fn new(
        context: &CallContext,
        window: Option<&Window>,
        view: Option<Arc<View>>,
        subject: Option<Found>,
    ) -> Result<Self> {
        let view = view.filter(|view| !view.is_interrupted());
        let is_fresh = view.is_some();
        let view = view.or_else(|| context.reader.slow(window?.id)?.last_view);
        let before = Scene { windows: context.backend.windows.list()?, view };
        let expects_a_dialog =
            subject.as_ref().is_some_and(|found| promises_a_dialog(&found.element));
        Ok(Self { before, window: window.cloned(), is_fresh, subject, expects_a_dialog })
    }

    /// Notes that `element` is what was pressed last.
    pub fn expect_from(&mut self, element: &Element) {
        self.expects_a_dialog = promises_a_dialog(element);
    }

    /// What the window showed when the watch began.
    pub fn view(&self) -> Option<&View> {
        self.before.view.as_deref()
    }

    pub fn is_new(&self, window: &Window) -> bool {
        window.kind != WindowKind::Hint && self.before.windows.iter().all(|old| old.id != window.id)
    }

    /// Waits for the action to play out. Any change that it made confirms it.
    pub fn settle(self, context: &CallContext) -> Result<Outcome> {
        self.finish(context, None)
    }

    /// Lists what changed, for an action whose `effect` its caller has read back.
    pub fn report(self, context: &CallContext, effect: Effect) -> Result<Outcome> {
        self.finish(context, Some(effect))
    }

    fn finish(self, context: &CallContext, effect: Option<Effect>) -> Result<Outcome> {
        let is_answering = effect != Some(Effect::unknown()) && self.has_taken_input(context);
        let after = if is_answering {
            self.settled(context, effect.is_none())?
        } else {
            Scene { windows: context.backend.windows.list()?, view: None }
        };
        let subject_changed = is_answering && self.has_subject_changed(context, &after);
        let effect =
            effect.unwrap_or_else(|| match self.shows_a_change(&after) || subject_changed {
                false if !is_answering => Effect::unknown(),
                changed => Effect::confirmed_if(changed),
            });
        if context.lists_changes {
            return Ok(Outcome { effect, changes: self.changes(context, &after) });
        }
        // The next step goes to whichever window has the focus, so even a step in passing tells.
        let changes = self.window_changes(context, &after, 0);
        if let Some(view) = after.view {
            context.client.hand_over(view);
        }
        Ok(Outcome { effect, changes })
    }

    fn has_taken_input(&self, context: &CallContext) -> bool {
        self.window.as_ref().is_none_or(|window| {
            let taken = context.backend.windows.await_input_taken(window.id, context.deadline());
            !taken.is_err_and(|error| error.code == Code::Unresponsive)
        })
    }

    fn settled(&self, context: &CallContext, awaits_a_change: bool) -> Result<Scene> {
        let (started, settings) = (Instant::now(), context.settings);
        // A browser updates its tree from another process, in batches.
        let is_page = self.view().is_some_and(View::has_page);
        let lag = match is_page {
            true => settings.short_timeout(),
            false if awaits_a_change => NATIVE_LAG,
            false => Duration::ZERO,
        };
        let mut previous: Option<Scene> = None;
        loop {
            let waited = started.elapsed();
            let scene = self.look(context)?;
            let has_changed = self.shows_a_change(&scene);
            let is_steady = previous.is_some_and(|previous| previous.looks_like(&scene));
            let is_settled = if self.awaits_a_window(&scene) {
                started.elapsed() >= settings.reaction_timeout()
            } else if has_changed {
                // A step that another follows hands its reading over, which checks it again.
                is_steady || !context.lists_changes || started.elapsed() >= settings.short_timeout()
            } else {
                waited >= lag
            };
            // The action is done, so a takeover or a cancellation only ends the waiting.
            if is_settled || context.permit.pause(BETWEEN_READINGS).is_err() {
                return Ok(scene);
            }
            previous = Some(scene);
        }
    }

    fn look(&self, context: &CallContext) -> Result<Scene> {
        let windows = context.backend.windows.list()?;
        let is_watched = |window: &&Window| self.view().is_some_and(|it| it.window.id == window.id);
        let Some(window) = windows.iter().find(is_watched) else {
            return Ok(Scene { windows, view: None });
        };
        match context.reader.visible(window).ok().filter(|view| !view.is_interrupted()) {
            // It may have closed while it was read.
            None => Ok(Scene { windows: context.backend.windows.list()?, view: None }),
            view => Ok(Scene { windows, view }),
        }
    }

    /// Whether there are signs of a dialog that is not on screen yet.
    fn awaits_a_window(&self, scene: &Scene) -> bool {
        let Some(window) = &self.window else { return false };
        let is_blocked =
            window.enabled && scene.windows.iter().any(|now| now.id == window.id && !now.enabled);
        let has_opened =
            scene.windows.iter().any(|now| self.is_new(now) && window::is_app_window(now));
        (self.expects_a_dialog || is_blocked) && !has_opened
    }

    /// A window taking the focus from a click says nothing of what the click did.
    fn shows_a_change(&self, scene: &Scene) -> bool {
        let focused =
            |scene: &Scene| scene.windows.iter().find(|each| each.focused).map(|each| each.id);
        let own = self.window.as_ref().map(|window| window.id);
        let focus_moved_on = focused(scene).is_some_and(|now| Some(now) != own)
            && focused(scene) != focused(&self.before);
        focus_moved_on
            || !self.before.has_same_windows(scene)
            || self.is_fresh && !self.before.has_same_contents(scene)
    }

    /// Also lets the element keep its label when our own action renamed it.
    fn has_subject_changed(&self, context: &CallContext, after: &Scene) -> bool {
        let Some(found) = &self.subject else { return false };
        let (before, in_view) = (&found.element, after.view.as_ref());
        let now = match in_view.and_then(|view| view.get(&before.node.key)) {
            Some(now) => now.clone(),
            None => match found.again(context) {
                Ok(now) => now,
                Err(error) => return error.code == Code::Stale,
            },
        };
        let mut labels = context.labels.lock();
        if Identity::of(&now) == Identity::of(before) && labels.number(&now).is_some() {
            labels.assign(&now);
        }
        let is_focused = |element: &Element| element.node.is(States::FOCUSED);
        !has_same_state(before, &now) || now.is_field() && is_focused(&now) && !is_focused(before)
    }

    fn changes(&self, context: &CallContext, after: &Scene) -> Vec<String> {
        let mut lines = Vec::new();
        if let (Some(before), Some(after)) = (&self.before.view, &after.view) {
            let changes = change::between(&before.on_screen(), &after.on_screen());
            lines.extend(
                changes
                    .iter()
                    .take(CHANGES_SHOWN)
                    .filter_map(|change| Some(context.show_change(*change)?.to_string())),
            );
            lines.extend(remainder(changes.len(), CHANGES_SHOWN));
        }
        lines.extend(self.window_changes(context, after, NEW_WINDOWS_READ));
        lines
    }

    /// The first `read` of the windows that opened come with their contents.
    fn window_changes(&self, context: &CallContext, after: &Scene, read: usize) -> Vec<String> {
        let mut lines = Vec::new();
        for old in self.before.windows.iter().filter(|old| old.kind != WindowKind::Hint) {
            let title = context.title(old);
            match after.windows.iter().find(|now| now.id == old.id) {
                None => lines.push(format!("{title} closed")),
                Some(now) if now.focused && !old.focused => {
                    lines.push(format!("{} took focus", context.title(now)));
                }
                Some(now) if context.title(now) != title => {
                    lines.push(format!("{title} is now {}", context.title(now)));
                }
                Some(_) => {}
            }
        }
        for (count, opened) in after.windows.iter().filter(|now| self.is_new(now)).enumerate() {
            let focus = if opened.focused { " and took focus" } else { "" };
            let (title, pid) = (context.title(opened), opened.app.pid);
            lines.push(format!("{title} opened{focus} [handle:{}] [pid:{pid}]", opened.id));
            if count < read {
                lines.extend(contents(context, opened));
            }
        }
        lines
    }
}

/// By convention, a command that asks something first ends in an ellipsis.
fn promises_a_dialog(element: &Element) -> bool {
    !element.is_field() && (element.name.ends_with('…') || element.name.ends_with("..."))
}

impl Scene {
    fn looks_like(&self, other: &Self) -> bool {
        self.has_same_windows(other) && self.has_same_contents(other)
    }

    fn has_same_windows(&self, other: &Self) -> bool {
        let facts = |scene: &Self| {
            let real = scene.windows.iter().filter(|window| window.kind != WindowKind::Hint);
            let mut facts: Vec<_> =
                real.map(|each| (each.id, each.title.clone(), each.bounds, each.state)).collect();
            facts.sort_by_key(|facts| facts.0);
            facts
        };
        facts(self) == facts(other)
    }

    fn has_same_contents(&self, other: &Self) -> bool {
        let (Some(a), Some(b)) = (&self.view, &other.view) else { return true };
        let (a, b) = (a.on_screen(), b.on_screen());
        let same = |a: &Element, b: &Element| a.visible == b.visible && has_same_state(a, b);
        a.len() == b.len() && a.iter().zip(&b).all(|((_, a), (_, b))| same(a, b))
    }
}

/// The lines of a window that just opened, enough for the next call to answer it.
fn contents(context: &CallContext, window: &Window) -> Vec<String> {
    // A toolkit may map a window a moment before it publishes the tree.
    let filled = || match context.reader.visible(window) {
        Ok(view) => Ok(Some(view).filter(|view| !view.is_bare())),
        Err(error) if error.code == Code::NoTree => Ok(None),
        Err(error) => Err(error),
    };
    let Ok(Some(view)) = context.poll(context.settings.short_timeout(), filled) else {
        return Vec::new();
    };
    let mut outline = view.on_screen();
    let total = outline.len();
    if total > NEW_WINDOW_LINES && window.kind != WindowKind::Popup {
        // A file dialog's hundreds of entries must not crowd out its fields and buttons.
        outline.retain(|(_, element)| !element.is_item());
    }
    outline.truncate(NEW_WINDOW_LINES);
    let lines = outline.iter().map(|(_, element)| format!("+ {}", context.show(element)));
    lines.chain(remainder(total, outline.len())).collect()
}

fn remainder(total: usize, shown: usize) -> Option<String> {
    (total > shown).then(|| format!("... and {} more; Snapshot shows them", total - shown))
}
