//! Turns steps of input into the events to post.
//!
//! Quartz infers nothing for a posted event: each has to state the modifiers that are down, whether
//! a move is a drag, and which press it belongs to.

use desktop::{Axis, Button, Code, Held, InputEvent, Key, Point, Result};

use super::keys::{self, Stroke};
use super::kind;
use super::layout::Layout;

const LINES_A_NOTCH: i32 = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Post {
    pub event: Event,
    pub flags: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Event {
    /// With `text`, it types that whatever the key is.
    Key {
        code: u16,
        is_down: bool,
        text: Option<char>,
    },
    /// The first data field of a system event for a media key.
    Media(isize),
    Mouse {
        kind: u32,
        button: u32,
        at: Point,
        press: Press,
        moved: [i32; 2],
    },
    /// Lines, which Quartz counts the other way than we do.
    Wheel {
        up: i32,
        left: i32,
        at: Point,
    },
}

/// What a press shares with its drags and its release.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Press {
    /// Which click of a series it is.
    pub clicks: u8,
    /// Its place among all presses. Without one above the system's count, macOS 27 neither
    /// activates the window under it nor follows its drag.
    pub number: u32,
}

/// What we hold.
#[derive(Clone, Default)]
pub struct Planner {
    /// A key comes up where it went down, even if the layout has changed since.
    keys: Vec<(Key, Stroke)>,
    buttons: Vec<(Button, Press)>,
    last_number: u32,
}

impl Planner {
    /// Numbers further presses above the system's count of `presses`.
    pub fn catch_up(&mut self, presses: u32) {
        self.last_number = self.last_number.max(presses);
    }

    /// The events for `steps`. If one cannot be expressed, nothing changes.
    pub fn plan(
        &mut self,
        steps: &[InputEvent],
        layout: &Layout,
        from: Point,
    ) -> Result<Vec<Post>> {
        let (mut after, mut at, mut posts) = (self.clone(), from, Vec::new());
        // Only clicks that are sent together make a double click.
        let mut last_click = None;
        for &step in steps {
            posts.push(match step {
                InputEvent::MoveTo(to) => {
                    last_click = None;
                    after.movement(std::mem::replace(&mut at, to), to)
                }
                InputEvent::Down(Held::Button(button)) => {
                    let earlier = last_click.filter(|&(last, _)| last == button);
                    let clicks = earlier.map_or(1, |(_, clicks): (_, u8)| clicks.saturating_add(1));
                    last_click = Some((button, clicks));
                    after.last_number = after.last_number.wrapping_add(1);
                    let press = Press { clicks, number: after.last_number };
                    after.buttons.push((button, press));
                    after.mouse(button, Phase::Down, at, press, [0, 0])
                }
                InputEvent::Up(Held::Button(button)) => {
                    let stray = Press { clicks: 1, number: after.last_number };
                    let press = take(&mut after.buttons, button).unwrap_or(stray);
                    after.mouse(button, Phase::Up, at, press, [0, 0])
                }
                InputEvent::Down(Held::Key(key)) => after.key(key, true, layout)?,
                InputEvent::Up(Held::Key(key)) => after.key(key, false, layout)?,
                InputEvent::Wheel(axis, notches) => {
                    let lines = notches.saturating_mul(-LINES_A_NOTCH);
                    let (up, left) = if axis == Axis::Vertical { (lines, 0) } else { (0, lines) };
                    after.post(Event::Wheel { up, left, at })
                }
            });
        }
        *self = after;
        Ok(posts)
    }

    fn modifiers(&self) -> u64 {
        let modifiers = self.keys.iter().filter(|(key, _)| key.is_modifier());
        modifiers.fold(0, |flags, (_, stroke)| flags | stroke.flags)
    }

    fn post(&self, event: Event) -> Post {
        Post { event, flags: self.modifiers() }
    }

