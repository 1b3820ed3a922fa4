//! Clicking, hovering, scrolling and dragging.

use std::time::{Duration, Instant};

use desktop::{
    Abilities, Action, Axis, Button, Code, Held, InputEvent, Key, Point, Result, Window,
};

use super::reach::{self, apart_from_last_click, click_at, window_at};
use super::{Done, Effect, Outcome, Position, Watch};
use crate::control::InputGuard;
use crate::locate::{self, Found, Need};
use crate::{By, CallContext, Locator};

/// A drag passes through points about this far apart, in time or in pixels.
const DRAG_TICK: Duration = Duration::from_millis(10);
const DRAG_STRIDE: u32 = 20;
const FEWEST_DRAG_STEPS: u32 = 8;

/// How to click.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Click {
    /// Which button.
    pub button: Button,
    /// How many times. None only moves the pointer.
    pub count: usize,
    /// Whether to leave the pointer and the focus alone.
    pub background: bool,
}

impl Click {
    /// Whether an element's own press action can stand in for it.
    fn is_plain(self) -> bool {
        self.button == Button::Left && self.count == 1
    }
}

/// Clicks an element or a point.
pub fn click(context: &CallContext, locator: &Locator, click: Click) -> Result<Done> {
    if click.background {
        return click_in_background(context, locator, click);
    }
    let (point, watch) = match required(locator)? {
        By::Point(point) => {
            let watch = Watch::window(context, window_at(context, *point)?.as_ref())?;
            if click.count > 0 {
                let under = watch.view().and_then(|view| view.control_at(*point));
                apart_from_last_click(context, *point, under, None)?;
            }
            // Reading the window took time, in which another may have come over the point.
            window_at(context, *point)?;
            (*point, watch)
        }
        _ => {
            let need = if click.count == 0 { Need::Present } else { Need::Enabled };
            let mut found = locate::element(context, locator, need)?;
            let point = match reach::expose(context, &mut found) {
                Ok(Some(point)) if click.count == 0 => point,
                Ok(Some(point)) => apart_from_last_click(
                    context,
                    point,
                    Some(&found.element),
                    found.element.visible,
                )?,
                Ok(None) if click.is_plain() && own_press(&found).is_some() => {
                    return press(context, &found, false);
                }
                Ok(None) => return Err(reach::out_of_reach(&found.element)),
                // Where the system gives us no pointer, the element can still press itself.
                Err(error) if error.code == Code::Unsupported && click.is_plain() => {
                    return press(context, &found, false);
                }
                Err(error) => return Err(error),
            };
            (point, Watch::element(context, &found)?)
        }
    };
    click_at(context, &context.permit.input()?, point, click.button, click.count)?;
    let outcome = match click.count {
        0 => watch.report(context, arrival(context, point))?,
        _ => watch.settle(context)?,
    };
    Ok(Done { point: point.into(), outcome })
}

fn required(locator: &Locator) -> Result<&By> {
    locator
        .by
        .as_ref()
        .ok_or_else(|| Code::InvalidArgument.because("give `loc`, `label` or `target`"))
}

fn arrival(context: &CallContext, point: Point) -> Effect {
    Effect::confirmed_if(context.backend.input.pointer() == Ok(point))
}

fn click_in_background(context: &CallContext, locator: &Locator, click: Click) -> Result<Done> {
    if !click.is_plain() {
        return Err(Code::Unsupported.because("`background` can only do a single left click"));
    }
    required(locator)?;
    press(context, &locate::control(context, locator)?, true)
}

fn own_press(found: &Found) -> Option<Action> {
    let node = &found.element.node;
    // A click selects a list's item, where its default action opens it.
    let selects = node.can(Abilities::SELECT) && node.role != desktop::Role::MenuItem;
    (selects.then_some(Action::Select))
        .or_else(|| node.can(Abilities::PRESS).then_some(Action::Press))
}

fn press(context: &CallContext, found: &Found, background: bool) -> Result<Done> {
    context.authorize_input(&found.window)?;
    let action = own_press(found).ok_or_else(|| reach::needs_foreground(&found.element))?;
    let outcome = reach::perform_and_settle(context, found, &action, background)?;
    Ok(Done { point: Position::of(found), outcome })
}

/// Clicks each of `locators`, with the system's multi-select key held if `extend`.
pub fn click_each(
    context: &CallContext,
    locators: &[Locator],
    extend: bool,
) -> Result<(Vec<Point>, Outcome)> {
    // Nothing is clicked unless all of them are there.
    let windows: Result<Vec<_>> =
        locators.iter().map(|locator| reach::window_of(context, locator)).collect();
    let watch = Watch::window(context, windows?.first().and_then(Option::as_ref))?;
    let (input, mut points) = (context.permit.input()?, Vec::new());
    let modifier = context.backend.input.command_key();
    for locator in locators {
        let mut click = || {
            let (point, window) = place(context, locator, Need::Enabled)?;
            apart_from_last_click(context, point, None, None)?;
            if extend {
                hold_at(context, &input, modifier, point, window.as_ref())?;
            }
            click_at(context, &input, point, Button::Left, 1)?;
            if extend {
                input.send(&[InputEvent::Up(Held::Key(modifier))])?;
            }
            points.push(point);
            await_input_taken(context, window.as_ref())
        };
        click().map_err(|error| error.after(points.len(), locators.len(), "clicks"))?;
    }
    drop(input);
    Ok((points, watch.settle(context)?))
}

