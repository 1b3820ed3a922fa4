//! Reads what the person did from the events that pass an event tap.

use desktop::{Button, Held, Motion, PersonEvent};

use super::{MARK, flag, keys, kind};

/// The kinds of event to tap, as a `CGEventMask`.
pub const WATCHED: u64 = span(kind::LEFT_DOWN, kind::RIGHT_DRAGGED)
    | span(kind::KEY_DOWN, kind::FLAGS_CHANGED)
    | span(kind::WHEEL, kind::WHEEL)
    | span(kind::OTHER_DOWN, kind::OTHER_DRAGGED);

const CHORD: u64 = flag::CONTROL | flag::OPTION | flag::SHIFT;

const fn span(first: u32, last: u32) -> u64 {
    (2 << last) - (1 << first)
}

/// The fields of one event. Those that its kind lacks are zero.
#[derive(Clone, Copy, Default)]
pub struct Report {
    pub kind: u32,
    pub flags: u64,
    pub at: [f64; 2],
    pub code: u16,
    pub is_repeat: bool,
    pub button: i64,
    /// Whether the wheel turns by itself, after the fingers have left the trackpad.
    pub is_coasting: bool,
    pub user_data: i64,
    /// The process that posted it, such as Screen Sharing, or 0 for a device.
    pub sender: u64,
}

#[derive(Default)]
pub struct Observer {
    pointer: Option<[f64; 2]>,
    is_chord_down: bool,
}

impl Observer {
    /// Tells `sink` what the event means, and returns whether apps may have it.
    pub fn observe(&mut self, report: Report, mut sink: impl FnMut(PersonEvent)) -> bool {
        let is_move = matches!(
            report.kind,
            kind::MOVED | kind::LEFT_DRAGGED | kind::RIGHT_DRAGGED | kind::OTHER_DRAGGED
        );
        // Our own moves count here, so that the person's next one is measured from where it starts.
        let from = if is_move { self.pointer.replace(report.at) } else { None };
        if report.user_data == MARK {
            return true;
        }
        let key = keys::named(report.code).map(Held::Key);
        let is_backspace = report.code == keys::BACKSPACE;
        match report.kind {
            kind::KEY_DOWN if is_backspace && report.flags & CHORD == CHORD => {
                self.is_chord_down = true;
                sink(PersonEvent::TakeoverChord);
                return false;
            }
            // Its repeats would delete text once the modifiers are let go.
            kind::KEY_DOWN if is_backspace && self.is_chord_down && report.is_repeat => {
                return false;
            }
            kind::KEY_UP if is_backspace && std::mem::take(&mut self.is_chord_down) => {
                return false;
            }
            kind::KEY_DOWN => {
                self.is_chord_down &= !is_backspace;
                sink(PersonEvent::Pressed(key));
            }
            kind::KEY_UP => sink(PersonEvent::Released(key)),
            kind::FLAGS_CHANGED => match keys::is_modifier_down(report.code, report.flags) {
                Some(true) => sink(PersonEvent::Pressed(key)),
                Some(false) => sink(PersonEvent::Released(key)),
                None if matches!(report.code, keys::CAPS_LOCK | keys::FN) => {
                    sink(PersonEvent::Pressed(None));
                    sink(PersonEvent::Released(None));
                }
                // The system restates the flags by itself, with no key.
                None => {}
            },
            kind::LEFT_DOWN | kind::RIGHT_DOWN | kind::OTHER_DOWN => {
                sink(PersonEvent::Pressed(button(report.button)));
            }
            kind::LEFT_UP | kind::RIGHT_UP | kind::OTHER_UP => {
                sink(PersonEvent::Released(button(report.button)));
            }
            kind::WHEEL if !report.is_coasting => sink(PersonEvent::Scrolled),
            _ => {
                if let Some([x, y]) = from.filter(|from| *from != report.at) {
                    let motion = Motion::Pixels((report.at[0] - x).hypot(report.at[1] - y));
                    sink(PersonEvent::Moved { device: report.sender, motion });
                }
            }
        }
        true
    }
}

