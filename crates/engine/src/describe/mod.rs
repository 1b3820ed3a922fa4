//! Says what a call worked on, in words that last beyond this process, and in pictures.
//!
//! A [`Trace`] that was asked to keeps what its call saw, so that describing reads no tree again.

mod exposure;
mod illustration;
mod point;
mod window;

use std::sync::Arc;

use desktop::{Point, Rect, Window, WindowId, WindowKind, WindowState};

pub use self::exposure::Exposure;
pub use self::illustration::Illustration;
pub use self::point::Purpose;
use crate::locate::window::{best_fits, handle};
use crate::model::sightings::Sightings;
use crate::model::view::{Element, Prominence, View};
use crate::model::window::is_solid;
use crate::{By, Target, Trace};

/// What one call saw.
pub struct Scene {
    seen: Sightings,
    is_text_read_back: bool,
}

/// An element, as a later run can find it.
#[derive(Clone, Debug)]
pub struct Description {
    /// It finds the element, and no other.
    pub target: Target,
    /// The window to look in, if that has a name.
    pub window: Option<String>,
    /// Whether the target counts elements, and so fails once another comes before.
    pub is_positional: bool,
}

/// Where the window of a call was.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Placement {
    /// Filling its display.
    Maximized,
    /// At these bounds.
    At(Rect),
}

/// Something that was not so one call earlier, and that a call may have relied on.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Precondition {
    /// The dialog of this name has closed.
    Closed(String),
    /// A window of this name is open.
    Open(String),
    /// The call's element is there, and enabled.
    Ready,
    /// These words have come, after the earlier call had ended.
    Shown(String),
}

impl Scene {
    /// Takes what `trace` has kept.
    pub fn of(trace: &Trace) -> Self {
        Self { is_text_read_back: trace.may_show_text(), seen: trace.take_sightings() }
    }

    /// Whether the call looked at the desktop at all.
    pub fn is_on_desktop(&self) -> bool {
        self.seen.windows.is_some()
    }

    /// Whether the call came as far as its input.
    pub fn has_begun(&self) -> bool {
        self.seen.has_begun
    }

    /// The element that a label or a point meant.
    pub fn element(&self, by: &By, purpose: Purpose) -> Option<Description> {
        let element = self.meant(by, purpose)?;
        let views = || self.seen.views().filter(|view| view.window.id == element.window);
        // What is on screen is matched first, so before any scrolling it must match nothing else.
        let is_safe = |target: &Target| {
            views().next().is_none_or(|first| {
                let mut matches = target.select_shown(first).into_iter();
                matches.all(|at| first.elements[at].node.key == element.node.key)
            })
        };
        let shown = views().find_map(|view| {
            let position = view.position(&element.node.key)?;
            let now = &view.elements[position];
            (now.visible.is_some() && element.is_same_item(now)).then_some((view, position))
        });
        let target = match shown {
            Some((view, position)) => Target::making(view, position, is_safe),
            None => Target::guessing(element).into_iter().find(is_safe),
        }?;
        let window = window::holding(self.windows(), element.window);
        Some(Description { is_positional: target.has_ordinal(), target, window })
    }

    /// The middle of the element that a label meant.
    pub fn centre(&self, label: u32) -> Option<Point> {
        Some(self.meant(&By::Label(label), Purpose::Pointing)?.visible?.centre())
    }

    /// A name for the window that the call's input was for.
    pub fn window(&self) -> Option<String> {
        window::name(self.windows(), self.seen.window.as_ref()?)
    }

    /// A name for the one window that holds all that the call's labels and targets led to.
    pub fn window_of_targets(&self) -> Option<String> {
        let found = self.seen.found.iter().map(|(_, element)| element.window);
        // An `ocr` target leads to no element.
        let operated = self.seen.window.iter().filter(|_| self.seen.found.is_empty());
        let ids = found.chain(operated.map(|window| window.id));
        let mut names = ids.map(|id| window::holding(self.windows(), id));
        let first = names.next()?;
        first.clone().filter(|_| names.all(|other| other == first))
    }

    /// `name` as it is, or in place of a handle the name of that window, if it has one.
    pub fn lasting_name(&self, name: &str) -> Option<String> {
        let Some(id) = handle(name).map(WindowId) else { return Some(name.to_owned()) };
        match self.windows().iter().chain(&self.seen.window).find(|window| window.id == id) {
            Some(window) => window::name(self.windows(), window),
            None => self.windows().iter().any(|it| it.title == name).then(|| name.to_owned()),
        }
    }

