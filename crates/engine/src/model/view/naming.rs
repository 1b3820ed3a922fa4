//! Names for controls that their app left without one.

use std::collections::{HashMap, HashSet};

use desktop::{Point, Rect, Role, States};

use super::Element;

/// How far a label may be from its field, in heights of the label.
const REACH_SIDEWAYS: i32 = 12;
const REACH_UPWARDS: i32 = 1;

/// The most pieces of inner text that make up a name.
const PIECES: usize = 4;

/// Gives each unnamed field the text of its label, and each unnamed button or item the text in it.
pub(super) fn lend_names(elements: &mut [Element]) {
    let by_key: HashMap<_, _> = elements.iter().map(|each| (&each.node.key, each)).collect();
    let texts: Vec<_> =
        elements.iter().filter(|each| is_text(each) && each.visible.is_some()).collect();
    let controls: Vec<_> =
        elements.iter().filter(|each| each.is_control()).filter_map(|each| each.visible).collect();
    let name_for = |position: usize, element: &Element| {
        let declared = element.node.labelled_by.as_ref().and_then(|key| by_key.get(key).copied());
        match declared.or_else(|| nearest_label(element, &texts, &controls)) {
            Some(label) => {
                Some((label.name.trim_end_matches([':', '：', ' ']).to_owned(), declared.is_none()))
            }
            None => Some((inner_text(element, &elements[position + 1..element.end])?, false)),
        }
    };
    let names: Vec<_> = (elements.iter().enumerate())
        .filter(|(_, element)| element.name.is_empty())
        .filter_map(|(position, element)| Some((position, name_for(position, element)?)))
        .collect();
    for (position, (name, is_guess)) in names {
        elements[position].name = name;
        elements[position].node.states.set(States::GUESSED_NAME, is_guess);
    }
}

/// Drops the descriptions that would only cost tokens: all but those of fields, and those that tell
/// namesakes apart.
pub(super) fn keep_telling_hints(elements: &mut [Element]) {
    if elements.iter().all(|each| each.node.hint.is_none() || each.is_field()) {
        return;
    }
    let mut hints: HashMap<_, HashSet<_>> = HashMap::new();
    for each in elements.iter() {
        hints
            .entry((each.node.role, each.name.clone()))
            .or_default()
            .insert(each.node.hint.clone());
    }
    for each in elements.iter_mut().filter(|each| !each.is_field() && !each.name.is_empty()) {
        if hints[&(each.node.role, each.name.clone())].len() < 2 {
            each.node.hint = None;
        }
    }
}

fn is_text(element: &Element) -> bool {
    element.node.role == Role::Text && !element.name.is_empty() && !element.is_in_sentence
}

/// The text just left of a field with no control between them, or else just over it.
fn nearest_label<'a>(
    field: &Element,
    texts: &[&'a Element],
    controls: &[Rect],
) -> Option<&'a Element> {
    let bounds = field
        .visible
        .filter(|area| field.is_field() && !area.is_empty())
        .map(|_| field.node.bounds)?;
    let nearest = |gap: &dyn Fn(Rect) -> Option<i32>| {
        let gaps = texts.iter().filter_map(|text| Some((gap(text.node.bounds)?, *text)));
        gaps.min_by_key(|(gap, _)| *gap).map(|(_, text)| text)
    };
    let within = |gap: i32, reach: i32, label: Rect| {
        (-2..=reach.saturating_mul(label.height())).contains(&gap).then_some(gap)
    };
    let on_the_left = |label: Rect| {
        let level = (bounds.top..bounds.bottom).contains(&label.centre().y);
        let gap = bounds.left.saturating_sub(label.right);
        let is_between = |other: &Rect| {
            (label.right..bounds.left).contains(&other.centre().x)
                && other.contains(Point::new(other.left, bounds.centre().y))
        };
        let is_beside =
            || level && !field.node.is(States::MULTILINE) && !controls.iter().any(is_between);
        within(gap, REACH_SIDEWAYS, label).filter(|_| is_beside())
    };
    let over = |label: Rect| {
        let aligned = label.left.abs_diff(bounds.left) <= label.height().unsigned_abs();
        within(bounds.top.saturating_sub(label.bottom), REACH_UPWARDS, label).filter(|_| aligned)
    };
    nearest(&on_the_left).or_else(|| nearest(&over))
}

fn inner_text(element: &Element, inside: &[Element]) -> Option<String> {
    let is_named_by_contents = element.is_item() && element.node.role != Role::Row
        || matches!(element.node.role, Role::Button | Role::CheckBox | Role::RadioButton);
    if !is_named_by_contents || !element.opens_popup() && inside.iter().any(Element::is_control) {
        return None;
    }
    let pieces = inside
        .iter()
        .filter(|inner| !inner.is_in_sentence)
        .map(|inner| inner.name.as_str())
        .filter(|name| !name.is_empty());
    let mut pieces: Vec<_> = pieces.take(PIECES).collect();
    pieces.dedup();
    (!pieces.is_empty()).then(|| pieces.join(" "))
}
