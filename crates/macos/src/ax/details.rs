//! What only an action needs to know of an element.

use std::time::Instant;

use desktop::Details;
use parking_lot::Mutex;

use super::element::{Answer, Element};
use super::registry::Registry;

/// WebKit's word for what a control opens, and that of Chromium and AppKit.
const CONTROLLED: [&str; 2] = ["AXARIAControls", "AXLinkedUIElements"];

/// A page's own claims count from 1, and come before AppKit's index.
const POSITIONS: [(&str, usize); 3] =
    [("AXARIARowIndex", 1), ("AXARIAPosInSet", 1), ("AXIndex", 0)];

pub fn read<E: Element>(
    element: &E,
    registry: &Mutex<Registry<E>>,
    deadline: Instant,
) -> Answer<Details> {
    let names = [&CONTROLLED[..], &POSITIONS.map(|(name, _)| name), &["AXValueIncrement"]].concat();
    let about = element.read(&names, deadline)?;
    let controlled = CONTROLLED.into_iter().flat_map(|name| about.elements(name));
    let position =
        |(name, first)| (about.number(name).filter(|it| *it >= 0.0)? as usize).checked_sub(first);
    Ok(Details {
        controls: controlled.map(|other| registry.lock().key(other)).collect(),
        step: about.number("AXValueIncrement").filter(|step| *step > 0.0),
        position: POSITIONS.into_iter().find_map(position),
        selected_cells: None,
    })
}
