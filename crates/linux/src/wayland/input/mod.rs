//! Turns keys and text into key codes, and sends them and the pointer's steps to the compositor.

pub(super) mod eis;
mod keymap;
mod wlroots;

use std::any::Any;
use std::collections::HashMap;
use std::fs;
use std::sync::Arc;
use std::time::{Duration, Instant};

use desktop::{Axis, Button, Code, Held, Input, InputEvent, Point, Result};
use parking_lot::Mutex;

use self::keymap::{CAPS_LOCK, NUM_LOCK, Stroke};
pub(super) use self::keymap::{Keymap, Locks};
pub(super) use self::wlroots::VirtualDevices;
use super::access::Access;
use super::activity::Activity;
use super::ledger::{Ledger, now};
use super::windows::Toplevels;
use crate::input_method::Framework;

/// The evdev codes of the buttons.
const BUTTONS: [(Button, u32); 3] =
    [(Button::Left, 0x110), (Button::Right, 0x111), (Button::Middle, 0x112)];

/// A pointer and a keyboard.
pub(super) trait Devices: Send + Sync {
    fn keymap(&self) -> Result<Arc<Keymap>>;

    /// `None` if they do not tell.
    fn locks(&self) -> Option<Locks>;

    /// Whether they take [`Step::Character`].
    fn writes_any_character(&self) -> bool {
        false
    }

    /// Returns once the compositor has read `steps`.
    fn play(&self, steps: &[Step]) -> Result<()>;
}

/// Input that is known to be possible. Buttons and keys have evdev's codes, and whether they go down.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Step {
    Move(Point),
    Button(u32, bool),
    Wheel(Axis, i32),
    Key(u32, bool),
    /// One that the keymap lacks.
    Character(char),
}

impl Step {
    pub fn release(code: u32) -> Self {
        match BUTTONS.iter().any(|button| button.1 == code) {
            true => Self::Button(code, false),
            false => Self::Key(code, false),
        }
    }
}

pub(super) struct Seat {
    access: Access,
    toplevels: Arc<Toplevels>,
    activity: Arc<Activity>,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    /// What is down, with the keys that were pressed for it.
    held: HashMap<Held, Stroke>,
    /// Where we last put the pointer, and when.
    pointer: Option<(Point, Duration)>,
    /// These are asked for once in a text.
    locks: Option<Locks>,
    is_composing: Option<bool>,
    has_spare_key: Option<bool>,
}

impl Seat {
    pub fn new(access: Access, toplevels: Arc<Toplevels>, activity: Arc<Activity>) -> Self {
        Self { access, toplevels, activity, state: Mutex::default() }
    }

    fn locks(&self, state: &mut State, devices: &dyn Devices) -> Locks {
        let ask = || {
            let (layout, caps_lock) = self.toplevels.compositor.keyboard();
            let caps_lock =
                if caps_lock.unwrap_or_else(|| is_lit("capslock")) { CAPS_LOCK } else { 0 };
            Locks { layout, modifiers: caps_lock | if is_lit("numlock") { NUM_LOCK } else { 0 } }
        };
        devices.locks().unwrap_or_else(|| *state.locks.get_or_insert_with(ask))
    }

    /// The steps that write `text`, if there are any.
    fn writing(
        &self,
        state: &mut State,
        devices: &dyn Devices,
        text: &str,
    ) -> Result<Option<Vec<Step>>> {
        let (keymap, locks) = (devices.keymap()?, self.locks(state, devices));
        // An X11 app fetches the keymap when it gets to a key, which may stand for another by then.
        let ask = || devices.writes_any_character() && !self.toplevels.compositor.is_x11_focused();
        let steps = |character: char| match keymap.writing(character, locks) {
            Some(stroke) => Some(Vec::from_iter(presses(&stroke).chain(releases(&stroke)))),
            // Chromium drops a key whose character takes two units of UTF-16, such as an emoji.
            None => (*state.has_spare_key.get_or_insert_with(ask) && character.len_utf16() == 1)
                .then(|| vec![Step::Character(character)]),
        };
        Ok(text.chars().map(steps).collect::<Option<Vec<_>>>().map(|steps| steps.concat()))
    }

