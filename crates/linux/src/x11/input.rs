//! Sends input through XTEST.

use std::any::Any;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::{Duration, Instant};

use desktop::{Axis, Button, Code, Held, Input, InputEvent, Key, Point, Result, WindowId};
use parking_lot::Mutex;
use x11rb::connection::Connection;
use x11rb::protocol::xproto::{
    BUTTON_PRESS_EVENT, BUTTON_RELEASE_EVENT, ConnectionExt as _, KEY_RELEASE_EVENT,
    MOTION_NOTIFY_EVENT,
};
use x11rb::protocol::xtest::ConnectionExt as _;
use x11rb::{CURRENT_TIME, NONE};

use super::journal::Entry;
use super::keyboard::{Keyboard, KeyboardState};
use super::keymap::Stroke;
use super::listing::id;
use super::server::{Answer, Server, coordinate};
use super::settle::Settler;
use super::stack;
use crate::input_method::Framework;

const LOCK_POLL_INTERVAL: Duration = Duration::from_millis(5);

/// How long an app may take to get its last key back from an input method.
const INPUT_METHOD_LAG: Duration = Duration::from_millis(20);

/// X's numbers for the buttons, after the person's mapping.
pub(super) const BUTTONS: [(Button, u8); 3] =
    [(Button::Left, 1), (Button::Middle, 2), (Button::Right, 3)];

pub(super) struct Xtest {
    server: Arc<Server>,
    settler: Arc<Settler>,
    keyboard: Mutex<KeyboardState>,
    /// Whether the text that is being typed has had its input method dealt with.
    is_typing: AtomicBool,
}

impl Xtest {
    pub fn new(server: Arc<Server>, settler: Arc<Settler>) -> Self {
        Self { server, settler, keyboard: Mutex::default(), is_typing: AtomicBool::new(false) }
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
                Step::ButtonDown(self.physical_button(number(button))?)
            }
            InputEvent::Up(Held::Button(button)) => {
                Step::ButtonUp(self.physical_button(number(button))?)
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
                Step::ButtonDown(button) => {
                    keyboard.journal.add(server, Entry::Button(button))?;
                    fake(server, BUTTON_PRESS_EVENT, button)?;
                }
                Step::ButtonUp(button) => {
                    fake(server, BUTTON_RELEASE_EVENT, button)?;
                    keyboard.journal.remove(server, &Entry::Button(button))?;
                }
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

    fn type_into(&self, window: Option<WindowId>, text: &str) -> Result<bool> {
        self.with_keyboard(|keyboard| {
            if !self.is_typing.swap(true, Ordering::Relaxed) {
                self.suspend_input_method(keyboard)?;
            }
            let strokes = keyboard.prepare_text(text)?;
            // No other client can move the focus between the check and the keys.
            let _alone = self.server.grab()?;
            let has_keys = window.is_none() || stack::foreground(&self.server)?.map(id) == window;
            strokes.iter().filter(|_| has_keys).try_for_each(|stroke| keyboard.tap(stroke))?;
            Ok(has_keys)
        })
    }

    fn with_keyboard<T>(&self, work: impl FnOnce(&mut Keyboard) -> Answer<T>) -> Result<T> {
        let mut state = self.keyboard.lock();
        let done = work(&mut Keyboard::read(&self.server, &self.settler, &mut state)?);
        self.server.sync()?;
        Ok(done?)
    }

    fn suspend_input_method(&self, keyboard: &mut Keyboard) -> Answer<()> {
        let Some(framework) = Framework::find() else { return Ok(()) };
        if let Some(composing) = framework.composing() {
            keyboard.journal.add(&self.server, Entry::Suspended(composing))?;
            self.server.sync()?;
            framework.suspend();
        }
        Ok(())
    }

    fn restore(&self, keyboard: &mut Keyboard) -> Answer<()> {
        let layout = keyboard.restore_layout();
        for entry in keyboard.journal.entries().to_vec() {
            if let Entry::Suspended(suspended) = &entry {
                // Keys that the app has yet to read would be composed after all.
                self.settler.await_keys_read(INPUT_METHOD_LAG).ok();
                Framework::find().inspect(|framework| framework.resume(suspended));
                keyboard.journal.remove(&self.server, &entry)?;
            }
        }
        layout
    }

    /// Undoes what a server that was killed left behind.
    fn recover(&self) -> Result<()> {
        let left = self.keyboard.lock().journal.adopt(&self.server)?;
        if left.is_empty() {
            return Ok(());
        }
        self.with_keyboard(|keyboard| {
            for entry in &left {
                match *entry {
                    Entry::Key(keycode) => fake(&self.server, KEY_RELEASE_EVENT, keycode)?,
                    Entry::Button(button) => fake(&self.server, BUTTON_RELEASE_EVENT, button)?,
                    Entry::Remapped(..) | Entry::Suspended(_) => continue,
                }
                keyboard.journal.remove(&self.server, entry)?;
            }
            Ok(())
        })?;
        self.restore_keyboard();
        Ok(())
    }

    /// Takes the selection that stands for the right to send input, if nobody has it. The server
    /// frees it when its owner dies.
    fn claim_lock(&self) -> Answer<bool> {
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
        let is_key = |event: &InputEvent| {
            matches!(event, InputEvent::Down(Held::Key(_)) | InputEvent::Up(Held::Key(_)))
        };
        if !events.iter().all(is_key) {
            self.settler.expect_clicks();
        }
        self.with_keyboard(|keyboard| self.play(events, keyboard))
    }

    fn type_text(&self, text: &str) -> Result<()> {
        self.type_into(None, text).map(drop)
    }

    fn type_text_in(&self, window: WindowId, text: &str) -> Result<bool> {
        self.type_into(Some(window), text)
    }

    fn restore_keyboard(&self) {
        self.is_typing.store(false, Ordering::Relaxed);
        let has_changes = !self.keyboard.lock().journal.entries().is_empty();
        if has_changes && let Err(error) = self.with_keyboard(|keyboard| self.restore(keyboard)) {
            tracing::debug!("the keyboard may not be as it was: {error}");
        }
        self.keyboard.lock().keymap = None;
    }

    fn exclusive(&self, deadline: Instant) -> Result<Box<dyn Any>> {
        while !self.claim_lock()? {
            if Instant::now() >= deadline {
                return Err(Code::Timeout
                    .because("another deskhand server is sending input to this display; retry"));
            }
            thread::sleep(LOCK_POLL_INTERVAL);
        }
        let lock = InputLock(self.server.clone());
        self.recover()?;
        Ok(Box::new(lock))
    }
}

/// An event that is known to be possible.
enum Step {
    Move(Point),
    ButtonDown(u8),
    ButtonUp(u8),
    Wheel(u8, u32),
    Press(Key, Stroke),
    Release(Key),
}

struct InputLock(Arc<Server>);

impl Drop for InputLock {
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
