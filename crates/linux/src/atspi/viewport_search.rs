//! Finds the few children of a large container that are in view, without asking about the rest.

use std::collections::BTreeMap;

use desktop::Rect;
use futures_util::future::join_all;

use super::basic::when;
use super::object::{Answer, HYPERTEXT, Object};
use super::vocabulary::Toolkit;

/// Up to this many children, each one is asked where it is.
pub const FEW: usize = 300;

/// More children than this are never listed, even for a search.
pub const TOO_MANY: usize = 1_000_000;

/// How many children at each end are always looked at: a page puts what floats over it there.
const ENDS: usize = 12;

/// Into how many parts each round cuts a stretch that may reach into view.
const CUTS: usize = 24;

/// The most children asked about, for containers whose order says nothing about places.
const PROBE_LIMIT: usize = 5_000;

/// The children of a container that has more than [`FEW`].
#[derive(Clone)]
pub struct LargeChildList {
    parent: Object,
    pub count: usize,
    /// Whether the members are the objects embedded in its text, which leaves out its words.
    pub is_embedded: bool,
}

impl LargeChildList {
    /// Chromium counts from the first child to reach any other, so that listing 20,000 takes it ten
    /// seconds. It reaches the objects embedded in a text at once.
    pub async fn new(parent: &Object, count: usize) -> Self {
        let asks =
            when(parent.toolkit() == Toolkit::Chromium, parent.call(HYPERTEXT, "GetNLinks", &()));
        let embedded = asks.await.and_then(|links: Answer<i32>| usize::try_from(links.ok()?).ok());
        // Where nearly all children are lines of text, they have to stay apart.
        let embedded = embedded.filter(|&embedded| embedded > count / 4);
        Self {
            parent: parent.clone(),
            count: embedded.unwrap_or(count),
            is_embedded: embedded.is_some(),
        }
    }

    pub async fn member(&self, index: usize) -> Answer<Object> {
        if self.is_embedded {
            self.parent.embedded(index).await
        } else {
            self.parent.child(index).await
        }
    }
}

/// The members that may be in `view`, with their indexes.
pub async fn members_in_view(list: &LargeChildList, view: Rect) -> Vec<(usize, Object)> {
    let count = list.count;
    let mut objects = BTreeMap::new();
    let mut places = BTreeMap::new();
    loop {
        let wanted = next_probes(&places, count, view);
        if wanted.is_empty() || places.len() > PROBE_LIMIT {
            break;
        }
        let probes = wanted.into_iter().map(|index| async move {
            match list.member(index).await {
                Ok(child) => (index, child.extents().await, Some(child)),
                Err(_) => (index, Rect::default(), None),
            }
        });
        for (index, place, child) in join_all(probes).await {
            places.insert(index, place);
            objects.extend(child.map(|child| (index, child)));
        }
    }
    objects.retain(|&index, _| places[&index].touches(view) || index < 2 || index + 2 >= count);
    objects.into_iter().collect()
}

/// Which children to ask about next, given the `places` known so far.
///
/// Children flow down the page in order, so a stretch is skipped when the nearest placed children
/// on both sides of it are on the same side of the view, and in order.
fn next_probes(places: &BTreeMap<usize, Rect>, count: usize, view: Rect) -> Vec<usize> {
    if places.is_empty() {
        let mut first: Vec<usize> = (0..ENDS.min(count)).collect();
        first.extend(count.saturating_sub(ENDS).max(ENDS)..count);
        first.extend(cuts(ENDS, count.saturating_sub(ENDS)));
        return first;
    }
    let placed = |(_, place): (&usize, &Rect)| (!place.is_empty()).then_some(*place);
    let known = places.keys().copied();
    let stretches = known.clone().zip(known.skip(1)).filter(|&(start, end)| {
        if end == start + 1 {
            return false;
        }
        let before = places.range(..=start).rev().find_map(placed);
        let after = places.range(end..).find_map(placed);
        let (Some(before), Some(after)) = (before, after) else { return true };
        let out_of_view = after.bottom <= view.top || before.top >= view.bottom;
        !(out_of_view && before.top <= after.bottom)
    });
    stretches.flat_map(|(start, end)| cuts(start + 1, end)).collect()
}

/// Evenly spread indexes from `start` up to `end`. The step is odd, so that content which
/// alternates with line breaks is not missed every time.
fn cuts(start: usize, end: usize) -> impl Iterator<Item = usize> {
    (start..end).step_by((end.saturating_sub(start) / CUTS) | 1)
}

#[cfg(test)]
mod tests {
    use super::*;

    const VIEW: Rect = Rect::new(0, 0, 1000, 1000);

    /// Checks that all in view is found, and returns how many children were asked about.
    fn search(count: usize, place: impl Fn(i32) -> Rect) -> usize {
        let place = |index: usize| place(i32::try_from(index).unwrap());
        let mut places = BTreeMap::new();
        loop {
            let wanted = next_probes(&places, count, VIEW);
            if wanted.is_empty() {
                break;
            }
            places.extend(wanted.into_iter().map(|index| (index, place(index))));
        }
        for index in (0..count).filter(|&index| place(index).touches(VIEW)) {
            assert!(places.contains_key(&index), "child {index} of {count} was missed");
        }
        places.len()
    }

    #[test]
    fn the_work_follows_what_is_in_view_wherever_the_page_is_scrolled() {
        for scrolled in (0..2_000_000).step_by(99_991) {
            let asked = search(100_000, |index| Rect::sized(0, index * 20 - scrolled, 80, 20));
            assert!(asked < 300, "{asked} children were asked about");
        }
    }

    #[test]
    fn line_breaks_without_a_size_hide_nothing() {
        let place = |index| Rect::sized(0, index * 10 - 90_000, (index % 2) * 80, 20);
        assert!(search(20_000, place) < 400);
    }

    #[test]
    fn each_column_of_a_page_is_found() {
        search(9_000, |index| Rect::sized(index / 3_000 * 300, index % 3_000 * 20 - 500, 80, 20));
    }
}
