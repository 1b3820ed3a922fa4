//! How far things are scrolled, and scrolling them.

use std::time::{Duration, Instant};

use desktop::{Alignment, NodeIndex, Rect, Role, Scope, Scroll, Sides, States, Tree};
use futures_util::future::join_all;
use futures_util::{join, try_join};

use super::basic::BasicProperties;
use super::object::{ACTION, Answer, COMPONENT, Fault, Object, TABLE, VALUE, wire};
use super::table;
use super::vocabulary::{Kind, State, Toolkit};

/// How many children at each end of a page are taken to span its content.
const ENDS: usize = 3;

/// Members of `AtspiScrollType`.
const TOP_EDGE: u32 = 2;
const BOTTOM_EDGE: u32 = 3;
const ANYWHERE: u32 = 6;

/// The share of a pane's height that Chromium scrolls for a page, and we for other toolkits.
const PAGE_SHARE: f64 = 0.8;

/// Chromium lists its scrolling actions after an element's own.
const ACTIONS_CONSIDERED: usize = 12;

/// How far past a pane's edge the first thing that it hides may start, in pixels.
const MARGIN: i32 = 64;

/// Less than this many pixels across, a box is the frame of one control.
const SMALLEST_PANE: i32 = 28;

/// How long a page may take to start scrolling. One that is at its end never does.
const MOVE_TIMEOUT: Duration = Duration::from_millis(300);
const MOVE_POLL: Duration = Duration::from_millis(10);

pub struct Bar {
    pub object: Object,
    pub horizontal: bool,
    pub value: f64,
    pub range: desktop::Range,
}

/// The scroll bars in `pane` that have somewhere to go.
pub async fn bars(pane: &Object) -> Vec<Bar> {
    all_bars(pane).await.into_iter().filter(|bar| bar.range.max > bar.range.min).collect()
}

pub async fn all_bars(pane: &Object) -> Vec<Bar> {
    let bars = pane.children().await.into_iter().map(|object| async move {
        object.kind().await.ok().filter(|&kind| kind == Kind::SCROLL_BAR)?;
        let horizontal = object.state().await.ok()?.contains(State::HORIZONTAL);
        // GTK 4 keeps the value in a range inside the bar.
        let is_wrapper = object.toolkit() == Toolkit::Gtk4 && !object.offers(VALUE).await;
        let object = if is_wrapper { object.child(0).await.ok()? } else { object };
        let (value, mut range) = object.number().await.ok()?;
        if object.toolkit() == Toolkit::Gtk4 {
            // Its greatest value is the length of the content, of which one view is always showing.
            let view = pane.extents().await;
            range.max = (range.max
                - f64::from(if horizontal { view.width() } else { view.height() }))
            .floor();
        }
        Some(Bar { object, horizontal, value, range })
    });
    join_all(bars).await.into_iter().flatten().collect()
}

/// The position of a scroll pane, from its bars.
pub async fn of_pane(pane: &Object) -> Scroll {
    let mut scroll = Scroll::default();
    for Bar { horizontal, value, range, .. } in bars(pane).await {
        let axis = if horizontal { &mut scroll.horizontal } else { &mut scroll.vertical };
        *axis = Some(percent(value - range.min, range.max - value));
    }
    scroll
}

/// The position of a page. It has no bars, so this compares its content with its view.
pub async fn of_page(page: &BasicProperties) -> Scroll {
    let count = page.object.child_count().await;
    let ends = (0..ENDS.min(count)).chain(count.saturating_sub(ENDS).max(ENDS)..count);
    let places =
        ends.map(|index| async move { Some(page.object.child(index).await.ok()?.extents().await) });
    let places = join_all(places).await.into_iter().flatten().filter(|place| !place.is_empty());
    let view = page.extents;
    let Some(content) = places.reduce(Rect::union).filter(|_| !view.is_empty()) else {
        return Scroll::default();
    };
    let axis = |before: i32, after: i32| {
        (before > 1 || after > 1).then(|| percent(before.max(0).into(), after.max(0).into()))
    };
    Scroll {
        vertical: axis(view.top - content.top, content.bottom - view.bottom),
        horizontal: axis(view.left - content.left, content.right - view.right),
    }
}

