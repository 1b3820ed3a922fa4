//! Presses keys by what they mean, under any layout.
//!
//! What the layout lacks is put on an unused keycode for a moment. An app looks a keycode up when
//! it gets round to the event, so the loan lasts until the app has taken its input.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use desktop::{Code, Key};
use x11rb::protocol::xkb::{self, ConnectionExt as _, DeviceSpec};
use x11rb::protocol::xproto::{KEY_PRESS_EVENT, KEY_RELEASE_EVENT, Keycode, ModMask};
use xkeysym::Keysym;

use super::input::fake;
use super::keymap::{Keymap, Stroke};
use super::server::{Answer, Server};
use super::{devices, keysyms, settle, stack};

/// How long an app gets to read keys that are on loan.
const LOAN_PATIENCE: Duration = Duration::from_secs(10);

/// What lasts from one call to the next.
#[derive(Default)]
pub(super) struct Ledger {
    down: HashMap<Key, Keycode>,
    loans: Vec<Keycode>,
}

/// The keyboard as it is now.
pub(super) struct Keyboard<'a> {
    server: &'a Server,
    ledger: &'a mut Ledger,
    keymap: Keymap,
    group: u8,
    locked: ModMask,
}

impl<'a> Keyboard<'a> {
    pub fn read(server: &'a Server, ledger: &'a mut Ledger) -> Answer<Self> {
        let state = server.conn.xkb_get_state(core())?;
        let keymap = Keymap::read(server, devices::xtest_keyboard(server)?.unwrap_or(core()))?;
        let state = state.reply()?;
        let group = state.locked_group.into();
        Ok(Self { server, ledger, keymap, group, locked: state.locked_mods })
    }

    pub fn type_text(&mut self, text: &str) -> Answer<()> {
        let mut rest: Vec<_> = text.chars().map(keysyms::of_character).collect();
        while !rest.is_empty() {
            for stroke in self.reach(&rest)? {
                self.strike(&stroke, true)?;
                fake(self.server, KEY_RELEASE_EVENT, stroke.keycode)?;
                rest.remove(0);
            }
            self.return_loans()?;
        }
        Ok(())
    }

    /// Works out how to press `key`, and presses nothing yet.
    pub fn prepare(&mut self, key: Key) -> Answer<Stroke> {
        let keysyms = keysyms::of_key(key);
        let Some(&best) = keysyms.first() else {
            return Err(Code::Unsupported.because(format!("X11 has no key {key:?}")).into());
        };
        match keysyms.into_iter().find_map(|keysym| self.find(keysym)) {
            Some(stroke) => Ok(stroke),
            None => Ok(self.reach(&[best])?.remove(0)),
        }
    }

    pub fn press(&mut self, key: Key, stroke: &Stroke) -> Answer<()> {
        self.strike(stroke, matches!(key, Key::Character(_)))?;
        self.ledger.down.insert(key, stroke.keycode);
        Ok(())
    }

    /// Releases the keycode that was pressed, even if the layout has changed since.
    pub fn release(&mut self, key: Key) -> Answer<()> {
        match self.ledger.down.remove(&key) {
            Some(keycode) => fake(self.server, KEY_RELEASE_EVENT, keycode),
            None => Ok(()),
        }
    }

    /// Puts the layout back as it was, unless a borrowed key is still down.
    pub fn return_loans(&mut self) -> Answer<()> {
        let Ledger { down, loans } = &mut *self.ledger;
        let in_use = down.values().any(|keycode| loans.contains(keycode));
        if loans.is_empty() || in_use {
            return Ok(());
        }
        let server = self.server;
        let taken = stack::focused(server, &stack::tops(server)?)?.map_or(Ok(()), |window| {
            settle::await_keys_taken(server, window, Instant::now() + LOAN_PATIENCE)
        });
        let returned: Vec<_> = loans.drain(..).map(|keycode| (keycode, None)).collect();
        self.keymap.rebind(server, &returned)?;
        taken
    }

    fn find(&self, keysym: Keysym) -> Option<Stroke> {
        let others = u16::from(self.locked) & !u16::from(case_locks());
        self.keymap.stroke(keysym, self.group, others.into())
    }

    /// Strokes for as many of `keysyms` as there are unused keycodes for, and at least the first.
    fn reach(&mut self, keysyms: &[Keysym]) -> Answer<Vec<Stroke>> {
        let mut lacking: Vec<_> = Vec::new();
        for &keysym in keysyms {
            if !lacking.contains(&keysym) && self.find(keysym).is_none() {
                lacking.push(keysym);
            }
        }
        let loans: Vec<_> = self.keymap.unused().zip(lacking.into_iter().map(Some)).collect();
        self.keymap.rebind(self.server, &loans)?;
        self.ledger.loans.extend(loans.iter().map(|&(keycode, _)| keycode));
        let strokes: Vec<_> = keysyms.iter().map_while(|&keysym| self.find(keysym)).collect();
        if strokes.is_empty() { Err(no_room(keysyms[0]).into()) } else { Ok(strokes) }
    }

    /// Presses a key in the state that it needs, and puts the state back. Each event carries the
    /// state that it was made in, so this races with no app.
    fn strike(&self, stroke: &Stroke, writes: bool) -> Answer<()> {
        let unlock = writes && self.locked.intersects(case_locks());
        let changes_locks = unlock || stroke.group != self.group;
        if changes_locks {
            self.set_locks(ModMask::default(), stroke.group)?;
        }
        let is_up = |shifter: &&Keycode| self.ledger.down.values().all(|down| down != *shifter);
        for &shifter in stroke.shifters.iter().filter(is_up) {
            fake(self.server, KEY_PRESS_EVENT, shifter)?;
        }
        fake(self.server, KEY_PRESS_EVENT, stroke.keycode)?;
        for &shifter in stroke.shifters.iter().filter(is_up) {
            fake(self.server, KEY_RELEASE_EVENT, shifter)?;
        }
        if changes_locks {
            self.set_locks(self.locked & case_locks(), self.group)?;
        }
        Ok(())
    }

    fn set_locks(&self, locks: ModMask, group: u8) -> Answer<()> {
        let (conn, no_latches) = (&self.server.conn, ModMask::default());
        conn.xkb_latch_lock_state(
            core(),
            case_locks(),
            locks,
            true,
            group.into(),
            no_latches,
            false,
            0,
        )?;
        Ok(())
    }
}

pub(super) fn core() -> DeviceSpec {
    xkb::ID::USE_CORE_KBD.into()
}

/// Caps Lock, and the Shift Lock that some people turn it into.
fn case_locks() -> ModMask {
    ModMask::LOCK | ModMask::SHIFT
}

fn no_room(keysym: Keysym) -> desktop::Error {
    let name = keysyms::to_character(keysym).map_or_else(|| format!("{keysym:?}"), String::from);
    Code::Unsupported.because(format!(
        "the keyboard layout lacks {name:?} and has no unused key to put it on; use Act set_value"
    ))
}
