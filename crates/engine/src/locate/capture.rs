//! The desktop's pixels, without those of denied apps.

use desktop::{Code, Display, Image, Rect, Result, Window};

use crate::model::window::is_solid;
use crate::{CallContext, picture};

/// The rectangle around all of `displays`.
pub(crate) fn whole(displays: &[Display]) -> Rect {
    displays.iter().map(|display| display.bounds).reduce(Rect::union).unwrap_or_default()
}

/// The pixels of `area`. `windows` were listed just before.
pub(crate) fn capture(context: &CallContext, windows: &[Window], area: Rect) -> Result<Image> {
    check_can_blank(context, windows)?;
    let mut image = context.backend.screen.capture(area)?;
    if context.settings.apps.restricts() {
        let after = context.backend.windows.list()?;
        check_can_blank(context, &after)?;
        // A window may open or move during the capture, so it is blanked where it was and is.
        for windows in [windows, &after] {
            let denied = windows.iter().filter(|window| !context.permits(window));
            for part in denied.flat_map(|window| exposed_parts(windows, window)) {
                picture::blank(&mut image, area, part);
            }
        }
    }
    context.flash(area);
    Ok(image)
}

/// The area that `windows` take up, and its pixels, in which they are drawn whole.
pub(crate) fn windows(
    context: &CallContext,
    all: &[Window],
    windows: &[&Window],
) -> Result<(Rect, Image)> {
    let desktop = context.backend.screen.areas()?.into_iter().reduce(Rect::union);
    let bounds = windows.iter().map(|window| window.bounds).reduce(Rect::union);
    let area = bounds.zip(desktop).and_then(|(bounds, desktop)| bounds.intersection(desktop));
    let area = area.ok_or_else(|| Code::Covered.because("the window has no place on screen"))?;
    let mut image = capture(context, all, area)?;
    uncover(context, all, windows, &mut image, area);
    Ok((area, image))
}

fn check_can_blank(context: &CallContext, windows: &[Window]) -> Result<()> {
    context.check_all_apps_are_known("the picture could show it")?;
    let is_unplaced = |window: &Window| window.state.is_shown() && window.bounds.is_empty();
    if windows.iter().any(|window| is_unplaced(window) && !context.permits(window)) {
        return Err(Code::PolicyDenied.because(
            "an app that is off limits has a window or menu open, and this desktop does not tell \
             where, so it cannot be blanked; use Snapshot without a picture",
        ));
    }
    Ok(())
}

/// The windows that lie over those that were asked for.
#[derive(Default)]
pub(crate) struct Covers<'a> {
    /// One that the image no longer shows.
    pub removed: Option<&'a Window>,
    /// One that still hides something.
    pub remaining: Option<&'a Window>,
}

/// Draws `windows` whole into `image`, which shows `area`. They still hide each other as they do on
/// the screen.
pub(crate) fn uncover<'a>(
    context: &CallContext,
    all: &'a [Window],
    windows: &[&Window],
    image: &mut Image,
    area: Rect,
) -> Covers<'a> {
    let mut result = Covers::default();
    for window in windows.iter().filter(|window| window.state.is_shown() && context.permits(window))
    {
        let (friends, covers): (Vec<_>, Vec<_>) = covering(all, window)
            .into_iter()
            .filter(|it| it.bounds.touches(area))
            .partition(|it| windows.contains(it));
        let Some(&front) = covers.first() else { continue };
        // Until the app has drawn it, a window's copy may hold what lay over it.
        let is_safe = covers.iter().all(|cover| context.permits(cover));
        let own =
            is_safe.then(|| context.backend.screen.capture_window(window, context.deadline()));
        match own.and_then(|own| {
            own.inspect_err(|error| tracing::debug!(%error, "a window stays covered")).ok()
        }) {
            Some(own) => {
                result.removed = result.removed.or(Some(front));
                let hidden = covers.iter().map(|cover| cover.bounds).collect();
                outside(hidden, &friends)
                    .into_iter()
                    .for_each(|part| image.paste(area, &own, window.bounds, part));
            }
            None => result.remaining = result.remaining.or(Some(front)),
        }
    }
    result
}

/// The windows in front of `window` that overlap it.
pub(crate) fn covering<'a>(windows: &'a [Window], window: &Window) -> Vec<&'a Window> {
    let in_front = windows.iter().take_while(|other| other.id != window.id);
    in_front.filter(|other| is_solid(other) && other.bounds.touches(window.bounds)).collect()
}

/// The parts of `window` that no other covers.
pub(crate) fn exposed_parts(windows: &[Window], window: &Window) -> Vec<Rect> {
    let whole = window.state.is_shown().then_some(window.bounds).into_iter().collect();
    outside(whole, &covering(windows, window))
}

fn outside(parts: Vec<Rect>, windows: &[&Window]) -> Vec<Rect> {
    windows.iter().fold(parts, |parts, window| {
        parts.into_iter().flat_map(|part| without(part, window.bounds)).collect()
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
