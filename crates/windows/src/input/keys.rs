//! The correspondence between keys and virtual-key codes.

use desktop::Key;
use windows::Win32::UI::Input::KeyboardAndMouse::{self as vk, VIRTUAL_KEY};

const NAMED: &[(Key, VIRTUAL_KEY)] = &[
    (Key::Control, vk::VK_LCONTROL),
    (Key::RightControl, vk::VK_RCONTROL),
    (Key::Shift, vk::VK_LSHIFT),
    (Key::RightShift, vk::VK_RSHIFT),
    (Key::Alt, vk::VK_LMENU),
    (Key::RightAlt, vk::VK_RMENU),
    (Key::Meta, vk::VK_LWIN),
    (Key::RightMeta, vk::VK_RWIN),
    (Key::Enter, vk::VK_RETURN),
    (Key::Escape, vk::VK_ESCAPE),
    (Key::Tab, vk::VK_TAB),
    (Key::Space, vk::VK_SPACE),
    (Key::Backspace, vk::VK_BACK),
    (Key::Delete, vk::VK_DELETE),
    (Key::Insert, vk::VK_INSERT),
    (Key::Home, vk::VK_HOME),
    (Key::End, vk::VK_END),
    (Key::PageUp, vk::VK_PRIOR),
    (Key::PageDown, vk::VK_NEXT),
    (Key::Left, vk::VK_LEFT),
    (Key::Up, vk::VK_UP),
    (Key::Right, vk::VK_RIGHT),
    (Key::Down, vk::VK_DOWN),
    (Key::CapsLock, vk::VK_CAPITAL),
    (Key::NumLock, vk::VK_NUMLOCK),
    (Key::ScrollLock, vk::VK_SCROLL),
    (Key::PrintScreen, vk::VK_SNAPSHOT),
    (Key::Pause, vk::VK_PAUSE),
    (Key::ContextMenu, vk::VK_APPS),
    (Key::NumpadAdd, vk::VK_ADD),
    (Key::NumpadSubtract, vk::VK_SUBTRACT),
    (Key::NumpadMultiply, vk::VK_MULTIPLY),
    (Key::NumpadDivide, vk::VK_DIVIDE),
    (Key::NumpadDecimal, vk::VK_DECIMAL),
    (Key::NumpadSeparator, vk::VK_SEPARATOR),
    (Key::VolumeMute, vk::VK_VOLUME_MUTE),
    (Key::VolumeDown, vk::VK_VOLUME_DOWN),
    (Key::VolumeUp, vk::VK_VOLUME_UP),
    (Key::MediaNext, vk::VK_MEDIA_NEXT_TRACK),
    (Key::MediaPrevious, vk::VK_MEDIA_PREV_TRACK),
    (Key::MediaStop, vk::VK_MEDIA_STOP),
    (Key::MediaPlayPause, vk::VK_MEDIA_PLAY_PAUSE),
    (Key::BrowserBack, vk::VK_BROWSER_BACK),
    (Key::BrowserForward, vk::VK_BROWSER_FORWARD),
    (Key::BrowserRefresh, vk::VK_BROWSER_REFRESH),
    (Key::BrowserStop, vk::VK_BROWSER_STOP),
    (Key::BrowserSearch, vk::VK_BROWSER_SEARCH),
    (Key::BrowserFavorites, vk::VK_BROWSER_FAVORITES),
    (Key::BrowserHome, vk::VK_BROWSER_HOME),
];

/// Where a US keyboard has its punctuation. Apps bind shortcuts to these codes, so they serve under
/// a layout that lacks the character, as Russian lacks `[`.
const US_PUNCTUATION: &[(char, VIRTUAL_KEY)] = &[
    (';', vk::VK_OEM_1),
    ('/', vk::VK_OEM_2),
    ('`', vk::VK_OEM_3),
    ('[', vk::VK_OEM_4),
    ('\\', vk::VK_OEM_5),
    (']', vk::VK_OEM_6),
    ('\'', vk::VK_OEM_7),
    ('=', vk::VK_OEM_PLUS),
    (',', vk::VK_OEM_COMMA),
    ('-', vk::VK_OEM_MINUS),
    ('.', vk::VK_OEM_PERIOD),
];

/// The modifiers in the high byte of a layout's answer, lowest bit first.
const LAYOUT_MODIFIERS: [VIRTUAL_KEY; 3] = [vk::VK_LSHIFT, vk::VK_LCONTROL, vk::VK_LMENU];

/// How to reach a key.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fingering {
    /// What has to be down while `code` is pressed.
    pub modifiers: Vec<VIRTUAL_KEY>,
    pub code: VIRTUAL_KEY,
}

/// How to reach `key`, if that is possible. `layout` answers as `VkKeyScanExW` does.
pub fn fingering(key: Key, layout: impl Fn(u16) -> i16) -> Option<Fingering> {
    let code = match key {
        Key::Character(letter) if letter.is_ascii_alphanumeric() => {
            VIRTUAL_KEY(letter.to_ascii_uppercase() as u16)
        }
        Key::Character(character) => match in_layout(character, layout) {
            Some(fingering) => return Some(fingering),
            None => US_PUNCTUATION.iter().find(|(known, _)| *known == character)?.1,
        },
        Key::Function(number @ 1..=24) => VIRTUAL_KEY(vk::VK_F1.0 + u16::from(number) - 1),
        Key::Numpad(digit @ 0..=9) => VIRTUAL_KEY(vk::VK_NUMPAD0.0 + u16::from(digit)),
        Key::Virtual(code @ 1..=254) => VIRTUAL_KEY(code.into()),
        _ => NAMED.iter().find(|(known, _)| *known == key)?.1,
    };
    Some(Fingering { modifiers: Vec::new(), code })
}

