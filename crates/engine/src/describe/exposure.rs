//! Whether text that was not read back may have been a password.

use desktop::States;

use crate::model::sightings::Sightings;
use crate::model::view::{Element, View};

/// What a field shows of a password, even if it does not say that it holds one.
const MASKS: &str = "*•●·";

/// What is known of where some text went.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exposure {
    /// Nowhere that takes a password.
    Open,
    /// To a password field, or perhaps to one in the same window.
    Password,
    /// To a terminal, a canvas or the like, which may have been asking for one.
    Unknown,
}

/// `field` is where `text` started, if that is known.
pub fn of(seen: &Sightings, field: Option<&Element>, text: &str) -> Exposure {
    let value = field.and_then(|field| seen.last_value(field));
    let is_terminal = |element: &Element| element.node.is(States::TERMINAL);
    let is_masked = value.is_some_and(|it| !it.is_empty() && it.chars().all(|c| MASKS.contains(c)));
    if field.is_some_and(is_terminal) {
        return Exposure::Unknown;
    } else if value.is_some_and(|value| value.contains(text)) {
        return Exposure::Open;
    } else if seen.has_met_password || is_masked || field.is_some_and(Element::is_password) {
        return Exposure::Password;
    }
    // Text with no key that moves the focus reaches only the control that it starts in.
    let is_plain =
        |it: &Element| it.is_pressed_by_space() || it.is_field() && it.node.value.is_some();
    let elements = || seen.views().flat_map(|view| &view.elements);
    let is_described =
        |view: &View| view.gap.is_none() && !view.is_bare() && view.undescribed_area().is_none();
    if field.is_some_and(is_plain) && !text.contains(['\t', '\n', '\r', '+']) {
        Exposure::Open
    } else if elements().any(Element::is_password) {
        Exposure::Password
    } else if seen.after.is_some()
        && seen.views().all(is_described)
        && !elements().any(is_terminal)
        && field.is_none_or(|it| !it.is_field() || is_plain(it))
    {
        Exposure::Open
    } else {
        Exposure::Unknown
    }
}