    /// The name and the place of the window at `point`, unless that is a menu.
    pub fn placement(&self, point: Point) -> Option<(String, Placement)> {
        let window = self.window_at(point)?;
        let placement = match window.state {
            WindowState::Maximized => Placement::Maximized,
            _ => Placement::At(window.bounds),
        };
        Some((window::name(self.windows(), window)?, placement))
    }

    /// The text that the field at `point` held once the call had ended.
    pub fn value_after(&self, point: Point) -> Option<&str> {
        self.seen.last_value(self.meant(&By::Point(point), Purpose::Pointing)?)
    }

    /// Where `text` went, which the call entered at `by`, or else at its one element.
    pub fn exposure(&self, by: Option<&By>, text: &str, has_succeeded: bool) -> Exposure {
        if has_succeeded && self.is_text_read_back {
            return Exposure::Open;
        }
        let field = by.map_or(self.seen.subject.as_ref(), |by| self.meant(by, Purpose::Pointing));
        exposure::of(&self.seen, field, text)
    }

    /// What has come about since the `earlier` call started, for this one to work on the element
    /// `by` in `window`.
    pub fn preconditions(
        &self,
        earlier: &Self,
        window: Option<&str>,
        by: Option<&By>,
    ) -> Vec<Precondition> {
        if !self.is_on_desktop() {
            return Vec::new();
        }
        let is_open = |windows, name: &str| !best_fits(windows, name).is_empty();
        let dialog = earlier.seen.window.as_ref().filter(|it| it.kind == WindowKind::Dialog);
        let closed = dialog.and_then(|dialog| window::name(earlier.windows(), dialog));
        let closed = closed.filter(|name| !is_open(self.windows(), name));
        let opened =
            window.filter(|it| is_open(self.windows(), it) && !is_open(earlier.windows(), it));
        let element = by.and_then(|by| self.meant(by, Purpose::Pointing));
        let arrival = match opened {
            _ if element.is_some_and(|it| self.is_new(it, earlier)) => Some(Precondition::Ready),
            Some(name) => Some(Precondition::Open(name.to_owned())),
            None => self.late_words(earlier).map(Precondition::Shown),
        };
        closed.map(Precondition::Closed).into_iter().chain(arrival).collect()
    }

    fn is_new(&self, element: &Element, earlier: &Self) -> bool {
        let offers_it =
            |view: &Arc<View>| view.get(&element.node.key).is_some_and(Element::is_enabled);
        let was_open = earlier.windows().iter().any(|window| window.id == element.window);
        let then = earlier.seen.before.iter().find(|view| view.window.id == element.window);
        // What is out of view is scrolled to, which a wait would not do.
        self.seen.before.first().is_some_and(offers_it)
            && !element.is_optional()
            && (!was_open || then.is_some_and(|view| !offers_it(view)))
    }

    /// Words with a digit may be a clock or a count, which another run will not show.
    fn late_words(&self, earlier: &Self) -> Option<String> {
        let (then, now) = (earlier.seen.after.as_ref()?, self.seen.before.first()?);
        let is_news = |element: &&Element| {
            element.is_words()
                && element.visible.is_some()
                && element.prominence == Prominence::Content
                && element.row.is_none()
                && !element.name.contains(char::is_numeric)
                && then.elements.iter().all(|old| old.name != element.name)
        };
        let is_same_place =
            (then.window.id, then.window.bounds) == (now.window.id, now.window.bounds);
        Some(now.elements.iter().filter(|_| is_same_place).find(is_news)?.name.clone())
    }

    fn windows(&self) -> &[Window] {
        self.seen.windows.as_deref().unwrap_or_default()
    }

    fn window_at(&self, point: Point) -> Option<&Window> {
        self.windows().iter().find(|window| is_solid(window) && window.bounds.contains(point))
    }

    fn meant(&self, by: &By, purpose: Purpose) -> Option<&Element> {
        let mut found = self.seen.found.iter();
        match by {
            By::Label(label) => Some(&found.find(|(known, _)| *known == Some(*label))?.1),
            By::Target(target) => self.seen.before.iter().find_map(|view| {
                let [position] = target.select_shown(view)[..] else { return None };
                Some(&view.elements[position])
            }),
            By::Point(point) => {
                let on_top = self.window_at(*point)?;
                let view = self.seen.before.iter().find(|view| view.window.id == on_top.id)?;
                point::element_at(view, *point, purpose)
            }
        }
    }
}
