//! A terminal's text. VTE gives the rows in view, and Konsole the first of its scrollback.

use std::time::Instant;

use desktop::Node;
use futures_util::try_join;

use super::object::{Answer, Fault, Object, TEXT, wire};
use super::scroll::Bar;
use super::vocabulary::Toolkit;
use super::{scroll, text};

/// A member of `AtspiTextGranularity`.
const LINE: u32 = 3;

/// What it shows.
pub async fn screen(terminal: &Object) -> Answer<String> {
    match terminal.toolkit() {
        Toolkit::Qt => konsole_text(terminal, false).await,
        _ => text::own(terminal).await,
    }
}

/// The end of what it shows, for a tree.
pub async fn tail(terminal: &Object) -> Option<String> {
    let screen = screen(terminal).await.ok()?;
    let screen = screen.trim_end();
    Some(screen.chars().skip(screen.chars().count().saturating_sub(Node::VALUE_LIMIT)).collect())
}

/// All of its text. The view may move until `scroll_until`.
pub async fn scrollback(terminal: &Object, scroll_until: Option<Instant>) -> Answer<String> {
    match terminal.toolkit() {
        Toolkit::Qt => Ok(konsole_text(terminal, true).await?.trim_end().to_owned()),
        _ => scroll_through(terminal, scroll_until.ok_or(Fault::Refused)?).await,
    }
}

/// It counts rows, and its greatest value is the length of the scrollback.
async fn scroll_bar(terminal: &Object) -> Answer<Bar> {
    let mut bars = scroll::all_bars(terminal).await;
    bars.extend(scroll::all_bars(&terminal.parent().await?).await);
    bars.into_iter().find(|bar| !bar.horizontal).ok_or(Fault::Refused)
}

/// Konsole counts the cells of one screen, and numbers them from the start of its scrollback.
async fn konsole_text(terminal: &Object, with_scrollback: bool) -> Answer<String> {
    let cell = async |offset: usize| -> Answer<(i32, i32, i32, i32)> {
        terminal.call(TEXT, "GetCharacterExtents", &(wire(offset), 0_u32)).await
    };
    let last = terminal.count(TEXT, "CharacterCount").await?.saturating_sub(1);
    let ((left, _, width, _), (right, ..), bar) =
        try_join!(cell(0), cell(last), scroll_bar(terminal))?;
    let columns = usize::try_from((right - left) / width.max(1) + 1).or(Err(Fault::Refused))?;
    let screen = bar.range.max as usize * columns;
    let start = if with_scrollback { 0 } else { screen };
    terminal.call(TEXT, "GetText", &(wire(start), wire(screen + last))).await
}

/// Moves the scroll bar through the text, and puts it back.
async fn scroll_through(terminal: &Object, end: Instant) -> Answer<String> {
    let bar = scroll_bar(terminal).await?;
    let (top, bottom) = (bar.range.min, bar.range.max);
    let read = async {
        let (mut all, mut row, mut height) = (String::new(), top, None);
        while row < bottom && Instant::now() < end {
            bar.object.set_number(row).await?;
            let (screen, left) = (text::own(terminal).await?, (bottom - row) as usize);
            let rows = match height.filter(|&height| height <= left) {
                Some(height) => {
                    all += &screen;
                    height
                }
                None => {
                    let (rows, length) = first_rows(terminal, screen.chars().count(), left).await?;
                    all.extend(screen.chars().take(length));
                    *height.insert(rows)
                }
            };
            row += rows as f64;
        }
        bar.object.set_number(bottom).await?;
        all += &text::own(terminal).await?;
        (row >= bottom).then(|| all.trim_end().to_owned()).ok_or(Fault::Refused)
    };
    let all = read.await;
    // One that was following its output goes on doing so.
    let home = if bar.value < bottom { bar.value } else { bar.object.number().await?.1.max };
    bar.object.set_number(home).await?;
    all
}

/// How many rows there are in the `length` characters in view, up to `most`, and where they end.
async fn first_rows(terminal: &Object, length: usize, most: usize) -> Answer<(usize, usize)> {
    let (mut rows, mut offset) = (0, 0);
    while rows < most && offset < length {
        let (_, _, end): (String, i32, i32) =
            terminal.call(TEXT, "GetStringAtOffset", &(wire(offset), LINE)).await?;
        (rows, offset) = (rows + 1, usize::try_from(end).unwrap_or(0).max(offset + 1));
    }
    if rows > 0 { Ok((rows, offset)) } else { Err(Fault::Refused) }
}
