//! Makes one line of a sentence that a page has cut into spans.

use desktop::Role;

use super::Element;
use crate::text::{LINE_TEXT_LIMIT, plain_name};

/// Gives the first span of each sentence all its words, those of its links included.
pub(super) fn join(elements: &mut [Element]) {
    for first in 0..elements.len() {
        let start = &elements[first];
        if !start.in_page || start.is_in_sentence || start.node.role != Role::Text {
            continue;
        }
        let (mut words, mut spans) = (start.node.name.clone(), vec![first]);
        let mut last = start;
        while let Some(next) = elements.get(last.end).filter(|next| continues(last, next)) {
            let gap = if has_gap(last, next) { " " } else { "" };
            if words.chars().count() + next.node.name.chars().count() >= LINE_TEXT_LIMIT {
                break;
            }
            words = format!("{words}{gap}{}", next.node.name);
            spans.push(last.end);
            last = next;
        }
        // A link after the last words is no part of them, and has a line of its own anyway.
        while let Some(link) = spans.pop_if(|at| elements[*at].node.role == Role::Link) {
            words.truncate(words.len() - elements[link].node.name.len());
        }
        if let [first, rest @ ..] = &spans[..]
            && !rest.is_empty()
        {
            elements[*first].name = plain_name(&words, true);
            for &span in rest {
                let end = elements[span].end;
                elements[span..end].iter_mut().for_each(|part| part.is_in_sentence = true);
            }
        }
    }
}

/// Whether `next` goes on from where `last` stops.
fn continues(last: &Element, next: &Element) -> bool {
    let (before, after) = (&last.node.name, &next.node.name);
    let is_span = matches!(next.node.role, Role::Text | Role::Link) && next.parent == last.parent;
    let (a, b) = (last.node.bounds, next.node.bounds);
    if !is_span || after.is_empty() || before.contains('\n') || after.contains('\n') {
        return false;
    }
    let is_spaced =
        before.ends_with(' ') || after.starts_with([' ', '.', ',', ';', ':', '!', '?', ')']);
    if a.is_empty() || b.is_empty() {
        return is_spaced;
    }
    let shares_a_line = b.top < a.bottom - 2 && a.top < b.bottom - 2;
    let reach = f64::from(a.height().min(b.height()));
    last.visible.is_some() == next.visible.is_some()
        && (is_spaced || shares_a_line && a.distance_to(b) <= reach)
}

/// Firefox's spans come without the spaces between them.
fn has_gap(last: &Element, next: &Element) -> bool {
    let is_trimmed = !last.node.name.ends_with(char::is_whitespace)
        && next.node.name.starts_with(|first: char| first.is_alphanumeric() || first == '(');
    let (a, b) = (last.node.bounds, next.node.bounds);
    is_trimmed && !(-1..=1).contains(&b.left.saturating_sub(a.right))
}