/// A page marks no scroll panes. One shows by a part of it, at `hidden` under `parent`, that lies
/// just past its edge and is not drawn.
pub fn note_hidden(tree: &mut Tree, parent: NodeIndex, hidden: Rect) {
    let around = [parent].into_iter().chain(tree.ancestors(parent));
    let mut in_page = around.take_while(|&at| !tree[at].is(States::WEB));
    let excludes_it = |bounds: Rect| !bounds.is_empty() && !bounds.touches(hidden);
    let Some(pane) = in_page.find(|&at| excludes_it(tree[at].bounds)) else { return };
    drop(in_page);
    let node = &mut tree[pane];
    let (view, is_in_line) = (node.bounds, node.bounds.is_level_with(hidden));
    // What is there for screen readers alone is clipped to a pixel.
    let is_small = |area: Rect, least: i32| area.width().min(area.height()) < least;
    if is_small(view, SMALLEST_PANE)
        || is_small(hidden, 2)
        || view.distance_to(hidden) > f64::from(MARGIN)
    {
        return;
    }
    node.states |= States::CLIPS;
    node.more |= match is_in_line {
        true if hidden.left < view.left => Sides::LEFT,
        true => Sides::RIGHT,
        false if hidden.top < view.top => Sides::ABOVE,
        false => Sides::BELOW,
    };
}

/// Scrolls the nearest pane around `row` down by `pages`.
pub async fn by_pages(row: &Object, pages: i32) -> Answer<()> {
    let ancestors = row.ancestors().await;
    let distance = |view: Rect| f64::from(pages) * PAGE_SHARE * f64::from(view.height());
    if row.toolkit() == Toolkit::Gecko {
        // Firefox scrolls only to bring something to a point. The pane is the lowest box around the
        // row that has room for more of them.
        let (own, boxes) = join!(row.extents(), join_all(ancestors.iter().map(Object::extents)));
        let roomy = boxes.into_iter().filter(|view| view.height() > 2 * own.height());
        let view = roomy.min_by_key(|view| view.height()).ok_or(Fault::Refused)?;
        return scroll_by(row, -distance(view) as i32).await;
    }
    let wanted = if pages > 0 { "scrollDown" } else { "scrollUp" };
    for pane in ancestors {
        if pane.toolkit() == Toolkit::Chromium {
            let names = pane.action_names(ACTIONS_CONSIDERED).await.unwrap_or_default();
            if let Some(index) = names.iter().position(|name| name == wanted).map(wire) {
                let turns = (0..pages.abs()).map(|_| pane.request(ACTION, "DoAction", &index));
                return join_all(turns).await.into_iter().collect();
            }
        } else if pane.kind().await? == Kind::SCROLL_PANE
            && let Some(bar) = bars(&pane).await.into_iter().find(|bar| !bar.horizontal)
        {
            let value = bar.value + distance(pane.extents().await);
            return bar.object.set_number(value.clamp(bar.range.min, bar.range.max)).await;
        }
    }
    Err(Fault::Refused)
}

fn percent(before: f64, after: f64) -> f32 {
    (before / (before + after) * 100.0).clamp(0.0, 100.0) as f32
}

/// Scrolls until `object` shows. GTK has no call for that, so there the bars around it are moved.
pub async fn into_view(object: &Object) -> Answer<()> {
    match object.request(COMPONENT, "ScrollTo", &ANYWHERE).await {
        Err(Fault::Refused) => {}
        // Qt answers a method that it lacks as if the object were gone.
        Err(Fault::Gone) if object.toolkit() == Toolkit::Qt => {}
        outcome => return outcome,
    }
    let basic = BasicProperties::read(object.clone(), Scope::Visible).await?;
    let is_drawn = basic.is_showing() && !basic.extents.is_empty();
    let mut outcome = if is_drawn { Ok(()) } else { Err(Fault::Refused) };
    for ancestor in object.ancestors().await {
        let pane = BasicProperties::read(ancestor, Scope::Visible).await?;
        if pane.kind != Kind::SCROLL_PANE {
            continue;
        }
        for bar in bars(&pane.object).await {
            if let Some(value) = centring(object, &bar, pane.extents).await {
                bar.object.set_number(value.clamp(bar.range.min, bar.range.max)).await?;
            }
            outcome = Ok(());
        }
    }
    outcome
}

