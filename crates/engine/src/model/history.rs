//! What earlier readings showed about which parts of a window change by themselves.

use std::collections::{HashMap, VecDeque};
use std::time::{Duration, Instant};

use desktop::{Window, WindowId};

use super::facts::{Fact, Facts, Slot};

/// Clocks and meters change at least this often.
pub(crate) const SLOWEST_TICK: Duration = Duration::from_millis(1_100);

/// Something that was changing by itself counts as such until this long after its last change.
const RESTLESS_FOR: Duration = Duration::from_millis(2_500);

/// A slot that is seen unchanged for this long has its earlier changes forgotten.
const FORGOTTEN_AFTER: Duration = Duration::from_secs(6);

const WINDOWS_KEPT: usize = 16;

/// What is known of a slot.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Standing {
    /// It has been seen to stay as it is when left alone.
    Quiet,
    Unknown,
    /// It has changed this many times with no action to explain it.
    Suspect(u8),
    /// It is changing by itself now.
    Restless,
}

#[derive(Debug, Default)]
pub(crate) struct History {
    records: VecDeque<Record>,
    /// Each window of the last list, with the last time that it was not there.
    listed: HashMap<WindowId, Option<Instant>>,
    listed_at: Option<Instant>,
    actions_running: usize,
    last_input: Option<Instant>,
}

#[derive(Debug)]
struct Record {
    window: WindowId,
    read_at: Instant,
    tracks: HashMap<Slot, Track>,
}

#[derive(Debug)]
struct Track {
    fact: Fact,
    /// The first reading that showed `fact`.
    since: Instant,
    /// The last reading that showed another, and the last that lacked the slot.
    changed_after: Option<Instant>,
    appeared_after: Option<Instant>,
    unprompted_changes: u8,
    is_quiet: bool,
    is_restless: bool,
}

impl History {
    /// Changes from now until [`Self::end_action`] may be the action's own.
    pub fn begin_action(&mut self) {
        self.actions_running += 1;
    }

    pub fn end_action(&mut self) {
        self.actions_running -= 1;
    }

    pub fn note_input(&mut self, now: Instant) {
        self.last_input = Some(now);
    }

    pub fn note_windows(&mut self, windows: &[Window], now: Instant) {
        let absent_at = |id| self.listed.get(&id).copied().unwrap_or(self.listed_at);
        self.listed = windows.iter().map(|window| (window.id, absent_at(window.id))).collect();
        self.listed_at = Some(now);
        self.records.retain(|record| self.listed.contains_key(&record.window));
    }

    pub fn note_reading(&mut self, window: WindowId, facts: &Facts, now: Instant) {
        let at = self.records.iter().position(|record| record.window == window);
        let earlier = at.and_then(|at| self.records.remove(at));
        let read_at = earlier.as_ref().map(|record| record.read_at);
        let is_unprompted = self.actions_running == 0 && self.last_input <= read_at;
        let mut earlier = earlier.map(|record| record.tracks).unwrap_or_default();
        let tracks = facts.iter().map(|(slot, &fact)| {
            let mut track = earlier.remove(slot).unwrap_or_else(|| Track::new(fact, read_at, now));
            if track.fact == fact {
                track.stay(now);
            } else {
                (track.fact, track.since, track.changed_after) = (fact, now, read_at);
                track.unprompted_changes =
                    track.unprompted_changes.saturating_add(is_unprompted.into());
            }
            (slot.clone(), track)
        });
        let mut tracks: HashMap<_, _> = tracks.collect();
        // Words that tick can be missing from a reading, and are still the same when they are back.
        tracks.extend(earlier.into_iter().filter(|(slot, track)| {
            matches!(slot, Slot::Words(..)) && track.has_just_changed(now)
        }));
        self.records.push_front(Record { window, read_at: now, tracks });
        self.records.truncate(WINDOWS_KEPT);
    }

    /// Records whether a slot went on changing while it was watched and left alone.
    pub fn note_watched(&mut self, window: WindowId, slot: &Slot, went_on: bool) {
        let record = self.records.iter_mut().find(|record| record.window == window);
        if let Some(track) = record.and_then(|record| record.tracks.get_mut(slot)) {
            (track.is_restless, track.is_quiet) = (went_on, !went_on);
            track.unprompted_changes = track.unprompted_changes.saturating_add(went_on.into());
        }
    }

    pub fn standing(&self, window: WindowId, slot: &Slot, now: Instant) -> Standing {
        let Some(track) = self.track(window, slot) else { return Standing::Unknown };
        match track.unprompted_changes {
            _ if track.is_restless && track.has_just_changed(now) => Standing::Restless,
            0 if track.is_quiet => Standing::Quiet,
            0 => Standing::Unknown,
            count => Standing::Suspect(count),
        }
    }

    /// Whether `slot` has lately been seen to change by itself.
    pub fn is_ticking(&self, window: WindowId, slot: &Slot, now: Instant) -> bool {
        let is_ticking =
            |track: &Track| track.unprompted_changes > 0 && track.has_just_changed(now);
        self.track(window, slot).is_some_and(is_ticking)
    }

    /// The last time that `slot`, or with none the window, was seen not to be there.
    pub fn absent_at(&self, window: WindowId, slot: Option<&Slot>) -> Option<Instant> {
        match slot {
            Some(slot) => self.track(window, slot)?.appeared_after,
            None => *self.listed.get(&window)?,
        }
    }

    fn track(&self, window: WindowId, slot: &Slot) -> Option<&Track> {
        self.records.iter().find(|record| record.window == window)?.tracks.get(slot)
    }
}

impl Track {
    fn new(fact: Fact, appeared_after: Option<Instant>, now: Instant) -> Self {
        Self {
            fact,
            since: now,
            changed_after: None,
            appeared_after,
            unprompted_changes: 0,
            is_quiet: false,
            is_restless: false,
        }
    }

    fn has_just_changed(&self, now: Instant) -> bool {
        self.changed_after.is_some_and(|time| now - time <= RESTLESS_FOR)
    }

    fn stay(&mut self, now: Instant) {
        let unchanged_for = now - self.since;
        self.is_quiet |= unchanged_for >= SLOWEST_TICK;
        self.is_restless &= unchanged_for < RESTLESS_FOR;
        if unchanged_for >= FORGOTTEN_AFTER {
            self.unprompted_changes = 0;
        }
    }
}
