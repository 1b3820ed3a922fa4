//! Clicking, hovering, scrolling and dragging.

use std::time::{Duration, Instant};

use desktop::{
    Abilities, Action, Axis, Button, Code, Held, InputEvent, Key, Point, Result, Window,
};

use super::reach::{self, apart_from_last_click, click_at, window_at};
use super::{Done, Effect, Outcome, Position, Watch};
use crate::control::Hands;
use crate::locate::{self, Found, Need};
use crate::{Aim, Operator, Spot};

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
pub fn click(operator: &Operator, aim: &Aim, click: Click) -> Result<Done> {
    if click.background {
        return click_in_background(operator, aim, click);
    }
    let (point, watch) = match required(aim)? {
        Spot::Point(point) => {
            let watch = Watch::window(operator, window_at(operator, *point)?.as_ref())?;
            if click.count > 0 {
                let under = watch.view().and_then(|view| view.control_at(*point));
                apart_from_last_click(operator, *point, under, None)?;
            }
            // Reading the window took time, in which another may have come over the point.
            window_at(operator, *point)?;
            (*point, watch)
        }
        _ => {
            let need = if click.count == 0 { Need::Present } else { Need::Enabled };
            let mut found = locate::element(operator, aim, need)?;
            let point = match reach::expose(operator, &mut found) {
                Ok(Some(point)) if click.count == 0 => point,
                Ok(Some(point)) => apart_from_last_click(
                    operator,
                    point,
                    Some(&found.element),
                    found.element.visible,
                )?,
                Ok(None) if click.is_plain() && own_press(&found).is_some() => {
                    return press(operator, &found, false);
                }
                Ok(None) => return Err(reach::out_of_reach(&found.element)),
                // Where the system gives us no pointer, the element can still press itself.
                Err(error) if error.code == Code::Unsupported && click.is_plain() => {
                    return press(operator, &found, false);
                }
                Err(error) => return Err(error),
            };
            (point, Watch::element(operator, &found)?)
        }
    };
    click_at(operator, &operator.permit.hands()?, point, click.button, click.count)?;
    let outcome = match click.count {
        0 => watch.report(operator, arrival(operator, point))?,
        _ => watch.settle(operator)?,
    };
    Ok(Done { point: point.into(), outcome })
}

fn required(aim: &Aim) -> Result<&Spot> {
    aim.spot
        .as_ref()
        .ok_or_else(|| Code::InvalidArgument.because("give `loc`, `label` or `target`"))
}

fn arrival(operator: &Operator, point: Point) -> Effect {
    Effect::confirmed_if(operator.backend.input.pointer() == Ok(point))
}

fn click_in_background(operator: &Operator, aim: &Aim, click: Click) -> Result<Done> {
    if !click.is_plain() {
        return Err(Code::Unsupported.because("`background` can only do a single left click"));
    }
    required(aim)?;
    press(operator, &locate::control(operator, aim)?, true)
}

fn own_press(found: &Found) -> Option<Action> {
    let node = &found.element.node;
    // A click selects a list's item, where its default action opens it.
    let selects = node.can(Abilities::SELECT) && node.role != desktop::Role::MenuItem;
    (selects.then_some(Action::Select))
        .or_else(|| node.can(Abilities::PRESS).then_some(Action::Press))
}

fn press(operator: &Operator, found: &Found, background: bool) -> Result<Done> {
    operator.aim_input_at(&found.window)?;
    let action = own_press(found).ok_or_else(|| reach::needs_foreground(&found.element))?;
    let outcome = reach::perform_and_settle(operator, found, &action, background)?;
    Ok(Done { point: Position::of(found), outcome })
}

/// Clicks each of `aims`, with the system's multi-select key held if `extend`.
pub fn click_each(
    operator: &Operator,
    aims: &[Aim],
    extend: bool,
) -> Result<(Vec<Point>, Outcome)> {
    // Nothing is clicked unless all of them are there.
    let windows: Result<Vec<_>> = aims.iter().map(|aim| reach::window_of(operator, aim)).collect();
    let watch = Watch::window(operator, windows?.first().and_then(Option::as_ref))?;
    let (hands, mut points) = (operator.permit.hands()?, Vec::new());
    let modifier = operator.backend.input.command_key();
    for aim in aims {
        let mut click = || {
            let (point, window) = place(operator, aim, Need::Enabled)?;
            apart_from_last_click(operator, point, None, None)?;
            if extend {
                hold_at(operator, &hands, modifier, point, window.as_ref())?;
            }
            click_at(operator, &hands, point, Button::Left, 1)?;
            if extend {
                hands.send(&[InputEvent::Up(Held::Key(modifier))])?;
            }
            points.push(point);
            await_input_taken(operator, window.as_ref())
        };
        click().map_err(|error| error.after(points.len(), aims.len(), "clicks"))?;
    }
    drop(hands);
    Ok((points, watch.settle(operator)?))
}