fn in_layout(character: char, layout: impl Fn(u16) -> i16) -> Option<Fingering> {
    let [code, shifts] = layout(u16::try_from(u32::from(character)).ok()?).to_le_bytes();
    // Higher bits mean "no such key", or a shift state that no ordinary modifier gives.
    (shifts < 1 << LAYOUT_MODIFIERS.len()).then(|| Fingering {
        modifiers: (LAYOUT_MODIFIERS.into_iter().enumerate())
            .filter_map(|(bit, modifier)| (shifts >> bit & 1 == 1).then_some(modifier))
            .collect(),
        code: VIRTUAL_KEY(code.into()),
    })
}

/// The key with this code. `None` for a character that was sent without a key.
pub fn key(code: VIRTUAL_KEY) -> Option<Key> {
    if let Some(&(key, _)) = NAMED.iter().find(|(_, known)| *known == code) {
        return Some(key);
    }
    if let Some(&(character, _)) = US_PUNCTUATION.iter().find(|(_, known)| *known == code) {
        return Some(Key::Character(character));
    }
    let byte = u8::try_from(code.0).ok().filter(|_| code != vk::VK_PACKET)?;
    let offset_in = |first: VIRTUAL_KEY, last: VIRTUAL_KEY| {
        (first.0..=last.0).contains(&code.0).then(|| byte - first.0 as u8)
    };
    Some(if byte.is_ascii_digit() || byte.is_ascii_uppercase() {
        Key::Character(byte.to_ascii_lowercase().into())
    } else if let Some(digit) = offset_in(vk::VK_NUMPAD0, vk::VK_NUMPAD9) {
        Key::Numpad(digit)
    } else if let Some(offset) = offset_in(vk::VK_F1, vk::VK_F24) {
        Key::Function(offset + 1)
    } else {
        Key::Virtual(byte)
    })
}

/// Whether a keyboard sends this key with the `E0` prefix. Without it, an app that reads scan codes
/// takes the arrows for the number pad.
pub fn is_extended(code: VIRTUAL_KEY) -> bool {
    const SINGLES: &[VIRTUAL_KEY] = &[
        vk::VK_CANCEL,
        vk::VK_SNAPSHOT,
        vk::VK_INSERT,
        vk::VK_DELETE,
        vk::VK_LWIN,
        vk::VK_RWIN,
        vk::VK_APPS,
        vk::VK_SLEEP,
        vk::VK_DIVIDE,
        vk::VK_NUMLOCK,
        vk::VK_RCONTROL,
        vk::VK_RMENU,
    ];
    SINGLES.contains(&code)
        || (vk::VK_PRIOR.0..=vk::VK_DOWN.0).contains(&code.0)
        || (vk::VK_BROWSER_BACK.0..=vk::VK_LAUNCH_APP2.0).contains(&code.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    const NO_KEY: i16 = -1;

    fn plain(code: VIRTUAL_KEY) -> Option<Fingering> {
        Some(Fingering { modifiers: Vec::new(), code })
    }

    #[test]
    fn every_code_names_the_key_that_sends_it() {
        for code in (1..=254).map(VIRTUAL_KEY).filter(|&code| code != vk::VK_PACKET) {
            assert_eq!(fingering(key(code).unwrap(), |_| NO_KEY), plain(code));
        }
    }

    #[test]
    fn letters_and_digits_ignore_the_layout() {
        let shifted_one = |_| 0x0131;
        assert_eq!(fingering(Key::Character('s'), shifted_one), plain(vk::VK_S));
        assert_eq!(fingering(Key::Character('1'), shifted_one), plain(vk::VK_1));
    }

    #[test]
    fn punctuation_takes_the_modifiers_of_the_layout() {
        let german = |unit| if unit == u16::from(b'/') { 0x0137 } else { 0x0651 };
        let slash = Fingering { modifiers: vec![vk::VK_LSHIFT], code: vk::VK_7 };
        let at = Fingering { modifiers: vec![vk::VK_LCONTROL, vk::VK_LMENU], code: vk::VK_Q };
        assert_eq!(fingering(Key::Character('/'), german), Some(slash));
        assert_eq!(fingering(Key::Character('@'), german), Some(at));
    }

    #[test]
    fn punctuation_that_the_layout_lacks_is_where_a_us_keyboard_has_it() {
        assert_eq!(fingering(Key::Character('['), |_| NO_KEY), plain(vk::VK_OEM_4));
    }

    #[test]
    fn keys_that_do_not_exist_have_no_fingering() {
        let characters = [Key::Character('é'), Key::Character('😀')];
        let numbered = [Key::Function(0), Key::Function(25), Key::Numpad(10), Key::Virtual(0)];
        for key in characters.into_iter().chain(numbered) {
            assert_eq!(fingering(key, |_| NO_KEY), None, "{key:?}");
        }
    }

    #[test]
    fn the_navigation_block_is_extended_and_right_shift_is_not() {
        let extended = [vk::VK_LEFT, vk::VK_HOME, vk::VK_NEXT, vk::VK_DELETE, vk::VK_RMENU];
        assert!(extended.into_iter().all(is_extended));
        assert!(![vk::VK_RSHIFT, vk::VK_RETURN, vk::VK_NUMPAD4].into_iter().any(is_extended));
    }
}
