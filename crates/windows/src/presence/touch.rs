//! Telling a gesture from a brush of the hand.

use std::time::{Duration, Instant};

/// A digitizer reports about 100 times a second while it is touched, and never otherwise.
const LONGEST_GAP: Duration = Duration::from_millis(100);
const SHORTEST_GESTURE: Duration = Duration::from_millis(200);

/// A touch that does not move the pointer, such as scrolling with two fingers.
#[derive(Default)]
pub struct Touch {
    /// When it was last counted from, and when it last reported.
    span: Option<(Instant, Instant)>,
}

impl Touch {
    /// Takes a report, and says whether the touch has lasted long enough once more.
    pub fn reported(&mut self, now: Instant) -> bool {
        let since = self
            .span
            .filter(|&(_, last)| now - last <= LONGEST_GAP)
            .map_or(now, |(since, _)| since);
        let is_gesture = now - since >= SHORTEST_GESTURE;
        self.span = Some((if is_gesture { now } else { since }, now));
        is_gesture
    }

    /// A finger that moves the pointer is judged by how far, as a mouse is.
    pub fn moved_pointer(&mut self) {
        self.span = None;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_lasting_touch_that_leaves_the_pointer_alone_is_a_gesture() {
        let start = Instant::now();
        let gestures = |times: &mut dyn Iterator<Item = u64>, moves: bool| {
            let mut touch = Touch::default();
            let mut report = |&time: &u64| {
                let is_gesture = touch.reported(start + Duration::from_millis(time));
                moves.then(|| touch.moved_pointer());
                is_gesture
            };
            times.filter(&mut report).count()
        };
        assert_eq!(gestures(&mut (0..500).step_by(10), false), 2);
        assert_eq!(gestures(&mut (0..500).step_by(10), true), 0);
        assert_eq!(gestures(&mut (0..100).chain(300..400).step_by(10), false), 0);
    }
}
