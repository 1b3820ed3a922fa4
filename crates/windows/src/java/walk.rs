//! A component's children. Each costs several calls, so a long list gives only those that show.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::Range;
use std::sync::Arc;

use desktop::{Expansion, Node, NodeKey, Point, Rect, Result, Role, Scope, States};

use super::context::{Context, Info};
use super::{Component, describe};
use crate::accessibility::{Call, Found};

/// The most children of one component in a search.
const CHILD_LIMIT: usize = 5_000;

pub fn children(parent: &Component, call: &Call) -> Result<Vec<Found>> {
    let info = parent.context.info(call)?;
    let clip = if info.role == "viewport" { Some(info.bounds) } else { parent.clip };
    let mut family = Family { parent, clip, call, seen: HashMap::new() };
    let wanted = match (parent.role, clip, call.scope) {
        (Role::Table, _, Scope::Visible) => {
            let shown = info.bounds.intersection(clip.unwrap_or(info.bounds));
            return shown.map_or(Ok(Vec::new()), |shown| family.cells_in(shown));
        }
        (Role::List, Some(clip), Scope::Visible) => {
            rows_in_view(info.child_count, info.bounds, clip)
        }
        _ => 0..info.child_count.min(CHILD_LIMIT),
    };
    let mut children = call.gather(wanted.map(|index| {
        let context = parent.context.child(index, call)?;
        let mut info = context.info(call)?;
        info.index = index;
        family.adopt(context, &info)
    }))?;
    // An open list is in the window's top layer too, and the arrow beside it says nothing new.
    if parent.role == Role::ComboBox {
        children.retain(|it| {
            it.node.role == Role::Edit
                || it.node.role == Role::Menu && call.scope == Scope::Everything
        });
    }
    Ok(children)
}

struct Family<'a> {
    parent: &'a Component,
    clip: Option<Rect>,
    call: &'a Call<'a>,
    /// How many children there have been of each likeness.
    seen: HashMap<u64, usize>,
}

impl Family<'_> {
    fn adopt(&mut self, context: Context, info: &Info) -> Result<Found> {
        let (parent, role) = (self.parent, describe::role(info, self.parent.role));
        let is_item = describe::is_item(role);
        // Java gives a new reference each time, so a key is a place among like siblings.
        let mut likeness = DefaultHasher::new();
        let name = (is_item || role == Role::MenuItem).then_some(&info.name);
        (&parent.key, role, name, (role == Role::Cell).then_some(info.index)).hash(&mut likeness);
        let earlier =
            self.seen.entry(likeness.finish()).and_modify(|count| *count += 1).or_default();
        let key = NodeKey::new(format!("j{:x}.{earlier}", likeness.finish()));

        let selector = match (parent.role, &parent.selector) {
            // The list of a drop-down only highlights, and the drop-down itself chooses.
            (Role::List | Role::Menu | Role::Group, Some((combo, _))) => Some(combo),
            _ if is_item || parent.role == Role::ComboBox && role == Role::Menu => {
                Some(&parent.context)
            }
            _ => None,
        };
        let child = Component {
            context: Arc::new(context),
            key,
            role,
            placement: parent.placement,
            clip: self.clip,
            selector: selector.map(|it| (Arc::clone(it), info.index)),
            item_name: is_item.then(|| info.name.clone()),
        };
        let node = child.node(info, self.call)?;
        let has_parts = info.child_count > 0 && is_container(&node, self.call.scope);
        Ok(if has_parts { Found::branch(node, child) } else { Found::leaf(node, child) })
    }

    /// A table's children are its one renderer, which has no place. What is at a point is a real cell.
    fn cells_in(&mut self, area: Rect) -> Result<Vec<Found>> {
        /// Past the line between two cells.
        const GAP: i32 = 2;
        let (mut cells, mut at) = (Vec::new(), Point::new(area.left + GAP, area.top + GAP));
        while area.contains(at) && self.call.check_time().is_ok() {
            let Some(cell) = self.parent.context.at(at, self.call)? else { break };
            let info = cell.info(self.call)?;
            if info.role == "table" || info.bounds.is_empty() {
                break;
            }
            cells.push(self.adopt(cell, &info)?);
            at = match Point::new(info.bounds.right.max(at.x) + GAP, at.y) {
                next if area.contains(next) => next,
                _ => Point::new(area.left + GAP, info.bounds.bottom.max(at.y) + GAP),
            };
        }
        Ok(cells)
    }
}

fn is_container(node: &Node, scope: Scope) -> bool {
    match node.role {
        Role::Cell | Role::Edit | Role::ListItem | Role::ScrollBar | Role::Slider => false,
        // An open menu is in the window's top layer too.
        Role::MenuItem => scope == Scope::Everything,
        Role::TreeItem => node.expansion == Some(Expansion::Expanded),
        _ => scope == Scope::Everything || !node.is(States::OFFSCREEN),
    }
}

/// Those of `count` rows that may show in `clip`, were they all of one height.
fn rows_in_view(count: usize, list: Rect, clip: Rect) -> Range<usize> {
    const SPARE: usize = 2;
    let row_at = |y: i32| {
        (f64::from(y - list.top) / f64::from(list.height().max(1)) * count as f64) as usize
    };
    row_at(clip.top).saturating_sub(SPARE).min(count)
        ..row_at(clip.bottom).saturating_add(SPARE).min(count)
}
