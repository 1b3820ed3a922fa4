//! Places for the pointer, and scrolling at them.

use desktop::{Axis, Point, Result};

use super::click::{required, resolved};
use super::tracker::{Input, Tracker};
use crate::context::InputTarget;
use crate::input::{self, Pointer, keys_target, point_target};
use crate::locate::{Found, Need, front, pixels};
use crate::model::report::{Deed, Report};
use crate::model::summary::ElementName;
use crate::widget::seek;
use crate::{By, CallContext, Locator};

/// A point that the pointer can reach.
pub(super) struct Place<'a> {
    pub point: Point,
    pub target: InputTarget<'a>,
    pub found: Option<Found>,
    pub resolved: Option<ElementName>,
}

impl<'a> Place<'a> {
    pub fn of(context: &'a CallContext, locator: &Locator) -> Result<Self> {
        let locator = &pixels::resolve(context, locator)?;
        if let By::Point(point) = required(locator)? {
            return Self::at(context, *point, locator.window.as_deref());
        }
        let mut found = seek::element(context, locator, Need::Present)?;
        let target = InputTarget::new(context, &found.window)?;
        let point = input::aim(&target, &mut found)?.point()?;
        Ok(Self {
            point,
            target,
            resolved: resolved(context, locator, &found.element),
            found: Some(found),
        })
    }

    pub fn at(context: &'a CallContext, point: Point, window: Option<&str>) -> Result<Self> {
        Ok(Self {
            point,
            target: point_target(context, point, window)?,
            found: None,
            resolved: None,
        })
    }

    /// Where the pointer is, or was before the person moved it to approve the call.
    pub fn of_pointer(context: &'a CallContext) -> Result<Self> {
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
    let Place { point, target, resolved, .. } = match (&locator.by, locator.window.as_deref()) {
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
