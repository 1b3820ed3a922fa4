//! An XKB keymap: which keys, in which state, give a keysym.

use desktop::{Code, Result};
use kbvm::lookup::LookupTable;
use kbvm::state_machine::{Direction, Event, StateMachine};
use kbvm::xkb::Context;
use kbvm::xkb::diagnostic::Diagnostic;
use kbvm::{GroupIndex, Keycode, ModifierMask};
use xkeysym::Keysym;

use crate::keysyms;

pub(in crate::wayland) const CAPS_LOCK: u32 = ModifierMask::LOCK.0;
pub(in crate::wayland) const NUM_LOCK: u32 = ModifierMask::NUM_LOCK.0;

/// The last key that X11 apps can be told of, and the last of those that write, which browsers know.
const LAST_KEY: u32 = 247;
const LAST_WRITING_KEY: u32 = 124;

/// XKB has room for this many layouts. One that a keymap lacks stands for one that it has.
const LAYOUTS: u32 = 4;

/// The rows of a US keyboard, each with the code of its first key.
const US_ROWS: [(&str, u32); 3] = [("qwertyuiop", 16), ("asdfghjkl", 30), ("zxcvbnm", 44)];

pub(in crate::wayland) struct Keymap {
    table: LookupTable,
    machine: StateMachine,
    /// Shift and AltGr, where the layout has them.
    shifters: Vec<u32>,
}

/// What decides the meaning of a key, besides the keys that are held.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::wayland) struct Locks {
    /// `None` if it may be any.
    pub layout: Option<u32>,
    pub modifiers: u32,
}

/// The evdev codes of the keys to press, in order.
pub(super) type Stroke = Vec<u32>;

impl Keymap {
    pub fn parse(source: &[u8]) -> Result<Self> {
        let source = source.split(|&byte| byte == 0).next().unwrap_or_default();
        let keymap =
            Context::default().keymap_from_bytes(&mut Vec::<Diagnostic>::new(), None, source);
        let unreadable = |error| Code::Io.because(format!("could not read the keymap: {error}"));
        let builder = keymap.map_err(unreadable)?.to_builder();
        let (table, machine) = (builder.build_lookup_table(), builder.build_state_machine());
        let mut keymap = Self { table, machine, shifters: Vec::new() };
        let key_for = |keysym| (1..=LAST_KEY).find(|&code| keymap.gives(code, 0, 0, keysym));
        keymap.shifters =
            [Keysym::Shift_L, Keysym::ISO_Level3_Shift].into_iter().filter_map(key_for).collect();
        Ok(keymap)
    }

    /// The modifiers that are on while `held` are.
    pub fn modifiers(&self, held: &[u32]) -> u32 {
        let (mut state, mut events) = (self.machine.create_state(), Vec::new());
        for &code in held {
            self.machine.handle_key(
                &mut state,
                &mut events,
                Keycode::from_evdev(code),
                Direction::Down,
            );
        }
        let pressed =
            |event: &Event| if let Event::ModsPressed(mask) = event { Some(mask.0) } else { None };
        events.iter().rev().find_map(pressed).unwrap_or(0)
    }

    /// The keys that write `character`, whichever layout of those in question is in use.
    pub(super) fn writing(&self, character: char, locks: Locks) -> Option<Stroke> {
        let layouts = locks.layout.map_or(0..LAYOUTS, |layout| layout..layout + 1);
        self.find(keysyms::of_character(character), LAST_WRITING_KEY, layouts, locks.modifiers)
    }

    /// The keys for `key` in a shortcut. Apps look a letter up in the other layouts, or by its place.
    pub(super) fn shortcut(&self, key: desktop::Key, locks: Locks) -> Option<Stroke> {
        let layouts = locks.layout.into_iter().chain(0..LAYOUTS);
        let found = |layout: u32| {
            let mut keysyms = keysyms::of_key(key).into_iter();
            keysyms.find_map(|it| {
                self.find(it, LAST_KEY, layout..layout + 1, locks.modifiers & !CAPS_LOCK)
            })
        };
        layouts.filter_map(found).next().or_else(|| {
            let desktop::Key::Character(letter) = key else { return None };
            US_ROWS.iter().find_map(|(row, first)| Some(vec![first + row.find(letter)? as u32]))
        })
    }

