//! How far the person moved a pointing device.
//!
//! A remote or virtual desktop can answer one of our moves by reporting the same position back, as
//! if from the mouse. Such echoes are told by where they land.

use std::collections::{HashMap, VecDeque};
use std::time::{Duration, Instant};

use desktop::{Motion, Point};

/// How late an echo can be.
const ECHO_DELAY: Duration = Duration::from_secs(5);

/// How many moves can be waiting for their echoes.
const REMEMBERED: usize = 256;

/// What a device reported through Raw Input.
#[derive(Clone, Copy, Debug)]
pub enum Report {
    /// A mouse moved by this much.
    By(i32, i32),
    /// A pen, finger or remote pointer is on this pixel.
    At(Point),
}

/// Turns reports into distances.
#[derive(Debug, Default)]
pub struct Odometer {
    own_moves: VecDeque<(Point, Instant)>,
    /// A relative report has no position, so it is matched to one by its time stamp.
    other_moves: VecDeque<(Point, u32)>,
    positions: HashMap<u64, Point>,
    /// Where the pointer has been since before we watched. A host may report that as news too.
    start: Option<Point>,
}

impl Odometer {
    /// Starts measuring with the pointer at `start`.
    pub fn new(start: Option<Point>) -> Self {
        Self { start, ..Self::default() }
    }

    /// Notes that a deskhand server sent the pointer to `point`.
    pub fn moved_by_us(&mut self, point: Point, now: Instant) {
        remember(&mut self.own_moves, (point, now));
    }

    /// Notes that something else did, in the event stamped `stamp`.
    pub fn moved_by_another(&mut self, point: Point, stamp: u32) {
        remember(&mut self.other_moves, (point, stamp));
    }

    /// The length of the movement in `report`, unless it is none or not the person's.
    pub fn measure(
        &mut self,
        device: u64,
        report: Report,
        stamp: u32,
        now: Instant,
    ) -> Option<Motion> {
        match report {
            Report::By(0, 0) => None,
            Report::By(..) if self.landings(stamp).any(|point| self.is_echo(point, now)) => None,
            Report::By(dx, dy) => {
                self.start = None;
                Some(Motion::Units(f64::from(dx).hypot(dy.into())))
            }
            Report::At(point) => {
                if self.positions.len() >= REMEMBERED {
                    self.positions.clear();
                }
                let length = distance(self.positions.insert(device, point)?, point);
                (length > 0.0 && !self.is_echo(point, now)).then_some(Motion::Pixels(length))
            }
        }
    }

    fn landings(&self, stamp: u32) -> impl Iterator<Item = Point> {
        self.other_moves.iter().filter(move |(_, at)| *at == stamp).map(|&(point, _)| point)
    }

    /// An echo can be a pixel off, after its trip through another coordinate space.
    fn is_echo(&self, point: Point, now: Instant) -> bool {
        let recent = self.own_moves.iter().rev().take_while(|(_, at)| now - *at < ECHO_DELAY);
        let mut known = recent.map(|&(target, _)| target).chain(self.start);
        known.any(|known| distance(known, point) < 2.0)
    }
}

fn remember<T>(latest: &mut VecDeque<T>, item: T) {
    if latest.len() == REMEMBERED {
        latest.pop_front();
    }
    latest.push_back(item);
}

fn distance(a: Point, b: Point) -> f64 {
    f64::from(a.x.abs_diff(b.x)).hypot(a.y.abs_diff(b.y).into())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn at(x: i32, y: i32) -> Report {
        Report::At(Point::new(x, y))
    }

    #[test]
    fn a_mouse_is_measured_in_its_own_units() {
        let (mut odometer, now) = (Odometer::default(), Instant::now());
        assert_eq!(odometer.measure(1, Report::By(-3, 4), 0, now), Some(Motion::Units(5.0)));
        assert_eq!(odometer.measure(1, Report::By(0, 0), 0, now), None);
    }

    #[test]
    fn an_absolute_device_is_measured_from_its_own_last_position() {
        let (mut odometer, now) = (Odometer::default(), Instant::now());
        assert_eq!(odometer.measure(1, at(-900, 500), 0, now), None);
        assert_eq!(odometer.measure(2, at(40, 40), 0, now), None);
        odometer.moved_by_us(Point::new(1500, 20), now);
        assert_eq!(odometer.measure(1, at(-894, 508), 0, now), Some(Motion::Pixels(10.0)));
    }

    #[test]
    fn an_absolute_echo_is_no_movement_and_the_next_report_counts_from_it() {
        let (mut odometer, now) = (Odometer::default(), Instant::now());
        odometer.measure(1, at(0, 0), 0, now);
        odometer.moved_by_us(Point::new(800, 600), now);
        assert_eq!(odometer.measure(1, at(801, 600), 0, now), None);
        assert_eq!(odometer.measure(1, at(804, 600), 0, now), Some(Motion::Pixels(3.0)));
    }

    #[test]
    fn a_relative_echo_of_an_earlier_move_is_no_movement() {
        let (mut odometer, now) = (Odometer::default(), Instant::now());
        odometer.moved_by_us(Point::new(100, 100), now);
        odometer.moved_by_us(Point::new(900, 100), now);
        odometer.moved_by_another(Point::new(100, 100), 7);
        odometer.moved_by_another(Point::new(130, 100), 8);
        assert_eq!(odometer.measure(1, Report::By(-800, 0), 7, now), None);
        assert_eq!(odometer.measure(1, Report::By(30, 0), 8, now), Some(Motion::Units(30.0)));
    }

    #[test]
    fn a_report_of_where_the_pointer_has_always_been_is_no_movement() {
        let (start, now) = (Point::new(640, 400), Instant::now());
        let mut odometer = Odometer::new(Some(start));
        odometer.moved_by_another(start, 7);
        odometer.moved_by_another(Point::new(650, 400), 8);
        odometer.moved_by_another(start, 9);
        assert_eq!(odometer.measure(1, Report::By(640, 400), 7, now), None);
        assert_eq!(odometer.measure(1, Report::By(10, 0), 8, now), Some(Motion::Units(10.0)));
        assert_eq!(odometer.measure(1, Report::By(-10, 0), 9, now), Some(Motion::Units(10.0)));
    }

    #[test]
    fn a_later_visit_to_where_we_were_is_the_person() {
        let (mut odometer, now) = (Odometer::default(), Instant::now());
        odometer.measure(1, at(0, 0), 0, now);
        odometer.moved_by_us(Point::new(0, 50), now);
        assert_eq!(odometer.measure(1, at(0, 50), 0, now + ECHO_DELAY), Some(Motion::Pixels(50.0)));
    }
}
