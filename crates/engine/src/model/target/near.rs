//! `near`: the match that is closest on screen to another element.

use desktop::Rect;

use super::Target;
use crate::model::view::View;

/// Two matches are about as close if the farther is within this factor, and these pixels, of the other.
const TIE_FACTOR: f64 = 1.25;
const TIE_PIXELS: f64 = 4.0;

impl Target {
    /// The positions of the elements whose places decide it. There are none without `near`.
    pub(crate) fn contenders(&self, view: &View) -> Vec<usize> {
        let Some(anchor) = &self.anchor else { return Vec::new() };
        let (anchors, mut matches) =
            (anchor.select(view, |_| true), self.select_anywhere(view, |_| true));
        matches.sort_by_key(|at| anchors.iter().map(|anchor| anchor.abs_diff(*at)).min());
        [anchors, matches].concat()
    }

    pub(crate) fn has_anchor(&self) -> bool {
        self.anchor.is_some()
    }

    /// Those of `matches` that are closest to the anchor, if there is one.
    pub(super) fn closest(&self, view: &View, mut matches: Vec<usize>) -> Vec<usize> {
        let Some(anchor) = &self.anchor else { return matches };
        let bounds = |at: usize| view.elements[at].node.bounds;
        let anchors = anchor.select(view, |element| !element.node.bounds.is_empty());
        matches.retain(|at| !bounds(*at).is_empty() && !anchors.contains(at));
        let mut closest: Vec<_> =
            anchors.iter().flat_map(|&at| closest_to(bounds(at), &matches, bounds)).collect();
        closest.sort_unstable();
        closest.dedup();
        closest
    }
}

fn closest_to(anchor: Rect, matches: &[usize], bounds: impl Fn(usize) -> Rect) -> Vec<usize> {
    let distance = |at: &usize| anchor.distance_to(bounds(*at));
    let least = matches.iter().map(distance).fold(f64::INFINITY, f64::min);
    let tied: Vec<_> = matches
        .iter()
        .copied()
        .filter(|at| distance(at) <= least * TIE_FACTOR + TIE_PIXELS)
        .collect();
    // In a wide table, the buttons of the next rows are about as close as the row's own.
    let level: Vec<_> =
        tied.iter().copied().filter(|&at| anchor.is_level_with(bounds(at))).collect();
    if level.is_empty() { tied } else { level }
}
