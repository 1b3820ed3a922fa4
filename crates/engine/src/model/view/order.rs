//! Puts siblings in the order that a person reads them.

use desktop::{Node, NodeIndex, Rect, States};

/// Neighbours often overlap by their borders.
const OVERLAP: i32 = 3;

type Placed = (NodeIndex, Rect);

/// Sorts `siblings` from top to bottom and left to right, with those not drawn last. They stay as
/// they are when the place of one is unknown.
pub(super) fn sort<'a>(siblings: &mut Vec<NodeIndex>, node: &dyn Fn(NodeIndex) -> &'a Node) {
    let (hidden, drawn): (Vec<_>, Vec<_>) =
        siblings.iter().partition(|&&index| node(index).is(States::OFFSCREEN));
    let mut placed: Vec<Placed> = drawn.iter().map(|&index| (index, node(index).bounds)).collect();
    let is_scrolled_list = hidden.iter().any(|&index| node(index).role == node(siblings[0]).role);
    if is_scrolled_list || placed.iter().any(|(_, bounds)| bounds.is_empty()) {
        return;
    }
    cut(&mut placed);
    *siblings = placed.into_iter().map(|(index, _)| index).chain(hidden).collect();
}

/// Takes off the top band if a horizontal line can part the boxes, and else the left column, so
/// that a form beside a tall sidebar is still read by rows.
fn cut(mut boxes: &mut [Placed]) {
    while boxes.len() > 1 {
        let first =
            leading(boxes, |bounds| (bounds.top, bounds.bottom)).or_else(|| side_column(boxes));
        let Some(first) = first else {
            boxes.sort_by_key(|(_, bounds)| (bounds.top, bounds.left));
            return;
        };
        let (head, rest) = boxes.split_at_mut(first);
        cut(head);
        boxes = rest;
    }
}

/// Counts the boxes of the left column, unless they are only the first cells of a grid's rows.
fn side_column(boxes: &mut [Placed]) -> Option<usize> {
    let count = leading(boxes, |bounds| (bounds.left, bounds.right))?;
    let (column, rest) = boxes.split_at(count);
    let is_level = |a: Rect, b: Rect| a.top == b.top && a.bottom == b.bottom;
    let starts_a_row = |(_, cell): &Placed| rest.iter().any(|(_, other)| is_level(*cell, *other));
    (count == 1 || !column.iter().all(starts_a_row)).then_some(count)
}

/// Sorts along one axis, and counts the boxes before the first gap, if there is a gap.
fn leading(boxes: &mut [Placed], span: fn(Rect) -> (i32, i32)) -> Option<usize> {
    boxes.sort_by_key(|(_, bounds)| span(*bounds).0);
    let mut reached = span(boxes[0].1).1;
    (1..boxes.len()).find(|&next| {
        let (start, end) = span(boxes[next].1);
        let is_clear = start >= reached.saturating_sub(OVERLAP);
        reached = reached.max(end);
        is_clear
    })
}
