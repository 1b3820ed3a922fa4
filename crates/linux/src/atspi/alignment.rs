//! Where an app's positions lie on a Wayland desktop, which the app does not know.
//!
//! The compositor tells where a window is, and the app how large it is. If the sizes agree, their
//! corners do. If nothing agrees, the positions stay unknown.

use desktop::{Point, Rect};
use futures_util::future::join_all;

use super::basic::BasicProperties;
use super::fit::likeness;
use super::object::Object;
use super::space::{Space, scaled};
use super::vocabulary::Toolkit;
use crate::surface::{Composited, Surface};

/// How far scaling may round a length.
const SLACK: u32 = 1;

/// The shadows of GTK 4's theme and of libadwaita's: how much wider and taller each makes a window,
/// and how much of that is above it.
const GTK4_SHADOWS: [([i32; 2], i32); 4] =
    [([28, 29], 12), ([50, 50], 25), ([122, 122], 55), ([24, 24], 12)];

/// What a popover may leave free above itself.
const POPOVER_MARGIN: std::ops::RangeInclusive<i32> = 0..=8;

/// Qt draws its own border this thick at most, and its title bar this high.
const QT_BORDER: std::ops::RangeInclusive<i32> = 0..=16;
const QT_TITLE: std::ops::RangeInclusive<i32> = 16..=80;

/// No shadow is wider.
const SHADOW_LIMIT: i32 = 64;

/// How many wrappers may lie between a frame and what is inside its shadow.
const WRAPPER_LIMIT: usize = 4;

/// The space in which `told`, which is an app's frame or menu, lies on `surface`.
pub fn by_size(toolkit: Toolkit, told: Rect, surface: Surface) -> Space {
    let Some(composited) = surface.wayland.filter(|_| !told.is_empty()) else {
        return Space::Unknown;
    };
    let fits = |scale: f64| {
        let is_same = |real: i32, told: i32| real.abs_diff(scaled(told, scale)) <= SLACK;
        let mut areas = [surface.content, surface.whole, composited.decorated].into_iter();
        let real = areas.find(|real| {
            is_same(real.width(), told.width()) && is_same(real.height(), told.height())
        });
        real.map(|real| Space::placing(told.origin(), real.origin(), scale))
    };
    let inside = || {
        let corner = inner_corner(toolkit, told, surface.whole, composited.unit)?;
        Some(Space::placing(told.origin(), corner, composited.unit))
    };
    scales(composited).into_iter().find_map(fits).or_else(inside).unwrap_or(Space::Unknown)
}

/// An X11 app may count in the monitor's pixels, and a native one counts in units.
fn scales(Composited { unit, pixel, .. }: Composited) -> [f64; 2] {
    [unit, pixel]
}

/// Where a frame starts that leaves out what its app draws around it.
fn inner_corner(toolkit: Toolkit, told: Rect, whole: Rect, unit: f64) -> Option<Point> {
    let extra = |real: i32, told: i32| scaled(real, unit.recip()) - told;
    let (across, down) = (extra(whole.width(), told.width()), extra(whole.height(), told.height()));
    let side = across / 2;
    let top = match toolkit {
        Toolkit::Gtk4 if across == 0 && POPOVER_MARGIN.contains(&down) => down,
        Toolkit::Gtk4 => GTK4_SHADOWS.iter().find(|(size, _)| *size == [across, down])?.1,
        Toolkit::Qt if QT_BORDER.contains(&side) && QT_TITLE.contains(&(down - side)) => {
            down - side
        }
        _ => return None,
    };
    Some(Point::new(whole.left + scaled(side, unit), whole.top + scaled(top, unit)))
}

/// As [`by_size`], and also for a frame whose shadow the compositor leaves out.
pub async fn of_frame(frame: &Object, surface: Surface) -> Space {
    let told = frame.extents().await;
    match (by_size(frame.toolkit(), told, surface), surface.wayland) {
        (Space::Unknown, Some(Composited { unit, .. })) => {
            let (inner, real) = (without_shadow(frame, told).await, surface.content);
            match real.width().abs_diff(scaled(inner.width(), unit)) <= SLACK && inner != told {
                true => Space::placing(inner.origin(), real.origin(), unit),
                false => Space::Unknown,
            }
        }
        (space, _) => space,
    }
}

