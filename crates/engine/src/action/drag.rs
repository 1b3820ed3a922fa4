//! Dragging, until the app has seen where to drop.

use std::time::Duration;

use desktop::{Button, Code, Key, Point, Rect, Result, Role};

use super::click::required;
use super::movement::Place;
use super::tracker::{Input, Tracker};
use crate::context::InputTarget;
use crate::input::{self, Pointer};
use crate::locate::{Found, pixels};
use crate::model::outcome::mismatch;
use crate::model::report::{Deed, Report};
use crate::model::view::Element;
use crate::{By, CallContext, Locator};

/// How long the pointer rests before it lets go. The source and the target of a drop agree on it
/// through the system, and lists reorder themselves on a timer.
const HOVER_TIME: Duration = Duration::from_millis(120);

/// The most times that the pointer follows a target which has moved aside.
const CORRECTIONS: usize = 3;

/// How to drag.
#[derive(Clone, Debug)]
pub struct Drag<'a> {
    /// Where to start, instead of at the pointer.
    pub from: Option<Locator>,
    /// Points to pass through.
    pub path: Vec<Point>,
    /// On which side of the target to drop, instead of on it.
    pub side: Option<Side>,
    /// The button to hold.
    pub button: Button,
    /// The keys to hold.
    pub modifiers: &'a [Key],
    /// How long to take, instead of the least that works.
    pub duration: Option<Duration>,
}

/// A side of an item in its list.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    /// Above it, or to its left in a row.
    Before,
    /// Below it, or to its right.
    After,
}

/// Drags to an element or a point.
pub fn drag(context: &CallContext, to: &Locator, drag: &Drag) -> Result<Report> {
    let to = &pixels::resolve(context, to)?;
    drag.path.iter().try_for_each(|&point| InputTarget::at(context, point).map(drop))?;
    let source = || {
        drag.from
            .as_ref()
            .map_or_else(|| Place::of_pointer(context), |from| Place::of(context, from))
    };
    // A point means what is there now, and aiming at the target moves the pointer.
    let fixed = drag
        .from
        .as_ref()
        .is_none_or(|from| matches!(from.by, Some(By::Point(_))))
        .then(source)
        .transpose()?;
    let mut end = match required(to)? {
        By::Point(_) if drag.side.is_some() => {
            return Err(
                Code::InvalidArgument.because("`drop` before or after needs `label` or `target`")
            );
        }
        // The drop may be meant for any window, and raising one could cover the start.
        By::Point(point) => Place {
            point: *point,
            target: InputTarget::at(context, *point)?,
            found: None,
            resolved: None,
        },
        _ => Place::of(context, to)?,
    };
    let mut start = fixed.map_or_else(source, Ok)?;
    // Pages take a press at an element's very centre for a screen reader's.
    let aside = Point::new(start.point.x - 2, start.point.y);
    if start
        .found
        .as_ref()
        .and_then(|found| found.element.visible)
        .is_some_and(|area| area.width() > 8 && area.contains(aside))
    {
        start.point = aside;
    }
    let holder = InputTarget::at(context, start.point)?;
    check_on_top(context, &start, &holder)?;
    if let Some(found) = &mut end.found {
        found.reread(context)?;
    }
    context.waiter.pause(Pointer::double_click_wait(context, start.point))?;
    let tracker = Tracker::of_window(&holder, Input::Movement)?;
    let mut goal = Goal { end, side: drag.side, dragged: start.found.clone() };
    if goal.shows() {
        check_on_top(context, &goal.end, &InputTarget::at(context, goal.point())?)?;
    }

    let pointer = Pointer::new(&holder)?;
    pointer.press(drag.modifiers, start.point, drag.button)?;
    let pace = drag.duration.map(|whole| whole / (drag.path.len() as u32 + 1));
    let mut at = start.point;
    for &point in &drag.path {
        pointer.glide(at, point, pace)?;
        at = point;
    }
    at = goal.reach(&pointer, at, pace)?;
    pointer.release(drag.modifiers, drag.button)?;
    drop(pointer);

    let outcome = tracker.settle()?;
    goal.check_order()?;
    let duration = drag.duration.map(|time| time.as_secs_f64());
    Ok(Report {
        deed: Deed::Drag { from_loc: start.point, loc: at, duration },
        resolved: goal.end.resolved,
        outcome,
    })
}

/// Raising the window of one end may have covered the other.
fn check_on_top(context: &CallContext, place: &Place, on_top: &InputTarget) -> Result<()> {
    match place.target.window().zip(on_top.window()) {
        Some((own, other)) if own.id != other.id => Err(Code::Covered.because(format!(
            "{} covers {} at {}, so nothing was dragged; put the two side by side",
            context.title(other),
            context.title(own),
            place.point
        ))),
        _ => Ok(()),
    }
}

/// Where to drop.
struct Goal<'a> {
    end: Place<'a>,
    side: Option<Side>,
    dragged: Option<Found>,
}

