//! From an app's own coordinates to the desktop's, and back.

use desktop::{Point, Rect};

use super::vocabulary::Toolkit;
use crate::surface::Surface;

/// Below this, a window that is wider than its app says has a border and no scaling.
const LEAST_SCALE: f64 = 1.2;

/// How an app's positions lie on the desktop.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Space {
    /// On Wayland, when nothing tells.
    Unknown,
    Placed {
        origin: Point,
        scale: f64,
    },
}

impl Space {
    /// For an app that gives desktop positions.
    pub const DESKTOP: Self = Self::Placed { origin: Point::new(0, 0), scale: 1.0 };

    /// Compares where an app says that its `frame` is with where the X server has it.
    pub fn of(toolkit: Toolkit, frame: Rect, surface: Surface) -> Self {
        // A GTK 4 frame leaves out the shadow that the window draws around itself.
        let drawn = if toolkit == Toolkit::Gtk4 { surface.content } else { surface.whole };
        let ratio = f64::from(drawn.width()) / f64::from(frame.width());
        let scale = match toolkit {
            _ if frame.is_empty() || ratio < LEAST_SCALE => 1.0,
            Toolkit::Atk | Toolkit::Gtk4 => ratio.round(),
            _ => (ratio * 20.0).round() / 20.0,
        };
        if toolkit != Toolkit::Gtk4 {
            return Self::Placed { origin: Point::new(0, 0), scale };
        }
        // What is left over is a border, as thick on each side.
        let start = |edge: i32, real: i32, told_edge: i32, told: i32| {
            edge + (real - scaled(told, scale)) / 2 - scaled(told_edge, scale)
        };
        let origin = Point::new(
            start(drawn.left, drawn.width(), frame.left, frame.width()),
            start(drawn.top, drawn.height(), frame.top, frame.height()),
        );
        Self::Placed { origin, scale }
    }

    /// The one in which `told` lies on `real`.
    pub fn placing(told: Point, real: Point, scale: f64) -> Self {
        let origin = Point::new(real.x - scaled(told.x, scale), real.y - scaled(told.y, scale));
        Self::Placed { origin, scale }
    }

    /// The same, corrected so that the bottom left corner of `told` comes to lie on that of `real`.
    pub fn aligning(self, told: Rect, real: Rect) -> Self {
        let (Self::Placed { origin, scale }, told) = (self, self.to_desktop(told)) else {
            return self;
        };
        if told.is_empty() || told.width() != real.width() {
            return self;
        }
        Self::Placed {
            origin: Point::new(
                origin.x + real.left - told.left,
                origin.y + real.bottom - told.bottom,
            ),
            scale,
        }
    }

    pub fn to_desktop(self, area: Rect) -> Rect {
        match self {
            Self::Placed { origin, scale } if !area.is_empty() => {
                let [left, top, right, bottom] =
                    [area.left, area.top, area.right, area.bottom].map(|edge| scaled(edge, scale));
                Rect::new(left, top, right, bottom).shifted(origin.x, origin.y)
            }
            _ => Rect::default(),
        }
    }

    pub fn to_app(self, point: Point) -> Option<Point> {
        let Self::Placed { origin, scale } = self else { return None };
        let along = |place: i32, start: i32| scaled(place.saturating_sub(start), scale.recip());
        Some(Point::new(along(point.x, origin.x), along(point.y, origin.y)))
    }
}

pub fn scaled(length: i32, scale: f64) -> i32 {
    (f64::from(length) * scale).round() as i32
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn gtk_4_positions_count_from_inside_the_shadow_at_any_scale() {
        let surface = Surface {
            whole: Rect::sized(650, 350, 500, 300),
            content: Rect::sized(700, 400, 400, 200),
            wayland: None,
        };
        let space = Space::of(Toolkit::Gtk4, Rect::sized(0, 0, 200, 100), surface);
        assert_eq!(space.to_desktop(Rect::sized(10, 20, 30, 5)), Rect::sized(720, 440, 60, 10));
        assert_eq!(space.to_app(Point::new(720, 440)), Some(Point::new(10, 20)));
    }

    #[test]
    fn decorations_are_not_taken_for_scaling() {
        let whole = Rect::sized(101, 120, 300, 200);
        let frame = Rect::sized(100, 100, 302, 225);
        assert_eq!(
            Space::of(Toolkit::Atk, frame, Surface { whole, content: whole, wayland: None }),
            Space::DESKTOP
        );
    }

    #[test]
    fn no_position_is_given_where_the_window_has_none() {
        assert!(Space::Unknown.to_desktop(Rect::sized(10, 20, 30, 5)).is_empty());
    }
}
