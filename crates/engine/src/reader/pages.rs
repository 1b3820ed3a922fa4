//! Waiting for a browser, which builds its page's tree only once somebody has asked for it.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use desktop::{Gap, Result, States, Tree, Window};
use parking_lot::Mutex;

use crate::watch::Clock;

const POLL_INTERVAL: Duration = Duration::from_millis(60);

/// The share of a read's time that may pass in waiting. The rest is for the last reading.
const WAITING_SHARE: f32 = 0.7;

/// For each process that has been read with a page, whether that page showed.
#[derive(Default)]
pub(super) struct Pages(Mutex<HashMap<u32, bool>>);

impl Pages {
    /// Calls `read` until its page is there, unless this app has been awaited in vain before.
    pub fn await_tree(
        &self,
        window: &Window,
        clock: &dyn Clock,
        deadline: Instant,
        read: impl Fn() -> Result<Tree>,
    ) -> Result<Tree> {
        let started = clock.now();
        let end = started + deadline.saturating_duration_since(started).mul_f32(WAITING_SHARE);
        let has_shown = self.0.lock().get(&window.app.pid).copied();
        let (mut previous, mut read_at, mut tree) = (None, started, read()?);
        loop {
            let is_dormant = tree.gap() == Some(Gap::DormantPage);
            if !is_dormant && !tree.walk(Tree::ROOT).any(|index| tree[index].is(States::WEB)) {
                return Ok(tree);
            }
            // At first a browser may answer with blanks, while it fetches each kind of fact.
            let is_filling =
                has_shown.is_none() && tree.gap().is_none() && previous.as_ref() != Some(&tree);
            let next_would_end = clock.now() + POLL_INTERVAL + (clock.now() - read_at);
            // A browser may drop the page of a window that is behind others.
            let may_come = has_shown.is_none_or(|has_shown| has_shown && window.focused);
            if !(is_filling || is_dormant && may_come) || next_would_end >= end {
                let is_behind = has_shown == Some(true) && !window.focused;
                self.0.lock().insert(window.app.pid, !is_dormant || is_behind);
                return Ok(tree);
            }
            clock.pause(POLL_INTERVAL);
            read_at = clock.now();
            previous = Some(std::mem::replace(&mut tree, read()?));
        }
    }

    /// Forgets the processes that have none of `windows`.
    pub fn retain(&self, windows: &[Window]) {
        self.0.lock().retain(|&pid, _| windows.iter().any(|window| window.app.pid == pid));
    }
}
