//! Tells the changes that an action made in a window from those that the app makes by itself.
//!
//! A change in a slot that is known to be quiet counts at once. Any other is watched for a while:
//! a clock or a spinner goes on changing, and the result of a click stays as it is.

use std::collections::{HashMap, HashSet};
use std::fmt;
use std::sync::Arc;
use std::time::{Duration, Instant};

use desktop::{Role, States, Window};

use super::change::{self, Difference, has_same_state};
use super::facts::{Fact, Facts, Shift, Slot, facts, slots};
use super::history::{History, SLOWEST_TICK, Standing};
use super::view::{Element, View};

/// How long a change has to stay if nothing about it suggests a clock. Spinners turn faster.
const SHORT_PROBATION: Duration = Duration::from_millis(120);

/// A slot that has changed this often with no action to explain it confirms nothing.
const UNRELIABLE_AFTER: u8 = 3;

/// A window and what it showed at one moment.
#[derive(Clone)]
pub(crate) struct Reading {
    pub view: Option<Arc<View>>,
    facts: Facts,
}

impl Reading {
    pub fn new(window: &Window, view: Option<Arc<View>>) -> Self {
        Self { facts: facts(window, view.as_deref()), view }
    }

    /// The differences from `earlier`, each with the slot that explains it, if one does.
    pub fn since<'a>(
        &'a self,
        earlier: &'a Self,
        is_ticking: impl Fn(&Slot) -> bool,
    ) -> Vec<(Difference<'a>, Option<Sign>)> {
        let (Some(old), Some(new)) = (&earlier.view, &self.view) else { return Vec::new() };
        let positions = |view: &'a View| -> HashMap<_, _> {
            view.elements.iter().enumerate().map(|(at, element)| (&element.node.key, at)).collect()
        };
        let tracked = |view: &'a View| view.outline(|it| it.visible.is_some() && !it.is_optional());
        let mut differences = without_rebuilt(change::between(&tracked(old), &tracked(new)));
        // The cell that the cursor has left is still there.
        differences.retain(|it| !matches!(it, Difference::Removed(old) if old.address().is_some()));
        if differences.is_empty() {
            return Vec::new();
        }
        let (old_positions, new_positions) = (positions(old), positions(new));
        let explain = |difference: Difference<'a>| {
            let element = difference.element();
            let (view, position, own_facts) = match difference {
                Difference::Removed(_) => (old, old_positions[&element.node.key], &earlier.facts),
                _ => (new, new_positions[&element.node.key], &self.facts),
            };
            let own = slots(view, position).next()?;
            let is_time = own_facts.get(&own).is_some_and(|fact| fact.is_time);
            let is_lasting =
                |slot: &Slot| earlier.facts.contains_key(slot) && self.facts.contains_key(slot);
            // A page replaces a clock's words, and a reading made at that moment lacks them.
            let sign = if !is_lasting(&own) && matches!(own, Slot::Words(..)) && is_ticking(&own) {
                Some(Sign { slot: own, shift: Shift::Numbers, is_field: false, is_time })
            } else {
                let lasting = slots(view, position).find(is_lasting);
                lasting.and_then(|slot| self.sign(earlier, slot)).map(|it| Sign { is_time, ..it })
            };
            // Chromium writes each tab's use of memory into its name.
            let is_tab_name = element.node.role == Role::TabItem
                && !element.in_page
                && view.has_page()
                && sign.as_ref().is_some_and(|sign| {
                    matches!(sign.slot, Slot::State(_)) && sign.shift != Shift::Flags
                });
            (!is_tab_name && element.node.role != Role::ToolTip).then_some((difference, sign))
        };
        differences.into_iter().filter_map(explain).collect()
    }

    /// How `slot` has changed since `earlier`, if it has.
    pub fn sign(&self, earlier: &Self, slot: Slot) -> Option<Sign> {
        let now = self.facts.get(&slot)?;
        let shift = earlier.facts.get(&slot)?.shift_to(*now)?;
        Some(Sign { slot, shift, is_field: now.is_field, is_time: now.is_time })
    }
}

