//! Whether a GTK 4 widget is drawn, which it does not say.

use desktop::{Point, Rect, Tree};
use futures_util::future::join_all;

use super::basic::BasicProperties;
use super::object::{Answer, Object};
use super::vocabulary::State;

/// A hidden page of a stack, or a row that has scrolled away, keeps its states and its last box. What
/// gives it away is that nothing in it can be hit.
pub async fn is_unmapped(basic: &BasicProperties) -> bool {
    let area = basic.extents;
    // Newer versions call such a widget hidden, call all others showing, and miss most hits.
    if area.is_empty() || !basic.has(State::SENSITIVE) || basic.has(State::SHOWING) {
        return false;
    }
    let points = [area.origin(), area.centre(), Point::new(area.right - 1, area.bottom - 1)];
    let misses = async || {
        join_all(points.map(|point| basic.object.at(point))).await.iter().all(Result::is_err)
    };
    if !misses().await {
        return false;
    }
    wake_at(&basic.object, area.centre()).await;
    misses().await
}

/// GTK 4 makes a widget's object only when its parent's children are asked for, and until then a
/// hit on that widget is a miss.
async fn wake_at(top: &Object, point: Point) {
    let mut level = vec![top.clone()];
    for _ in 0..Tree::DEPTH_LIMIT {
        let children = join_all(level.iter().map(Object::children)).await.concat();
        let places = join_all(children.iter().map(Object::try_extents)).await;
        let holds_point = |place: &Answer<Rect>| place.ok().is_none_or(|area| area.contains(point));
        level = children
            .into_iter()
            .zip(places)
            .filter(|(_, place)| holds_point(place))
            .map(|(child, _)| child)
            .collect();
        if level.is_empty() {
            return;
        }
    }
}
