mod held;
mod interleavings;
mod lease;
mod scene;
mod threads;

use std::any::Any;
use std::time::Instant;

use desktop::{Button, Code, Held, Input, InputEvent, Key, Point, Result};
use parking_lot::Mutex;

const CTRL: Held = Held::Key(Key::Control);
const SHIFT: Held = Held::Key(Key::Shift);
const LEFT: Held = Held::Button(Button::Left);

/// An input queue that keeps what it is sent, and fails on request.
#[derive(Default)]
struct Recorder {
    sent: Mutex<Vec<InputEvent>>,
    failure: Mutex<Option<Code>>,
}

impl Recorder {
    fn take(&self) -> Vec<InputEvent> {
        std::mem::take(&mut self.sent.lock())
    }
}

impl Input for Recorder {
    fn pointer(&self) -> Result<Point> {
        Ok(Point::default())
    }

    fn send(&self, events: &[InputEvent]) -> Result<()> {
        if let Some(code) = *self.failure.lock() {
            return Err(code.because("as the test asked"));
        }
        self.sent.lock().extend(events);
        Ok(())
    }

    fn type_text(&self, _: &str) -> Result<()> {
        self.send(&[])
    }

    fn exclusive(&self, _: Instant) -> Result<Box<dyn Any>> {
        Ok(Box::new(()))
    }
}