/// Leaves out the controls that a toolkit has made anew just as they were.
fn without_rebuilt(mut differences: Vec<Difference>) -> Vec<Difference> {
    let place = |element: &Element| (element.node.role, element.node.bounds);
    let (mut removed, mut added) = (HashMap::new(), HashMap::new());
    // A page that has loaded again has done something, though it looks the same.
    let is_new_page = differences
        .iter()
        .any(|each| matches!(each, Difference::Added(new) if new.node.is(States::WEB)));
    for difference in differences.iter().filter(|each| !(is_new_page && each.element().in_page)) {
        match *difference {
            Difference::Removed(old) => removed.insert(place(old), old),
            Difference::Added(new) => added.insert(place(new), new),
            Difference::Altered(_) => None,
        };
    }
    differences.retain_mut(|difference| {
        let place = place(difference.element());
        match removed.get(&place).zip(added.get(&place)) {
            Some((old, new)) if has_same_state(old, new) && old.is_same_item(new) => false,
            // A field that has been made anew with another value has only changed.
            Some((old, new)) if new.is_field() && !new.in_page && old.name == new.name => {
                matches!(
                    std::mem::replace(difference, Difference::Altered(new)),
                    Difference::Added(_)
                )
            }
            _ => true,
        }
    });
    differences
}

/// A slot that has changed.
#[derive(Clone, Debug)]
pub(crate) struct Sign {
    pub slot: Slot,
    shift: Shift,
    is_field: bool,
    is_time: bool,
}

impl Sign {
    fn may_be_counter(&self) -> bool {
        self.shift == Shift::Numbers && !self.is_field
    }

    fn may_be_clock(&self) -> bool {
        self.shift == Shift::Numbers && self.is_time
    }
}

/// Whose doing a change is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Cause {
    Action,
    App,
    Unknown,
}

struct Case {
    sign: Sign,
    standing: Standing,
    fact: Option<Fact>,
    unchanged_since: Instant,
    further_changes: u8,
    /// `None` while it is being watched.
    cause: Option<Cause>,
    was_watched: bool,
}

/// The changes in one window since an action's input.
pub(crate) struct Evidence {
    cases: HashMap<Slot, Case>,
    /// Whether something other than a slot shows that the action worked.
    pub is_corroborated: bool,
    /// Whether the changes will be listed, so that each has to be judged.
    is_for_listing: bool,
}

impl Evidence {
    pub fn new(is_for_listing: bool) -> Self {
        Self { cases: HashMap::new(), is_corroborated: false, is_for_listing }
    }

    /// Takes in a reading and its `signs`. Says whether anything but the app's own doing changed.
    pub fn weigh(
        &mut self,
        reading: &Reading,
        signs: impl Iterator<Item = Sign>,
        standing: impl Fn(&Slot) -> Standing,
        now: Instant,
    ) -> bool {
        // What was taken at first sight for the action's doing, and has been undone, was not.
        let (signs, count) = (signs.collect::<Vec<_>>(), self.cases.len());
        self.cases.retain(|slot, case| {
            case.cause != Some(Cause::Action)
                || case.was_watched
                || signs.iter().any(|sign| sign.slot == *slot)
        });
        let mut has_news = self.cases.len() < count;
        for (slot, case) in &mut self.cases {
            let fact = reading.facts.get(slot).copied();
            if std::mem::replace(&mut case.fact, fact) != fact {
                case.change_again(now);
                has_news |= case.cause != Some(Cause::App);
            }
        }
        let changed: HashSet<_> = signs.iter().map(|sign| sign.slot.clone()).collect();
        for sign in signs {
            if !self.cases.contains_key(&sign.slot) {
                let (slot, fact) = (sign.slot.clone(), reading.facts.get(&sign.slot).copied());
                let case = Case::open(sign, standing(&slot), fact, now);
                has_news |= case.cause != Some(Cause::App);
                self.cases.insert(slot, case);
            }
        }
        for case in self
            .cases
            .values_mut()
            .filter(|case| case.cause.is_none() && case.decision_time() <= now)
        {
            let is_unreliable = matches!(case.standing, Standing::Suspect(UNRELIABLE_AFTER..));
            // What is back as it was may only have been missing from one reading.
            let is_result = !is_unreliable && changed.contains(&case.sign.slot);
            (case.cause, case.was_watched) =
                (Some(if is_result { Cause::Action } else { Cause::Unknown }), true);
        }
        has_news
    }

