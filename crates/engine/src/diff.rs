//! What differs between two readings of a window.

use std::collections::HashMap;

use desktop::States;

use crate::Operator;
use crate::labels::Identity;
use crate::view::{Element, Prominence};

#[derive(Clone, Copy, Debug)]
pub(crate) enum Change<'a> {
    Added(&'a Element),
    Altered(&'a Element),
    Removed(&'a Element),
}

impl Change<'_> {
    pub fn line(self, operator: &Operator) -> String {
        match self {
            Self::Added(element) => format!("+ {}", operator.line(element)),
            Self::Altered(element) => format!("~ {}", operator.line(element)),
            Self::Removed(element) => match operator.labels.lock().number(element) {
                Some(label) => format!("- #{label} {}", element.title()),
                None => format!("- {}", element.title()),
            },
        }
    }
}

/// What was altered, then added, then removed, as the first tell most when the list is cut. Moving
/// is no change, since labels follow their elements, and neither is losing the focus.
pub(crate) fn between<'a>(
    before: &[(usize, &'a Element)],
    after: &[(usize, &'a Element)],
) -> Vec<Change<'a>> {
    let elements = |outline: &[(usize, &'a Element)]| {
        let elements = outline.iter().map(|(_, element)| *element);
        elements.filter(|element| element.prominence != Prominence::Heading).collect::<Vec<_>>()
    };
    let before = elements(before);
    let mut unmatched: HashMap<_, _> = before.iter().map(|old| (Identity::of(old), *old)).collect();
    let (mut altered, mut added) = (Vec::new(), Vec::new());
    for new in elements(after) {
        match unmatched.remove(&Identity::of(new)) {
            None => added.push(Change::Added(new)),
            Some(old) => {
                let took_focus = new.node.is(States::FOCUSED) && !old.node.is(States::FOCUSED);
                if took_focus || !has_same_state(old, new) {
                    altered.push(Change::Altered(new));
                }
            }
        }
    }
    let removed = before.into_iter().filter(|old| unmatched.contains_key(&Identity::of(old)));
    altered.into_iter().chain(added).chain(removed.map(Change::Removed)).collect()
}

/// Whether the two say the same, leaving aside where they are and which has the focus.
pub(crate) fn has_same_state(a: &Element, b: &Element) -> bool {
    let state = |element: &Element| {
        let node = &element.node;
        let flags = node.states & (States::DISABLED | States::SELECTED);
        (flags, node.role, node.toggle, node.expansion, node.scroll, node.row_count)
    };
    a.name == b.name && a.node.value == b.node.value && state(a) == state(b)
}
