//! Keys and characters as X names them.

use desktop::Key;
use xkeysym::Keysym;

/// Where a key has two rows, the first that the layout has is used.
const NAMED: &[(Key, Keysym)] = &[
    (Key::Control, Keysym::Control_L),
    (Key::RightControl, Keysym::Control_R),
    (Key::Shift, Keysym::Shift_L),
    (Key::RightShift, Keysym::Shift_R),
    (Key::Alt, Keysym::Alt_L),
    (Key::RightAlt, Keysym::Alt_R),
    (Key::RightAlt, Keysym::ISO_Level3_Shift),
    (Key::Meta, Keysym::Super_L),
    (Key::RightMeta, Keysym::Super_R),
    (Key::Enter, Keysym::Return),
    (Key::Escape, Keysym::Escape),
    (Key::Tab, Keysym::Tab),
    (Key::Space, Keysym::space),
    (Key::Backspace, Keysym::BackSpace),
    (Key::Delete, Keysym::Delete),
    (Key::Insert, Keysym::Insert),
    (Key::Home, Keysym::Home),
    (Key::End, Keysym::End),
    (Key::PageUp, Keysym::Prior),
    (Key::PageDown, Keysym::Next),
    (Key::Left, Keysym::Left),
    (Key::Up, Keysym::Up),
    (Key::Right, Keysym::Right),
    (Key::Down, Keysym::Down),
    (Key::CapsLock, Keysym::Caps_Lock),
    (Key::NumLock, Keysym::Num_Lock),
    (Key::ScrollLock, Keysym::Scroll_Lock),
    (Key::PrintScreen, Keysym::Print),
    (Key::Pause, Keysym::Pause),
    (Key::ContextMenu, Keysym::Menu),
    (Key::NumpadAdd, Keysym::KP_Add),
    (Key::NumpadSubtract, Keysym::KP_Subtract),
    (Key::NumpadMultiply, Keysym::KP_Multiply),
    (Key::NumpadDivide, Keysym::KP_Divide),
    (Key::NumpadDecimal, Keysym::KP_Decimal),
    (Key::NumpadSeparator, Keysym::KP_Separator),
    (Key::VolumeMute, Keysym::XF86_AudioMute),
    (Key::VolumeDown, Keysym::XF86_AudioLowerVolume),
    (Key::VolumeUp, Keysym::XF86_AudioRaiseVolume),
    (Key::MediaNext, Keysym::XF86_AudioNext),
    (Key::MediaPrevious, Keysym::XF86_AudioPrev),
    (Key::MediaStop, Keysym::XF86_AudioStop),
    (Key::MediaPlayPause, Keysym::XF86_AudioPlay),
    (Key::BrowserBack, Keysym::XF86_Back),
    (Key::BrowserForward, Keysym::XF86_Forward),
    (Key::BrowserRefresh, Keysym::XF86_Reload),
    (Key::BrowserStop, Keysym::XF86_Stop),
    (Key::BrowserSearch, Keysym::XF86_Search),
    (Key::BrowserFavorites, Keysym::XF86_Favorites),
    (Key::BrowserHome, Keysym::XF86_HomePage),
];

const UNICODE: u32 = 0x0100_0000;

/// The keysyms that can stand for `key`, best first. None for a key that X lacks.
pub(crate) fn of_key(key: Key) -> Vec<Keysym> {
    let after = |first: Keysym, steps: u8| vec![Keysym::new(first.raw() + u32::from(steps))];
    match key {
        Key::Character(character) => vec![of_character(character)],
        Key::Function(number @ 1..=24) => after(Keysym::F1, number - 1),
        Key::Numpad(digit @ 0..=9) => after(Keysym::KP_0, digit),
        _ => NAMED.iter().filter(|(named, _)| *named == key).map(|&(_, keysym)| keysym).collect(),
    }
}

pub(crate) fn of_character(character: char) -> Keysym {
    let code = u32::from(character);
    Keysym::new(if code < 0x100 { code } else { UNICODE | code })
}

/// What a key gives with Shift: the capital of a letter, and anything else as it is.
pub(crate) fn shifted(keysym: Keysym) -> Keysym {
    let capital = to_character(keysym).map(char::to_uppercase).filter(|capital| capital.len() == 1);
    capital.and_then(|mut capital| capital.next()).map_or(keysym, of_character)
}

pub(crate) fn to_key(keysym: Keysym) -> Option<Key> {
    let named = NAMED.iter().find(|(_, named)| *named == keysym).map(|&(key, _)| key);
    named
        .or_else(|| to_character(keysym)?.to_lowercase().next().map(Key::Character))
        .or_else(|| (1..=24).map(Key::Function).find(|&key| of_key(key) == [keysym]))
}

/// The character of a key that writes. Those of the number pad do other things in some apps.
pub(crate) fn to_character(keysym: Keysym) -> Option<char> {
    keysym.key_char().filter(|character| !character.is_control() && !keysym.is_keypad_key())
}

/// Layouts write most alphabets with keysyms that are older than Unicode's.
pub(crate) fn mean_the_same(a: Keysym, b: Keysym) -> bool {
    a == b || to_character(a).is_some_and(|character| to_character(b) == Some(character))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_key_is_named_back_from_its_keysym() {
        let others = [Key::Function(1), Key::Function(24), Key::Character('ж')];
        for key in NAMED.iter().map(|&(key, _)| key).chain(others) {
            assert_eq!(to_key(of_key(key)[0]), Some(key));
        }
    }

    #[test]
    fn old_keysyms_stand_for_their_characters_but_the_number_pad_does_not() {
        assert!(mean_the_same(of_character('ж'), Keysym::Cyrillic_zhe));
        assert!(!mean_the_same(of_character('1'), Keysym::KP_1));
    }
}
