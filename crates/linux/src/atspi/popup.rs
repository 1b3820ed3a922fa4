//! Which node of a window's tree a popup shows. Most menus and drop-down lists are no frames.

use desktop::{NodeIndex, Point, Rect, Role, Tree};

use super::alignment::size_likeness;
use super::fit::likeness;
use super::space::Space;
use super::vocabulary::Toolkit;
use super::walk::is_menu;
use crate::surface::Surface;

/// Popups whose likeness to a node differs by less are not told apart by it.
const ALIKE: f64 = 0.05;

/// Whether a GTK 4 popover at `area` fills a `popup`, which may have a margin over it.
pub fn fills(area: Rect, popup: Rect) -> bool {
    let margin = popup.height().saturating_sub(area.height());
    !area.is_empty() && area.width().abs_diff(popup.width()) <= 2 && (-2..=8).contains(&margin)
}

/// The node whose content fills a popup at `area`: one with the popup's own bounds, or else the
/// menu whose items lie there.
pub fn by_place(tree: &Tree, area: Rect, toolkit: Toolkit) -> Option<NodeIndex> {
    let inner = || tree.walk(Tree::ROOT).skip(1);
    if toolkit == Toolkit::Gtk4 {
        return inner().find(|&index| fills(tree[index].bounds, area));
    }
    let fills = inner().find(|&index| {
        likeness(tree[index].bounds, area) > 0.85 && !tree.children(index).is_empty()
    });
    let holds = inner()
        .filter(|&index| is_menu(tree[index].role) && likeness(span(tree, index), area) > 0.5);
    holds.last().or(fills).filter(|&index| tree[index].role != Role::Document)
}

/// The same on Wayland, where only sizes can be compared. `below` are the popups behind it, of which
/// one may be as large: menus open one over the other, from the outermost in.
pub fn by_size(
    tree: &Tree,
    popup: Surface,
    below: &[Surface],
    toolkit: Toolkit,
) -> Option<NodeIndex> {
    let inner = || tree.walk(Tree::ROOT).skip(1);
    let fit = |index: NodeIndex, popup: Surface| match toolkit {
        Toolkit::Gtk4 => {
            let area =
                popup.wayland.map(|it| Space::placing(Point::default(), Point::default(), it.unit));
            f64::from(fills(
                area.unwrap_or(Space::DESKTOP).to_desktop(tree[index].bounds),
                popup.whole,
            ))
        }
        _ => size_likeness(span(tree, index), popup),
    };
    let may_drop_down = |&index: &NodeIndex| {
        (toolkit == Toolkit::Gtk4 || is_menu(tree[index].role)) && !tree.children(index).is_empty()
    };
    let best = inner().filter(may_drop_down).map(|index| fit(index, popup)).fold(0.0, f64::max);
    let fits = |index: NodeIndex, popup| best > 0.5 && fit(index, popup) > best - ALIKE;
    // An item that only holds its menu, as in Qt, is as large as that.
    let is_wrapper =
        |index| matches!(tree.children(index), [only] if tree[*only].role == Role::Menu);
    let alike: Vec<_> =
        inner().filter(may_drop_down).filter(|&it| fits(it, popup) && !is_wrapper(it)).collect();
    let taken = below.iter().filter(|&&other| alike.len() > 1 && fits(alike[0], other)).count();
    alike.get(taken).copied()
}

/// Whether a node that [`by_place`] has found lies wholly in `popup`, as it does if its app has
/// heard where the compositor put that.
pub fn lies_in(tree: &Tree, index: NodeIndex, popup: Surface) -> bool {
    popup.whole.holds(span(tree, index)) || popup.whole.holds(tree[index].bounds)
}

/// The box around the children of a node.
fn span(tree: &Tree, index: NodeIndex) -> Rect {
    let items = tree.children(index).iter().map(|&item| tree[item].bounds);
    items.reduce(Rect::union).unwrap_or_default()
}