/// The value of `bar` that puts `object` in the middle of `view`, unless it is inside already.
async fn centring(object: &Object, bar: &Bar, view: Rect) -> Option<f64> {
    let span = |area: Rect| match bar.horizontal {
        true => (f64::from(area.left), f64::from(area.right)),
        false => (f64::from(area.top), f64::from(area.bottom)),
    };
    let (view_start, view_end) = span(view);
    let place = place_of(object).await;
    if !place.is_empty() {
        let (start, end) = span(place);
        let distance = start.midpoint(end) - view_start.midpoint(view_end);
        return (start < view_start || end > view_end).then_some(bar.value + distance);
    }
    if object.toolkit() == Toolkit::Gtk4 {
        let (start, end) = span(place_by_neighbours(object).await?);
        return (!bar.horizontal)
            .then_some(bar.value + start.midpoint(end) - view_start.midpoint(view_end));
    }
    // A cell that is out of view has no place, so its share of the rows or columns stands in.
    let table = object.parent().await.ok()?;
    let (row, column) = table::position(&table, object).await.ok()?;
    let (index, count) = if bar.horizontal { (column, "NColumns") } else { (row, "NRows") };
    let share = (index as f64 + 0.5) / table.count(TABLE, count).await.ok()? as f64;
    let page = view_end - view_start;
    Some(share * (bar.range.max + page) - page / 2.0)
}

async fn place_of(object: &Object) -> Rect {
    BasicProperties::read(object.clone(), Scope::Visible)
        .await
        .map(|basic| basic.extents)
        .unwrap_or_default()
}

/// GTK 4 gives no place to a row that is out of view, so it is counted from one that has.
async fn place_by_neighbours(object: &Object) -> Option<Rect> {
    let ancestors = object.ancestors().await;
    let kinds = join_all(ancestors.iter().map(Object::kind)).await;
    let list = kinds
        .iter()
        .position(|kind| kind.is_ok_and(|kind| matches!(kind.role(), Role::List | Role::Table)))?;
    let (rows, own) = (
        ancestors[list].children().await,
        list.checked_sub(1).map_or(object, |row| &ancestors[row]),
    );
    let places = join_all(rows.iter().map(place_of)).await;
    let placed: Vec<_> =
        places.into_iter().enumerate().filter(|(_, place)| !place.is_empty()).collect();
    let (&(index, first), &(last_index, last)) = placed.first().zip(placed.last())?;
    let pitch =
        (last.top - first.top).checked_div(wire(last_index - index)).unwrap_or(first.height());
    Some(first.shifted(0, pitch * (wire(rows.iter().position(|row| row == own)?) - wire(index))))
}

/// Scrolls `object` to one part of its page's view.
pub async fn align(object: &Object, alignment: Alignment) -> Answer<()> {
    match alignment {
        Alignment::Top => object.request(COMPONENT, "ScrollTo", &TOP_EDGE).await,
        Alignment::Centre => centre(object).await,
        Alignment::Bottom => object.request(COMPONENT, "ScrollTo", &BOTTOM_EDGE).await,
    }
}

/// AT-SPI has no scroll type for the middle, so this scrolls to a point.
async fn centre(object: &Object) -> Answer<()> {
    let ancestors = object.ancestors().await;
    let kinds = join_all(ancestors.iter().map(Object::kind)).await;
    let page = kinds.iter().rposition(|&kind| kind == Ok(Kind::DOCUMENT_WEB));
    let (inside, around) = ancestors.split_at(page.ok_or(Fault::Refused)?);
    let (view, place) = try_join!(around[0].try_extents(), object.try_extents())?;
    let top = view.top + (view.height() - place.height()).max(0) / 2;
    if place.top != top {
        scroll_by(object, top - place.top).await?;
        await_move(object, place).await;
    }
    let Some(outermost) = inside.last() else { return Ok(()) };
    if object.state().await?.contains(State::SHOWING) {
        return Ok(());
    }
    // The point lies outside a pane or frame that holds it, so that has to move as a whole.
    let hidden = object.extents().await;
    object.request(COMPONENT, "ScrollTo", &TOP_EDGE).await?;
    let shown = await_move(object, hidden).await;
    scroll_by(outermost, top - shown.top).await
}

async fn scroll_by(object: &Object, down: i32) -> Answer<()> {
    let place = object.try_extents().await?;
    let corner = (object.toolkit().coordinates(), place.left, place.top + down);
    object.request(COMPONENT, "ScrollToPoint", &corner).await
}

/// Where `object` is once it has left `place`. Browsers answer first and scroll afterwards.
async fn await_move(object: &Object, place: Rect) -> Rect {
    let end = Instant::now() + MOVE_TIMEOUT;
    loop {
        let now = object.extents().await;
        if now != place || Instant::now() >= end {
            return now;
        }
        tokio::time::sleep(MOVE_POLL).await;
    }
}
