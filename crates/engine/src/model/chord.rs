//! Reads a shortcut such as `ctrl+shift+s` or `tab 3`, whole, before any key is pressed.

use std::str::FromStr;

use desktop::{Code, Error, Held, InputEvent, Key, Result, did_you_mean};

use crate::text::quoted;

const LENGTH_LIMIT: usize = 500;
const REPEAT_LIMIT: usize = 1_000;

/// The strokes of a shortcut, in order.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Chord(pub(crate) Vec<Stroke>);

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Stroke {
    /// A character by itself, typed as it is.
    Character(char),
    /// The last of `keys` is tapped `times` times while the others are held.
    Keys { keys: Vec<Key>, times: usize },
}

impl Chord {
    /// Its keys, if it is nothing but modifiers, such as `ctrl+alt`.
    pub fn modifiers(&self) -> Option<&[Key]> {
        match &self.0[..] {
            [Stroke::Keys { keys, times: 1 }] if keys.iter().all(|key| key.is_modifier()) => {
                Some(keys)
            }
            _ => None,
        }
    }
}

/// Presses `keys` in order, and releases them in reverse.
pub(crate) fn tap(keys: &[Key]) -> Vec<InputEvent> {
    let held = || keys.iter().copied().map(Held::Key);
    held().map(InputEvent::Down).chain(held().rev().map(InputEvent::Up)).collect()
}

impl FromStr for Chord {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        if text.len() > LENGTH_LIMIT {
            return Err(Code::TooLarge.because(format!("`shortcut` is over {LENGTH_LIMIT} bytes")));
        }
        if let Some(character) = single_character(text.trim()) {
            return Ok(Self(vec![Stroke::Character(character)]));
        }
        let invalid = |problem: String| {
            let text = quoted(text);
            Code::InvalidArgument.because(format!("`shortcut` {text} (like ctrl+s): {problem}"))
        };
        let (mut strokes, mut keys) = (Vec::new(), Vec::new());
        for part in parts(text) {
            let (key, times) = counted_key(part).map_err(invalid)?;
            if !keys.contains(&key) {
                keys.push(key);
            }
            if !key.is_modifier() || times > 1 {
                strokes.push(Stroke::Keys { keys: std::mem::take(&mut keys), times });
            }
        }
        if !keys.is_empty() {
            strokes.push(Stroke::Keys { keys, times: 1 });
        }
        Ok(Self(strokes))
    }
}

/// Splits at each `+` that follows a key, so that the second one in `ctrl++` is a key itself.
fn parts(text: &str) -> Vec<&str> {
    let (mut parts, mut start) = (Vec::new(), 0);
    for (at, _) in text.match_indices('+') {
        if !text[start..at].trim().is_empty() {
            parts.push(text[start..at].trim());
            start = at + 1;
        }
    }
    parts.push(text[start..].trim());
    parts
}

fn counted_key(part: &str) -> Result<(Key, usize), String> {
    let counted = part.rsplit_once(' ').filter(|(_, count)| count.parse::<i64>().is_ok());
    let (name, times) = counted.map_or((part, Some(1)), |(name, count)| (name, count.parse().ok()));
    let times = times
        .filter(|times| (1..=REPEAT_LIMIT).contains(times))
        .ok_or_else(|| format!("a key repeats from 1 to {REPEAT_LIMIT} times"))?;
    let name = name.trim().to_lowercase();
    let key = key(&name).ok_or_else(|| match name.as_str() {
        "" => "a key is missing".to_owned(),
        _ => {
            let known = NAMES.iter().flat_map(|(names, _)| names.split(' '));
            format!("no key is called {}{}", quoted(&name), did_you_mean(&name, known))
        }
    })?;
    Ok((key, times))
}

fn single_character(text: &str) -> Option<char> {
    text.parse().ok().filter(|character: &char| !character.is_control())
}

