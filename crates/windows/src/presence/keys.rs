//! What the person's keystrokes mean.

use desktop::{Held, Key, PersonEvent};

/// The modifiers of the takeover chord, each on the left and on the right.
const MODIFIERS: [[Key; 2]; 3] =
    [[Key::Control, Key::RightControl], [Key::Alt, Key::RightAlt], [Key::Shift, Key::RightShift]];

/// Recognises the takeover chord. It keeps its own record of the modifiers, because the system's
/// mixes the person's keys with ours.
#[derive(Debug, Default)]
pub struct Keystrokes {
    modifiers: [[bool; 2]; 3],
    chord_is_down: bool,
}

/// What to do about a keystroke.
#[derive(Debug, PartialEq)]
pub struct Verdict {
    pub report: Option<PersonEvent>,
    pub swallow: bool,
}

impl Keystrokes {
    /// Takes the person's next press or release.
    pub fn judge(&mut self, key: Option<Key>, down: bool) -> Verdict {
        if let Some(index) = MODIFIERS.as_flattened().iter().position(|&known| Some(known) == key) {
            self.modifiers.as_flattened_mut()[index] = down;
        }
        if key == Some(Key::Backspace) {
            if self.chord_is_down {
                self.chord_is_down = down;
                return Verdict { report: None, swallow: true };
            }
            if down && self.modifiers.iter().all(|sides| sides.contains(&true)) {
                self.chord_is_down = true;
                return Verdict { report: Some(PersonEvent::TakeoverChord), swallow: true };
            }
        }
        let change = if down { PersonEvent::Pressed } else { PersonEvent::Released };
        Verdict { report: Some(change(key.map(Held::Key))), swallow: false }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const BACKSPACE: Option<Key> = Some(Key::Backspace);

    fn holding(keys: &[Key]) -> Keystrokes {
        let mut keystrokes = Keystrokes::default();
        for &key in keys {
            assert!(!keystrokes.judge(Some(key), true).swallow);
        }
        keystrokes
    }

    #[test]
    fn the_chord_is_reported_once_and_swallowed_until_its_release() {
        let mut keys = holding(&[Key::RightControl, Key::Alt, Key::Shift]);
        let chord = Verdict { report: Some(PersonEvent::TakeoverChord), swallow: true };
        let silence = Verdict { report: None, swallow: true };
        assert_eq!(keys.judge(BACKSPACE, true), chord);
        assert!(!keys.judge(Some(Key::Alt), false).swallow);
        assert_eq!(keys.judge(BACKSPACE, true), silence);
        assert_eq!(keys.judge(BACKSPACE, false), silence);
        assert!(!keys.judge(BACKSPACE, true).swallow);
    }

    #[test]
    fn backspace_with_two_of_the_modifiers_reaches_its_app() {
        let verdict = holding(&[Key::Control, Key::Shift, Key::RightShift]).judge(BACKSPACE, true);
        let report = Some(PersonEvent::Pressed(BACKSPACE.map(Held::Key)));
        assert_eq!(verdict, Verdict { report, swallow: false });
    }
}
