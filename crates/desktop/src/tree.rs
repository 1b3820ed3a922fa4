//! A window's elements, gathered under guards that hold for every back end.

use std::collections::HashMap;

use crate::{Node, NodeKey};

/// A place in one [`Tree`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct NodeIndex(usize);

/// Why a tree is not all that was asked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gap {
    /// The request's node limit was reached.
    Budget,
    /// The app stopped answering, or the deadline came.
    Deadline,
    /// A branch went deeper than [`Tree::DEPTH_LIMIT`].
    Depth,
    /// It is a browser, and its page did not appear when woken.
    DormantPage,
}

#[derive(Clone, Debug, PartialEq)]
struct Entry {
    node: Node,
    parent: Option<NodeIndex>,
    children: Vec<NodeIndex>,
    depth: usize,
}

/// Elements in the app's own order. It can be filled level by level or branch by branch, and it
/// refuses loops, endless depth and more nodes than its limit, so a walk that only descends into
/// what [`Tree::push`] accepted always ends.
#[derive(Clone, Debug, PartialEq)]
pub struct Tree {
    entries: Vec<Entry>,
    by_key: HashMap<NodeKey, NodeIndex>,
    node_limit: usize,
    gap: Option<Gap>,
}

impl Tree {
    /// The place of the first node.
    pub const ROOT: NodeIndex = NodeIndex(0);

    /// The most levels below the root.
    pub const DEPTH_LIMIT: usize = 200;

    /// A tree of `root` alone, with room for `node_limit` nodes.
    pub fn new(root: Node, node_limit: usize) -> Self {
        let by_key = HashMap::from([(root.key.clone(), Self::ROOT)]);
        let entries = vec![Entry { node: root, parent: None, children: Vec::new(), depth: 0 }];
        Self { entries, by_key, node_limit, gap: None }
    }

    /// Adds `node` as the last child of `parent`, unless it is here already or past a limit.
    pub fn push(&mut self, parent: NodeIndex, node: Node) -> Option<NodeIndex> {
        let depth = self.entries[parent.0].depth + 1;
        if self.by_key.contains_key(&node.key) {
            return None;
        }
        if self.room() == 0 || depth > Self::DEPTH_LIMIT {
            self.mark(if self.room() == 0 { Gap::Budget } else { Gap::Depth });
            return None;
        }
        let index = NodeIndex(self.entries.len());
        self.by_key.insert(node.key.clone(), index);
        self.entries[parent.0].children.push(index);
        self.entries.push(Entry { node, parent: Some(parent), children: Vec::new(), depth });
        Some(index)
    }

    /// How many more nodes it takes.
    pub fn room(&self) -> usize {
        self.node_limit.saturating_sub(self.entries.len())
    }

    /// Records that something is missing. The first reason stays.
    pub fn mark(&mut self, gap: Gap) {
        self.gap.get_or_insert(gap);
    }

    /// Why something is missing, if it is.
    pub fn gap(&self) -> Option<Gap> {
        self.gap
    }

    /// Where the element with `key` is.
    pub fn find(&self, key: &NodeKey) -> Option<NodeIndex> {
        self.by_key.get(key).copied()
    }

    /// The nodes directly under `index`.
    pub fn children(&self, index: NodeIndex) -> &[NodeIndex] {
        &self.entries[index.0].children
    }

    /// The node directly over `index`.
    pub fn parent(&self, index: NodeIndex) -> Option<NodeIndex> {
        self.entries[index.0].parent
    }

    /// The nodes over `index`, nearest first.
    pub fn ancestors(&self, index: NodeIndex) -> impl Iterator<Item = NodeIndex> {
        std::iter::successors(self.parent(index), |&index| self.parent(index))
    }

    /// `index` and all under it, in document order.
    pub fn walk(&self, index: NodeIndex) -> impl Iterator<Item = NodeIndex> {
        let mut pending = vec![index];
        std::iter::from_fn(move || {
            let index = pending.pop()?;
            pending.extend(self.children(index).iter().rev());
            Some(index)
        })
    }
}

impl std::ops::Index<NodeIndex> for Tree {
    type Output = Node;

    fn index(&self, index: NodeIndex) -> &Node {
        &self.entries[index.0].node
    }
}

/// For filling in details. The key has to stay as it is.
impl std::ops::IndexMut<NodeIndex> for Tree {
    fn index_mut(&mut self, index: NodeIndex) -> &mut Node {
        &mut self.entries[index.0].node
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Role;

    fn node(key: usize) -> Node {
        Node::new(NodeKey::new(key.to_string()), Role::Group)
    }

    #[test]
    fn a_loop_is_refused_and_is_no_gap() {
        let mut tree = Tree::new(node(0), 10);
        let child = tree.push(Tree::ROOT, node(1)).unwrap();
        assert_eq!(tree.push(child, node(0)), None);
        assert_eq!(tree.gap(), None);
    }

    #[test]
    fn an_endless_branch_stops_at_the_depth_limit() {
        let mut tree = Tree::new(node(0), usize::MAX);
        let mut tip = Tree::ROOT;
        while let Some(next) = tree.push(tip, node(tip.0 + 1)) {
            tip = next;
        }
        assert_eq!(tree.ancestors(tip).count(), Tree::DEPTH_LIMIT);
        assert_eq!(tree.gap(), Some(Gap::Depth));
    }

    #[test]
    fn only_a_refused_node_marks_the_budget() {
        let mut tree = Tree::new(node(0), 2);
        tree.push(Tree::ROOT, node(1));
        assert_eq!(tree.gap(), None);
        tree.push(Tree::ROOT, node(2));
        assert_eq!(tree.gap(), Some(Gap::Budget));
    }

    #[test]
    fn a_tree_filled_by_level_walks_in_document_order() {
        let mut tree = Tree::new(node(0), 10);
        let first = tree.push(Tree::ROOT, node(1)).unwrap();
        tree.push(Tree::ROOT, node(3));
        tree.push(first, node(2));
        let keys: Vec<_> = tree.walk(Tree::ROOT).map(|index| tree[index].key.as_str()).collect();
        assert_eq!(keys, ["0", "1", "2", "3"]);
    }
}