/// A point that the pointer can reach for `aim`, and the window there.
fn place(operator: &Operator, aim: &Aim, need: Need) -> Result<(Point, Option<Window>)> {
    if let Spot::Point(point) = required(aim)? {
        return Ok((*point, window_at(operator, *point)?));
    }
    let mut found = locate::element(operator, aim, need)?;
    Ok((reach::point_of(operator, &mut found)?, Some(found.window)))
}

/// Presses `modifier` once the pointer has arrived, since a window that it enters may ask the real
/// keyboard what is held, and forget our key.
fn hold_at(
    operator: &Operator,
    hands: &Hands,
    modifier: Key,
    point: Point,
    window: Option<&Window>,
) -> Result<()> {
    hands.send(&[InputEvent::MoveTo(point)])?;
    await_input_taken(operator, window)?;
    hands.send(&[InputEvent::Down(Held::Key(modifier))])
}

fn await_input_taken(operator: &Operator, window: Option<&Window>) -> Result<()> {
    let windows = &operator.backend.windows;
    window.map_or(Ok(()), |window| windows.await_input_taken(window.id, operator.deadline()))
}

/// Turns the wheel over an element, a point, a window or wherever the pointer is. Positive
/// `notches` go down or right.
pub fn scroll(operator: &Operator, aim: &Aim, axis: Axis, notches: i32) -> Result<Done> {
    let unaimed = || match aim.window.as_deref() {
        None => operator.backend.input.pointer(),
        name => {
            let windows = operator.windows()?;
            let window = crate::window::one(operator, &windows, name)?;
            operator.aim_input_at(window)?;
            Ok(crate::window::bring_forward(operator, window)?.bounds.centre())
        }
    };
    let spot = aim.spot.clone().map_or_else(|| unaimed().map(Spot::Point), Ok)?;
    let (point, window) = place(operator, &Aim { spot: Some(spot), ..aim.clone() }, Need::Present)?;
    let watch = Watch::window(operator, window.as_ref())?;
    let (hands, total) = (operator.permit.hands()?, notches.unsigned_abs() as usize);
    let wheel = match operator.backend.input.sideways_key().filter(|_| axis == Axis::Horizontal) {
        Some(key) => hold_at(operator, &hands, key, point, window.as_ref()).and(Ok(Axis::Vertical)),
        None => hands.send(&[InputEvent::MoveTo(point)]).and(Ok(axis)),
    }?;
    for done in 0..total {
        let notch = InputEvent::Wheel(wheel, notches.signum());
        hands.send(&[notch]).map_err(|error| error.after(done, total, "notches"))?;
    }
    drop(hands);
    Ok(Done { point: point.into(), outcome: watch.settle(operator)? })
}

/// Drags with the primary button from `from`, or from the pointer, and returns where it began too.
pub fn drag(
    operator: &Operator,
    from: Option<Point>,
    to: &Aim,
    duration: Option<Duration>,
) -> Result<(Point, Done)> {
    let start = from.map_or_else(|| operator.backend.input.pointer(), Ok)?;
    let (end, _) = place(operator, to, Need::Present)?;
    let source = window_at(operator, start)?;
    let watch = Watch::window(operator, source.as_ref())?;
    apart_from_last_click(operator, start, None, None)?;

    let distance = start.x.abs_diff(end.x).max(start.y.abs_diff(end.y));
    let paced = duration.map(|duration| duration.div_duration_f32(DRAG_TICK) as u32);
    let steps = paced.unwrap_or(distance / DRAG_STRIDE).max(FEWEST_DRAG_STEPS);
    let (hands, started) = (operator.permit.hands()?, Instant::now());
    hands.send(&[InputEvent::MoveTo(start), InputEvent::Down(Held::Button(Button::Left))])?;
    for step in 1..=steps {
        let along = |from: i32, to: i32| {
            from + (f64::from(to - from) * f64::from(step) / f64::from(steps)).round() as i32
        };
        let due = duration.unwrap_or(DRAG_TICK * steps.min(FEWEST_DRAG_STEPS)) * step / steps;
        let point = Point::new(along(start.x, end.x), along(start.y, end.y));
        (operator.permit.pause(due.saturating_sub(started.elapsed())))
            .and_then(|()| hands.send(&[InputEvent::MoveTo(point)]))
            .map_err(|error| error.after(step as usize - 1, steps as usize, "moves of the drag"))?;
    }
    hands.send(&[InputEvent::Up(Held::Button(Button::Left))])?;
    Ok((start, Done { point: end.into(), outcome: watch.settle(operator)? }))
}
