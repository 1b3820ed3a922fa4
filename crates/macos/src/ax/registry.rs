//! Gives elements their keys. The system can tell whether two handles are one element, but has no
//! name for it.

use std::collections::HashMap;

use desktop::{NodeKey, Role};

use super::Element;

/// How many elements a generation holds: twice the largest search.
const GENERATION: usize = 200_000;

/// An element, and what it was when it was last read.
#[derive(Clone)]
pub struct Known<E> {
    pub element: E,
    pub role: Role,
    pub opens_a_menu: bool,
}

/// Forgets an element once two generations of others have been read since it was. Its key is never
/// used again, so a label that outlasts it is stale and not wrong.
pub struct Registry<E> {
    young: Generation<E>,
    old: Generation<E>,
    capacity: usize,
    issued: u64,
}

struct Generation<E> {
    keys: HashMap<E, NodeKey>,
    known: HashMap<NodeKey, Known<E>>,
}

impl<E> Generation<E> {
    fn new() -> Self {
        Self { keys: HashMap::new(), known: HashMap::new() }
    }
}

impl<E> Default for Registry<E> {
    fn default() -> Self {
        Self { young: Generation::new(), old: Generation::new(), capacity: GENERATION, issued: 0 }
    }
}

impl<E: Element> Registry<E> {
    pub fn key(&mut self, element: &E) -> NodeKey {
        if let Some(key) = self.young.keys.get(element) {
            return key.clone();
        }
        let key = self.old.keys.get(element).cloned().unwrap_or_else(|| {
            self.issued += 1;
            NodeKey::new(self.issued.to_string())
        });
        if self.young.keys.len() >= self.capacity {
            self.old = std::mem::replace(&mut self.young, Generation::new());
        }
        self.young.keys.insert(element.clone(), key.clone());
        key
    }

    pub fn remember(&mut self, known: Known<E>) -> NodeKey {
        let key = self.key(&known.element);
        self.young.known.insert(key.clone(), known);
        key
    }

    pub fn get(&self, key: &NodeKey) -> Option<Known<E>> {
        self.young.known.get(key).or_else(|| self.old.known.get(key)).cloned()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::simulated::Fake;

    #[test]
    fn only_what_is_not_read_again_is_forgotten() {
        let mut registry = Registry { capacity: 3, ..Registry::default() };
        let mut read = |element: &Fake| {
            let element = element.clone();
            registry.remember(Known { element, role: Role::Button, opens_a_menu: false })
        };
        let (kept, dropped) = (Fake::new("AXButton"), Fake::new("AXButton"));
        let (kept_key, dropped_key) = (read(&kept), read(&dropped));
        for _ in 0..10 {
            read(&Fake::new("AXButton"));
            assert_eq!(read(&kept), kept_key);
        }
        assert_ne!(read(&dropped), dropped_key);
        assert!(registry.get(&dropped_key).is_none());
        assert_eq!(registry.get(&kept_key).unwrap().element, kept);
    }
}