    /// The lowest code wins, since those are the keys that every keyboard has.
    fn find(
        &self,
        wanted: Keysym,
        last: u32,
        layouts: std::ops::Range<u32>,
        locked: u32,
    ) -> Option<Stroke> {
        let choice = |bits: usize| {
            let chosen = self.shifters.iter().enumerate().filter(|(bit, _)| bits >> bit & 1 == 1);
            let held = Vec::from_iter(chosen.map(|(_, &code)| code));
            (self.modifiers(&held) | locked, held)
        };
        let choices = Vec::from_iter((0..1 << self.shifters.len()).map(choice));
        (1..=last).find_map(|code| {
            let fits =
                |modifiers| layouts.clone().all(|it| self.gives(code, it, modifiers, wanted));
            let (_, held) = choices.iter().find(|(modifiers, _)| fits(*modifiers))?;
            Some([&held[..], &[code]].concat())
        })
    }

    fn gives(&self, code: u32, layout: u32, modifiers: u32, wanted: Keysym) -> bool {
        let found = self.table.lookup(
            GroupIndex(layout),
            ModifierMask(modifiers),
            Keycode::from_evdev(code),
        );
        found.into_iter().any(|it| keysyms::mean_the_same(wanted, Keysym::new(it.keysym().0)))
    }
}

#[cfg(test)]
mod tests {
    use desktop::Key;

    use super::*;

    const SHIFT: u32 = 42;

    /// Shift, the first letter key and the space bar, in English and in Russian.
    fn two_layouts() -> Keymap {
        let source = r#"xkb_keymap {
            xkb_keycodes { <S> = 50; <Q> = 24; <B> = 65; };
            xkb_types { type "LETTER" { modifiers = Shift + Lock; map[Shift] = 2; map[Lock] = 2; }; };
            xkb_compat { };
            xkb_symbols {
                key <S> { [Shift_L], [SetMods(modifiers = Shift)] };
                key <Q> { type = "LETTER", [q, Q], [Cyrillic_shorti, Cyrillic_SHORTI] };
                key <B> { [space] };
            };
        };"#;
        Keymap::parse(source.as_bytes()).unwrap()
    }

    fn locks(layout: Option<u32>, modifiers: u32) -> Locks {
        Locks { layout, modifiers }
    }

    #[test]
    fn a_letter_takes_the_keys_that_its_layout_and_caps_lock_need() {
        let keymap = two_layouts();
        assert_eq!(keymap.writing('Q', locks(Some(0), 0)), Some(vec![SHIFT, 16]));
        assert_eq!(keymap.writing('q', locks(Some(0), CAPS_LOCK)), Some(vec![SHIFT, 16]));
        assert_eq!(keymap.writing('й', locks(Some(1), 0)), Some(vec![16]));
        assert_eq!(keymap.writing('q', locks(Some(1), 0)), None);
    }

    #[test]
    fn under_an_unknown_layout_only_what_all_agree_on_is_typed() {
        let keymap = two_layouts();
        assert_eq!(keymap.writing('q', locks(None, 0)), None);
        assert_eq!(keymap.writing(' ', locks(None, 0)), Some(vec![57]));
    }

    #[test]
    fn a_shortcut_has_its_letter_under_any_layout() {
        let (keymap, russian) = (two_layouts(), locks(Some(1), CAPS_LOCK));
        assert_eq!(keymap.shortcut(Key::Character('q'), russian), Some(vec![16]));
        assert_eq!(keymap.shortcut(Key::Character('v'), russian), Some(vec![47]));
    }
}
