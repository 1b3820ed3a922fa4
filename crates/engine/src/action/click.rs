//! Clicking and hovering.

use desktop::{Abilities, Action, Button, Code, Error, Key, Point, Result, Role};

use super::tracker::{Input, Tracker};
use crate::context::InputTarget;
use crate::input::{self, Aim, Pointer, point_target};
use crate::locate::{Found, Need, pixels};
use crate::model::outcome::{Doubt, Effect, Outcome};
use crate::model::report::{Deed, Report};
use crate::model::summary::ElementName;
use crate::model::view::Element;
use crate::widget::{Control, seek};
use crate::{By, CallContext, Locator};

/// How to click.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Click<'a> {
    /// Which button.
    pub button: Button,
    /// How many times. None only moves the pointer.
    pub count: usize,
    /// The keys to hold meanwhile.
    pub modifiers: &'a [Key],
    /// Whether to leave the pointer and the focus alone.
    pub background: bool,
}

impl Click<'_> {
    /// Whether an element's own press action can stand in for it.
    fn is_plain(self) -> bool {
        self.button == Button::Left && self.count == 1 && self.modifiers.is_empty()
    }
}

/// Clicks an element or a point.
pub fn click(context: &CallContext, locator: &Locator, click: Click) -> Result<Report> {
    let locator = &pixels::resolve(context, locator)?;
    let report = |loc, element: Option<&Element>, outcome| Report {
        deed: Deed::Click { button: click.button, clicks: click.count, loc },
        resolved: element.and_then(|element| resolved(context, locator, element)),
        outcome,
    };
    let found = match required(locator)? {
        _ if click.background && !click.is_plain() => {
            return Err(Code::Unsupported.because("`background` can only do a plain left click"));
        }
        _ if click.background => seek::control(context, locator)?,
        By::Point(point) => {
            return Ok(report(Some(*point), None, click_point(context, *point, locator, click)?));
        }
        _ => seek::element(
            context,
            locator,
            if click.count == 0 { Need::Present } else { Need::Enabled },
        )?,
    };
    let mut control = Control::new(context, found, click.background)?;
    let aim = match click {
        Click { background: true, .. } => Aim::OutOfReach(control.needs_foreground()),
        Click { count: 0, .. } => input::aim(&control.target, &mut control.found)?,
        _ => control.aim()?,
    };
    let (loc, outcome) = match aim {
        Aim::At(point) => (Some(point), click_element(&control, point, click)?),
        Aim::OutOfReach(error) if click.is_plain() => (control.place(), press(&control, error)?),
        Aim::OutOfReach(error) => return Err(error),
    };
    Ok(report(loc, Some(control.element()), outcome))
}

/// Moves the pointer to an element or a point.
pub fn hover(context: &CallContext, locator: &Locator) -> Result<Report> {
    let report = click(
        context,
        locator,
        Click { button: Button::Left, count: 0, modifiers: &[], background: false },
    )?;
    Ok(match report.deed {
        Deed::Click { loc: Some(loc), .. } => Report { deed: Deed::Move { loc }, ..report },
        _ => report,
    })
}

pub(super) fn required(locator: &Locator) -> Result<&By> {
    locator
        .by
        .as_ref()
        .ok_or_else(|| Code::InvalidArgument.because("give `loc`, `label` or `target`"))
}

/// The name of `element`, if a target led to it.
pub(super) fn resolved(
    context: &CallContext,
    locator: &Locator,
    element: &Element,
) -> Option<ElementName> {
    let label = context.labels.lock().number(element);
    matches!(locator.by, Some(By::Target(_))).then(|| ElementName { label, ..element.title() })
}

fn click_point(
    context: &CallContext,
    point: Point,
    locator: &Locator,
    click: Click,
) -> Result<Outcome> {
    let target = point_target(context, point, locator.window.as_deref())?;
    let mut tracker = Tracker::of_window(&target, Input::Press)?;
    let under = tracker.view().and_then(|view| Some(Found::in_view(view, view.control_at(point)?)));
    let is_button = under
        .as_ref()
        .is_some_and(|under| matches!(under.element.node.role, Role::Button | Role::CheckBox));
    if click.count > 0 && !is_button {
        context.waiter.pause(Pointer::double_click_wait(context, point))?;
    }
    if click.count > 0 && tracker.view().is_some_and(|view| view.has_page()) {
        Pointer::new(&target)?.move_to(point)?;
        target.await_input_taken()?;
        tracker.rearm(Input::Press)?;
    }
    tracker.set_subject(under);
    // Reading the window took time, in which another may have come over the point.
    send(&point_target(context, point, locator.window.as_deref())?, tracker, point, click)
}

fn click_element(control: &Control, point: Point, click: Click) -> Result<Outcome> {
    let mut tracker = Tracker::of_element(control.context(), &control.found, Input::Press)?;
    if click.count > 0 && control.element().in_page {
        // What the pointer's arrival has changed is not the click's doing.
        tracker.rearm(Input::Press)?;
    }
    send(&control.target, tracker, point, click)
}

fn send(target: &InputTarget, tracker: Tracker, point: Point, click: Click) -> Result<Outcome> {
    Pointer::new(target)?.click_with(click.modifiers, point, click.button, click.count)?;
    if click.count > 0 {
        return tracker.settle();
    }
    let has_arrived = target.context.backend.input.pointer() == Ok(point);
    tracker.settle_with(Effect::confirmed_if(has_arrived, Doubt::NoChange))
}

/// Has the element do what a click would, or else fails with `why_no_click`.
fn press(control: &Control, why_no_click: Error) -> Result<Outcome> {
    let node = &control.element().node;
    // A click selects a list's item, where its default action opens it.
    let action = match node.role != Role::MenuItem && node.can(Abilities::SELECT) {
        true => Action::Select,
        false if node.can(Abilities::PRESS) => Action::Press,
        false => return Err(why_no_click),
    };
    input::check_not_behind_modal(control.context(), &control.found)?;
    let tracker = Tracker::of_element(control.context(), &control.found, Input::Press)?;
    tracker.conclude(control.perform(&action).map(|()| None))
}