impl Goal<'_> {
    fn shows(&self) -> bool {
        self.end.found.as_ref().is_none_or(|found| found.element.visible.is_some())
    }

    fn point(&self) -> Point {
        let Some(found) = &self.end.found else { return self.end.point };
        let Some(side) = self.side else {
            return Some(self.end.point)
                .filter(|&it| found.element.node.bounds.contains(it))
                .unwrap_or(found.centre());
        };
        let (area, fifths) = (
            item_of(found).visible.unwrap_or(found.element.node.bounds),
            if side == Side::Before { 1 } else { 4 },
        );
        match is_in_row(found) {
            true => Point::new(area.left + area.width() * fifths / 5, area.centre().y),
            false => Point::new(found.centre().x, area.top + area.height() * fifths / 5),
        }
    }

    /// Brings the pointer from `at` to the place to drop, and returns that.
    fn reach(&mut self, pointer: &Pointer, mut at: Point, pace: Option<Duration>) -> Result<Point> {
        let context = self.end.target.context;
        if !self.shows()
            && let Some(found) = &mut self.end.found
        {
            // The two do not fit in one view, so the drag has to start before it scrolls.
            let aside = Pointer::beside(Pointer::beside(at));
            pointer.glide(at, aside, None)?;
            at = aside;
            input::scroll_into_view(&self.end.target, found)?;
        }
        for correction in 0..=CORRECTIONS {
            let point = self.point();
            // The app has to see the pointer move over the place, and not only arrive at it.
            let short = Point::new(
                point.x - (point.x - at.x).signum(),
                point.y - (point.y - at.y).signum(),
            );
            pointer.glide(at, short, pace.filter(|_| correction == 0))?;
            for point in [short, point] {
                pointer.move_to(point)?;
                self.end.target.await_input_taken()?;
                context.waiter.pause(HOVER_TIME)?;
            }
            at = point;
            // A list that makes room as it is dragged over moves its items.
            if self.side.is_none()
                || !self.await_rest()?
                || self.is_in_order() == Some(true)
                || self.point() == at
            {
                break;
            }
        }
        Ok(at)
    }

    /// Reads both ends until the target is in one place twice, and says whether it still shows.
    fn await_rest(&mut self) -> Result<bool> {
        let (context, Some(found)) = (self.end.target.context, &mut self.end.found) else {
            return Ok(false);
        };
        context.until(context.settings.reaction_timeout(), || {
            let before = found.element.node.bounds;
            context.waiter.pause(HOVER_TIME)?;
            let view = context.reader.visible(&found.window)?;
            let same = |old: &Found| {
                let is_it = |new: &&Element| {
                    (new.node.role, &new.name) == (old.element.node.role, &old.element.name)
                };
                let mut namesakes = view.elements.iter().filter(is_it);
                let only = namesakes.next().filter(|_| namesakes.next().is_none());
                Some(Found::in_view(&view, view.get(&old.element.node.key).filter(is_it).or(only)?))
            };
            self.dragged = self.dragged.as_ref().and_then(same);
            let Some(now) = same(found) else { return Ok(true) };
            *found = now;
            Ok(found.element.node.bounds == before)
        })?;
        Ok(self.shows())
    }

    /// Whether what is dragged lies right beside the target on the wanted side, if both can be seen.
    fn is_in_order(&self) -> Option<bool> {
        let (dragged, found) = (self.dragged.as_ref()?, self.end.found.as_ref()?);
        let [own, other] = [dragged, found].map(|each| item_of(each).node.bounds);
        let span = |area: Rect| {
            if is_in_row(found) {
                (area.centre().x, area.width())
            } else {
                (area.centre().y, area.height())
            }
        };
        let ((own_middle, own_size), (middle, size)) = (span(own), span(other));
        let is_adjacent = own.distance_to(other) < f64::from(own_size.min(size))
            || item_of(found).node.role == Role::Text;
        Some(is_adjacent && (own_middle < middle) == (self.side? == Side::Before))
    }

    fn check_order(&mut self) -> Result<()> {
        let Some(side) = self.side.filter(|_| self.dragged.is_some()) else { return Ok(()) };
        self.await_rest()?;
        match (self.is_in_order(), &self.dragged, &self.end.found) {
            (Some(false), Some(dragged), Some(found)) => {
                let wanted = format!(
                    "{} {}",
                    if side == Side::Before { "before" } else { "after" },
                    found.element.name
                );
                Err(mismatch(&dragged.element.title(), &wanted, "elsewhere"))
            }
            _ => Ok(()),
        }
    }
}

/// The entry of a list that the element is a part of: an item, or else the largest box around it
/// that has no other words.
fn item_of(found: &Found) -> &Element {
    let is_entry =
        |each: &&Element| each.is_item() && !matches!(each.node.role, Role::Cell | Role::Link);
    let has_only_it = |over: &&Element| {
        let inside = found.view.iter().flat_map(|view| view.descendants(&over.node.key));
        over.node.role == Role::Group
            && inside.filter(|each| each.node.role == Role::Text).count() <= 1
    };
    found
        .lineage()
        .find(is_entry)
        .or_else(|| found.lineage().skip(1).take_while(has_only_it).last())
        .unwrap_or(&found.element)
}

/// Whether the element's list runs sideways.
fn is_in_row(found: &Found) -> bool {
    let (item, Some(view)) = (item_of(found), &found.view) else { return false };
    let parent = view.lineage(&item.node.key).nth(1);
    let mut others = parent.into_iter().flat_map(|parent| view.descendants(&parent.node.key));
    let own = item.node.bounds;
    others.any(|other| {
        other.node.role == item.node.role
            && other.node.bounds.is_level_with(own)
            && other.node.bounds.intersection(own).is_none_or(|shared| shared.width() < 3)
    })
}
