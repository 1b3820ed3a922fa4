//! What a click at a point would reach.

use desktop::{Hit, Point, Scope, Scroll, Tree};
use futures_util::future::join_all;

use super::basic::BasicProperties;
use super::element::Element;
use super::frames::Pairing;
use super::object::{Answer, Object};
use super::vocabulary::{Kind, Toolkit};
use super::{renderers, scroll};

/// What the window has at `point`, in the app's coordinates, compared with `element`.
pub async fn test(pairing: &Pairing, element: &Element, point: Point) -> Answer<Hit> {
    let object = element.target().await?;
    object.state().await?;
    // Only a page stacks unrelated elements and can say which is on top. Other toolkits answer
    // with the first child whose box holds the point, hidden or not.
    if !object.toolkit().is_browser() {
        return Ok(Hit::Unknown);
    }
    let line = lineage(&object).await;
    let kinds = join_all(line.iter().map(Object::kind)).await;
    let Some(page) = kinds.iter().rposition(|&kind| kind == Ok(Kind::DOCUMENT_WEB)) else {
        return Ok(Hit::Unknown);
    };
    if object.toolkit() == Toolkit::Chromium {
        // Chromium answers with a guess or its last answer, and asks its renderer for the next time.
        line[page].at(point).await.ok();
        renderers::await_idle(pairing.app.pid).await;
    }
    let reached = lineage(&deepest(&line[page], point).await).await;
    // Chromium leaves its page's scrolling out of a point that it passes to another site's frame.
    let frame =
        kinds.iter().position(|&kind| kind == Ok(Kind::DOCUMENT_WEB)).filter(|&it| it < page);
    if object.toolkit() == Toolkit::Chromium
        && frame.is_some_and(|frame| reached.first() == Some(&line[frame]))
        && is_scrolled(&line[page]).await
    {
        return Ok(Hit::Unknown);
    }
    // A label passes a click on to its control.
    if let Some(label) = object.labelled_by().await.filter(|label| reached.contains(label))
        && label.kind().await == Ok(Kind::LABEL)
    {
        return Ok(Hit::Element);
    }
    let keys = |line: Vec<Object>| {
        line.into_iter().map(|each| Element::from(each).key()).collect::<Vec<_>>()
    };
    Ok(Hit::judge(&keys(reached), &keys(line)))
}

async fn is_scrolled(page: &Object) -> bool {
    let Ok(page) = BasicProperties::read(page.clone(), Scope::Visible).await else { return false };
    let Scroll { vertical, horizontal } = scroll::of_page(&page).await;
    vertical.into_iter().chain(horizontal).any(|percent| percent > 0.0)
}

async fn lineage(object: &Object) -> Vec<Object> {
    [vec![object.clone()], object.ancestors().await].concat()
}

async fn deepest(top: &Object, point: Point) -> Object {
    let mut found = top.clone();
    for _ in 0..Tree::DEPTH_LIMIT {
        match found.at(point).await {
            Ok(inner) if inner != found => found = inner,
            _ => break,
        }
    }
    found
}
