//! One set of names for keys and buttons on both systems.
//!
//! Letters and digits are named by themselves, in lower case.

/// Name, X keysym and Windows virtual key. The modifiers are the left-hand ones.
const KEYS: [(&str, u32, u32); 15] = [
    ("shift", 0xffe1, 0xa0),
    ("ctrl", 0xffe3, 0xa2),
    ("alt", 0xffe9, 0xa4),
    ("win", 0xffeb, 0x5b),
    ("backspace", 0xff08, 0x08),
    ("tab", 0xff09, 0x09),
    ("enter", 0xff0d, 0x0d),
    ("escape", 0xff1b, 0x1b),
    ("space", 0x20, 0x20),
    ("capslock", 0xffe5, 0x14),
    ("f5", 0xffc2, 0x74),
    ("left", 0xff51, 0x25),
    ("up", 0xff52, 0x26),
    ("right", 0xff53, 0x27),
    ("down", 0xff54, 0x28),
];

/// Name and Windows virtual key, in the order of X's buttons 1 to 3.
pub(crate) const BUTTONS: [(&str, u32); 3] =
    [("left button", 1), ("middle button", 4), ("right button", 2)];

#[cfg(target_os = "linux")]
pub(crate) fn name_of_keysym(keysym: u32) -> String {
    let named = KEYS.iter().find(|key| key.1 == keysym);
    named.map_or_else(|| name_of_character(keysym), |key| key.0.into())
}

pub(crate) fn name_of_virtual_key(code: u32) -> String {
    let key = KEYS.iter().find(|key| key.2 == code).map(|key| key.0);
    let button = BUTTONS.iter().find(|button| button.1 == code).map(|button| button.0);
    match code {
        // The number pad and the function keys, whose codes are those of lower-case letters.
        0x61..=0x7a => format!("{code:#x}"),
        _ => key.or(button).map_or_else(|| name_of_character(code), Into::into),
    }
}

fn name_of_character(code: u32) -> String {
    let character = char::from_u32(code).filter(char::is_ascii_alphanumeric);
    character.map_or_else(|| format!("{code:#x}"), |c| c.to_ascii_lowercase().into())
}
