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

    /// The boxes of the element at `position`, if it is the innermost named one around a date or time.
    pub fn segments_at(&self, position: usize) -> Option<Segments<'_>> {
        /// A date and time has seven boxes, with wrappers and separators around them.
        const MOST_PARTS: usize = 48;
        let (element, inside) = (&self.elements[position], &self.elements[self.inside(position)]);
        let is_whole = element.node.role == Role::Edit
            || element.node.role == Role::Group && !element.name.is_empty();
        if !element.in_page
            || !is_whole
            || inside.len() > MOST_PARTS
            || inside.iter().any(|inner| inner.is_date)
        {
            return None;
        }
        Segments::of(inside.iter().filter(|inner| inner.is_field()).collect())
    }
}
