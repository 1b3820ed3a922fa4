//! Sliders and spinners.

use desktop::{Abilities, Action, Button, Code, Key, Point, Result, Role};

use super::control::{Control, Seen};
use crate::input::{Aim, Keyboard, Pointer};
use crate::model::outcome::{Doubt, Effect, with_old_value};
use crate::model::readback::fit;
use crate::model::view::Element;

/// Past this many keys, a slider's thumb is dragged most of the way.
const FEW_KEYS: f64 = 40.0;

/// The most presses of one key, and the most times that the value is read between them.
const KEY_LIMIT: f64 = 1_000.0;
const ROUNDS: usize = 6;

/// How far a thumb is dragged to learn what a pixel is worth.
const TRIAL_PIXELS: i32 = 24;

pub(super) fn set(control: &mut Control, value: &str) -> Result<Effect> {
    let (element, range) = (
        control.element().clone(),
        control.element().node.range.expect("only ranges are set to numbers"),
    );
    let is_in_range = |number: &f64| {
        number.is_finite() && (range.min >= range.max || (range.min..=range.max).contains(number))
    };
    let goal = number_in(value).filter(is_in_range).ok_or_else(|| {
        Code::InvalidArgument
            .because(format!("`value` has to be a number from {} to {}", range.min, range.max))
    })?;
    // A page rounds to its step, where a toolkit's step is only that of the arrow keys.
    if let Some(step) = control.details().step.filter(|_| element.in_page)
        && let steps = (goal - range.min) / step
        && (steps - steps.round()).abs() > 1e-3
    {
        return Err(Code::InvalidArgument
            .because(format!("`value` has to be {} plus steps of {}", range.min, step as f32)));
    }
    let mut dial = Dial { now: read(&element), goal, control };
    let has_setter =
        element.node.can(Abilities::SET_VALUE) || dial.control.background || !element.in_page;
    let is_set = dial.is_there()
        || has_setter
            && dial.control.try_perform(&Action::SetNumber(goal))?
            && (!element.in_page || dial.await_change()?);
    if is_set
        && element.in_page
        && dial.control.background
        && !element.node.can(Abilities::SET_VALUE)
    {
        return Ok(Effect::Sent(Doubt::PageState));
    }
    if !is_set {
        dial.turn()?;
    }
    let confirm = |control: &Control| {
        control.confirm(value, |now| {
            let Some(shown) = &now.node.value else { return Seen::Nothing };
            let is_there = read(now).is_some_and(|now| is_close(now, goal));
            Seen::compare(is_there || fit("", value.trim(), shown).is_some(), shown)
        })
    };
    let mut effect = confirm(dial.control);
    // A busy page may have shown the goal on its way past it.
    if !is_set
        && dial.is_there()
        && effect.as_ref().is_err_and(|error| error.code == Code::Mismatch)
    {
        dial.now = read(&dial.control.found.again(dial.control.context())?);
        dial.turn()?;
        effect = confirm(dial.control);
    }
    effect.map_err(|error| with_old_value(error, element.node.value.as_deref().unwrap_or_default()))
}

/// The number that starts `text`, with a point or a comma for decimals: `10 px`, `1,5`.
fn number_in(text: &str) -> Option<f64> {
    let text = text.trim().replace('−', "-");
    let digits = text.split(|c: char| !c.is_ascii_digit() && !".,+-".contains(c)).next()?;
    // `1,500` may be either, so it is neither.
    let is_grouped = digits.split_once(',').is_some_and(|(_, rest)| rest.len() == 3);
    text.parse().ok().or_else(|| digits.replacen(',', ".", 1).parse().ok().filter(|_| !is_grouped))
}

fn read(element: &Element) -> Option<f64> {
    element.node.number.or_else(|| number_in(element.node.value.as_deref()?))
}

fn is_close(a: f64, b: f64) -> bool {
    (a - b).abs() <= 1e-6 * b.abs().max(1.0)
}

/// A control with no setter, on its way to a number.
struct Dial<'c, 'a> {
    control: &'c mut Control<'a>,
    goal: f64,
    now: Option<f64>,
}

impl Dial<'_, '_> {
    fn is_there(&self) -> bool {
        self.now.is_some_and(|now| is_close(now, self.goal))
    }

    fn left(&self) -> f64 {
        self.now.map_or(0.0, |now| self.goal - now)
    }

    /// Waits for the number to change and then to rest, and says whether it did.
    fn await_change(&mut self) -> Result<bool> {
        self.await_number(None)
    }