    fn movement(&self, from: Point, at: Point) -> Post {
        let moved = [at.x.saturating_sub(from.x), at.y.saturating_sub(from.y)];
        match self.buttons.first() {
            Some(&(button, press)) => self.mouse(button, Phase::Dragged, at, press, moved),
            None => {
                let press = Press::default();
                self.post(Event::Mouse { kind: kind::MOVED, button: 0, at, press, moved })
            }
        }
    }

    fn mouse(
        &self,
        button: Button,
        phase: Phase,
        at: Point,
        press: Press,
        moved: [i32; 2],
    ) -> Post {
        let (button, kinds) = match button {
            Button::Left => (0, [kind::LEFT_DOWN, kind::LEFT_DRAGGED, kind::LEFT_UP]),
            Button::Right => (1, [kind::RIGHT_DOWN, kind::RIGHT_DRAGGED, kind::RIGHT_UP]),
            Button::Middle => (2, [kind::OTHER_DOWN, kind::OTHER_DRAGGED, kind::OTHER_UP]),
        };
        self.post(Event::Mouse { kind: kinds[phase as usize], button, at, press, moved })
    }

    fn key(&mut self, key: Key, is_down: bool, layout: &Layout) -> Result<Post> {
        if let Some(number) = keys::media(key) {
            let state = if is_down { 0xA00 } else { 0xB00 };
            return Ok(self.post(Event::Media(isize::from(number) << 16 | state)));
        }
        let stroke = take(&mut self.keys, key).or_else(|| match key {
            Key::Character(character) => layout.shortcut(character, self.modifiers()),
            _ => keys::stroke(key),
        });
        let stroke = stroke.ok_or_else(|| {
            Code::Unsupported.because(match key {
                Key::Character(it) => {
                    format!("the keyboard layout has no key for {it:?}; use Type")
                }
                _ => format!("macOS takes no {key:?} key from a program; use the app's menus"),
            })
        })?;
        self.keys.extend(is_down.then_some((key, stroke)));
        // The session keeps the flags of the last event, so a release carries none of its own.
        let flags = self.modifiers() | if is_down { stroke.flags } else { 0 };
        Ok(Post { event: Event::Key { code: stroke.code, is_down, text: None }, flags })
    }
}

enum Phase {
    Down,
    Dragged,
    Up,
}

fn take<K: PartialEq, V>(held: &mut Vec<(K, V)>, wanted: K) -> Option<V> {
    let position = held.iter().position(|(each, _)| *each == wanted)?;
    Some(held.remove(position).1)
}

/// A press and a release for each character, which no modifier or Caps Lock changes.
pub fn typing(text: &str, layout: &Layout) -> Vec<Post> {
    let tap = |character| {
        let Stroke { code, flags } = layout.carrier(character);
        let event = |is_down| Event::Key { code, is_down, text: Some(character) };
        [Post { event: event(true), flags }, Post { event: event(false), flags: 0 }]
    };
    text.chars().flat_map(tap).collect()
}

#[cfg(test)]
mod tests {
    use InputEvent::{Down, MoveTo, Up, Wheel};

    use super::*;
    use crate::input::flag;

    const LEFT: Held = Held::Button(Button::Left);
    const COMMAND: Held = Held::Key(Key::Meta);

    fn plan(planner: &mut Planner, steps: &[InputEvent]) -> Vec<Post> {
        planner.plan(steps, &Layout::default(), Point::new(5, 5)).unwrap()
    }

    fn kinds_and_clicks(posts: Vec<Post>) -> Vec<(u32, u8)> {
        let mouse = |post: Post| match post.event {
            Event::Mouse { kind, press, .. } => (kind, press.clicks),
            other => panic!("{other:?}"),
        };
        posts.into_iter().map(mouse).collect()
    }