    /// Gives up on the changes that are being watched, as their window has gone.
    pub fn abandon(&mut self) {
        self.cases.values_mut().for_each(|case| _ = case.cause.get_or_insert(Cause::Unknown));
    }

    /// Whether the action is known to have changed something.
    pub fn is_sure(&self) -> bool {
        self.is_corroborated || self.cases.values().any(|case| case.cause == Some(Cause::Action))
    }

    /// When the next change that is being watched will have stayed long enough.
    pub fn next_decision(&self) -> Option<Instant> {
        let is_sure = self.is_sure();
        // Words that give way to others are a message far more often than a ticker.
        let is_message = |case: &Case| {
            matches!(
                (&case.sign.slot, case.standing),
                (Slot::Children(_), Standing::Quiet | Standing::Unknown)
            )
        };
        let matters = |case: &&Case| {
            !is_sure
                || self.is_for_listing
                    && case.is_doubtful()
                    && (case.sign.is_time || !is_message(case))
        };
        self.cases
            .values()
            .filter(|case| case.cause.is_none())
            .filter(matters)
            .map(Case::decision_time)
            .min()
    }

    pub fn cause(&self, slot: &Slot) -> Cause {
        self.cases.get(slot).and_then(|case| case.cause).unwrap_or(Cause::Unknown)
    }

    /// Saves the next action from watching the same slots again.
    pub fn teach(&self, history: &mut History, window: &Window) {
        for (slot, case) in self.cases.iter().filter(|(_, case)| case.was_watched) {
            history.note_watched(window.id, slot, case.cause == Some(Cause::App));
        }
    }
}

/// For the log, so it holds none of the app's text.
impl fmt::Display for Evidence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if self.is_corroborated { "corroborated" } else { "uncorroborated" })?;
        self.cases.iter().try_for_each(|(slot, case)| {
            write!(f, "; {slot:?} {:?} {:?} {:?}", case.sign.shift, case.standing, case.cause)
        })
    }
}

impl Case {
    fn open(sign: Sign, standing: Standing, fact: Option<Fact>, now: Instant) -> Self {
        let cause = match standing {
            Standing::Restless => Some(Cause::App),
            Standing::Suspect(_) => None,
            _ if sign.shift == Shift::Flags => Some(Cause::Action),
            Standing::Quiet if !sign.may_be_clock() => Some(Cause::Action),
            _ => None,
        };
        Self {
            sign,
            standing,
            fact,
            unchanged_since: now,
            further_changes: 0,
            cause,
            was_watched: false,
        }
    }

    /// A result may come in a few steps, such as "Saving" and "Saved", but it comes to rest.
    fn change_again(&mut self, now: Instant) {
        let is_tick = self.sign.may_be_clock()
            || self.sign.may_be_counter() && now - self.unchanged_since >= SLOWEST_TICK / 2;
        let limit = if is_tick {
            1
        } else if self.sign.may_be_counter() {
            2
        } else {
            3
        };
        (self.unchanged_since, self.further_changes) =
            (now, self.further_changes.saturating_add(1));
        if self.further_changes >= limit {
            (self.cause, self.was_watched) = (Some(Cause::App), true);
        }
    }

    fn is_doubtful(&self) -> bool {
        self.sign.may_be_counter()
            || self.sign.may_be_clock()
            || matches!(self.standing, Standing::Suspect(_))
    }

    fn decision_time(&self) -> Instant {
        self.unchanged_since + if self.is_doubtful() { SLOWEST_TICK } else { SHORT_PROBATION }
    }
}
