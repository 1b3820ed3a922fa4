//! Which items of a list are selected.

use desktop::{Abilities, NodeKey, Result, Role, States};

use crate::CallContext;
use crate::locate::Found;
use crate::model::view::Element;

/// The list that the element is a selectable item of, if it is one.
pub(crate) fn list_of(found: &Found) -> Option<NodeKey> {
    let item = item_of(found)?;
    let mut around = found.lineage().skip_while(|over| over.node.key != item.node.key).skip(1);
    let parent = found.lineage().skip_while(|over| over.node.key != item.node.key).nth(1);
    around.find(|over| over.is_collection()).or(parent).map(|list| list.node.key.clone())
}

/// The selectable item that the element is, or is the text or icon of.
fn item_of(found: &Found) -> Option<&Element> {
    let is_selectable = |each: &&Element| {
        each.node.can(Abilities::SELECT)
            && each.is_item()
            && !matches!(each.node.role, Role::MenuItem | Role::TabItem)
    };
    found.lineage().take_while(|each| each.is_item() || !each.is_control()).find(is_selectable)
}

/// The selected items of one list, as far as they show, with one element for each row.
pub(crate) struct Selection(pub Vec<Found>);

impl Selection {
    pub fn read(context: &CallContext, item: &Found, list: &NodeKey) -> Result<Self> {
        let view = context.reader.visible(&item.window)?;
        let is_selected = |each: &&Element| each.node.is(States::SELECTED) && each.is_item();
        let mut selected: Vec<Found> = Vec::new();
        for element in view.descendants(list).iter().filter(is_selected) {
            let found = Found::in_view(&view, element);
            match selected.last_mut().filter(|last| is_same_entry(last, &found)) {
                Some(last) if last.element.name.is_empty() => *last = found,
                Some(_) => {}
                None => selected.push(found),
            }
        }
        Ok(Self(selected))
    }

    /// Whether `item` is selected. It is asked itself, since it may have scrolled away.
    pub fn holds(&self, context: &CallContext, item: &Found) -> bool {
        self.0.iter().any(|selected| is_same_entry(selected, item)) || is_selected(context, item)
    }
}

/// Whether the element's item is selected now.
pub(crate) fn is_selected(context: &CallContext, found: &Found) -> bool {
    let item = item_of(found).unwrap_or(&found.element);
    let now = context.reader.node(&item.id());
    now.is_ok_and(|now| {
        now.is(States::SELECTED) && (now.name.is_empty() || now.name == item.node.name)
    })
}

/// Whether the two are one item, or cells of a row that is selected as a whole.
pub(crate) fn is_same_entry(a: &Found, b: &Found) -> bool {
    let is_part_of = |part: &Found, whole: &Found| {
        part.element.node.key == whole.element.node.key
            || part.element.node.role != Role::TreeItem
                && part
                    .lineage()
                    .take_while(|over| !over.is_collection())
                    .any(|over| over.node.key == whole.element.node.key)
    };
    let is_same_row = a.element.row.is_some() && a.element.row == b.element.row;
    is_part_of(a, b) || is_part_of(b, a) || is_same_row
}