/// A point that the pointer can reach for `locator`, and the window there.
fn place(context: &CallContext, locator: &Locator, need: Need) -> Result<(Point, Option<Window>)> {
    if let By::Point(point) = required(locator)? {
        return Ok((*point, window_at(context, *point)?));
    }
    let mut found = locate::element(context, locator, need)?;
    Ok((reach::point_of(context, &mut found)?, Some(found.window)))
}

/// Presses `modifier` once the pointer has arrived, since a window that it enters may ask the real
/// keyboard what is held, and forget our key.
fn hold_at(
    context: &CallContext,
    input: &InputGuard,
    modifier: Key,
    point: Point,
    window: Option<&Window>,
) -> Result<()> {
    input.send(&[InputEvent::MoveTo(point)])?;
    await_input_taken(context, window)?;
    input.send(&[InputEvent::Down(Held::Key(modifier))])
}

fn await_input_taken(context: &CallContext, window: Option<&Window>) -> Result<()> {
    let windows = &context.backend.windows;
    window.map_or(Ok(()), |window| windows.await_input_taken(window.id, context.deadline()))
}

/// Turns the wheel over an element, a point, a window or wherever the pointer is. Positive
/// `notches` go down or right.
pub fn scroll(context: &CallContext, locator: &Locator, axis: Axis, notches: i32) -> Result<Done> {
    let unaimed = || match locator.window.as_deref() {
        None => context.backend.input.pointer(),
        name => {
            let windows = context.windows()?;
            let window = locate::window::one(context, &windows, name)?;
            context.authorize_input(window)?;
            Ok(crate::input::bring_forward(context, window)?.bounds.centre())
        }
    };
    let by = locator.by.clone().map_or_else(|| unaimed().map(By::Point), Ok)?;
    let (point, window) =
        place(context, &Locator { by: Some(by), ..locator.clone() }, Need::Present)?;
    let watch = Watch::window(context, window.as_ref())?;
    let (input, total) = (context.permit.input()?, notches.unsigned_abs() as usize);
    let wheel = match context.backend.input.sideways_key().filter(|_| axis == Axis::Horizontal) {
        Some(key) => hold_at(context, &input, key, point, window.as_ref()).and(Ok(Axis::Vertical)),
        None => input.send(&[InputEvent::MoveTo(point)]).and(Ok(axis)),
    }?;
    for done in 0..total {
        let notch = InputEvent::Wheel(wheel, notches.signum());
        input.send(&[notch]).map_err(|error| error.after(done, total, "notches"))?;
    }
    drop(input);
    Ok(Done { point: point.into(), outcome: watch.settle(context)? })
}

/// Drags with the primary button from `from`, or from the pointer, and returns where it began too.
pub fn drag(
    context: &CallContext,
    from: Option<Point>,
    to: &Locator,
    duration: Option<Duration>,
) -> Result<(Point, Done)> {
    let start = from.map_or_else(|| context.backend.input.pointer(), Ok)?;
    let (end, _) = place(context, to, Need::Present)?;
    let source = window_at(context, start)?;
    let watch = Watch::window(context, source.as_ref())?;
    apart_from_last_click(context, start, None, None)?;

    let distance = start.x.abs_diff(end.x).max(start.y.abs_diff(end.y));
    let paced = duration.map(|duration| duration.div_duration_f32(DRAG_TICK) as u32);
    let steps = paced.unwrap_or(distance / DRAG_STRIDE).max(FEWEST_DRAG_STEPS);
    let (input, started) = (context.permit.input()?, Instant::now());
    input.send(&[InputEvent::MoveTo(start), InputEvent::Down(Held::Button(Button::Left))])?;
    for step in 1..=steps {
        let along = |from: i32, to: i32| {
            from + (f64::from(to - from) * f64::from(step) / f64::from(steps)).round() as i32
        };
        let due = duration.unwrap_or(DRAG_TICK * steps.min(FEWEST_DRAG_STEPS)) * step / steps;
        let point = Point::new(along(start.x, end.x), along(start.y, end.y));
        (context.permit.pause(due.saturating_sub(started.elapsed())))
            .and_then(|()| input.send(&[InputEvent::MoveTo(point)]))
            .map_err(|error| error.after(step as usize - 1, steps as usize, "moves of the drag"))?;
    }
    input.send(&[InputEvent::Up(Held::Button(Button::Left))])?;
    Ok((start, Done { point: end.into(), outcome: watch.settle(context)? }))
}
