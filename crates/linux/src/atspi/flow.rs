//! The paragraphs of a LibreOffice Writer document.
//!
//! Its children are only those in view, but each tells which comes before and after it.

use desktop::{Rect, Tree};
use futures_util::future::join_all;

use super::object::{Answer, Fault, Object, TEXT};
use super::pagination::{Bar, Step};
use super::text;
use super::vocabulary::{Kind, Relation, State};

/// Over a thousand pages.
const PARAGRAPH_LIMIT: usize = 50_000;

pub async fn is_document(object: &Object) -> bool {
    object.kind().await == Ok(Kind::DOCUMENT_TEXT)
        && object.state().await.is_ok_and(|state| state.contains(State::MANAGES_DESCENDANTS))
}

/// Every paragraph of its body, those in tables included.
pub async fn paragraphs(document: &Object) -> Answer<Vec<Object>> {
    let start = first_in_view(document).await.ok_or(Fault::Refused)?;
    Ok(around(vec![start], [true; 2]).await)
}

/// `middle`, with all the paragraphs before it and all those after it, where they are `wanted`.
pub async fn around(middle: Vec<Object>, wanted: [bool; 2]) -> Vec<Object> {
    let (before, after) = futures_util::join!(
        follow(middle.first().filter(|_| wanted[0]), Relation::FlowsFrom),
        follow(middle.last().filter(|_| wanted[1]), Relation::FlowsTo),
    );
    before.into_iter().rev().chain(middle).chain(after).collect()
}

async fn follow(start: Option<&Object>, relation: Relation) -> Vec<Object> {
    let mut chain: Vec<Object> = Vec::new();
    while chain.len() < PARAGRAPH_LIMIT
        && let Some(last) = chain.last().or(start)
        && let Some(next) = last.related(relation).await.pop()
    {
        chain.push(next);
    }
    chain
}

async fn first_in_view(document: &Object) -> Option<Object> {
    let mut first = body(document).await.into_iter().next()?;
    for _ in 0..Tree::DEPTH_LIMIT {
        if matches!(first.kind().await.ok()?, Kind::PARAGRAPH | Kind::HEADING) {
            return Some(first);
        }
        first = first.child(0).await.ok()?;
    }
    None
}

/// The paragraphs and tables in view, without headers, footnotes and frames.
pub async fn body(document: &Object) -> Vec<Object> {
    let children = document.children().await;
    let kinds = join_all(children.iter().map(Object::kind)).await;
    let is_body = |kind| matches!(kind, Ok(Kind::PARAGRAPH | Kind::HEADING | Kind::TABLE));
    children.into_iter().zip(kinds).filter(|&(_, kind)| is_body(kind)).map(|(it, _)| it).collect()
}

/// Brings the places and the focus of the paragraphs in view up to date. One that has been made
/// anew learns that it has the caret only by being asked where that is.
pub async fn refresh(document: &Object) {
    let body: Vec<_> = placed_body(document).await.into_iter().map(|(part, _)| part).collect();
    let states = join_all(body.iter().map(Object::state)).await;
    if !states.into_iter().flatten().any(|state| state.contains(State::FOCUSED)) {
        let paragraphs = text::sources_of_each(&body).await;
        join_all(paragraphs.iter().map(|it| it.get::<i32>(TEXT, "CaretOffset"))).await;
    }
}

/// [`body`], each with its place.
///
/// A paragraph that was asked for while it was out of view believes that it still is when it has
/// scrolled in. Only another scroll tells it, so the view goes a line away and back.
pub async fn placed_body(document: &Object) -> Vec<(Object, Rect)> {
    let read = async || {
        let body = body(document).await;
        let places = join_all(body.iter().map(Object::extents)).await;
        body.into_iter().zip(places).collect::<Vec<_>>()
    };
    let placed = read().await;
    if placed.iter().all(|(_, place)| place.area() > 1) {
        return placed;
    }
    if let Some(bar) = Bar::of(document).await {
        for [away, back] in [[Step::LineUp, Step::LineDown], [Step::LineDown, Step::LineUp]] {
            if bar.moves(away).await {
                bar.moves(back).await;
                break;
            }
        }
    }
    read().await
}
