//! Points and rectangles on the virtual desktop.
//!
//! Apps report wild positions, such as −2³¹ for a closed menu, so no arithmetic here overflows.

use std::fmt;

/// A position on the virtual desktop.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Point {
    /// Grows to the right.
    pub x: i32,
    /// Grows downwards.
    pub y: i32,
}

impl Point {
    /// The point at `(x, y)`.
    pub const fn new(x: i32, y: i32) -> Self {
        Self { x, y }
    }
}

impl fmt::Display for Point {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "({},{})", self.x, self.y)
    }
}

/// An area of the virtual desktop. The default is empty, and stands for "nowhere".
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Rect {
    /// The first column inside.
    pub left: i32,
    /// The first row inside.
    pub top: i32,
    /// The first column outside.
    pub right: i32,
    /// The first row outside.
    pub bottom: i32,
}

impl Rect {
    /// The rectangle with these edges.
    pub const fn new(left: i32, top: i32, right: i32, bottom: i32) -> Self {
        Self { left, top, right, bottom }
    }

    /// The rectangle with this top left corner and size.
    pub const fn sized(left: i32, top: i32, width: i32, height: i32) -> Self {
        Self::new(left, top, left.saturating_add(width), top.saturating_add(height))
    }

    /// The top left corner.
    pub const fn origin(self) -> Point {
        Point::new(self.left, self.top)
    }

    /// Negative when the edges are crossed.
    pub const fn width(self) -> i32 {
        self.right.saturating_sub(self.left)
    }

    /// Negative when the edges are crossed.
    pub const fn height(self) -> i32 {
        self.bottom.saturating_sub(self.top)
    }

    /// How many points it holds.
    pub fn area(self) -> i64 {
        i64::from(self.width().max(0)) * i64::from(self.height().max(0))
    }

    /// Whether it holds no point.
    pub const fn is_empty(self) -> bool {
        self.right <= self.left || self.bottom <= self.top
    }

    /// A point inside, unless it is empty.
    pub const fn centre(self) -> Point {
        Point::new(
            self.left.saturating_add(self.width() / 2),
            self.top.saturating_add(self.height() / 2),
        )
    }

    /// Whether `point` is inside.
    pub const fn contains(self, point: Point) -> bool {
        self.left <= point.x && point.x < self.right && self.top <= point.y && point.y < self.bottom
    }

    /// The area in both, if there is any.
    pub fn intersection(self, other: Self) -> Option<Self> {
        let shared = Self::new(
            self.left.max(other.left),
            self.top.max(other.top),
            self.right.min(other.right),
            self.bottom.min(other.bottom),
        );
        (!shared.is_empty()).then_some(shared)
    }

    /// Whether the two share a point.
    pub fn touches(self, other: Self) -> bool {
        self.intersection(other).is_some()
    }

    /// Whether all of `inner` is inside, and that is not empty.
    pub fn holds(self, inner: Self) -> bool {
        self.intersection(inner) == Some(inner)
    }

    /// The length of the shortest line between the two.
    pub fn distance_to(self, other: Self) -> f64 {
        let gap = |a: i32, b: i32| f64::from(a.saturating_sub(b).max(0));
        let across = gap(self.left, other.right) + gap(other.left, self.right);
        across.hypot(gap(self.top, other.bottom) + gap(other.top, self.bottom))
    }

    /// Whether either has its middle at the height of the other, as things in one line do.
    pub fn is_level_with(self, other: Self) -> bool {
        let spans =
            |outer: Self, inner: Self| (outer.top..outer.bottom).contains(&inner.centre().y);
        spans(self, other) || spans(other, self)
    }

    /// The smallest rectangle around both.
    #[must_use]
    pub fn union(self, other: Self) -> Self {
        Self::new(
            self.left.min(other.left),
            self.top.min(other.top),
            self.right.max(other.right),
            self.bottom.max(other.bottom),
        )
    }

    /// With `margin` more on each side.
    #[must_use]
    pub const fn grown(self, margin: i32) -> Self {
        Self::new(
            self.left.saturating_sub(margin),
            self.top.saturating_sub(margin),
            self.right.saturating_add(margin),
            self.bottom.saturating_add(margin),
        )
    }

    /// The same size, moved right by `dx` and down by `dy`.
    #[must_use]
    pub const fn shifted(self, dx: i32, dy: i32) -> Self {
        Self::sized(
            self.left.saturating_add(dx),
            self.top.saturating_add(dy),
            self.width(),
            self.height(),
        )
    }
}

impl fmt::Display for Rect {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "({},{},{},{})", self.left, self.top, self.right, self.bottom)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn any_rect() -> impl Strategy<Value = Rect> {
        any::<[i32; 4]>().prop_map(|[left, top, right, bottom]| Rect::new(left, top, right, bottom))
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn the_centre_of_an_intersection_is_in_both(a in any_rect(), b in any_rect()) {
            if let Some(shared) = a.intersection(b) {
                prop_assert!(a.contains(shared.centre()) && b.contains(shared.centre()));
            }
        }
    }
}
