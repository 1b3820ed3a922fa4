//! Holds what a board says was pressed against what the server says it pressed.

use lab::{Reply, wait_for};

use crate::board::{Board, KEYS};

pub struct Witness {
    pub board: Board,
    pub labels: [u64; KEYS],
    /// For each key, the clicks that succeeded.
    certain: [usize; KEYS],
    /// For each key, the clicks that ran out of time, and may have landed or not.
    possible: [usize; KEYS],
}

impl Witness {
    pub fn new(board: Board, labels: [u64; KEYS]) -> Self {
        Self { board, labels, certain: [0; KEYS], possible: [0; KEYS] }
    }

    pub fn clicked(&mut self, key: usize, reply: &Reply) {
        if !reply.is_error() {
            self.certain[key] += 1;
        } else if ["TIMEOUT", "UNRESPONSIVE"].contains(&reply.code().as_str()) {
            self.possible[key] += 1;
        }
    }

    /// Asserts that no click was lost, repeated or meant for something else.
    pub fn testify(&self) {
        let Self { board, certain, possible, .. } = self;
        let pressed = wait_for(&format!("{} has had the clicks {certain:?}", board.title), || {
            let presses = board.reports("press Key ");
            let count =
                |key: usize| presses.iter().filter(|p| **p == (key + 1).to_string()).count();
            let pressed: [usize; KEYS] = std::array::from_fn(count);
            if (0..KEYS).all(|key| pressed[key] >= certain[key]) {
                Ok(pressed)
            } else {
                Err(pressed)
            }
        });
        assert!(
            (0..KEYS).all(|key| pressed[key] <= certain[key] + possible[key]),
            "{} had the clicks {pressed:?}, but was sent {certain:?} and perhaps {possible:?}",
            board.title,
        );
    }
}
