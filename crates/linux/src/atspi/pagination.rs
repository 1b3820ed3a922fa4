//! Which page each paragraph of a LibreOffice Writer document is on.
//!
//! Only what is in view has a place, so the view goes through the document and back. Its scroll bar
//! counts twentieths of a point from the top of the first page.

use std::time::Instant;

use super::object::{ACTION, Object, VALUE};
use super::{flow, scroll};

/// The space before the first page, and after each.
const PAGE_GAP: f64 = 284.0;

/// A scroll bar's actions, in their order. It ignores a new value.
#[derive(Clone, Copy)]
pub enum Step {
    LineUp,
    LineDown,
    ScreenUp,
    ScreenDown,
}

pub struct Bar(Object);

impl Bar {
    pub async fn of(document: &Object) -> Option<Self> {
        let bars = scroll::bars(&document.parent().await.ok()?).await;
        bars.into_iter().find(|bar| !bar.horizontal).map(|bar| Self(bar.object))
    }

    async fn value(&self) -> f64 {
        self.0.get(VALUE, "CurrentValue").await.unwrap_or_default()
    }

    /// Takes a step, and says whether that moved it.
    pub async fn moves(&self, step: Step) -> bool {
        let before = self.value().await;
        self.0.request(ACTION, "DoAction", &(step as i32)).await.is_ok()
            && self.value().await != before
    }

    /// Goes up, to within half a line of `home`.
    async fn return_to(&self, home: f64) {
        while self.value().await > home && self.moves(Step::ScreenUp).await {}
        let mut line = 0.0;
        while let now = self.value().await
            && home - now > line / 2.0
            && self.moves(Step::LineDown).await
        {
            line = self.value().await - now;
        }
    }
}

/// The page of each of the body's paragraphs and tables, from 1. `None` if there is only one, if the
/// pages differ in height or stand side by side, or if it takes past `end`.
pub async fn pages(document: &Object, end: Instant) -> Option<Vec<usize>> {
    let count: u32 = document.attributes().await.get("total-pages")?.parse().ok()?;
    let bar = Bar::of(document).await.filter(|_| count > 1)?;
    let (home, range) = bar.0.number().await.ok()?;
    let pitch = Some((range.max - PAGE_GAP) / f64::from(count)).filter(|it| it.fract() == 0.0)?;
    let view = document.extents().await;

    while bar.moves(Step::ScreenUp).await {}
    // For each, where the view was and how many pixels down in it the part began.
    let (mut sightings, mut seen) = (Vec::new(), Vec::new());
    let bottom = loop {
        let (value, placed) = (bar.value().await, flow::placed_body(document).await);
        let new = placed.iter().filter(|(part, _)| !seen.contains(part));
        sightings.extend(new.map(|(_, place)| (value, f64::from(place.top - view.top))));
        seen = placed.into_iter().map(|(part, _)| part).collect();
        if Instant::now() > end {
            break None;
        }
        if !bar.moves(Step::ScreenDown).await {
            break Some(value);
        }
    };
    bar.return_to(home).await;

    let pixel = (range.max - bottom?) / f64::from(view.height());
    let page = |(value, down): (f64, f64)| ((value + down * pixel) / pitch) as usize + 1;
    let pages: Vec<_> = sightings.into_iter().map(page).collect();
    (pages.is_sorted() && pages.last() <= Some(&(count as usize))).then_some(pages)
}
