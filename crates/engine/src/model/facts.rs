//! A reading of a window as a set of small facts, each in a slot that outlasts its value.
//!
//! Pages replace a text node to change its words, and a log grows by new rows, so an element's key
//! cannot say that "this is the thing that changed a moment ago". A slot can.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};

use desktop::{NodeKey, Role, Sort, Window};

use super::change::REPORTED_STATES;
use super::view::{Element, View};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Slot {
    /// The window's caption.
    Title,
    /// What an element says.
    State(NodeKey),
    /// The words in a page that have this parent and this shape.
    Words(NodeKey, u64),
    /// Which children an element shows.
    Children(NodeKey),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Fact {
    flags: u64,
    text: u64,
    /// The text without its numbers.
    shape: u64,
    pub is_field: bool,
    /// Whether it holds a time, such as 12:30.
    pub is_time: bool,
}

/// How a fact changed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Shift {
    /// In being checked, selected, open, enabled or scrolled.
    Flags,
    /// In nothing but its numbers, as a clock or a counter does.
    Numbers,
    Content,
}

impl Fact {
    fn of_text(text: &str) -> Self {
        let is_time = |it: &[u8]| matches!(it, [b'0'..=b'9', b':', b'0'..=b'9', b'0'..=b'9']);
        let is_time = text.as_bytes().windows(4).any(is_time);
        Self { text: hash(text), shape: shape(text), is_time, ..Self::default() }
    }

    fn of(element: &Element) -> Self {
        let node = &element.node;
        let states = (node.states & REPORTED_STATES).bits();
        let scroll = [node.scroll.vertical, node.scroll.horizontal].map(|at| at.map(f32::to_bits));
        let (toggle, expansion) =
            (node.toggle.map(|it| it as u8), node.expansion.map(|it| it as u8));
        let value = Self::of_text(node.value.as_deref().unwrap_or_default());
        Self {
            flags: hash((
                states,
                toggle,
                expansion,
                scroll,
                element.comparable_row_count(),
                node.sort.map(Sort::name),
            )),
            is_field: element.is_field(),
            ..Self::of_text(&element.name).and(value)
        }
    }

    fn and(self, other: Self) -> Self {
        Self {
            flags: hash((self.flags, other.flags)),
            text: hash((self.text, other.text)),
            shape: hash((self.shape, other.shape)),
            is_field: self.is_field || other.is_field,
            is_time: self.is_time || other.is_time,
        }
    }

    pub fn shift_to(self, now: Self) -> Option<Shift> {
        if self.flags != now.flags {
            Some(Shift::Flags)
        } else if self.shape != now.shape {
            Some(Shift::Content)
        } else {
            (self.text != now.text).then_some(Shift::Numbers)
        }
    }
}

pub(crate) type Facts = HashMap<Slot, Fact>;

/// The facts of `window`, and of what it shows if that was read.
pub(crate) fn facts(window: &Window, view: Option<&View>) -> Facts {
    let mut facts = Facts::from([(Slot::Title, Fact::of_text(&window.title))]);
    let Some(view) = view else { return facts };
    for (position, element) in view.elements.iter().enumerate().filter(|(_, it)| !it.is_optional())
    {
        if element.node.role != Role::Text {
            facts.insert(Slot::Children(element.node.key.clone()), Fact::default());
        }
        let (Some(parent), Some(_)) = (view.ancestors(position).next(), element.visible) else {
            continue;
        };
        let (slot, fact) = (own_slot(view, position), Fact::of(element));
        let siblings = facts.entry(Slot::Children(parent.node.key.clone())).or_default();
        siblings.text = hash((siblings.text, &slot));
        siblings.shape = hash((siblings.shape, element.node.role));
        facts.entry(slot).and_modify(|twin| *twin = twin.and(fact)).or_insert(fact);
    }
    facts
}

/// The slots that hold the element at `position`: its own, then its place in each ancestor.
pub(crate) fn slots(view: &View, position: usize) -> impl Iterator<Item = Slot> {
    let around = view.ancestors(position).map(|over| Slot::Children(over.node.key.clone()));
    [own_slot(view, position)].into_iter().chain(around)
}

fn own_slot(view: &View, position: usize) -> Slot {
    let element = &view.elements[position];
    match view.ancestors(position).next() {
        Some(parent) if element.in_page && element.node.role == Role::Text => {
            Slot::Words(parent.node.key.clone(), shape(&element.name))
        }
        _ => Slot::State(element.node.key.clone()),
    }
}

fn shape(text: &str) -> u64 {
    let mut hasher = DefaultHasher::new();
    let is_kept = |c: &char| !c.is_numeric() && !matches!(c, '.' | ',' | '-');
    text.chars().filter(is_kept).for_each(|c| c.hash(&mut hasher));
    hasher.finish()
}

fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}
