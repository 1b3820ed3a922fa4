//! The values of widgets that show them only in their parts.

use desktop::Role;

use super::{Element, View};
use crate::model::date::Segments;

impl View {
    pub(super) fn note_widget_values(&mut self) {
        for position in (0..self.elements.len()).rev() {
            let element = &self.elements[position];
            if element.node.role == Role::ComboBox
                && element.node.value.as_ref().is_none_or(String::is_empty)
            {
                let shown = self.shown_choice(position).map(|text| text.name.clone());
                let value = &mut self.elements[position].node.value;
                *value = shown.or(value.take());
            } else if let Some(segments) = self.segments_at(position) {
                let value = segments.read().map(|moment| moment.to_string());
                let inside = self.inside(position);
                self.elements[inside]
                    .iter_mut()
                    .filter(|inner| inner.is_date)
                    .for_each(|inner| (inner.is_date, inner.node.value) = (false, None));
                let element = &mut self.elements[position];
                (element.is_date, element.node.value) = (true, value);
            }
        }
    }

    /// The words inside a drop-down, or those that a page draws under an empty field.
    fn shown_choice(&self, position: usize) -> Option<&Element> {
        let combo = &self.elements[position];
        let around = if combo.in_page { combo.parent? } else { position };
        let is_shown = |text: &&Element| {
            text.node.role == Role::Text
                && text.node.bounds.touches(combo.node.bounds)
                && !text.name.is_empty()
                && text.name != combo.name
                && Some(&text.name) != combo.node.hint.as_ref()
        };
        let parts = self.elements[around..self.elements[around].end].iter();
        parts.take_while(|part| !part.is_collection()).find(is_shown).filter(|_| !combo.is_open())
    }

    /// The boxes of the element at `position`, if it stands for a date or time: the innermost one
    /// around them that has a name, or else the innermost.
    pub fn segments_at(&self, position: usize) -> Option<Segments<'_>> {
        /// A date and time has seven boxes, with wrappers and separators around them.
        const MOST_PARTS: usize = 48;
        let (element, inside) = (&self.elements[position], &self.elements[self.inside(position)]);
        let is_named = |each: &Element| each.node.role == Role::Edit || !each.name.is_empty();
        let is_taken =
            || inside.iter().any(|inner| inner.is_date && (is_named(inner) || !is_named(element)));
        let may_hold_boxes =
            element.in_page && matches!(element.node.role, Role::Edit | Role::Group);
        if !may_hold_boxes || !(2..=MOST_PARTS).contains(&inside.len()) || is_taken() {
            return None;
        }
        Segments::of(inside.iter().filter(|inner| inner.is_field() && !inner.is_date).collect())
    }
}
