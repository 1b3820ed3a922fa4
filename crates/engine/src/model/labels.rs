//! The numbers by which a model names elements.
//!
//! A number is given when an element is first shown to a client, and is never given again.

use std::collections::HashMap;
use std::sync::Arc;

use desktop::{Code, NodeId, Result, Role};

use crate::model::view::{Element, Row, is_same_row};

/// The most labels remembered. Beyond it, the half that was shown longest ago goes stale.
const LIMIT: usize = 20_000;

/// What makes an element the same one as before.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Identity {
    node: NodeId,
    pid: u32,
    role: Role,
    /// Lists reuse their rows for other items, so an item is known by its name too.
    item_name: Option<String>,
}

impl Identity {
    pub fn of(element: &Element) -> Self {
        Self {
            node: element.id(),
            pid: element.pid,
            role: element.node.role,
            item_name: element.is_item().then(|| element.name.clone()),
        }
    }
}

/// A labelled element, as it was last shown.
#[derive(Clone, Debug)]
pub(crate) struct Labelled {
    pub identity: Arc<Identity>,
    pub name: String,
    pub in_page: bool,
    pub row: Option<Arc<Row>>,
    shown_at: u64,
}

impl Labelled {
    pub fn node(&self) -> &NodeId {
        &self.identity.node
    }

    /// Whether `element` is what the client saw. A button that was "Save" and is now "Delete" is
    /// not, though it keeps its number; text is expected to change.
    pub fn is_still(&self, element: &Element) -> bool {
        let may_be_renamed = !element.is_control() || element.is_field();
        *self.identity == Identity::of(element) && (may_be_renamed || self.name == element.name)
    }
}

#[derive(Debug, Default)]
pub(crate) struct Labels {
    numbers: HashMap<Arc<Identity>, u32>,
    elements: HashMap<u32, Labelled>,
    next: u32,
    clock: u64,
}

impl Labels {
    /// The number of `element`, which is about to be shown.
    pub fn assign(&mut self, element: &Element) -> u32 {
        if self.elements.len() >= LIMIT {
            let mut times: Vec<_> = self.elements.values().map(|entry| entry.shown_at).collect();
            let median = *times.select_nth_unstable(LIMIT / 2).1;
            self.elements.retain(|_, entry| entry.shown_at >= median);
            self.numbers.retain(|_, number| self.elements.contains_key(number));
        }
        let identity = Arc::new(Identity::of(element));
        let number = self.number(element).unwrap_or_else(|| {
            self.next += 1;
            self.next - 1
        });
        self.clock += 1;
        let earlier = self.numbers.insert(Arc::clone(&identity), number);
        let earlier = earlier.and_then(|earlier| self.elements.remove(&earlier));
        let (name, in_page) = (element.name.clone(), element.in_page);
        let row = element.row.clone().or_else(|| earlier?.row);
        self.elements
            .insert(number, Labelled { identity, name, in_page, row, shown_at: self.clock });
        number
    }

    /// The number that `element` has already, if any.
    pub fn number(&self, element: &Element) -> Option<u32> {
        let number = self.numbers.get(&Identity::of(element))?;
        is_same_row(self.elements.get(number)?.row.as_ref(), element.row.as_ref())
            .then_some(*number)
    }

    /// Keeps the labels in a row whose data our own edit has turned from `old` to `new`.
    pub fn follow_edit(&mut self, old: &Row, new: &Arc<Row>) {
        for row in self.elements.values_mut().filter_map(|entry| entry.row.as_mut()) {
            if **row == *old && old.starts_like(new) {
                *row = Arc::clone(new);
            }
        }
    }

    pub fn get(&self, label: u32) -> Result<Labelled> {
        self.elements.get(&label).cloned().ok_or_else(|| {
            if label < self.next {
                Code::Stale.because(format!("element #{label} is gone; take a new Snapshot"))
            } else {
                Code::NotFound.because(format!(
                    "no element has the label {label}; take a Snapshot, or name a `target`"
                ))
            }
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fake::element;

    #[test]
    fn the_table_levels_off_and_never_reuses_a_number() {
        let mut labels = Labels::default();
        let constant = element("kept", Role::Button, "Kept");
        for index in 0..3 * LIMIT {
            assert_eq!(labels.assign(&constant), 0);
            let passing = element(&index.to_string(), Role::Button, "Passing");
            assert_eq!(labels.assign(&passing) as usize, index + 1);
        }
        assert!(labels.elements.len() <= LIMIT && labels.numbers.len() <= LIMIT);
        assert_eq!(labels.get(1).unwrap_err().code, Code::Stale);
        assert_eq!(labels.get(u32::MAX).unwrap_err().code, Code::NotFound);
    }

    #[test]
    fn a_reused_row_gets_a_new_number_and_changed_text_keeps_its_own() {
        let mut labels = Labels::default();
        let mut number = |role, name| labels.assign(&element("same", role, name));
        assert_ne!(number(Role::ListItem, "Apples"), number(Role::ListItem, "Pears"));
        assert_eq!(number(Role::Text, "Total: 1"), number(Role::Text, "Total: 2"));
    }
}
