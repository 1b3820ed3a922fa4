//! The keys that lie in the same place under every layout, by their codes in `Events.h`.

use desktop::Key;

use super::flag;

pub const BACKSPACE: u16 = 51;
pub const CAPS_LOCK: u16 = 57;
pub const FN: u16 = 63;

/// Every code that a keyboard has.
pub const CODES: std::ops::Range<u16> = 0..128;

/// A key, and the flags that its press carries.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stroke {
    pub code: u16,
    pub flags: u64,
}

/// The left and right keys of one modifier, each with its code and its bit from `IOLLEvent.h`.
struct Pair {
    flag: u64,
    sides: [(Key, u16, u64); 2],
}

const MODIFIERS: [Pair; 4] = [
    Pair { flag: flag::CONTROL, sides: [(Key::Control, 59, 0x1), (Key::RightControl, 62, 0x2000)] },
    Pair { flag: flag::SHIFT, sides: [(Key::Shift, 56, 0x2), (Key::RightShift, 60, 0x4)] },
    Pair { flag: flag::COMMAND, sides: [(Key::Meta, 55, 0x8), (Key::RightMeta, 54, 0x10)] },
    Pair { flag: flag::OPTION, sides: [(Key::Alt, 58, 0x20), (Key::RightAlt, 61, 0x40)] },
];

/// The system's own shortcuts, such as Ctrl+Left, match only with the flags that a keyboard sets.
const ARROW: u64 = flag::FUNCTION | flag::NUMBER_PAD;

const NAMED: [(Key, u16, u64); 20] = [
    (Key::Enter, 36, 0),
    (Key::Tab, 48, 0),
    (Key::Space, 49, 0),
    (Key::Backspace, BACKSPACE, 0),
    (Key::Escape, 53, 0),
    (Key::ContextMenu, 110, 0),
    (Key::Home, 115, flag::FUNCTION),
    (Key::PageUp, 116, flag::FUNCTION),
    (Key::Delete, 117, flag::FUNCTION),
    (Key::End, 119, flag::FUNCTION),
    (Key::PageDown, 121, flag::FUNCTION),
    (Key::Left, 123, ARROW),
    (Key::Right, 124, ARROW),
    (Key::Down, 125, ARROW),
    (Key::Up, 126, ARROW),
    (Key::NumpadDecimal, 65, flag::NUMBER_PAD),
    (Key::NumpadMultiply, 67, flag::NUMBER_PAD),
    (Key::NumpadAdd, 69, flag::NUMBER_PAD),
    (Key::NumpadDivide, 75, flag::NUMBER_PAD),
    (Key::NumpadSubtract, 78, flag::NUMBER_PAD),
];

const FUNCTION_KEYS: [u16; 20] =
    [122, 120, 99, 118, 96, 97, 98, 100, 101, 109, 103, 111, 105, 107, 113, 106, 64, 79, 80, 90];

const PAD_DIGITS: [u16; 10] = [82, 83, 84, 85, 86, 87, 88, 89, 91, 92];

fn all() -> impl Iterator<Item = (Key, Stroke)> {
    let modifiers = MODIFIERS
        .iter()
        .flat_map(|pair| pair.sides.map(|(key, code, side)| (key, code, pair.flag | side)));
    let functions = FUNCTION_KEYS.into_iter().zip(1..);
    let digits = PAD_DIGITS.into_iter().zip(0..);
    modifiers
        .chain(NAMED)
        .chain(functions.map(|(code, number)| (Key::Function(number), code, flag::FUNCTION)))
        .chain(digits.map(|(code, digit)| (Key::Numpad(digit), code, flag::NUMBER_PAD)))
        .map(|(key, code, flags)| (key, Stroke { code, flags }))
}

pub fn stroke(key: Key) -> Option<Stroke> {
    all().find(|(known, _)| *known == key).map(|(_, stroke)| stroke)
}

/// Keys that carry characters have no name here, so what the person types is never known.
pub fn named(code: u16) -> Option<Key> {
    all().find(|(_, stroke)| stroke.code == code).map(|(key, _)| key)
}

/// Whether `flags` say that the modifier with `code` is down. `None` for any other key.
pub fn is_modifier_down(code: u16, flags: u64) -> Option<bool> {
    MODIFIERS.iter().find_map(|Pair { flag, sides }| {
        let (.., own) = sides.iter().find(|(_, known, _)| *known == code)?;
        // Remote desktops do not tell the sides apart.
        let has_sides = sides.iter().any(|(.., side)| flags & side != 0);
        Some(flags & flag != 0 && (flags & own != 0 || !has_sides))
    })
}

/// The number in `ev_keymap.h` of a key that is sent as a system event.
pub fn media(key: Key) -> Option<u8> {
    match key {
        Key::VolumeUp => Some(0),
        Key::VolumeDown => Some(1),
        Key::VolumeMute => Some(7),
        Key::MediaPlayPause => Some(16),
        Key::MediaNext => Some(17),
        Key::MediaPrevious => Some(18),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_two_keys_share_a_code() {
        for (key, stroke) in all() {
            assert_eq!(named(stroke.code), Some(key));
        }
    }

    #[test]
    fn one_shift_comes_up_while_the_other_stays_down() {
        let right = stroke(Key::RightShift).unwrap();
        assert_eq!(is_modifier_down(right.code, right.flags), Some(true));
        assert_eq!(is_modifier_down(56, right.flags), Some(false));
        assert_eq!(is_modifier_down(56, flag::SHIFT), Some(true));
        assert_eq!(is_modifier_down(CAPS_LOCK, 0), None);
    }
}
