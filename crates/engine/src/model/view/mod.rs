//! A window as the model sees it: its tree in reading order, named, clipped and filtered.

mod element;
mod naming;
mod order;
mod row;
mod sentence;
mod widgets;

use std::ops::Range;

use desktop::{Gap, NodeIndex, NodeKey, Point, Rect, Role, States, Tree, Window};

pub(crate) use element::{Element, Prominence};
pub(crate) use row::{Row, is_same_row};

/// Stands for "not clipped".
const EVERYWHERE: Rect = Rect::new(i32::MIN / 4, i32::MIN / 4, i32::MAX / 4, i32::MAX / 4);

/// One reading of one window.
#[derive(Clone, Debug)]
pub(crate) struct View {
    pub window: Window,
    /// Every node, parents before their children. The first is the root.
    pub elements: Vec<Element>,
    pub gap: Option<Gap>,
}

impl View {
    /// What lies outside `desktop`, if its bounds are known, does not count as showing.
    pub fn new(window: &Window, tree: &Tree, desktop: Option<Rect>) -> Self {
        let mut view = Self { window: window.clone(), elements: Vec::new(), gap: tree.gap() };
        let clip = window.bounds.intersection(desktop.unwrap_or(EVERYWHERE));
        let clip = window.state.is_shown().then(|| clip.unwrap_or_default());
        view.add(tree, Tree::ROOT, None, clip);
        sentence::join(&mut view.elements);
        naming::lend_names(&mut view.elements);
        naming::keep_telling_hints(&mut view.elements);
        view.note_widget_values();
        view.rank();
        view.note_rows();
        view
    }

    fn add(&mut self, tree: &Tree, index: NodeIndex, parent: Option<usize>, clip: Option<Rect>) {
        let (node, position) = (&tree[index], self.elements.len());
        let clip = clip.map(|clip| if node.is(States::DETACHED) { EVERYWHERE } else { clip });
        let mut element = Element::new(&self.window, node.clone(), clip);
        (element.parent, element.is_leaf) = (parent, tree.children(index).is_empty());
        element.in_page |= parent.is_some_and(|parent| self.elements[parent].in_page);
        let inner_clip = match node.role {
            // Their children drop down, over the window's edge if need be.
            Role::Menu | Role::MenuItem | Role::ComboBox => clip.map(|_| EVERYWHERE),
            _ if node.is(States::CLIPS) && !node.bounds.is_empty() => element.visible,
            _ => clip,
        };
        let mut children = tree.children(index).to_vec();
        // A page's own order is its reading order. A toolkit's is often the order of creation.
        if !element.in_page {
            order::sort(&mut children, &|child| &tree[child]);
        }
        self.elements.push(element);
        // Many trees keep their items side by side, and tell only the level of each.
        let mut branches: Vec<(u16, usize)> = Vec::new();
        for child in children {
            let level = tree[child].level;
            branches.retain(|&(outer, _)| level.is_some_and(|level| outer < level));
            let (parent, at) =
                (branches.last().map_or(position, |&(_, at)| at), self.elements.len());
            self.add(tree, child, Some(parent), inner_clip);
            branches.iter().for_each(|&(_, at)| self.elements[at].end = self.elements.len());
            branches.extend(level.map(|level| (level, at)));
        }
        self.elements[position].end = self.elements.len();
    }

    /// Decides what each element's line is, once all have their names.
    fn rank(&mut self) {
        for position in 0..self.elements.len() {
            let mut over = self.ancestors(position);
            let shown_parent = over.find(|element| element.prominence != Prominence::Hidden);
            let prominence = self.elements[position].prominence_under(shown_parent);
            drop(over);
            self.elements[position].prominence = prominence;
        }
        for position in (0..self.elements.len()).rev() {
            let (element, inside) =
                (&self.elements[position], &self.elements[self.inside(position)]);
            if element.only_wraps(inside) {
                self.elements[position].prominence = Prominence::Hidden;
            } else if element.is_nameless_button(inside)
                && !self.ancestors(position).any(Element::is_pressed_as_a_whole)
            {
                self.elements[position].prominence = Prominence::Control;
            }
        }
    }

    /// The elements over the one at `position`, nearest first.
    pub fn ancestors(&self, position: usize) -> impl Iterator<Item = &Element> {
        let parent = |element: &Element| element.parent.map(|parent| &self.elements[parent]);
        std::iter::successors(parent(&self.elements[position]), move |element| parent(element))
    }

    /// The positions of all that is inside the element at `position`.
    pub fn inside(&self, position: usize) -> Range<usize> {
        position + 1..self.elements[position].end
    }

    pub fn position(&self, key: &NodeKey) -> Option<usize> {
        self.elements.iter().position(|element| element.node.key == *key)
    }

    pub fn get(&self, key: &NodeKey) -> Option<&Element> {
        self.position(key).map(|position| &self.elements[position])
    }

    /// Whether the element `inner` is `outer`, or lies inside it.
    pub fn is_within(&self, inner: &NodeKey, outer: &NodeKey) -> bool {
        let positions = self.position(inner).zip(self.position(outer));
        positions.is_some_and(|(inner, outer)| (outer..self.elements[outer].end).contains(&inner))
    }

