//! Presses keys by what they mean, under any layout.
//!
//! What the layout lacks is put on an unused keycode. An app looks a keycode up when it gets round
//! to the event, so the keycode keeps that meaning until the app has read its input.

use std::collections::HashMap;
use std::time::Duration;

use desktop::{Code, Key};
use x11rb::protocol::xkb::{self, ConnectionExt as _, DeviceSpec};
use x11rb::protocol::xproto::{KEY_PRESS_EVENT, KEY_RELEASE_EVENT, Keycode, ModMask};
use xkeysym::Keysym;

use super::devices;
use super::input::fake;
use super::journal::{Entry, Journal};
use super::keymap::{Keymap, Stroke};
use super::server::{Answer, Server};
use super::settle::Settler;
use crate::keysyms;

/// xterm reloads the layout a moment after it has read the news of a change.
const QUIET_BEFORE_RESTORING: Duration = Duration::from_millis(10);

/// What lasts from one key to the next.
#[derive(Default)]
pub(super) struct KeyboardState {
    pub journal: Journal,
    /// Read once for a whole text.
    pub keymap: Option<Keymap>,
    down: HashMap<Key, Keycode>,
}

/// The keyboard as it is now.
pub(super) struct Keyboard<'a> {
    server: &'a Server,
    settler: &'a Settler,
    pub journal: &'a mut Journal,
    keymap: &'a mut Keymap,
    down: &'a mut HashMap<Key, Keycode>,
    group: u8,
    locked: ModMask,
}

impl<'a> Keyboard<'a> {
    pub fn read(
        server: &'a Server,
        settler: &'a Settler,
        state: &'a mut KeyboardState,
    ) -> Answer<Self> {
        let KeyboardState { journal, keymap, down } = state;
        let locks = server.conn.xkb_get_state(core())?;
        let keymap = match keymap {
            Some(keymap) => keymap,
            none => none
                .insert(Keymap::read(server, devices::xtest_keyboard(server)?.unwrap_or(core()))?),
        };
        let locks = locks.reply()?;
        let (group, locked) = (locks.locked_group.into(), locks.locked_mods);
        Ok(Self { server, settler, journal, keymap, down, group, locked })
    }

    /// Works out the strokes of `text`, and presses nothing yet.
    pub fn prepare_text(&mut self, text: &str) -> Answer<Vec<Stroke>> {
        let wanted: Vec<_> = text.chars().map(keysyms::of_character).collect();
        let lacking = wanted.iter().filter(|&&keysym| self.find(keysym).is_none()).count();
        if lacking > 0 && self.keymap.unused().count() < lacking {
            self.restore_layout()?;
        }
        wanted.into_iter().map(|keysym| self.reach(keysym)).collect()
    }

    pub fn tap(&self, stroke: &Stroke) -> Answer<()> {
        self.strike(stroke, true)?;
        fake(self.server, KEY_RELEASE_EVENT, stroke.keycode)
    }

    /// Works out how to press `key`, and presses nothing yet.
    pub fn prepare(&mut self, key: Key) -> Answer<Stroke> {
        let keysyms = keysyms::of_key(key);
        let Some(&best) = keysyms.first() else {
            return Err(Code::Unsupported.because(format!("X11 has no key {key:?}")).into());
        };
        match keysyms.into_iter().find_map(|keysym| self.find(keysym)) {
            Some(stroke) => Ok(stroke),
            None => self.reach(best),
        }
    }

    pub fn press(&mut self, key: Key, stroke: &Stroke) -> Answer<()> {
        self.journal.add(self.server, Entry::Key(stroke.keycode))?;
        self.strike(stroke, matches!(key, Key::Character(_)))?;
        self.down.insert(key, stroke.keycode);
        Ok(())
    }

    /// Releases the keycode that was pressed, even if the layout has changed since.
    pub fn release(&mut self, key: Key) -> Answer<()> {
        let Some(keycode) = self.down.remove(&key) else { return Ok(()) };
        fake(self.server, KEY_RELEASE_EVENT, keycode)?;
        self.journal.remove(self.server, &Entry::Key(keycode))
    }

    /// Puts the layout back as it was, but for keys that are still down.
    pub fn restore_layout(&mut self) -> Answer<()> {
        let is_up = |keycode| self.down.values().all(|down| down != keycode);
        let remapped: Vec<_> = (self.journal.entries().iter())
            .filter_map(|entry| match entry {
                Entry::Remapped(keycode, keysym) if is_up(keycode) => Some((*keycode, *keysym)),
                _ => None,
            })
            .collect();
        if remapped.is_empty() {
            return Ok(());
        }
        let read = self.settler.await_keys_read(QUIET_BEFORE_RESTORING);
        // The person may have chosen another layout since a server was killed.
        let ours =
            remapped.iter().filter(|(keycode, keysym)| self.keymap.plain(*keycode) == *keysym);
        let freed: Vec<_> = ours.map(|(keycode, _)| (*keycode, None)).collect();
        self.keymap.rebind(self.server, &freed)?;
        for (keycode, keysym) in remapped {
            self.journal.remove(self.server, &Entry::Remapped(keycode, keysym))?;
        }
        read
    }

    fn find(&self, keysym: Keysym) -> Option<Stroke> {
        let others = u16::from(self.locked) & !u16::from(case_locks());
        self.keymap.stroke(keysym, self.group, others.into())
    }

    /// The stroke for `keysym`, which is given an unused keycode if the layout lacks it.
    fn reach(&mut self, keysym: Keysym) -> Answer<Stroke> {
        if let Some(stroke) = self.find(keysym) {
            return Ok(stroke);
        }
        let keycode = self.keymap.unused().next().ok_or_else(|| no_room(keysym))?;
        self.journal.add(self.server, Entry::Remapped(keycode, keysym))?;
        self.keymap.rebind(self.server, &[(keycode, Some(keysym))])?;
        Ok(self.find(keysym).ok_or_else(|| no_room(keysym))?)
    }

    /// Presses a key in the state that it needs, and puts the state back. Each event carries the
    /// state that it was made in, so this races with no app.
    fn strike(&self, stroke: &Stroke, writes: bool) -> Answer<()> {
        let unlock = writes && self.locked.intersects(case_locks());
        let changes_locks = unlock || stroke.group != self.group;
        if changes_locks {
            self.set_locks(ModMask::default(), stroke.group)?;
        }
        let is_up = |shifter: &&Keycode| self.down.values().all(|down| down != *shifter);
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
