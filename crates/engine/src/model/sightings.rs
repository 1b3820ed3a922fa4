//! What a call saw on its way, kept for a recording or a report.

use std::sync::Arc;

use desktop::{Image, Rect, Window};

use super::view::{Element, View};

#[derive(Debug, Default)]
pub(crate) struct Sightings {
    /// The windows just before the input, or else as they were last listed.
    pub windows: Option<Vec<Window>>,
    /// Whether the call came as far as its input.
    pub has_begun: bool,
    /// The window that the input was for, unless it was for the desktop as a whole.
    pub window: Option<Window>,
    /// The element that the input was for.
    pub subject: Option<Element>,
    /// Whether any of its keys may have gone to a password field.
    pub has_met_password: bool,
    /// The elements that labels and targets led to.
    pub found: Vec<(Option<u32>, Element)>,
    /// The readings in which they were found, and the one that the input started from.
    pub before: Vec<Arc<View>>,
    /// The reading that ended the call.
    pub after: Option<Arc<View>>,
    /// The pixels of this area, just before the input.
    pub pixels: Option<(Rect, Image)>,
}

impl Sightings {
    pub fn add_found(&mut self, label: Option<u32>, element: &Element, view: Option<&Arc<View>>) {
        if self.found.iter().all(|(known, it)| (*known, it.id()) != (label, element.id())) {
            self.found.push((label, element.clone()));
            self.before.extend(view.cloned());
        }
    }

    /// What `field` held once the call had ended.
    pub fn last_value(&self, field: &Element) -> Option<&str> {
        self.after.as_ref()?.get(&field.node.key)?.node.value.as_deref()
    }

    pub fn views(&self) -> impl Iterator<Item = &View> {
        self.before.iter().chain(&self.after).map(|view| &**view)
    }
}