fn button(number: i64) -> Option<Held> {
    let buttons = [Button::Left, Button::Right, Button::Middle];
    buttons.get(usize::try_from(number).ok()?).copied().map(Held::Button)
}

/// The keys whose state shows a finger. Caps Lock reads as down for as long as its light is on, and
/// Fn after any arrow key.
pub fn holdable_keys() -> impl Iterator<Item = u16> {
    keys::CODES.filter(|code| !matches!(*code, keys::CAPS_LOCK | keys::FN))
}

#[cfg(test)]
mod tests {
    use desktop::Key;

    use super::*;

    /// What is reported, and which of the events pass.
    fn observe(reports: &[Report]) -> (Vec<PersonEvent>, Vec<bool>) {
        let (mut observer, mut events) = (Observer::default(), Vec::new());
        let passed = reports.iter().map(|it| observer.observe(*it, |event| events.push(event)));
        let passed = passed.collect();
        (events, passed)
    }

    fn key(kind: u32, code: u16, flags: u64) -> Report {
        Report { kind, code, flags, ..Report::default() }
    }

    #[test]
    fn a_nudge_after_our_own_jump_is_only_as_long_as_itself() {
        let to = |at, user_data| Report { kind: kind::MOVED, at, user_data, ..Report::default() };
        let (events, _) =
            observe(&[to([0.0, 0.0], 0), to([900.0, 0.0], MARK), to([903.0, 4.0], 0)]);
        assert_eq!(events, [PersonEvent::Moved { device: 0, motion: Motion::Pixels(5.0) }]);
    }

    #[test]
    fn the_chord_is_kept_from_apps_until_backspace_comes_up() {
        let down = key(kind::KEY_DOWN, keys::BACKSPACE, 0);
        let (events, passed) = observe(&[
            Report { flags: CHORD, ..down },
            Report { is_repeat: true, ..down },
            key(kind::KEY_UP, keys::BACKSPACE, 0),
            down,
        ]);
        assert_eq!(passed, [false, false, false, true]);
        let backspace = PersonEvent::Pressed(Some(Held::Key(Key::Backspace)));
        assert_eq!(events, [PersonEvent::TakeoverChord, backspace]);
    }

    #[test]
    fn a_missed_release_of_the_chord_does_not_cost_the_person_their_backspace() {
        let down = key(kind::KEY_DOWN, keys::BACKSPACE, 0);
        let reports = [Report { flags: CHORD, ..down }, down, Report { is_repeat: true, ..down }];
        assert_eq!(observe(&reports).1, [false, true, true]);
    }

    #[test]
    fn a_servers_chord_is_no_takeover() {
        let chord = Report { user_data: MARK, ..key(kind::KEY_DOWN, keys::BACKSPACE, CHORD) };
        assert_eq!(observe(&[chord]), (vec![], vec![true]));
    }

    #[test]
    fn modifiers_go_down_and_up_by_their_flags() {
        let changed = |code, flags| key(kind::FLAGS_CHANGED, code, flags);
        let (events, _) = observe(&[changed(55, flag::COMMAND), changed(55, 0), changed(0, 0)]);
        let command = Some(Held::Key(Key::Meta));
        assert_eq!(events, [PersonEvent::Pressed(command), PersonEvent::Released(command)]);
    }

    #[test]
    fn a_coasting_page_is_not_the_person() {
        let wheel = |is_coasting| Report { kind: kind::WHEEL, is_coasting, ..Report::default() };
        assert_eq!(observe(&[wheel(false), wheel(true)]).0, [PersonEvent::Scrolled]);
    }

    #[test]
    fn the_mask_has_a_bit_for_each_kind_that_is_read() {
        let kinds: Vec<_> = (0..64).filter(|kind| WATCHED >> kind & 1 == 1).collect();
        assert_eq!(kinds, [1, 2, 3, 4, 5, 6, 7, 10, 11, 12, 22, 25, 26, 27]);
    }
}
