//! Sends input through XTEST.

use std::any::Any;
use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

use desktop::{Axis, Button, Code, Held, Input, InputEvent, Key, Point, Result};
use parking_lot::Mutex;
use x11rb::connection::Connection;
use x11rb::protocol::xproto::{
    BUTTON_PRESS_EVENT, BUTTON_RELEASE_EVENT, ConnectionExt as _, MOTION_NOTIFY_EVENT,
};
use x11rb::protocol::xtest::ConnectionExt as _;
use x11rb::{CURRENT_TIME, NONE};

use super::keyboard::{Keyboard, Ledger};
use super::keymap::Stroke;
use super::server::{Answer, Server, coordinate};

const TURN_POLL: Duration = Duration::from_millis(5);

/// X's numbers for the buttons, after the person's mapping.
pub(super) const BUTTONS: [(Button, u8); 3] =
    [(Button::Left, 1), (Button::Middle, 2), (Button::Right, 3)];

pub(super) struct Xtest {
    server: Arc<Server>,
    ledger: Mutex<Ledger>,
}

impl Xtest {
    pub fn new(server: Arc<Server>) -> Self {
        Self { server, ledger: Mutex::default() }
    }

    fn position(&self) -> Answer<Point> {
        let pointer = self.server.conn.query_pointer(self.server.root)?.reply()?;
        Ok(Point::new(pointer.root_x.into(), pointer.root_y.into()))
    }

    /// The button to press so that apps see button `meant`.
    fn physical_button(&self, meant: u8) -> Answer<u8> {
        let mapping = self.server.conn.get_pointer_mapping()?.reply()?.map;
        let found = (1..=u8::MAX).zip(mapping).find(|&(_, mapped)| mapped == meant);
        let missing = || Code::Unsupported.because(format!("mouse button {meant} is turned off"));
        Ok(found.ok_or_else(missing)?.0)
    }

    fn plan(&self, event: InputEvent, keyboard: &mut Keyboard) -> Answer<Step> {
        let number = |button| BUTTONS.iter().find(|(it, _)| *it == button).map_or(0, |it| it.1);
        Ok(match event {
            InputEvent::MoveTo(point) => Step::Move(point),
            InputEvent::Down(Held::Button(button)) => {
                Step::Button(BUTTON_PRESS_EVENT, self.physical_button(number(button))?)
            }
            InputEvent::Up(Held::Button(button)) => {
                Step::Button(BUTTON_RELEASE_EVENT, self.physical_button(number(button))?)
            }
            InputEvent::Wheel(axis, notches) => {
                let back = if axis == Axis::Vertical { 4 } else { 6 };
                let button = self.physical_button(back + u8::from(notches > 0))?;
                Step::Wheel(button, notches.unsigned_abs())
            }
            InputEvent::Down(Held::Key(key)) => Step::Press(key, keyboard.prepare(key)?),
            InputEvent::Up(Held::Key(key)) => Step::Release(key),
        })
    }

    fn play(&self, events: &[InputEvent], keyboard: &mut Keyboard) -> Answer<()> {
        let server = &*self.server;
        let steps =
            events.iter().map(|&event| self.plan(event, keyboard)).collect::<Answer<Vec<_>>>()?;
        for step in steps {
            match step {
                Step::Move(point) => {
                    let (x, y) = (coordinate(point.x), coordinate(point.y));
                    let kind = MOTION_NOTIFY_EVENT;
                    server.conn.xtest_fake_input(kind, 0, CURRENT_TIME, server.root, x, y, 0)?;
                }
                Step::Button(kind, button) => fake(server, kind, button)?,
                Step::Wheel(button, notches) => {
                    for _ in 0..notches {
                        fake(server, BUTTON_PRESS_EVENT, button)?;
                        fake(server, BUTTON_RELEASE_EVENT, button)?;
                    }
                }
                Step::Press(key, stroke) => keyboard.press(key, &stroke)?,
                Step::Release(key) => keyboard.release(key)?,
            }
        }
        Ok(())
    }

    fn with_keyboard(&self, work: impl FnOnce(&mut Keyboard) -> Answer<()>) -> Result<()> {
        let mut ledger = self.ledger.lock();
        let mut keyboard = Keyboard::read(&self.server, &mut ledger)?;
        let done = work(&mut keyboard);
        let returned = keyboard.return_loans();
        self.server.sync()?;
        Ok(done.and(returned)?)
    }

    /// Takes the selection that stands for the right to send input, if nobody has it. The server
    /// frees it when its owner dies.
    fn claim_turn(&self) -> Answer<bool> {
        let Server { conn, atoms, unseen, .. } = &*self.server;
        let _alone = self.server.grab()?;
        let free = conn.get_selection_owner(atoms._DESKHAND_INPUT)?.reply()?.owner == NONE;
        if free {
            conn.set_selection_owner(*unseen, atoms._DESKHAND_INPUT, CURRENT_TIME)?;
        }
        Ok(free)
    }
}

impl Input for Xtest {
    fn pointer(&self) -> Result<Point> {
        Ok(self.position()?)
    }

    fn send(&self, events: &[InputEvent]) -> Result<()> {
        self.with_keyboard(|keyboard| self.play(events, keyboard))
    }

    fn type_text(&self, text: &str) -> Result<()> {
        self.with_keyboard(|keyboard| keyboard.type_text(text))
    }

    fn exclusive(&self, deadline: Instant) -> Result<Box<dyn Any>> {
        while !self.claim_turn()? {
            if Instant::now() >= deadline {
                return Err(Code::Timeout
                    .because("another deskhand server is sending input to this display; retry"));
            }
            thread::sleep(TURN_POLL);
        }
        Ok(Box::new(Turn(self.server.clone())))
    }
}

/// An event that is known to be possible.
enum Step {
    Move(Point),
    Button(u8, u8),
    Wheel(u8, u32),
    Press(Key, Stroke),
    Release(Key),
}

struct Turn(Arc<Server>);

impl Drop for Turn {
    fn drop(&mut self) {
        let Server { conn, atoms, .. } = &*self.0;
        // This fails only when the connection has ended, which frees the selection too.
        let _ = conn
            .set_selection_owner(NONE, atoms._DESKHAND_INPUT, CURRENT_TIME)
            .and_then(|_| conn.flush());
    }
}

/// Queues the press or release of a key or button.
pub(super) fn fake(server: &Server, kind: u8, code: u8) -> Answer<()> {
    server.conn.xtest_fake_input(kind, code, CURRENT_TIME, NONE, 0, 0, 0)?;
    Ok(())
}
