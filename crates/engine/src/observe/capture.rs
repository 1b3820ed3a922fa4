//! Which part of the desktop is wanted, and its pixels without those of denied apps.

use desktop::{Code, Display, Image, Rect, Result, Window};

use crate::model::window::is_solid;
use crate::{CallContext, picture};

/// A part of the desktop, as a caller names it. A region beats displays, and neither means all.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Area {
    /// A rectangle.
    pub region: Option<Rect>,
    /// Displays, by their place in [`displays`].
    pub displays: Vec<usize>,
}

/// The displays, in the order that numbers them.
pub fn displays(context: &CallContext) -> Result<Vec<Display>> {
    context.backend.screen.displays()
}

/// The rectangle around all of `displays`.
pub(super) fn whole(displays: &[Display]) -> Rect {
    displays.iter().map(|display| display.bounds).reduce(Rect::union).unwrap_or_default()
}

impl Area {
    /// The rectangle that was asked for, if any was.
    pub(super) fn bounds(&self, displays: &[Display]) -> Result<Option<Rect>> {
        if let Some(region) = self.region {
            let desktop = whole(displays);
            return region.intersection(desktop).map(Some).ok_or_else(|| {
                Code::InvalidArgument.because(format!(
                    "`region` is [left, top, right, bottom], and has to have an area and touch the \
                     desktop {desktop}; got {region}"
                ))
            });
        }
        let bounds_of = |&index: &usize| {
            displays.get(index).map(|display| display.bounds).ok_or_else(|| {
                let last = displays.len().saturating_sub(1);
                Code::InvalidArgument
                    .because(format!("`display` {index} does not exist; they go from 0 to {last}"))
            })
        };
        let chosen: Result<Vec<_>> = self.displays.iter().map(bounds_of).collect();
        Ok(chosen?.into_iter().reduce(Rect::union))
    }
}

/// The pixels of `area`. `windows` were listed just before.
pub(super) fn capture(context: &CallContext, windows: &[Window], area: Rect) -> Result<Image> {
    let mut image = context.backend.screen.capture(area)?;
    if context.settings.apps.restricts() {
        // A window may open or move during the capture, so it is blanked where it was and is.
        for windows in [windows, &context.backend.windows.list()?] {
            let denied = windows.iter().filter(|window| !context.permits(window));
            for part in denied.flat_map(|window| exposed_parts(windows, window)) {
                picture::blank(&mut image, area, part);
            }
        }
    }
    context.flash(area);
    Ok(image)
}

/// The windows in front of `window` that overlap it.
pub(super) fn covering<'a>(windows: &'a [Window], window: &Window) -> Vec<&'a Window> {
    let in_front = windows.iter().take_while(|other| other.id != window.id);
    in_front.filter(|other| is_solid(other) && other.bounds.touches(window.bounds)).collect()
}

/// The parts of `window` that no other covers.
pub(super) fn exposed_parts(windows: &[Window], window: &Window) -> Vec<Rect> {
    let whole = window.state.is_shown().then_some(window.bounds).into_iter().collect();
    covering(windows, window).iter().fold(whole, |parts: Vec<Rect>, cover| {
        parts.into_iter().flat_map(|part| without(part, cover.bounds)).collect()
    })
}

fn without(rect: Rect, hole: Rect) -> Vec<Rect> {
    let Some(hole) = rect.intersection(hole) else { return vec![rect] };
    let above = Rect { bottom: hole.top, ..rect };
    let below = Rect { top: hole.bottom, ..rect };
    let left = Rect { left: rect.left, right: hole.left, ..hole };
    let right = Rect { left: hole.right, right: rect.right, ..hole };
    [above, below, left, right].into_iter().filter(|part| !part.is_empty()).collect()
}
