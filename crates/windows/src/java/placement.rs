//! From Java's coordinates to the desktop's. Older runtimes give them before the display's scaling.

use desktop::{Point, Rect};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Placement {
    scale: f64,
    /// One point, as Java gives it and as it is.
    told: Point,
    real: Point,
}

impl Placement {
    /// From a window's bounds as Java gives them, and as they are.
    pub fn between(told: Rect, real: Rect) -> Self {
        let scale = f64::from(real.width()) / f64::from(told.width());
        // Windows scales in steps of a quarter, so anything less is a border.
        match scale.is_finite() && (scale - 1.0).abs() > 0.12 {
            true => Self { scale, told: told.origin(), real: real.origin() },
            false => Self { scale: 1.0, told: Point::default(), real: Point::default() },
        }
    }

    pub fn apply(self, area: Rect) -> Rect {
        let scaled = |length: i32| (f64::from(length) * self.scale).round() as i32;
        let (left, top) = (scaled(area.left - self.told.x), scaled(area.top - self.told.y));
        match area.is_empty() {
            true => area,
            false => Rect::sized(
                self.real.x + left,
                self.real.y + top,
                scaled(area.width()),
                scaled(area.height()),
            ),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn positions_are_scaled_only_where_java_has_not_done_it() {
        let (window, button) = (Rect::sized(100, 100, 400, 300), Rect::sized(120, 140, 80, 20));
        assert_eq!(
            Placement::between(window, Rect::sized(93, 100, 414, 307)).apply(button),
            button
        );
        let scaled = Placement::between(window, Rect::sized(150, 150, 600, 450));
        assert_eq!(scaled.apply(button), Rect::sized(180, 210, 120, 30));
    }
}
