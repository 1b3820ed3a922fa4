//! Which key carries a character.

use std::collections::HashMap;

use super::flag;
use super::keys::Stroke;

/// The characters of a US keyboard, in the order of their codes.
const US_KEYS: &str = "asdfhgzxcv§bqweryt123465=97-80]ou[ip\rlj'k;\\,/nm.\t `";

/// The yen and underscore keys.
const JAPANESE_KEYS: [u16; 2] = [93, 94];

/// The modifiers that reach characters, the plainest first.
const LEVELS: [u64; 4] = [0, flag::SHIFT, flag::OPTION, flag::OPTION | flag::SHIFT];

#[derive(Default)]
pub struct Layout {
    typed: HashMap<char, Stroke>,
    /// Some layouts move their letters under Command, or turn them into Latin ones.
    with_command: HashMap<char, u16>,
}

impl Layout {
    /// `translate` gives what a key types by itself, which for a dead key is nothing.
    pub fn new(translate: impl Fn(Stroke) -> Option<char>) -> Self {
        let mut layout = Self::default();
        // The number pad is left out, since shortcuts tell its digits from the others.
        for flags in LEVELS.into_iter().chain([flag::COMMAND]) {
            for code in (0..).take(US_KEYS.chars().count()).chain(JAPANESE_KEYS) {
                let stroke = Stroke { code, flags };
                match translate(stroke).filter(|character| !character.is_control()) {
                    Some(it) if flags == flag::COMMAND => {
                        layout.with_command.entry(it).or_insert(code);
                    }
                    Some(it) => _ = layout.typed.entry(it).or_insert(stroke),
                    None => {}
                }
            }
        }
        layout
    }

    /// The key for `character` in a shortcut, while the modifiers in `held` are down.
    pub fn shortcut(&self, character: char, held: u64) -> Option<Stroke> {
        let bare = |code| Stroke { code, flags: 0 };
        let commanded = self.with_command.get(&character).filter(|_| held & flag::COMMAND != 0);
        let own = commanded.copied().map(bare).or(self.typed.get(&character).copied());
        if !character.is_ascii_alphanumeric() {
            return own;
        }
        // Shift for a French digit would turn Cmd+3 into the system's screenshot.
        let as_in_the_us = || US_KEYS.chars().zip(0..).find(|(known, _)| *known == character);
        own.filter(|stroke| stroke.flags == 0).or_else(|| Some(bare(as_in_the_us()?.1)))
    }

    /// The key to send `character` on. Apps read the text of the event, so any key would do, but
    /// web pages and virtual machines look at the key too. Terminals take Option for Meta.
    pub fn carrier(&self, character: char) -> Stroke {
        let own = self.typed.get(&character).filter(|stroke| stroke.flags & flag::OPTION == 0);
        own.copied().unwrap_or(Stroke { code: 0, flags: 0 })
    }
}

/// `flags` as `UCKeyTranslate` takes them: the modifiers of an `EventRecord`, less their low byte.
pub fn carbon_modifiers(flags: u64) -> u32 {
    let bits = [(flag::COMMAND, 1), (flag::SHIFT, 2), (flag::OPTION, 8)];
    bits.into_iter().filter(|(flag, _)| flags & flag != 0).map(|(_, bit)| bit).sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn layout(keys: &[(u16, u64, char)]) -> Layout {
        Layout::new(|it| keys.iter().find(|key| (key.0, key.1) == (it.code, it.flags)).map(|k| k.2))
    }

    fn key(code: u16, flags: u64) -> Option<Stroke> {
        Some(Stroke { code, flags })
    }

    #[test]
    fn latin_letters_and_digits_work_without_being_in_the_layout() {
        let russian = layout(&[(8, 0, 'с')]);
        for (character, code) in [('a', 0), ('c', 8), ('v', 9), ('5', 23), ('l', 37), ('m', 46)] {
            assert_eq!(russian.shortcut(character, flag::CONTROL), key(code, 0));
        }
        assert_eq!(russian.shortcut('ß', 0), None);
    }

    #[test]
    fn a_french_letter_moves_and_a_french_digit_takes_no_shift() {
        let french = layout(&[(12, 0, 'a'), (20, flag::SHIFT, '3'), (44, flag::SHIFT, '+')]);
        assert_eq!(french.shortcut('a', flag::COMMAND), key(12, 0));
        assert_eq!(french.shortcut('3', flag::COMMAND), key(20, 0));
        assert_eq!(french.shortcut('+', flag::COMMAND), key(44, flag::SHIFT));
    }

    #[test]
    fn dvorak_with_qwerty_commands_has_two_places_for_a_letter() {
        let dvorak = layout(&[(34, 0, 'c'), (8, flag::COMMAND, 'c')]);
        assert_eq!(dvorak.shortcut('c', flag::COMMAND), key(8, 0));
        assert_eq!(dvorak.shortcut('c', flag::CONTROL), key(34, 0));
    }

    #[test]
    fn text_never_holds_option() {
        let german = layout(&[(37, flag::OPTION, '@'), (37, flag::SHIFT, 'L')]);
        assert_eq!(Some(german.carrier('L')), key(37, flag::SHIFT));
        assert_eq!(german.carrier('@').flags, 0);
    }
}
