//! Scrolling and dragging.

use std::time::Duration;

use desktop::{Axis, Point, Result};

use super::click::{required, resolved};
use super::tracker::{Input, Tracker};
use crate::context::InputTarget;
use crate::input::{self, Pointer, keys_target, point_target};
use crate::locate::{self, Need, front};
use crate::model::report::{Deed, Report};
use crate::model::summary::ElementName;
use crate::{By, CallContext, Locator};

/// A point that the pointer can reach.
struct Place<'a> {
    point: Point,
    target: InputTarget<'a>,
    resolved: Option<ElementName>,
}

impl<'a> Place<'a> {
    fn of(context: &'a CallContext, locator: &Locator) -> Result<Self> {
        if let By::Point(point) = required(locator)? {
            return Self::at(context, *point, locator.window.as_deref());
        }
        let mut found = locate::element(context, locator, Need::Present)?;
        let target = InputTarget::new(context, &found.window)?;
        let point = input::aim(&target, &mut found)?.point()?;
        Ok(Self { point, target, resolved: resolved(context, locator, &found.element) })
    }

    fn at(context: &'a CallContext, point: Point, window: Option<&str>) -> Result<Self> {
        Ok(Self { point, target: point_target(context, point, window)?, resolved: None })
    }

    /// Where the pointer is, or was before the person moved it to approve the call.
    fn of_pointer(context: &'a CallContext) -> Result<Self> {
        let own = context.last.lock().pointer;
        let own = own.filter(|_| front::has_person_acted(context));
        Self::at(context, own.map_or_else(|| context.backend.input.pointer(), Ok)?, None)
    }
}

/// Turns the wheel over an element, a point, a window or wherever the pointer is.
pub fn scroll(
    context: &CallContext,
    locator: &Locator,
    axis: Axis,
    backwards: bool,
    wheel_times: usize,
) -> Result<Report> {
    let Place { point, target, resolved } = match (&locator.by, locator.window.as_deref()) {
        (Some(_), _) => Place::of(context, locator)?,
        (None, None) => Place::of_pointer(context)?,
        (None, name) => {
            let centre = keys_target(context, name)?.window().map(|window| window.bounds.centre());
            Place::at(context, centre.unwrap_or_default(), name)?
        }
    };
    let tracker = Tracker::of_window(&target, Input::Movement)?;
    let notches = i32::try_from(wheel_times).unwrap_or(i32::MAX);
    Pointer::new(&target)?.scroll(point, axis, if backwards { -notches } else { notches })?;
    Ok(Report {
        deed: Deed::Scroll { axis, backwards, wheel_times, loc: point },
        resolved,
        outcome: tracker.settle()?,
    })
}

/// Drags with the primary button from `from`, or from the pointer.
pub fn drag(
    context: &CallContext,
    from: Option<Point>,
    to: &Locator,
    duration: Option<Duration>,
) -> Result<Report> {
    let start = from
        .map_or_else(|| Place::of_pointer(context), |from| Place::at(context, from, None))?
        .point;
    // The drop may be meant for any window, and raising one could cover the start.
    let end = match required(to)? {
        By::Point(point) => {
            Place { point: *point, target: InputTarget::at(context, *point)?, resolved: None }
        }
        _ => Place::of(context, to)?,
    };
    let source = InputTarget::at(context, start)?;
    context.waiter.pause(Pointer::double_click_wait(context, start))?;
    let tracker = Tracker::of_window(&source, Input::Movement)?;
    Pointer::new(&source)?.drag(start, end.point, duration)?;
    let deed = Deed::Drag {
        from_loc: start,
        loc: end.point,
        duration: duration.map(|time| time.as_secs_f64()),
    };
    Ok(Report { deed, resolved: end.resolved, outcome: tracker.settle()? })
}
