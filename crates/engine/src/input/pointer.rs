//! The pointer, over one window.

use std::time::Duration;

use desktop::{Axis, Button, Held, InputEvent, Key, Point, Result};

use crate::CallContext;
use crate::context::{Devices, InputTarget};

/// Two clicks this close in time and place are one double click to most systems.
const DOUBLE_CLICK_TIME: Duration = Duration::from_millis(500);
const DOUBLE_CLICK_DISTANCE: u32 = 5;

/// A drag passes through points about this far apart, in time or in pixels.
const DRAG_TICK: Duration = Duration::from_millis(10);
const DRAG_STRIDE: u32 = 20;
const FEWEST_DRAG_STEPS: u32 = 12;
const MOST_DRAG_STEPS: u32 = 30;

pub(crate) struct Pointer<'a> {
    target: &'a InputTarget<'a>,
    devices: Devices<'a>,
}

impl<'a> Pointer<'a> {
    pub fn new(target: &'a InputTarget<'a>) -> Result<Self> {
        Ok(Self { target, devices: target.devices()? })
    }

    /// How long a click at `point` has to wait, so as not to make a double click of the last.
    pub fn double_click_wait(context: &CallContext, point: Point) -> Duration {
        let last = context.last.lock().click;
        let is_near = |last: Point| {
            point.x.abs_diff(last.x).max(point.y.abs_diff(last.y)) <= DOUBLE_CLICK_DISTANCE
        };
        let wait = |time| DOUBLE_CLICK_TIME.saturating_sub(context.now() - time);
        last.filter(|(last, _)| is_near(*last)).map_or(Duration::ZERO, |(_, time)| wait(time))
    }

    /// The nearest point to the right at which a click is a new one.
    pub fn beside(point: Point) -> Point {
        Point::new(point.x.saturating_add_unsigned(DOUBLE_CLICK_DISTANCE + 1), point.y)
    }

    pub fn move_to(&self, point: Point) -> Result<()> {
        self.click(point, Button::Left, 0)
    }

    /// Moves to `point` and clicks there `count` times, as one step.
    pub fn click(&self, point: Point, button: Button, count: usize) -> Result<()> {
        let click = [InputEvent::Down(Held::Button(button)), InputEvent::Up(Held::Button(button))];
        self.devices.send(&[&[InputEvent::MoveTo(point)], &click.repeat(count)[..]].concat())?;
        let context = self.target.context;
        let mut last = context.last.lock();
        last.pointer = Some(point);
        if count > 0 {
            last.click = Some((point, context.now()));
        }
        Ok(())
    }

    /// Like [`Self::click`], with `modifiers` held.
    pub fn click_with(
        &self,
        modifiers: &[Key],
        point: Point,
        button: Button,
        count: usize,
    ) -> Result<()> {
        if modifiers.is_empty() {
            return self.click(point, button, count);
        }
        self.hold_at(modifiers, point)?;
        self.click(point, button, count)?;
        let releases = modifiers.iter().rev().map(|&key| InputEvent::Up(Held::Key(key)));
        self.devices.send(&releases.collect::<Vec<_>>())
    }

    /// Turns the wheel. Positive `notches` go down or right.
    pub fn scroll(&self, point: Point, axis: Axis, notches: i32) -> Result<()> {
        let sideways_key = self.target.context.backend.input.sideways_key();
        let wheel = match sideways_key.filter(|_| axis == Axis::Horizontal) {
            Some(key) => self.hold_at(&[key], point).and(Ok(Axis::Vertical)),
            None => self.move_to(point).and(Ok(axis)),
        }?;
        let total = notches.unsigned_abs() as usize;
        (0..total).try_for_each(|done| {
            let notch = InputEvent::Wheel(wheel, notches.signum());
            // Browsers join the notches that wait in their queue, and scroll less for them.
            let taken = if done > 0 { self.target.await_input_taken() } else { Ok(()) };
            taken
                .and_then(|()| self.devices.send(&[notch]))
                .map_err(|error| error.after(done, total, "notches"))
        })?;
        self.target.note_scrolled();
        Ok(())
    }

    /// Puts `button` down at `point`, with `modifiers` held.
    pub fn press(&self, modifiers: &[Key], point: Point, button: Button) -> Result<()> {
        self.hold_at(modifiers, point)?;
        self.devices.send(&[InputEvent::Down(Held::Button(button))])?;
        self.target.await_input_taken()
    }

    /// The reverse of [`Self::press`], wherever the pointer is now.
    pub fn release(&self, modifiers: &[Key], button: Button) -> Result<()> {
        self.devices.send(&[InputEvent::Up(Held::Button(button))])?;
        if !modifiers.is_empty() {
            // A drop asks the keyboard what is held when the app gets to it.
            self.target.await_input_taken()?;
        }
        let releases = modifiers.iter().rev().map(|&key| InputEvent::Up(Held::Key(key)));
        self.devices.send(&releases.collect::<Vec<_>>())
    }

    /// Moves in a straight line, over `duration` or else at the pace that the app takes the moves.
    /// It starts and ends slowly, as apps tell a drag by its first few pixels and a drop by its last.
    pub fn glide(&self, start: Point, end: Point, duration: Option<Duration>) -> Result<()> {
        let context = self.target.context;
        let distance = start.x.abs_diff(end.x).max(start.y.abs_diff(end.y));
        let paced = duration.map(|duration| duration.div_duration_f32(DRAG_TICK) as u32);
        let steps = paced
            .unwrap_or((distance / DRAG_STRIDE).min(MOST_DRAG_STEPS))
            .max(FEWEST_DRAG_STEPS.min(distance))
            .max(1);
        let started = context.now();
        for step in 1..=steps {
            let share = f64::from(step) / f64::from(steps);
            let eased = share * share * (3.0 - 2.0 * share);
            let along = |from: i32, to: i32| from + (f64::from(to - from) * eased).round() as i32;
            let due = duration.unwrap_or(DRAG_TICK * steps) * step / steps;
            (context.waiter.pause(due.saturating_sub(context.now() - started)))
                .and_then(|()| {
                    self.move_to(Point::new(along(start.x, end.x), along(start.y, end.y)))
                })
                .map_err(|error| {
                    error.after(step as usize - 1, steps as usize, "moves of the drag")
                })?;
        }
        Ok(())
    }

    /// Presses `modifiers` once the pointer has arrived, since a window that it enters may ask the
    /// real keyboard what is held, and forget our key.
    fn hold_at(&self, modifiers: &[Key], point: Point) -> Result<()> {
        self.move_to(point)?;
        self.target.await_input_taken()?;
        let presses = modifiers.iter().map(|&key| InputEvent::Down(Held::Key(key)));
        self.devices.send(&presses.collect::<Vec<_>>())
    }
}
