//! The data that a row shows, by which its controls are told from those of other rows.
//!
//! A list that draws only some rows reuses their elements, so the third "Delete" button keeps its
//! key and its name while it comes to mean another invoice.

use std::collections::HashMap;
use std::sync::Arc;

use desktop::{NodeKey, Role, States};

use super::{Element, View};

/// The most texts kept of one row.
const TEXT_LIMIT: usize = 16;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Row {
    /// The element that holds the row's cells.
    pub holder: NodeKey,
    texts: Vec<String>,
}

impl Row {
    pub fn texts(&self) -> impl Iterator<Item = &str> {
        self.texts.iter().map(String::as_str)
    }

    /// Whether both could be readings of one row, of which either may lack what was out of view.
    pub fn agrees_with(&self, other: &Self) -> bool {
        let is_within = |part: &Self, whole: &Self| {
            part.texts.is_empty() == whole.texts.is_empty()
                && part.texts.iter().all(|text| whole.texts.contains(text))
        };
        is_within(self, other) || is_within(other, self)
    }

    /// Whether `name` is made of several of its texts.
    pub fn is_spelled_out_in(&self, name: &str) -> bool {
        self.texts.iter().filter(|text| name.contains(*text)).count() > 1
    }

    /// Whether `other` could be this row after one of its fields was edited.
    pub fn starts_like(&self, other: &Self) -> bool {
        self.holder == other.holder && self.texts.first() == other.texts.first()
    }
}

/// Whether two readings of an element leave it in one row, as far as both tell.
pub(crate) fn is_same_row(a: Option<&Arc<Row>>, b: Option<&Arc<Row>>) -> bool {
    a.zip(b).is_none_or(|(a, b)| a.agrees_with(b))
}

impl View {
    /// Gives each element that is part of a row that row's data.
    pub(super) fn note_rows(&mut self) {
        let mut rows = HashMap::new();
        for (position, holder) in self.row_holders().into_iter().enumerate() {
            let row = match holder {
                Some(holder) => Some(Arc::clone(rows.entry(holder).or_insert_with(|| {
                    self.row(holder, &mut (holder..self.elements[holder].end))
                }))),
                None => self.row_of_cells(position),
            };
            self.elements[position].row = row;
        }
    }

    /// For each element, the nearest row around it. Where the app marks no rows, a control with
    /// namesakes is in the largest part of the tree that holds none of them.
    fn row_holders(&self) -> Vec<Option<usize>> {
        let mut holders: Vec<Option<usize>> = Vec::new();
        let mut namesakes: HashMap<_, Vec<usize>> = HashMap::new();
        for (position, element) in self.elements.iter().enumerate() {
            let around = element.parent.and_then(|parent| holders[parent]);
            holders.push(if element.is_row() { Some(position) } else { around });
            let is_in_cell = element.parent.is_some_and(|it| self.elements[it].is_cell());
            let is_cells_part = is_in_cell && element.is_cell();
            if element.is_control() && !is_cells_part && holders[position].is_none() {
                namesakes.entry((element.node.role, &element.name)).or_default().push(position);
            }
        }
        for positions in namesakes.values().filter(|positions| positions.len() > 1) {
            for (index, &position) in positions.iter().enumerate() {
                let neighbours =
                    &positions[index.saturating_sub(1)..positions.len().min(index + 2)];
                let holds_only_it = |&over: &usize| {
                    neighbours.iter().all(|at| *at == position || !self.inside(over).contains(at))
                };
                let parent = |&at: &usize| self.elements[at].parent;
                let ancestors = std::iter::successors(parent(&position), parent);
                let holder = ancestors.take_while(holds_only_it).last();
                holders[position] = holder.filter(|&holder| self.has_like_neighbour(holder));
            }
        }
        holders
    }

    /// Rows come in runs of one make, unlike the parts of a window.
    fn has_like_neighbour(&self, position: usize) -> bool {
        let element = &self.elements[position];
        let is_sibling = |other: &&Element| other.parent == element.parent;
        let is_alike = |other: &Element| other.node.role == element.node.role;
        self.elements.get(element.end).filter(is_sibling).is_some_and(is_alike)
            || self.elements[..position].iter().rfind(is_sibling).is_some_and(is_alike)
    }

    /// Some toolkits put cells straight into their table, so a row is the cells at one height. A
    /// sheet's cells are named by their address, and need no row.
    fn row_of_cells(&self, position: usize) -> Option<Arc<Row>> {
        let cell = &self.elements[position];
        let table =
            cell.parent.filter(|_| cell.node.role == Role::Cell && cell.visible.is_some())?;
        // GTK makes a cell of an icon and a name, each a cell too.
        if self.elements[table].node.role == Role::Cell {
            return self.elements[table].row.clone();
        }
        if self.elements[table].node.is(States::VIRTUAL_ITEMS) {
            return None;
        }
        let is_level = |at: &usize| {
            let bounds = self.elements[*at].node.bounds;
            (bounds.top..bounds.bottom).contains(&cell.node.bounds.centre().y)
        };
        let inside = self.inside(table);
        let first = (inside.start..position).rev().take_while(is_level).last().unwrap_or(position);
        Some(self.row(table, &mut (first..inside.end).take_while(is_level)))
    }

    fn row(&self, holder: usize, members: &mut dyn Iterator<Item = usize>) -> Arc<Row> {
        let (mut texts, mut resume_at) = (Vec::new(), 0);
        for position in members {
            let element = &self.elements[position];
            if position < resume_at || texts.len() == TEXT_LIMIT {
                continue;
            }
            if is_operated(element) || element.is_row() && position != holder {
                resume_at = element.end;
            } else if (element.is_leaf || element.node.role == Role::TreeItem)
                && !element.name.is_empty()
            {
                texts.push(element.name.clone());
            }
        }
        Arc::new(Row { holder: self.elements[holder].node.key.clone(), texts })
    }
}

/// What these say is the state of a control, and not the row's data.
fn is_operated(element: &Element) -> bool {
    element.is_field()
        || matches!(element.node.role, Role::Button | Role::Image | Role::ProgressBar)
}