    /// The element `key` and those over it, nearest first.
    pub fn lineage(&self, key: &NodeKey) -> impl Iterator<Item = &Element> {
        let position = self.position(key).into_iter();
        position.flat_map(|at| [&self.elements[at]].into_iter().chain(self.ancestors(at)))
    }

    /// How many levels over the element `from` the first one is that holds `other` too.
    pub fn levels_to_share(&self, from: &NodeKey, other: &NodeKey) -> usize {
        let around_other: Vec<_> = self.lineage(other).map(|over| &over.node.key).collect();
        self.lineage(from).take_while(|over| !around_other.contains(&&over.node.key)).count()
    }

    /// All that is inside the element `key`.
    pub fn descendants(&self, key: &NodeKey) -> &[Element] {
        self.position(key).map_or(&[], |position| &self.elements[self.inside(position)])
    }

    /// What is inside the element `key`, less the items nested in it and what they hold.
    pub fn own_parts(&self, key: &NodeKey) -> impl Iterator<Item = &Element> {
        self.position(key).into_iter().flat_map(|position| self.parts_of(position))
    }

    /// [`Self::own_parts`] of the element at `position`.
    pub fn parts_of(&self, position: usize) -> impl Iterator<Item = &Element> {
        let (role, mut rest) = (self.elements[position].node.role, self.inside(position));
        std::iter::from_fn(move || {
            loop {
                let inner = &self.elements[rest.next()?];
                if inner.node.role != role || !inner.is_item() {
                    return Some(inner);
                }
                rest.start = inner.end;
            }
        })
    }

    /// The innermost element with the keyboard focus.
    pub fn focused(&self) -> Option<&Element> {
        let focused = || self.elements.iter().filter(|element| element.node.is(States::FOCUSED));
        focused().rfind(|element| element.is_field()).or_else(|| focused().next_back())
    }

    /// The innermost control at `point`.
    pub fn control_at(&self, point: Point) -> Option<&Element> {
        let holds_point =
            |element: &Element| element.visible.is_some_and(|area| area.contains(point));
        self.elements.iter().rfind(|element| element.is_control() && holds_point(element))
    }

    pub fn has_page(&self) -> bool {
        self.elements.iter().any(|element| element.in_page)
    }

    pub fn is_loading(&self) -> bool {
        self.elements.iter().any(|element| element.node.is(States::LOADING))
    }

    /// Whether the app stopped answering part of the way through.
    pub fn is_interrupted(&self) -> bool {
        self.gap == Some(Gap::Deadline)
    }

    /// Whether there is nothing but the frame that the system draws.
    pub fn is_bare(&self) -> bool {
        !(1..self.elements.len()).any(|position| {
            self.elements[position].prominence >= Prominence::Content
                && !self.ancestors(position).any(|over| over.node.role == Role::TitleBar)
        })
    }

    /// The largest pane or canvas with nothing in it, if that is a quarter of the window or more.
    pub fn undescribed_area(&self) -> Option<Rect> {
        let is_surface = |element: &&Element| match element.node.role {
            Role::Custom => true,
            Role::Pane => !element.in_page,
            role => role == Role::Group && !element.in_page && element.node.is(States::FOCUSABLE),
        };
        let is_blank = |area: &Rect| {
            let content = self
                .elements
                .iter()
                .filter(|each| each.prominence >= Prominence::Content && !is_surface(each));
            !content.filter_map(|each| each.visible).any(|shown| {
                area.contains(shown.centre())
                    || shown.area() / 2 <= area.area() && shown.contains(area.centre())
            })
        };
        let surfaces =
            self.elements.iter().skip(1).filter(is_surface).filter_map(|element| element.visible);
        let large = surfaces
            .filter(|area| !area.is_empty() && area.area() >= self.window.bounds.area() / 4);
        large.filter(is_blank).max_by_key(|area| area.area())
    }

    /// The elements that get a line and pass `wanted`, each with its level of indentation. A
    /// heading is listed only when something under it is.
    pub fn outline(&self, wanted: impl Fn(&Element) -> bool) -> Vec<(usize, &Element)> {
        let count = self.elements.len();
        let (mut listed, mut has_content) = (vec![false; count], vec![false; count]);
        for (position, element) in self.elements.iter().enumerate().rev() {
            listed[position] = match element.prominence {
                Prominence::Hidden => false,
                Prominence::Heading => has_content[position],
                Prominence::Content | Prominence::Control => wanted(element),
            };
            if let Some(parent) = element.parent {
                // A group's caption has no line of its own, so the heading has to stand for it.
                let is_caption = element.node.role == Role::Text
                    && element.name == self.elements[parent].name
                    && !element.name.is_empty()
                    && wanted(element);
                has_content[parent] |= listed[position] || has_content[position] || is_caption;
            }
        }
        let mut depths = vec![0; count];
        for (position, element) in self.elements.iter().enumerate() {
            if let Some(parent) = element.parent {
                depths[position] = depths[parent] + usize::from(listed[parent]);
            }
        }
        (0..count).filter(|&at| listed[at]).map(|at| (depths[at], &self.elements[at])).collect()
    }

    /// The outline of all that is on screen.
    pub fn on_screen(&self) -> Vec<(usize, &Element)> {
        self.outline(|element| element.visible.is_some())
    }
}
