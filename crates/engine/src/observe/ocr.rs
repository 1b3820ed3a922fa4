//! Text from pixels, for windows that have no tree.

use desktop::{Code, Result};

use super::Page;
use super::capture::{capture, covering, whole};
use crate::locate::{self, Need};
use crate::model::observation::{Recognized, RecognizedLine};
use crate::{CallContext, Locator, picture};

/// Recognition is slow, so it gets this many timeouts.
const TIMEOUTS: u32 = 15;

/// About how many bytes a line takes besides its words.
const LINE_OVERHEAD: usize = 16;

/// The lines of text in an element or a window, each with a point to click.
pub fn ocr(context: &CallContext, locator: &Locator, page: Page) -> Result<Recognized> {
    let found = locator
        .by
        .as_ref()
        .map(|_| locate::element(context, locator, Need::Present))
        .transpose()?;
    let windows = context.windows()?;
    let (window, area) = match &found {
        Some(found) => (&found.window, found.element.visible),
        None => {
            let window = locate::window::one(context, &windows, locator.window.as_deref())?;
            (window, window.state.is_shown().then_some(window.bounds))
        }
    };
    let (title, desktop) = (context.title(window), whole(&context.backend.screen.displays()?));
    let area = area.and_then(|area| area.intersection(desktop)).ok_or_else(|| {
        Code::Covered
            .because(format!("that is not on screen; bring {title} up with Window mode=focus"))
    })?;

    let mut image = capture(context, &windows, area)?;
    let covers: Vec<_> =
        covering(&windows, window).into_iter().filter(|cover| cover.bounds.touches(area)).collect();
    for cover in &covers {
        picture::blank(&mut image, area, cover.bounds);
    }
    let deadline = context.now() + context.settings.app_timeout * TIMEOUTS;
    let recognized = context.backend.ocr.recognize(&image, deadline)?;
    page.check(recognized.len(), "lines")?;

    let total = recognized.len();
    let placed = recognized.into_iter().skip(page.offset).map(|line| RecognizedLine {
        loc: line.bounds.shifted(area.left, area.top).centre(),
        text: line.text,
    });
    let lines = page.fill(placed, |line| line.text.len() + LINE_OVERHEAD);
    let (rest, cover) =
        (page.rest(lines.len(), total, "lines"), covers.first().map(|cover| context.title(cover)));
    Ok(Recognized { window: title, total, lines, rest, cover })
}
