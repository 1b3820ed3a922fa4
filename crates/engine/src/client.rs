//! What one client has seen and done. Clients share labels, but not this.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::{Duration, Instant};

use desktop::{NodeKey, WindowId};
use parking_lot::Mutex;

use crate::model::view::View;

/// The most snapshots kept to compare the next with.
const SNAPSHOTS_KEPT: usize = 16;

/// The reading that ended one step starts the next if it is younger than this, which is less than
/// a new reading would take.
const HANDOVER_AGE: Duration = Duration::from_millis(5);

/// One client's memory.
#[derive(Debug, Default)]
pub struct ClientState {
    snapshots: Mutex<VecDeque<Seen>>,
    handover: Mutex<Option<(Instant, Arc<View>)>>,
}

#[derive(Debug)]
struct Seen {
    root: Option<NodeKey>,
    view: Arc<View>,
}

impl ClientState {
    /// Keeps `view`, and returns what the last snapshot of the same window and `root` saw.
    pub(crate) fn remember(&self, root: Option<&NodeKey>, view: &Arc<View>) -> Option<Arc<View>> {
        let mut snapshots = self.snapshots.lock();
        let is_same =
            |seen: &Seen| seen.view.window.id == view.window.id && seen.root.as_ref() == root;
        let earlier = snapshots.iter().position(is_same).and_then(|at| snapshots.remove(at));
        snapshots.push_front(Seen { root: root.cloned(), view: Arc::clone(view) });
        snapshots.truncate(SNAPSHOTS_KEPT);
        earlier.map(|seen| seen.view)
    }

    /// Forgets the windows that have closed, and returns how each was last seen.
    pub(crate) fn take_closed(&self, is_open: impl Fn(WindowId) -> bool) -> Vec<Arc<View>> {
        let mut snapshots = self.snapshots.lock();
        let (open, closed): (VecDeque<_>, _) =
            snapshots.drain(..).partition(|seen| is_open(seen.view.window.id));
        *snapshots = open;
        closed.into_iter().filter(|seen| seen.root.is_none()).map(|seen| seen.view).collect()
    }

    /// Leaves the reading that ended one step for the next to start from.
    pub(crate) fn hand_over(&self, view: Arc<View>, now: Instant) {
        *self.handover.lock() = Some((now, view));
    }

    pub(crate) fn take_handover(&self, window: WindowId, now: Instant) -> Option<Arc<View>> {
        let (read_at, view) = self.handover.lock().take()?;
        (view.window.id == window && now - read_at < HANDOVER_AGE).then_some(view)
    }
}
