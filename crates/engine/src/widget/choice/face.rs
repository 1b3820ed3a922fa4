//! What a drop-down shows of its choice.

use desktop::{Abilities, NodeKey, Role, Scope, States};

use crate::CallContext;
use crate::locate::Found;
use crate::model::view::{Element, View};
use crate::text::{has_words, loose};

/// A box around a field that is taller than this many of it holds more than the field's choices.
const TALLEST_BOX: i32 = 6;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Face {
    /// The text of a field, which may be typed and not chosen.
    pub typed: Option<String>,
    /// Its value, or the words and chips that a page draws in its box.
    pub choices: Vec<String>,
}

impl Face {
    pub fn of(context: &CallContext, found: &Found) -> Self {
        let element = &found.element;
        let value = element.node.value.clone().filter(|value| !value.is_empty());
        let (typed, value) =
            if element.node.is(States::EDITABLE) { (value, None) } else { (None, value) };
        let typed =
            typed.or_else(|| found.descendants().find(|part| part.is_field())?.node.value.clone());
        let words = found
            .view
            .iter()
            .flat_map(|view| words_in_box(view, element, &boxes(context, view, element)));
        let name =
            (element.node.role != Role::ComboBox || !element.in_page).then(|| element.name.clone());
        let mut choices: Vec<_> =
            value.into_iter().chain(words).chain(name).filter(|it| !it.is_empty()).collect();
        choices.dedup();
        Self { typed, choices }
    }

    /// Whether `name` is chosen, beyond doubt.
    pub fn holds(&self, name: &str) -> bool {
        self.choices.iter().any(|choice| loose(choice) == loose(name))
    }

    /// Whether it shows `name`, and not just as a part of one of the `other` options.
    pub fn shows(&self, name: &str, others: &[String]) -> bool {
        let is_longer = |other: &&String| loose(other) != loose(name) && has_words(other, name);
        self.texts().any(|text| {
            let rest = others
                .iter()
                .filter(is_longer)
                .fold(loose(text), |text, other| text.replacen(&loose(other), "", 1));
            has_words(&rest, name)
        })
    }

    pub fn texts(&self) -> impl Iterator<Item = &String> {
        self.typed.iter().chain(&self.choices)
    }
}

/// The keys of `control` and what is around it. A page may keep a field out of sight, in a box that shows.
fn boxes(context: &CallContext, view: &View, control: &Element) -> Vec<NodeKey> {
    let keys =
        |view: &View| view.lineage(&control.node.key).map(|over| over.node.key.clone()).collect();
    let is_hidden =
        control.in_page && control.visible.is_none() && view.get(&control.node.key).is_none();
    let whole = is_hidden
        .then(|| context.reader.part(&view.window, None, Scope::Everything).ok())
        .flatten();
    keys(whole.as_deref().unwrap_or(view))
}

/// The words inside `control`, or beside it in the smallest of `boxes` that holds any.
fn words_in_box(view: &View, control: &Element, boxes: &[NodeKey]) -> Vec<String> {
    let tallest = control.node.bounds.height().max(24) * TALLEST_BOX;
    let is_box = |holder: &&Element| {
        let has_other_field = view
            .descendants(&holder.node.key)
            .iter()
            .any(|it| it.is_field() && it.node.key != control.node.key);
        holder.node.key == control.node.key
            || control.in_page
                && control.node.role == Role::ComboBox
                && holder.node.role != Role::Document
                && !has_other_field
                && holder.node.bounds.height() <= tallest
    };
    let words = |holder: &Element| -> Vec<_> {
        let parts = [holder].into_iter().chain(view.descendants(&holder.node.key));
        let is_words = |part: &&Element| {
            matches!(part.node.role, Role::Text | Role::Button | Role::ListItem | Role::Cell)
                && !part.name.is_empty()
                && part.node.key != control.node.key
                && part.visible.is_some_and(|area| holder.node.bounds.contains(area.centre()))
                && !part.node.can(Abilities::SELECT)
        };
        parts.filter(is_words).map(|part| part.name.clone()).collect()
    };
    let mut found = boxes
        .iter()
        .filter_map(|key| view.get(key))
        .take_while(is_box)
        .map(words)
        .find(|words| !words.is_empty())
        .unwrap_or_default();
    found.retain(|words| *words != control.name && Some(words) != control.node.hint.as_ref());
    found
}
