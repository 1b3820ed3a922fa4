//! A map that cannot grow without bound, for state that strangers can cause.

use std::collections::HashMap;
use std::hash::Hash;
use std::time::{Duration, Instant};

/// Entries last for a fixed time, and the oldest makes room when it is full.
pub struct Expiring<K, V> {
    entries: HashMap<K, (Instant, V)>,
    capacity: usize,
    lifetime: Duration,
}

impl<K: Eq + Hash + Clone, V> Expiring<K, V> {
    pub fn new(capacity: usize, lifetime: Duration) -> Self {
        Self { entries: HashMap::new(), capacity, lifetime }
    }

    pub fn insert(&mut self, key: K, value: V, now: Instant) {
        if self.entries.len() >= self.capacity
            && let Some((oldest, _)) = self.entries.iter().min_by_key(|(_, (expiry, _))| *expiry)
        {
            self.entries.remove(&oldest.clone());
        }
        self.entries.insert(key, (now + self.lifetime, value));
    }

    pub fn get_mut(&mut self, key: &K, now: Instant) -> Option<&mut V> {
        self.entries.get_mut(key).filter(|(expiry, _)| now < *expiry).map(|(_, value)| value)
    }

    pub fn take(&mut self, key: &K, now: Instant) -> Option<V> {
        self.entries.remove(key).filter(|(expiry, _)| now < *expiry).map(|(_, value)| value)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SECOND: Duration = Duration::from_secs(1);

    #[test]
    fn an_entry_is_gone_once_its_time_is_up() {
        let (mut map, start) = (Expiring::new(4, 10 * SECOND), Instant::now());
        map.insert("code", 1, start);
        assert_eq!(map.get_mut(&"code", start + 9 * SECOND), Some(&mut 1));
        assert_eq!(map.get_mut(&"code", start + 10 * SECOND), None);
        assert_eq!(map.take(&"code", start + 10 * SECOND), None);
    }

    #[test]
    fn a_full_map_drops_its_oldest_entry() {
        let (mut map, start) = (Expiring::new(3, 100 * SECOND), Instant::now());
        (0..10).for_each(|n| map.insert(n, (), start + n * SECOND));
        let kept: Vec<_> = (0..10).filter(|n| map.take(n, start + 10 * SECOND).is_some()).collect();
        assert_eq!(kept, [7, 8, 9]);
    }
}
