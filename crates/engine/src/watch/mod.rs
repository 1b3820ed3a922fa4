//! Waiting: the clock, the feed of changes, and the one wait that they drive.

mod clock;
mod feed;
mod wait;

pub(crate) use clock::{Clock, SystemClock};
pub(crate) use feed::ChangeFeed;
pub(crate) use wait::{Waited, Waiter};
