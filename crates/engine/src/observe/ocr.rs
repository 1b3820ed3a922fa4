//! Text from pixels, for windows that have no tree.

use std::time::Instant;

use desktop::{Code, Result};

use super::Page;
use super::capture::{capture, covering, whole};
use crate::locate::{self, Need};
use crate::text::quoted;
use crate::{CallContext, Locator, picture};

/// Recognition is slow, so it gets this many timeouts.
const TIMEOUTS: u32 = 15;

/// The lines of text in an element or a window, each with a point to click.
pub fn ocr(context: &CallContext, locator: &Locator, page: Page) -> Result<String> {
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
    let deadline = Instant::now() + context.settings.app_timeout * TIMEOUTS;
    let recognized = context.backend.ocr.recognize(&image, deadline)?;
    page.check(recognized.len(), "lines")?;

    let placed = recognized.iter().skip(page.offset).map(|line| {
        format!("{} {}", line.bounds.shifted(area.left, area.top).centre(), quoted(&line.text))
    });
    let lines = page.fill(placed, String::len);
    let more = page.more(lines.len(), recognized.len(), "lines");
    let cover = covers
        .first()
        .map(|cover| format!("[{} covers part of it, which was not read]", context.title(cover)));
    let heading = format!("{} lines of text in {title}, each with its `loc`:", recognized.len());
    Ok([heading].into_iter().chain(lines).chain(more).chain(cover).collect::<Vec<_>>().join("\n"))
}