    /// The same, and a number that is `expected` needs no rest.
    fn await_number(&mut self, expected: Option<f64>) -> Result<bool> {
        let (control, before) = (&*self.control, self.now);
        let look = || control.found.again(control.context()).map(|now| read(&now));
        let has_changed = control.reacts(|| Ok(look()? != before))?;
        self.now = look()?;
        if let Some(expected) = expected.filter(|_| has_changed) {
            loop {
                let last = self.now;
                if last.is_some_and(|now| is_close(now, expected))
                    || !control.reacts(|| Ok(look()? != last))?
                {
                    break;
                }
                self.now = look()?;
            }
        }
        Ok(has_changed)
    }

    fn turn(&mut self) -> Result<()> {
        if self.now.is_none() {
            return Err(self.control.cannot("tells no number, so keys cannot bring it to one"));
        }
        let mut keyboard = self.control.keyboard()?;
        let step = keyboard.as_ref().map_or(Ok(None), |keyboard| self.find_step(keyboard))?;
        let is_far = step.is_none_or(|(_, step)| (self.left() / step).abs() > FEW_KEYS);
        if is_far && !self.is_there() && self.control.element().node.role == Role::Slider {
            drop(keyboard);
            self.drag()?;
            keyboard = self.control.keyboard()?;
        }
        let Some((keyboard, (keys, step))) = keyboard.zip(step) else { return Ok(()) };
        for _ in 0..ROUNDS {
            let presses = (self.left() / step).round();
            if presses == 0.0 || presses.abs() > KEY_LIMIT {
                break;
            }
            (0..presses.abs() as usize)
                .try_for_each(|_| keyboard.tap(&[keys[usize::from(presses < 0.0)]]))?;
            if !self.await_number(self.now.map(|now| now + presses * step))? {
                break;
            }
        }
        Ok(())
    }

    /// The keys that raise and lower it, and by how much.
    fn find_step(&mut self, keyboard: &Keyboard) -> Result<Option<([Key; 2], f64)>> {
        for keys in [[Key::Up, Key::Down], [Key::Right, Key::Left]] {
            let (before, is_down) = (self.now, self.left() < 0.0);
            keyboard.tap(&[keys[usize::from(is_down)]])?;
            if self.await_change()?
                && let Some((now, before)) = self.now.zip(before)
            {
                return Ok(Some((keys, if is_down { before - now } else { now - before })));
            }
        }
        Ok(None)
    }

    /// Drags the thumb, and corrects by what the number does on the way.
    fn drag(&mut self) -> Result<()> {
        self.control.found.reread(self.control.context())?;
        let (bounds, range) =
            (self.control.element().node.bounds, self.control.element().node.range);
        let Aim::At(start) = self.control.aim()? else { return Ok(()) };
        let target =
            crate::context::InputTarget::new(self.control.context(), &self.control.found.window)?;
        let pointer = Pointer::new(&target)?;
        let is_upright = bounds.height() > 2 * bounds.width();
        let at = |offset: i32| {
            if is_upright {
                Point::new(start.x, start.y - offset)
            } else {
                Point::new(start.x + offset, start.y)
            }
        };
        let window = self.control.found.window.bounds;
        pointer.press(&[], start, Button::Left)?;
        // A press on a track moves the thumb there.
        let is_track =
            bounds.width().max(bounds.height()) > 3 * bounds.width().min(bounds.height());
        if is_track {
            self.await_change()?;
        }
        let (origin, mut offset) = (self.now.unwrap_or_default(), 0);
        let is_rising = range.is_none_or(|range| origin < range.min.midpoint(range.max));
        let mut next = if is_rising { TRIAL_PIXELS } else { -TRIAL_PIXELS };
        for _ in 0..ROUNDS {
            if next == offset || self.is_there() || !window.contains(at(next)) {
                break;
            }
            pointer.glide(at(offset), at(next), None)?;
            offset = next;
            let moved = self.await_change()?.then_some(self.now.unwrap_or(origin) - origin);
            let Some(moved) = moved.filter(|&moved| moved != 0.0 && offset != 0) else { break };
            next = offset + (self.left() * f64::from(offset) / moved).round() as i32;
        }
        pointer.release(&[], Button::Left)?;
        target.await_input_taken()?;
        self.control.context().waiter.pause(super::PAGE_STEADY_TIME)?;
        self.now = read(&self.control.found.again(self.control.context())?);
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_number_is_read_with_its_unit_and_either_decimal_mark() {
        let numbers = ["10 px", "1,5", "−3.25%", "1e3", "1,500", "px"].map(number_in);
        assert_eq!(numbers, [Some(10.0), Some(1.5), Some(-3.25), Some(1000.0), None, None]);
    }
}