    /// The steps of `event`, given what is `held`, which it brings up to date.
    fn plan(
        &self,
        state: &mut State,
        held: &mut HashMap<Held, Stroke>,
        devices: &dyn Devices,
        event: InputEvent,
    ) -> Result<Vec<Step>> {
        let is_free = |held: &HashMap<Held, Stroke>, code: &u32| {
            !held.values().flatten().any(|it| it == code)
        };
        Ok(match event {
            InputEvent::MoveTo(point) => vec![Step::Move(point)],
            InputEvent::Wheel(axis, notches) => vec![Step::Wheel(axis, notches)],
            InputEvent::Down(it @ Held::Button(button)) => {
                held.insert(it, Stroke::new());
                vec![Step::Button(code_of(button), true)]
            }
            InputEvent::Up(it @ Held::Button(button)) => {
                Vec::from_iter(held.remove(&it).map(|_| Step::Button(code_of(button), false)))
            }
            InputEvent::Down(it @ Held::Key(key)) => {
                let stroke = devices.keymap()?.shortcut(key, self.locks(state, devices));
                let missing = || {
                    Code::Unsupported.because(format!("the keyboard's layout has no key {key:?}"))
                };
                let stroke = stroke.ok_or_else(missing)?;
                let new = Vec::from_iter(stroke.iter().copied().filter(|code| is_free(held, code)));
                held.insert(it, stroke);
                presses(&new).collect()
            }
            InputEvent::Up(it) => {
                let mut stroke = held.remove(&it).unwrap_or_default();
                stroke.retain(|code| is_free(held, code));
                releases(&stroke).collect()
            }
        })
    }

    fn play(&self, state: &mut State, devices: &dyn Devices, steps: &[Step]) -> Result<()> {
        if steps.is_empty() {
            return Ok(());
        }
        self.activity.play(devices, steps)?;
        let moved =
            |step: &Step| if let Step::Move(point) = step { Some((*point, now())) } else { None };
        state.pointer = steps.iter().rev().find_map(moved).or(state.pointer);
        Ok(())
    }
}

fn code_of(button: Button) -> u32 {
    BUTTONS.iter().find(|(it, _)| *it == button).map_or(0, |it| it.1)
}

fn presses(codes: &[u32]) -> impl Iterator<Item = Step> {
    codes.iter().map(|&code| Step::Key(code, true))
}

fn releases(codes: &[u32]) -> impl Iterator<Item = Step> {
    codes.iter().rev().map(|&code| Step::Key(code, false))
}

/// Whether a keyboard's lamp of this name is on, which shows a lock that the compositor does not tell.
fn is_lit(lamp: &str) -> bool {
    let lamps = fs::read_dir("/sys/class/leds").into_iter().flatten().flatten().map(|it| it.path());
    let mut named = lamps.filter(|path| path.to_string_lossy().ends_with(lamp));
    named.any(|path| fs::read_to_string(path.join("brightness")).is_ok_and(|it| it.trim() != "0"))
}

impl Input for Seat {
    fn pointer(&self) -> Result<Point> {
        let own =
            self.state.lock().pointer.filter(|&(_, time)| !self.activity.has_acted_since(time));
        self.toplevels.scene()?.pointer.or(own.map(|(point, _)| point)).ok_or_else(|| {
            Code::Unsupported.because(
                "this Wayland desktop does not tell where the pointer is; give `loc` or a target",
            )
        })
    }

    fn send(&self, events: &[InputEvent]) -> Result<()> {
        let state = &mut *self.state.lock();
        let devices = match self.access.devices() {
            Ok(devices) => devices,
            // What devices that have gone were holding is in the ledger, for the next to release.
            Err(error) => {
                state.held.clear();
                return events
                    .iter()
                    .all(|it| matches!(it, InputEvent::Up(_)))
                    .then_some(())
                    .ok_or(error);
            }
        };
        let (mut held, mut steps) = (state.held.clone(), Vec::new());
        for &event in events {
            steps.extend(self.plan(state, &mut held, &*devices, event)?);
        }
        state.held = held;
        self.play(state, &*devices, &steps)
    }

    fn can_type(&self, text: &str) -> bool {
        let state = &mut *self.state.lock();
        let is_composing = || Framework::find().is_some_and(|it| it.composing().is_some());
        // Where there are no devices, typing says why.
        let steps = self.access.devices().and_then(|devices| self.writing(state, &*devices, text));
        !matches!(steps, Ok(None)) && !*state.is_composing.get_or_insert_with(is_composing)
    }

    fn type_text(&self, text: &str) -> Result<()> {
        let (state, devices) = (&mut *self.state.lock(), self.access.devices()?);
        let steps = self.writing(state, &*devices, text)?.ok_or_else(|| {
            Code::Unsupported.because("the keyboard's layout lacks that character; use Type")
        })?;
        self.play(state, &*devices, &steps)
    }

    fn restore_keyboard(&self) {
        let mut state = self.state.lock();
        (state.locks, state.is_composing, state.has_spare_key) = (None, None, None);
    }

    fn exclusive(&self, deadline: Instant) -> Result<Box<dyn Any>> {
        let lock = Ledger::lock(deadline)?;
        if let (true, Ok(devices)) = (self.state.lock().held.is_empty(), self.access.devices()) {
            self.activity.release_leftovers(&*devices)?;
        }
        Ok(Box::new(lock))
    }
}
