//! Pointer and keyboard input through `SendInput`.

pub mod keyboard;
pub mod keys;
mod lock;
pub mod mouse;
mod recovery;

use std::any::Any;
use std::time::Instant;

use desktop::{Held, Input, InputEvent, Key, Point, Result};
use parking_lot::Mutex;
use windows::Win32::UI::Input::KeyboardAndMouse::{INPUT, SendInput};

use self::keyboard::{Keyboard, Layout};
use self::lock::InputLock;
use self::recovery::CallMarker;
use crate::{error, manager};

/// Marks every event from any deskhand server. It fits the 32 bits that Raw Input passes on.
pub(crate) const TAG: usize = u32::from_be_bytes(*b"DHND") as usize;

/// The input queue of this session.
#[derive(Default)]
pub struct SystemInput {
    keyboard: Mutex<Keyboard>,
}

/// A move, and the events up to the next one. Those go out in one call, so nothing comes between.
#[derive(Default)]
struct Burst {
    move_to: Option<Point>,
    inputs: Vec<INPUT>,
}

impl Input for SystemInput {
    fn pointer(&self) -> Result<Point> {
        mouse::position()
    }

    fn send(&self, events: &[InputEvent]) -> Result<()> {
        let mut keyboard = self.keyboard.lock();
        let mut afterwards = keyboard.clone();
        let bursts = translate(events, &mut afterwards)?;
        *keyboard = afterwards;
        bursts.into_iter().try_for_each(|Burst { move_to, mut inputs }| match move_to {
            Some(target) => mouse::move_and_inject(target, &mut inputs),
            None => inject(&inputs),
        })
    }

    fn type_text(&self, text: &str) -> Result<()> {
        inject(&keyboard::characters(text))
    }

    fn exclusive(&self, deadline: Instant) -> Result<Box<dyn Any>> {
        manager::check_foreground()?;
        let lock = InputLock::take(deadline)?;
        Ok(Box::new((CallMarker::set()?, lock)))
    }

    /// Classic apps know no second wheel, and nearly all take Shift with the first.
    fn sideways_key(&self) -> Option<Key> {
        Some(Key::Shift)
    }
}

fn translate(events: &[InputEvent], keyboard: &mut Keyboard) -> Result<Vec<Burst>> {
    let layout = Layout::in_focus();
    let translate_burst = |events: &[InputEvent]| {
        let mut burst = Burst::default();
        for &event in events {
            let inputs = &mut burst.inputs;
            match event {
                InputEvent::MoveTo(target) => burst.move_to = Some(target),
                InputEvent::Down(Held::Key(key)) => inputs.extend(keyboard.press(key, layout)?),
                InputEvent::Up(Held::Key(key)) => inputs.push(keyboard.release(key, layout)?),
                InputEvent::Down(Held::Button(button)) => inputs.push(mouse::strokes(button)[0]),
                InputEvent::Up(Held::Button(button)) => inputs.push(mouse::strokes(button)[1]),
                InputEvent::Wheel(axis, count) => inputs.extend(mouse::notches(axis, count)),
            }
        }
        Ok(burst)
    };
    let bursts = events.chunk_by(|_, next| !matches!(next, InputEvent::MoveTo(_)));
    bursts.map(translate_burst).collect()
}

fn inject(inputs: &[INPUT]) -> Result<()> {
    // SAFETY: each element holds the variant that its type field names.
    let send = || unsafe { SendInput(inputs, size_of::<INPUT>() as i32) } as usize;
    if inputs.is_empty() || send() == inputs.len() {
        return Ok(());
    }
    Err(error::last("send input, which a locked screen or another program may be blocking"))
}
