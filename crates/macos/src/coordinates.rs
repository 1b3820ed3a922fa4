//! The desktop is measured in points from the top left corner of the primary display, as Quartz and
//! the Accessibility API measure it. So a Retina display and a plain one share one space. AppKit and
//! Vision count upwards instead.

use desktop::Rect;

/// The whole points nearest to a frame. Edges are rounded, not sizes, so that neighbours still meet.
pub fn rounded([left, top, width, height]: [f64; 4]) -> Rect {
    let edges = [left, top, left + width, top + height];
    if !edges.iter().all(|edge| edge.is_finite()) {
        return Rect::default();
    }
    let [left, top, right, bottom] = edges.map(|edge| edge.round() as i32);
    Rect::new(left, top, right, bottom)
}

/// `rect` counted from the other end of a space that is `height` high. It is its own inverse.
pub fn flipped(rect: Rect, height: i32) -> Rect {
    Rect {
        top: height.saturating_sub(rect.bottom),
        bottom: height.saturating_sub(rect.top),
        ..rect
    }
}

/// `rect` counted from the top left corner of `outer`.
pub fn within(rect: Rect, outer: Rect) -> Rect {
    rect.shifted(-outer.left, -outer.top)
}

/// The pixels of a box that Vision gives in fractions of an image.
pub fn from_fractions([left, bottom, width, height]: [f64; 4], size: [u32; 2]) -> Rect {
    let [across, down] = size.map(f64::from);
    rounded([left * across, (1.0 - bottom - height) * down, width * across, height * down])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn neighbours_on_half_points_still_meet() {
        assert_eq!(rounded([0.5, 0.0, 10.5, 9.0]).right, rounded([11.0, 0.0, 10.5, 9.0]).left);
    }

    #[test]
    fn a_frame_that_is_no_number_is_nowhere() {
        assert!(rounded([f64::INFINITY, 0.0, 10.0, 10.0]).is_empty());
        assert!(rounded([0.0, 0.0, f64::NAN, 10.0]).is_empty());
    }

    #[test]
    fn a_display_above_and_left_of_the_primary_one_is_negative() {
        let in_app_kit = Rect::sized(-1920, 900, 1920, 1080);
        assert_eq!(flipped(in_app_kit, 900), Rect::new(-1920, -1080, 0, 0));
        assert_eq!(flipped(flipped(in_app_kit, 900), 900), in_app_kit);
    }

    #[test]
    fn a_part_of_a_display_is_counted_from_its_corner() {
        let display = Rect::sized(-1920, -400, 1920, 1080);
        assert_eq!(within(Rect::sized(-100, 0, 50, 20), display), Rect::sized(1820, 400, 50, 20));
    }

    #[test]
    fn visions_top_left_quarter_is_ours() {
        assert_eq!(from_fractions([0.0, 0.5, 0.5, 0.5], [200, 100]), Rect::new(0, 0, 100, 50));
    }
}
