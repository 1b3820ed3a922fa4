//! Scrolling by the scroll bars, for AppKit's own views, few of which can be asked to show themselves.

use std::time::Instant;

use desktop::{Alignment, Rect};

use super::act::set;
use super::element::{Answer, Element, Fault, Value};

/// Brings `element` into view, and to the given `height` even if it shows.
pub fn by_bars<E: Element>(
    element: &E,
    height: Option<Alignment>,
    deadline: Instant,
) -> Answer<()> {
    type Extent = fn(Rect) -> [i32; 2];
    let axes: [(_, Extent, _); 2] = [
        ("AXVerticalScrollBar", |rect| [rect.top, rect.bottom], height),
        ("AXHorizontalScrollBar", |rect| [rect.left, rect.right], None),
    ];
    let mut outcome = Err(Fault::Unsupported);
    let lineage: Vec<_> = element.lineage(deadline).collect();
    for [content, area] in lineage.array_windows() {
        let bars = area.read(&axes.map(|(bar, ..)| bar), deadline)?;
        for (bar, extent, alignment) in axes {
            let Some(bar) = bars.element(bar) else { continue };
            let span = |part: &E| part.bounds(deadline).map(extent);
            let spans = [span(element)?, span(content)?, span(area)?];
            if let Some(position) = position(spans, alignment) {
                set(bar, "AXValue", Value::Number(position), deadline)?;
            }
            outcome = Ok(());
        }
    }
    outcome
}

/// Where from 0 to 1 the bar has to be, given the spans of the target, the content and the view.
fn position(spans: [[i32; 2]; 3], alignment: Option<Alignment>) -> Option<f64> {
    let [target, content, view] = spans.map(|span| span.map(f64::from));
    let length = |[start, end]: [f64; 2]| end - start;
    let share = match alignment {
        None if view[0] <= target[0] && target[1] <= view[1] => return None,
        Some(Alignment::Top) => 0.0,
        None | Some(Alignment::Centre) => 0.5,
        Some(Alignment::Bottom) => 1.0,
    };
    let offset = target[0] - content[0] - (length(view) - length(target)) * share;
    let travel = length(content) - length(view);
    (travel > 0.0).then(|| (offset / travel).clamp(0.0, 1.0))
}