fn key(name: &str) -> Option<Key> {
    let numbered = |prefix, range: std::ops::RangeInclusive<u8>| {
        name.strip_prefix(prefix)?.parse().ok().filter(|number| range.contains(number))
    };
    let squeezed = |name: &str| name.replace([' ', '_'], "");
    let is_named = |names: &str| names.split(' ').any(|known| squeezed(known) == squeezed(name));
    (single_character(name).map(Key::Character))
        .or_else(|| numbered("f", 1..=24).map(Key::Function))
        .or_else(|| numbered("numpad", 0..=9).map(Key::Numpad))
        .or_else(|| NAMES.iter().find(|(names, _)| is_named(names)).map(|(_, key)| *key))
}

/// Everyday names, then Win32's `VK_` names without the prefix.
const NAMES: &[(&str, Key)] = &[
    ("ctrl control lctrl lcontrol", Key::Control),
    ("rctrl rcontrol", Key::RightControl),
    ("shift lshift", Key::Shift),
    ("rshift", Key::RightShift),
    ("alt option lalt menu lmenu", Key::Alt),
    ("ralt rmenu altgr", Key::RightAlt),
    ("win windows command cmd super meta lwin", Key::Meta),
    ("rwin", Key::RightMeta),
    ("enter return", Key::Enter),
    ("esc escape", Key::Escape),
    ("tab", Key::Tab),
    ("space", Key::Space),
    ("backspace back", Key::Backspace),
    ("delete del", Key::Delete),
    ("insert ins", Key::Insert),
    ("home", Key::Home),
    ("end", Key::End),
    ("pageup pgup prior", Key::PageUp),
    ("pagedown pgdn next", Key::PageDown),
    ("left arrowleft", Key::Left),
    ("up arrowup", Key::Up),
    ("right arrowright", Key::Right),
    ("down arrowdown", Key::Down),
    ("capslock capital", Key::CapsLock),
    ("numlock", Key::NumLock),
    ("scrolllock scroll", Key::ScrollLock),
    ("printscreen snapshot", Key::PrintScreen),
    ("pause", Key::Pause),
    ("apps contextmenu", Key::ContextMenu),
    ("add", Key::NumpadAdd),
    ("subtract", Key::NumpadSubtract),
    ("multiply", Key::NumpadMultiply),
    ("divide", Key::NumpadDivide),
    ("decimal", Key::NumpadDecimal),
    ("separator", Key::NumpadSeparator),
    ("plus", Key::Character('+')),
    ("minus oem_minus", Key::Character('-')),
    ("comma oem_comma", Key::Character(',')),
    ("period oem_period", Key::Character('.')),
    ("volume_mute", Key::VolumeMute),
    ("volume_down", Key::VolumeDown),
    ("volume_up", Key::VolumeUp),
    ("media_next_track", Key::MediaNext),
    ("media_prev_track", Key::MediaPrevious),
    ("media_stop", Key::MediaStop),
    ("media_play_pause", Key::MediaPlayPause),
    ("browser_back", Key::BrowserBack),
    ("browser_forward", Key::BrowserForward),
    ("browser_refresh", Key::BrowserRefresh),
    ("browser_stop", Key::BrowserStop),
    ("browser_search", Key::BrowserSearch),
    ("browser_favorites", Key::BrowserFavorites),
    ("browser_home", Key::BrowserHome),
    ("lbutton", Key::Virtual(0x01)),
    ("rbutton", Key::Virtual(0x02)),
    ("cancel", Key::Virtual(0x03)),
    ("mbutton", Key::Virtual(0x04)),
    ("xbutton1", Key::Virtual(0x05)),
    ("xbutton2", Key::Virtual(0x06)),
    ("clear", Key::Virtual(0x0C)),
    ("kana hangul hanguel", Key::Virtual(0x15)),
    ("ime_on", Key::Virtual(0x16)),
    ("junja", Key::Virtual(0x17)),
    ("final", Key::Virtual(0x18)),
    ("hanja kanji", Key::Virtual(0x19)),
    ("ime_off", Key::Virtual(0x1A)),
    ("convert", Key::Virtual(0x1C)),
    ("nonconvert", Key::Virtual(0x1D)),
    ("accept", Key::Virtual(0x1E)),
    ("modechange", Key::Virtual(0x1F)),
    ("select", Key::Virtual(0x29)),
    ("print", Key::Virtual(0x2A)),
    ("execute", Key::Virtual(0x2B)),
    ("help", Key::Virtual(0x2F)),
    ("sleep", Key::Virtual(0x5F)),
    ("launch_mail", Key::Virtual(0xB4)),
    ("launch_media_select", Key::Virtual(0xB5)),
    ("launch_app1", Key::Virtual(0xB6)),
    ("launch_app2", Key::Virtual(0xB7)),
    ("oem_1", Key::Virtual(0xBA)),
    ("oem_plus", Key::Virtual(0xBB)),
    ("oem_2", Key::Virtual(0xBF)),
    ("oem_3", Key::Virtual(0xC0)),
    ("oem_4", Key::Virtual(0xDB)),
    ("oem_5", Key::Virtual(0xDC)),
    ("oem_6", Key::Virtual(0xDD)),
    ("oem_7", Key::Virtual(0xDE)),
    ("oem_8", Key::Virtual(0xDF)),
    ("oem_102", Key::Virtual(0xE2)),
    ("processkey", Key::Virtual(0xE5)),
    ("packet", Key::Virtual(0xE7)),
    ("attn", Key::Virtual(0xF6)),
    ("crsel", Key::Virtual(0xF7)),
    ("exsel", Key::Virtual(0xF8)),
    ("ereof", Key::Virtual(0xF9)),
    ("play", Key::Virtual(0xFA)),
    ("zoom", Key::Virtual(0xFB)),
    ("noname", Key::Virtual(0xFC)),
    ("pa1", Key::Virtual(0xFD)),
    ("oem_clear", Key::Virtual(0xFE)),
];

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn strokes(text: &str) -> Vec<Stroke> {
        text.parse::<Chord>().unwrap().0
    }

    fn once(keys: &[Key]) -> Stroke {
        Stroke::Keys { keys: keys.to_vec(), times: 1 }
    }

    #[test]
    fn modifiers_are_held_through_the_next_key_only() {
        let (k, c) = (Key::Character('k'), Key::Character('c'));
        assert_eq!(strokes(" Ctrl + K + c"), [once(&[Key::Control, k]), once(&[c])]);
        assert_eq!(strokes("win"), [once(&[Key::Meta])]);
    }

    #[test]
    fn plus_can_be_a_key() {
        assert_eq!(strokes("ctrl++"), [once(&[Key::Control, Key::Character('+')])]);
        assert_eq!(strokes("+"), [Stroke::Character('+')]);
    }

    #[test]
    fn a_count_repeats_and_a_lone_character_keeps_its_case() {
        let keys = vec![Key::Shift, Key::Tab];
        assert_eq!(strokes("shift+tab 3"), [Stroke::Keys { keys, times: 3 }]);
        assert_eq!(strokes("A"), [Stroke::Character('A')]);
        assert_eq!(strokes("Page Down"), [once(&[Key::PageDown])]);
    }

    #[test]
    fn a_bad_shortcut_names_its_fault() {
        for (text, fault) in [
            ("ctrl+entr", "\"enter\"?"),
            ("ctrl+", "missing"),
            ("tab 0", "repeats"),
            ("f25", "f25"),
        ] {
            assert!(text.parse::<Chord>().unwrap_err().message.contains(fault), "{text}");
        }
    }

    proptest! {
        #![proptest_config(crate::fake::seeded())]

        #[test]
        fn any_text_is_strokes_or_a_coded_error(text in "(ctrl|tab|f|numpad|[+ 0-9aİ🦊\n-]){0,8}") {
            match text.parse::<Chord>() {
                Ok(chord) => prop_assert!(!chord.0.is_empty()),
                Err(error) => prop_assert_eq!(error.code, Code::InvalidArgument),
            }
        }
    }
}
