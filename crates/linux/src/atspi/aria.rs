//! What ARIA says of an element, which toolkits pass on as attributes and relations.

use desktop::{Abilities, Details, Node, Role, Sort, States};
use futures_util::join;

use super::basic::when;
use super::element::Element;
use super::object::{Object, VALUE};
use super::text;
use super::vocabulary::Relation;

/// Adds what the attributes of an element in a page say.
pub async fn add_attributes(node: &mut Node, object: &Object) {
    let mut attributes = object.attributes().await;
    let mut take = |name: &str| attributes.remove(name).filter(|value| !value.is_empty());
    node.identifier = take("id");
    node.hint = take("placeholder").or_else(|| take("placeholder-text"));
    node.sort = take("sort").and_then(|order| Sort::named(&order));
    node.states.set(States::CURRENT, take("current").is_some_and(|kind| kind != "false"));
    if matches!(node.role, Role::TreeItem | Role::Row) {
        node.level = take("level").and_then(|level| level.parse().ok());
    }
    if matches!(node.role, Role::Slider | Role::Spinner) {
        node.value = take("valuetext").or(node.value.take());
        // Given a number for a scripted slider, Firefox changes only what the page is said to hold.
        if take("tag").is_none_or(|tag| tag != "input") {
            node.abilities -= Abilities::SET_VALUE;
        }
    }
}

/// Gives a field the words that its app shows or keeps for filling it in.
pub async fn add_hint(node: &mut Node, object: &Object) {
    let error = async {
        let messages = object.related(Relation::ErrorMessage).await;
        text::whole(messages.first()?, Node::VALUE_LIMIT).await.ok()
    };
    let is_empty = node.value.as_ref().is_none_or(String::is_empty);
    let may_show_one = is_empty && node.role == Role::Edit && !object.toolkit().is_browser();
    let placeholder = async { object.attributes().await.remove("placeholder-text") };
    let (error, description, placeholder) = join!(
        when(node.is(States::INVALID), error),
        object.description(),
        when(may_show_one, placeholder),
    );
    let placeholder = placeholder.flatten().or(node.hint.take()).filter(|_| is_empty);
    let hints = [error.flatten(), Some(description), placeholder];
    node.hint = hints.into_iter().flatten().find(|hint| !hint.trim().is_empty());
}

pub async fn details(object: &Object) -> Details {
    let step = async {
        let step = when(object.offers(VALUE).await, object.get(VALUE, "MinimumIncrement")).await;
        step?.ok().filter(|&step: &f64| step > 0.0)
    };
    let (controls, step, attributes) =
        join!(object.related(Relation::ControllerFor), step, object.attributes());
    let place = attributes.get("rowindex").or_else(|| attributes.get("posinset"));
    Details {
        controls: controls.into_iter().map(|other| Element::from(other).key()).collect(),
        step,
        position: place.and_then(|place| place.parse::<usize>().ok()?.checked_sub(1)),
        selected_cells: None,
    }
}

/// How many items a page says that a list has, if that is more than it has drawn. The inner `None`
/// stands for a number that the page does not know.
pub async fn claimed_items(list: &Object) -> Option<Option<usize>> {
    let (attributes, drawn) = join!(list.attributes(), list.child_count());
    let size = attributes.get("setsize").or_else(|| attributes.get("child-item-count"))?;
    let size = size.parse::<isize>().ok()?;
    if size < 0 {
        return Some(None);
    }
    // The items may lie in groups or in a wrapper, so the last one has to be missing too.
    let mut last = list.clone();
    while size.unsigned_abs() > drawn
        && let Some(index) = last.child_count().await.checked_sub(1)
    {
        let count = index + 1;
        last = last.child(index).await.ok()?;
        if let Some(size) = last.attributes().await.get("setsize") {
            return size.parse().ok().filter(|&size: &usize| size > count).map(Some);
        }
    }
    None
}
