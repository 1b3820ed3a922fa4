//! Reads a tree level by level, so that a deadline or a budget cuts detail and not whole parts.

use std::collections::VecDeque;

use desktop::{Gap, Node, NodeIndex, NodeKey, Rect, Role, Scope, States, Tree};

use super::describe::{Describer, Outline};
use super::element::{Answer, Element, Fault};
use super::role;

/// The key of the node that gathers a window's buttons and its app's menu bar. macOS has no such
/// element, but the engine has to tell the system's frame from the window's content.
pub const TITLE_BAR: &str = "title bar";

pub struct Walk<'a, E> {
    pub describer: Describer<'a, E>,
    /// Sheets and popovers, which hang in their window's tree but are read as windows themselves.
    pub separate: &'a [E],
    pub menu_bar: Option<E>,
    pub node_limit: usize,
}

/// An element that is yet to be read.
struct Pending<E> {
    element: E,
    parent: NodeIndex,
    /// Where it has to lie to be drawn, if that matters and is known.
    clip: Option<Rect>,
}

impl<E: Element> Walk<'_, E> {
    pub fn from(&self, root: Outline<E>) -> Answer<Tree> {
        let clip = Some(root.bounds())
            .filter(|bounds| self.describer.scope == Scope::Visible && !bounds.is_empty());
        let (node, children) = self.describer.describe(root)?;
        let mut tree = Tree::new(node, self.node_limit);
        let under_root = |element, clip| Pending { element, parent: Tree::ROOT, clip };
        let mut queue: VecDeque<_> =
            children.into_iter().map(|child| under_root(child, clip)).collect();
        // A search would spend its time on hundreds of menu items, so they queue behind the content.
        queue.extend(self.menu_bar.clone().map(|bar| under_root(bar, None)));

        while let Some(pending) = queue.pop_front() {
            match self.visit(&mut tree, &pending) {
                Ok(children) => queue.extend(children),
                Err(Fault::Silent) => tree.mark(Gap::Deadline),
                Err(Fault::Forbidden) => return Err(Fault::Forbidden),
                // Elements come and go while a window is read.
                Err(_) => {}
            }
            if tree.gap() == Some(Gap::Deadline) || tree.room() == 0 && tree.gap().is_some() {
                break;
            }
        }
        Ok(tree)
    }

    fn visit(&self, tree: &mut Tree, pending: &Pending<E>) -> Answer<Vec<Pending<E>>> {
        let is_in_list = tree[pending.parent].role == Role::List;
        let outline = Outline::read(&pending.element, is_in_list, self.describer.deadline)?;
        if !self.takes_in(&outline, pending.clip) {
            return Ok(Vec::new());
        }
        let is_frame = self.menu_bar.as_ref() == Some(&outline.element)
            || role::window_button(outline.attributes.subrole()).is_some();
        let (node, children) = self.describer.describe(outline)?;
        let clip = match pending.clip {
            Some(clip) if node.is(States::CLIPS) => clip.intersection(node.bounds).or(Some(clip)),
            clip => clip,
        };
        let place = if is_frame { title_bar(tree) } else { Some(pending.parent) };
        let Some(parent) = place.and_then(|place| tree.push(place, node)) else {
            return Ok(Vec::new());
        };
        Ok(children.into_iter().map(|element| Pending { element, parent, clip }).collect())
    }

    fn takes_in(&self, outline: &Outline<E>, clip: Option<Rect>) -> bool {
        let bounds = outline.bounds();
        match outline.attributes.role() {
            // Its cells are those of the rows again.
            "AXColumn" => false,
            // An open menu is a window of its own, and a closed one is not drawn.
            "AXMenu" if !outline.attributes.is_in_page() => {
                self.describer.scope == Scope::Everything
            }
            _ if self.separate.contains(&outline.element) => false,
            // What has no size may still hold something that has.
            _ => bounds.is_empty() || clip.is_none_or(|clip| clip.touches(bounds)),
        }
    }
}

fn title_bar(tree: &mut Tree) -> Option<NodeIndex> {
    let key = NodeKey::new(TITLE_BAR);
    tree.find(&key).or_else(|| tree.push(Tree::ROOT, Node::new(key, Role::TitleBar)))
}
