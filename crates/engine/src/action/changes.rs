//! The changes that a reply lists.

use std::sync::Arc;

use desktop::{Code, NodeKey, Rect, States, Window, WindowId, WindowKind};

use crate::CallContext;
use crate::model::change::{Change, Difference};
use crate::model::evidence::Reading;
use crate::model::facts::Slot;
use crate::model::outcome::{WindowChange, WindowEvent};
use crate::model::summary::ElementSummary;
use crate::model::terminal::added_lines;
use crate::model::view::{Element, View};

const CHANGES_SHOWN: usize = 20;
const NEW_WINDOW_LINES: usize = 30;
const TERMINAL_LINES: usize = 40;
const NEW_WINDOWS_READ: usize = 3;

/// The desktop at one moment, with a reading of the window that is being acted on.
#[derive(Clone)]
pub(super) struct Scene {
    pub windows: Vec<Window>,
    pub reading: Option<Reading>,
}

impl Scene {
    pub fn view(&self) -> Option<&Arc<View>> {
        self.reading.as_ref()?.view.as_ref()
    }

    pub fn lacks(&self, window: &Window) -> bool {
        window.kind != WindowKind::Hint && self.windows.iter().all(|old| old.id != window.id)
    }

    pub fn focused_element(&self) -> Option<&NodeKey> {
        Some(&self.view()?.focused()?.node.key)
    }

    /// Where the controls and the rows are. Text is left out, as a clock changes its width.
    pub fn places(&self) -> Vec<Rect> {
        let elements = self.view().into_iter().flat_map(|view| &view.elements);
        elements
            .filter(|element| element.is_control() || element.is_item())
            .filter_map(|element| element.visible)
            .collect()
    }
}

/// The changes in the window, nearest to `subject` or the focus first, and how many more there are.
pub(super) fn of_elements(
    context: &CallContext,
    before: &Scene,
    after: &Scene,
    subject: Option<&Element>,
    is_apps_own: impl Fn(&Slot) -> bool,
) -> (Vec<Change>, usize) {
    let (Some(old), Some(new), Some(old_view), Some(new_view)) =
        (&before.reading, &after.reading, before.view(), after.view())
    else {
        return (Vec::new(), 0);
    };
    let mut differences = new.since(old, &is_apps_own);
    differences.retain(|(difference, sign)| {
        let was_shown = || context.labels.lock().number(difference.element()).is_some();
        !sign.as_ref().is_some_and(|sign| is_apps_own(&sign.slot))
            && (!matches!(difference, Difference::Removed(_)) || was_shown())
    });
    // A clock in a row gives the row's controls new labels, and that alone is no news.
    if differences.iter().all(|(_, sign)| sign.is_none()) {
        differences.retain(|(difference, _)| matches!(difference, Difference::Altered(_)));
    }
    let is_cut = differences.len() > CHANGES_SHOWN;
    if let Some(centre) = subject.or_else(|| new_view.focused()) {
        differences.sort_by_cached_key(|(difference, _)| {
            let (element, view) = (
                difference.element(),
                if matches!(difference, Difference::Removed(_)) { old_view } else { new_view },
            );
            let (a, b) = (element.node.bounds.centre(), centre.node.bounds.centre());
            (
                view.levels_to_share(&centre.node.key, &element.node.key),
                is_cut.then(|| a.x.abs_diff(b.x) / 4 + a.y.abs_diff(b.y)),
            )
        });
    }
    let shown = differences.iter().take(CHANGES_SHOWN).filter_map(|&(difference, _)| {
        Some(with_added_lines(context.show_change(difference)?, difference.element(), old_view))
    });
    (shown.collect(), differences.len().saturating_sub(CHANGES_SHOWN))
}

/// A terminal's news is in the lines that it has gained.
fn with_added_lines(change: Change, now: &Element, before: &View) -> Change {
    let old = before.get(&now.node.key).filter(|_| now.node.is(States::TERMINAL));
    let screens = old.and_then(|old| old.node.value.as_ref().zip(now.node.value.as_ref()));
    match (change, screens.map(|(old, new)| added_lines(old, new))) {
        (Change::Altered(summary), Some(lines)) if !lines.is_empty() => {
            let skipped = lines.len().saturating_sub(TERMINAL_LINES);
            let added = lines[skipped..].iter().map(|&line| line.to_owned()).collect();
            Change::Altered(ElementSummary { value: None, added, ..summary })
        }
        (change, _) => change,
    }
}

/// The changes among the windows that the action `concerns`. Any window that takes the focus is
/// listed too, since the next step would go to it. Only the title of `renamed` is followed.
pub(super) fn of_windows(
    context: &CallContext,
    before: &Scene,
    after: &Scene,
    concerns: impl Fn(&Window) -> bool,
    renamed: Option<WindowId>,
) -> Vec<WindowChange> {
    let change = |window: &Window, event| WindowChange { window: context.title(window), event };
    let mut changes = Vec::new();
    for old in before.windows.iter().filter(|old| old.kind != WindowKind::Hint) {
        changes.extend(match after.windows.iter().find(|now| now.id == old.id) {
            None if concerns(old) => Some(change(old, WindowEvent::Closed)),
            Some(now) if now.focused && !old.focused => Some(change(now, WindowEvent::Focused)),
            Some(now) if Some(now.id) == renamed && context.title(now) != context.title(old) => {
                Some(change(now, WindowEvent::Renamed { was: context.title(old) }))
            }
            _ => None,
        });
    }
    let opened =
        after.windows.iter().filter(|now| before.lacks(now) && (now.focused || concerns(now)));
    for (count, window) in opened.enumerate() {
        let is_read = context.lists_changes && count < NEW_WINDOWS_READ;
        let (elements, more_elements) =
            if is_read { contents(context, window) } else { Default::default() };
        changes.push(change(
            window,
            WindowEvent::Opened { focused: window.focused, elements, more_elements },
        ));
    }
    changes
}

/// Enough of a window that has just opened for the next call to answer it, and how much is left out.
fn contents(context: &CallContext, window: &Window) -> (Vec<ElementSummary>, usize) {
    // A toolkit may map a window a moment before it publishes the tree.
    let filled = || match context.reader.visible(window) {
        Ok(view) => Ok(Some(view).filter(|view| !view.is_bare())),
        Err(error) if error.code == Code::NoTree => Ok(None),
        Err(error) => Err(error),
    };
    let Ok(Some(view)) = context.wait(context.settings.short_timeout(), filled) else {
        return Default::default();
    };
    let mut outline = view.on_screen();
    let total = outline.len();
    if total > NEW_WINDOW_LINES && window.kind != WindowKind::Popup {
        // A file dialog's hundreds of entries must not crowd out its fields and buttons.
        outline.retain(|(_, element)| !element.is_item());
    }
    outline.truncate(NEW_WINDOW_LINES);
    (outline.iter().map(|(_, element)| context.show(element)).collect(), total - outline.len())
}
