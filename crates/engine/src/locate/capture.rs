//! The desktop's pixels, without those of denied apps.

use desktop::{Display, Image, Rect, Result, Window};

use crate::model::window::is_solid;
use crate::{CallContext, picture};

/// The rectangle around all of `displays`.
pub(crate) fn whole(displays: &[Display]) -> Rect {
    displays.iter().map(|display| display.bounds).reduce(Rect::union).unwrap_or_default()
}

/// The pixels of `area`. `windows` were listed just before.
pub(crate) fn capture(context: &CallContext, windows: &[Window], area: Rect) -> Result<Image> {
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
pub(crate) fn covering<'a>(windows: &'a [Window], window: &Window) -> Vec<&'a Window> {
    let in_front = windows.iter().take_while(|other| other.id != window.id);
    in_front.filter(|other| is_solid(other) && other.bounds.touches(window.bounds)).collect()
}

/// The parts of `window` that no other covers.
pub(crate) fn exposed_parts(windows: &[Window], window: &Window) -> Vec<Rect> {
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
