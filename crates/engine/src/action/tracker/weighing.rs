//! What each look at the desktop says about an input.

use desktop::{Code, Role, States, Window, WindowKind};

use super::{Input, Scene, Tracker, Watch};
use crate::model::change::{Difference, has_same_state};
use crate::model::evidence::Cause;
use crate::model::facts::Slot;
use crate::model::labels::Identity;
use crate::model::view::Element;
use crate::model::window::is_related;

impl<'a> Tracker<'a> {
    /// Weighs a new look at the desktop, and says whether it holds anything new.
    pub(super) fn take_in(&self, watch: &mut Watch, scene: Scene) -> bool {
        let (context, now) = (self.context, self.context.now());
        let facts = self.window_facts(&scene);
        let differs_from = |earlier| facts != self.window_facts(earlier);
        let mut has_news = differs_from(&watch.scene);
        // A popup that came by itself just before the input, and has gone again, shows nothing.
        watch.evidence.is_corroborated =
            watch.is_read_back || differs_from(&self.armed) && differs_from(&self.first);
        if let (Some(window), Some(before), Some(after)) =
            (&self.window, &self.armed.reading, &scene.reading)
        {
            let history = context.reader.history.lock();
            let differences = after.since(before, |slot| history.is_ticking(window.id, slot, now));
            let is_unexplained = |(difference, sign): &(Difference, Option<_>)| {
                sign.is_none() && matches!(difference, Difference::Altered(_))
            };
            let has_moved_focus = differences
                .iter()
                .filter(|each| is_unexplained(each))
                .any(|(difference, _)| self.counts_focus(difference.element()));
            let has_moved = self.input == Input::Movement && scene.places() != self.armed.places();
            let has_reached_cell = self.subject.as_ref().is_some_and(|cell| {
                cell.element.is_optional()
                    && scene.focused_element() == Some(&cell.element.node.key)
            });
            watch.evidence.is_corroborated |= has_moved_focus || has_moved || has_reached_cell;
            has_news |= scene.focused_element() != watch.scene.focused_element()
                || self.input == Input::Movement && scene.places() != watch.scene.places();
            let signs = differences
                .iter()
                .filter_map(|(_, sign)| sign.clone())
                .chain(after.sign(before, Slot::Title));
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
    fn window_facts(&self, scene: &Scene) -> Vec<impl PartialEq + use<'a>> {
        let own = self.window.as_ref().map(|window| window.id);
        let has_lost_focus =
            scene.windows.iter().all(|window| !window.focused || Some(window.id) != own);
        let was_focused = |window: &Window| {
            self.armed.windows.iter().any(|old| old.id == window.id && old.focused)
        };
        // Status items come, go and change their size by themselves, as clocks and meters do.
        let is_bystander = |window: &Window| {
            let is_own = |own: &Window| is_related(&scene.windows, window, own);
            window.kind == WindowKind::Menus
                && !window.focused
                && !self.window.as_ref().is_some_and(is_own)
        };
        let mut facts: Vec<_> =
            (scene.windows.iter().filter(|it| self.concerns(it, scene) && !is_bystander(it)))
                .map(|window| {
                    let bounds = (window.kind != WindowKind::Menus).then_some(window.bounds);
                    let place = (Some(window.id) == own).then_some((bounds, window.enabled));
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

    pub(super) fn concerns(&self, window: &Window, scene: &Scene) -> bool {
        let is_own = |own: &Window| is_related(&scene.windows, window, own);
        window.kind != WindowKind::Hint
            && (self.input == Input::System || self.window.as_ref().is_some_and(is_own))
    }

    /// For an element that no reading of its window shows. It also keeps the element's label when
    /// our own action has renamed it or changed its row.
    pub(super) fn has_subject_changed(&self, after: &Scene) -> bool {
        let Some(found) = &self.subject else { return false };
        let before = &found.element;
        // Scrolling to a sheet's cell may have put the cursor there already.
        if self.input == Input::Press
            && before.address().is_some()
            && after.focused_element() == Some(&before.node.key)
        {
            return true;
        }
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
}
