//! What differs between two readings of a window.

use std::collections::HashMap;

use desktop::States;
use serde::Serialize;

use super::labels::Identity;
use super::summary::{ElementName, ElementSummary};
use super::view::{Element, Prominence};

/// The states whose change is news.
pub(crate) const REPORTED_STATES: States =
    States::DISABLED.union(States::SELECTED).union(States::CURRENT).union(States::INVALID);

/// One element's part in the difference between two readings.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Difference<'a> {
    Added(&'a Element),
    Altered(&'a Element),
    Removed(&'a Element),
}

impl<'a> Difference<'a> {
    pub fn element(self) -> &'a Element {
        let (Self::Added(element) | Self::Altered(element) | Self::Removed(element)) = self;
        element
    }
}

/// A change to an element, as a client is told of it.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "change", rename_all = "snake_case")]
pub enum Change {
    /// It has come into view.
    Added(ElementSummary),
    /// It says something else now, or has taken the focus.
    Altered(ElementSummary),
    /// It no longer shows.
    Removed(ElementName),
}

/// What was altered, then added, then removed, as the first tell most when the list is cut. Moving
/// is no change, since labels follow their elements, and neither is losing the focus.
pub(crate) fn between<'a>(
    before: &[(usize, &'a Element)],
    after: &[(usize, &'a Element)],
) -> Vec<Difference<'a>> {
    let elements = |outline: &[(usize, &'a Element)]| {
        let elements = outline.iter().map(|(_, element)| *element);
        elements.filter(|element| element.prominence != Prominence::Heading).collect::<Vec<_>>()
    };
    let before = elements(before);
    let mut unmatched: HashMap<_, _> = before.iter().map(|old| (Identity::of(old), *old)).collect();
    let (mut altered, mut added) = (Vec::new(), Vec::new());
    for new in elements(after) {
        let identity = Identity::of(new);
        let is_reused = unmatched.get(&identity).is_some_and(|old| !old.is_same_item(new));
        match (!is_reused).then(|| unmatched.remove(&identity)).flatten() {
            None => added.push(Difference::Added(new)),
            Some(old) => {
                let took_focus = new.node.is(States::FOCUSED) && !old.node.is(States::FOCUSED);
                if took_focus || !has_same_state(old, new) {
                    altered.push(Difference::Altered(new));
                }
            }
        }
    }
    let removed = before.into_iter().filter(|old| unmatched.contains_key(&Identity::of(old)));
    altered.into_iter().chain(added).chain(removed.map(Difference::Removed)).collect()
}

/// Whether the two say the same, leaving aside where they are and which has the focus.
pub(crate) fn has_same_state(a: &Element, b: &Element) -> bool {
    let state = |element: &Element| {
        let node = &element.node;
        let flags = node.states & REPORTED_STATES;
        let rows = element.comparable_row_count();
        (flags, node.role, node.toggle, node.expansion, node.scroll, rows, node.sort)
    };
    a.name == b.name && a.node.value == b.node.value && state(a) == state(b)
}
