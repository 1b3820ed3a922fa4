//! Which element a point stands for.

use desktop::{Point, Role, States};

use crate::model::view::{Element, Prominence, View};

/// A point this close to an element's middle was taken from its line in a snapshot.
const CENTRE_PIXELS: i32 = 2;

/// What a point is for, which decides the element that it stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    /// A click, or typing.
    Pointing,
    /// An end of a drag, where even the part of an item matters.
    Dragging,
    /// Turning the wheel.
    Scrolling,
}

/// None where the place within it matters, as in a canvas, a slider or a text.
pub fn element_at(view: &View, point: Point, purpose: Purpose) -> Option<&Element> {
    if purpose == Purpose::Scrolling {
        // A page does not tell of every box that scrolls, so a named one is taken to.
        let takes_wheel =
            |it: &Element| it.scrolls() || it.is_field() || it.prominence == Prominence::Heading;
        let element = innermost(view, point, takes_wheel)?;
        return innermost(view, element.visible?.centre(), takes_wheel).filter(|it| *it == element);
    }
    let element = innermost(view, point, |it| it.prominence >= Prominence::Content)?;
    let (node, centre) = (&element.node, element.visible?.centre());
    let is_at_centre = (centre.x - point.x).abs().max((centre.y - point.y).abs()) <= CENTRE_PIXELS;
    let is_alike_all_over = match node.role {
        Role::Slider | Role::Calendar | Role::Custom | Role::Pane => return None,
        Role::Document if element.in_page && !element.takes_text() => return None,
        _ if element.is_collection() => return None,
        Role::Edit | Role::Document => {
            !node.is(States::MULTILINE) || node.value.as_ref().is_some_and(String::is_empty)
        }
        // An expander or an arrow lies at the edge.
        Role::Spinner | Role::SplitButton => false,
        _ if element.is_item() && node.expansion.is_some() => node.role == Role::MenuItem,
        _ => element.is_item() || element.is_words() || element.is_pressed_by_space(),
    };
    (is_at_centre || is_alike_all_over && purpose == Purpose::Pointing).then_some(element)
}

fn innermost(view: &View, point: Point, wanted: impl Fn(&Element) -> bool) -> Option<&Element> {
    let holds_point = |it: &Element| it.visible.is_some_and(|area| area.contains(point));
    view.elements.iter().skip(1).rfind(|element| wanted(element) && holds_point(element))
}
