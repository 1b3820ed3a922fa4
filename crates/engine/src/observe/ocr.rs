//! Text from pixels, for windows that have no tree.

use desktop::Result;

use super::Page;
use crate::input::hidden;
use crate::locate::{self, Need, pixels};
use crate::model::observation::{Recognized, RecognizedLine};
use crate::{CallContext, Locator};

/// About how many bytes a line takes besides its words.
const LINE_OVERHEAD: usize = 16;

/// The lines of text in an element, or in a window and its open menus, each with a point to click.
pub fn ocr(context: &CallContext, locator: &Locator, page: Page) -> Result<Recognized> {
    let (window, area) = match locator.by {
        Some(_) => {
            let found = locate::element(context, locator, Need::Present)?;
            (found.window, Some(found.element.visible.ok_or_else(|| hidden(&found.element))?))
        }
        None => (
            locate::window::one(context, &context.windows()?, locator.window.as_deref())?.clone(),
            None,
        ),
    };
    let pixels = pixels::read(context, &window, area)?;
    let total = pixels.phrases.len();
    let page = page.within(total, "lines")?;
    let placed = (pixels.phrases.iter().skip(page.offset))
        .map(|phrase| RecognizedLine { loc: phrase.bounds().centre(), text: phrase.text() });
    let lines = page.fill(placed, |line| line.text.len() + LINE_OVERHEAD);
    let rest = page.rest(lines.len(), total, "lines");
    Ok(Recognized {
        window: context.title(&window),
        total,
        lines,
        rest,
        cover: pixels.cover,
        behind: pixels.behind,
    })
}