/// The part of a frame at `told` that its children fill, if what is around them can be a shadow.
pub async fn without_shadow(frame: &Object, told: Rect) -> Rect {
    let mut level = vec![frame.clone()];
    for _ in 0..WRAPPER_LIMIT {
        let children = join_all(level.iter().map(Object::children)).await.concat();
        let read = |child| BasicProperties::read(child, desktop::Scope::Visible);
        let mut children =
            Vec::from_iter(join_all(children.into_iter().map(read)).await.into_iter().flatten());
        children.retain(|child| child.is_showing() && told.holds(child.extents));
        let (wrappers, parts): (Vec<_>, Vec<_>) =
            children.into_iter().partition(|child| child.extents == told);
        if let Some(inner) = parts.iter().map(|part| part.extents).reduce(Rect::union) {
            let side = inner.left - told.left;
            let ends = [inner.top - told.top, told.bottom - inner.bottom];
            let is_shadow = (1..=SHADOW_LIMIT).contains(&side)
                && side == told.right - inner.right
                && ends.iter().all(|&end| end <= SHADOW_LIMIT);
            if is_shadow {
                return inner;
            }
        }
        level = wrappers.into_iter().map(|wrapper| wrapper.object).collect();
    }
    told
}

/// The space of a popup that shows `item`. GTK 3 can also count from the popup's own corner.
pub async fn of_item(item: &Object, surface: Surface) -> Space {
    let (told, own) = futures_util::join!(item.extents(), item.extents_in_window());
    let Some(Composited { unit, .. }) = surface.wayland else { return Space::Unknown };
    let in_popup = Space::placing(Point::default(), surface.whole.origin(), unit).to_desktop(own);
    match item.toolkit() == Toolkit::Atk && surface.whole.holds(in_popup) {
        true => Space::placing(told.origin(), in_popup.origin(), unit),
        false => Space::Unknown,
    }
}

/// How alike `told` and `surface` are in size, from 0 to 1.
pub fn size_likeness(told: Rect, surface: Surface) -> f64 {
    let sized = |area: Rect, scale| {
        Rect::sized(0, 0, scaled(area.width(), scale), scaled(area.height(), scale))
    };
    let scales = surface.wayland.map_or([1.0; 2], scales);
    let likeness = |real| scales.map(|scale| likeness(sized(told, scale), sized(real, 1.0)));
    [surface.whole, surface.content].into_iter().flat_map(likeness).fold(0.0, f64::max)
}

#[cfg(test)]
mod tests {
    use super::*;

    const TOLD: Rect = Rect::sized(0, 0, 400, 200);

    /// Where the corner of the frame lies, if the compositor tells only the buffer.
    fn corner(toolkit: Toolkit, [width, height]: [i32; 2], unit: f64) -> Option<Point> {
        let whole = Rect::sized(100, 50, width, height);
        let wayland = Some(Composited { decorated: Rect::default(), unit, pixel: 1.0 });
        let space = by_size(toolkit, TOLD, Surface { whole, content: Rect::default(), wayland });
        (space != Space::Unknown).then(|| space.to_desktop(TOLD).origin())
    }

    #[test]
    fn a_frame_lies_inside_what_its_toolkit_draws_around_it() {
        assert_eq!(corner(Toolkit::Atk, [400, 200], 1.0), Some(Point::new(100, 50)));
        assert_eq!(corner(Toolkit::Gtk4, [428, 229], 1.0), Some(Point::new(114, 62)));
        assert_eq!(corner(Toolkit::Gtk4, [856, 458], 2.0), Some(Point::new(128, 74)));
        assert_eq!(corner(Toolkit::Qt, [406, 233], 1.0), Some(Point::new(103, 80)));
    }

    #[test]
    fn a_size_that_nothing_explains_gives_no_position() {
        assert_eq!(corner(Toolkit::Atk, [428, 229], 1.0), None);
        assert_eq!(corner(Toolkit::Gtk4, [440, 244], 1.0), None);
        assert_eq!(corner(Toolkit::Qt, [500, 300], 1.0), None);
    }
}