    #[test]
    fn command_is_on_every_event_until_its_own_release() {
        let (mut planner, s) = (Planner::default(), Held::Key(Key::Character('s')));
        let mut posts = plan(&mut planner, &[Down(COMMAND)]);
        posts.extend(plan(&mut planner, &[Down(s), Up(s), Down(LEFT), Up(LEFT), Up(COMMAND)]));
        let commanded: Vec<_> = posts.iter().map(|post| post.flags & flag::COMMAND != 0).collect();
        assert_eq!(commanded, [true, true, true, true, true, false]);
        assert_eq!(posts[1].event, Event::Key { code: 1, is_down: true, text: None });
    }

    #[test]
    fn only_clicks_sent_together_are_counted_up() {
        let (mut planner, click) = (Planner::default(), [Down(LEFT), Up(LEFT)]);
        let (down, up) = (kind::LEFT_DOWN, kind::LEFT_UP);
        let double = kinds_and_clicks(plan(&mut planner, &click.repeat(2)));
        assert_eq!(double, [(down, 1), (up, 1), (down, 2), (up, 2)]);
        assert_eq!(kinds_and_clicks(plan(&mut planner, &click)), [(down, 1), (up, 1)]);
    }

    #[test]
    fn a_move_with_a_button_down_is_a_drag_with_the_number_of_its_press() {
        let (mut planner, at) = (Planner::default(), Point::new(-15, 8));
        let (press, none) = (Press { clicks: 1, number: 41 }, Press::default());
        planner.catch_up(40);
        plan(&mut planner, &[Down(LEFT)]);
        let posts = plan(&mut planner, &[MoveTo(at), Up(LEFT), MoveTo(at)]);
        let expected = [
            Event::Mouse { kind: kind::LEFT_DRAGGED, button: 0, at, press, moved: [-20, 3] },
            Event::Mouse { kind: kind::LEFT_UP, button: 0, at, press, moved: [0, 0] },
            Event::Mouse { kind: kind::MOVED, button: 0, at, press: none, moved: [0, 0] },
        ];
        assert_eq!(posts.iter().map(|post| post.event).collect::<Vec<_>>(), expected);
    }

    #[test]
    fn a_chord_with_a_missing_key_holds_nothing() {
        let mut planner = Planner::default();
        let steps = [Down(COMMAND), Down(Held::Key(Key::PrintScreen))];
        let refusal = planner.plan(&steps, &Layout::default(), Point::default()).unwrap_err();
        assert_eq!(refusal.code, Code::Unsupported);
        assert_eq!(plan(&mut planner, &[Down(LEFT)])[0].flags, 0);
    }

    #[test]
    fn a_key_comes_up_where_it_went_down() {
        let (mut planner, a) = (Planner::default(), Held::Key(Key::Character('a')));
        let french = Layout::new(|stroke| (stroke.code == 12).then_some('a'));
        planner.plan(&[Down(a)], &french, Point::default()).unwrap();
        let release = Event::Key { code: 12, is_down: false, text: None };
        assert_eq!(plan(&mut planner, &[Up(a)])[0].event, release);
    }

    #[test]
    fn down_and_right_are_negative_lines() {
        let steps = [Wheel(Axis::Vertical, 1), Wheel(Axis::Horizontal, -2)];
        let (posts, at) = (plan(&mut Planner::default(), &steps), Point::new(5, 5));
        assert_eq!(posts[0].event, Event::Wheel { up: -3, left: 0, at });
        assert_eq!(posts[1].event, Event::Wheel { up: 0, left: 6, at });
    }

    #[test]
    fn a_media_key_carries_its_number_and_direction() {
        let mute = Held::Key(Key::VolumeMute);
        let posts = plan(&mut Planner::default(), &[Down(mute), Up(mute)]);
        assert_eq!([posts[0].event, posts[1].event], [0x7_0A00, 0x7_0B00].map(Event::Media));
    }

    #[test]
    fn a_character_outside_the_layout_is_one_whole_tap() {
        let tap = [true, false].map(|is_down| Post {
            event: Event::Key { code: 0, is_down, text: Some('🦊') },
            flags: 0,
        });
        assert_eq!(typing("🦊", &Layout::default()), tap);
    }
}
