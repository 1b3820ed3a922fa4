//! A terminal's text, of which it gives only the rows in view.

use std::time::Instant;

use desktop::Node;

use super::object::{Answer, Fault, Object, TEXT, wire};
use super::{scroll, text};

/// A member of `AtspiTextGranularity`.
const LINE: u32 = 3;

/// The end of what it shows, for a tree.
pub async fn tail(terminal: &Object) -> Option<String> {
    let screen = text::own(terminal).await.ok()?;
    let screen = screen.trim_end();
    Some(screen.chars().skip(screen.chars().count().saturating_sub(Node::VALUE_LIMIT)).collect())
}

/// All of its text. Its scroll bar, which counts rows, is moved through it and put back.
pub async fn scrollback(terminal: &Object, end: Instant) -> Answer<String> {
    let mut bars = scroll::all_bars(terminal).await;
    bars.extend(scroll::all_bars(&terminal.parent().await?).await);
    let bar = bars.into_iter().find(|bar| !bar.horizontal).ok_or(Fault::Refused)?;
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
