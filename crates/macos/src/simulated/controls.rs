//! Buttons, fields and sliders.

use std::ops::Range;

use desktop::Rect;

use super::events::ENTER;
use super::{Event, Fake};
use crate::ax::{Fault, Value};
use crate::input::flag;
use crate::input::keys::BACKSPACE;

const SELECT_ALL: Event = Event::Key(0, flag::COMMAND);

pub fn button(
    title: &str,
    bounds: Rect,
    press: impl Fn(&Fake) + Clone + Send + Sync + 'static,
) -> Fake {
    let button = Fake::new("AXButton").text("AXTitle", title).flag("AXEnabled", true);
    button.at(bounds).on_press(press)
}

pub fn check_box(title: &str, bounds: Rect) -> Fake {
    let toggle = |it: &Fake| drop(it.flag("AXValue", !it.is("AXValue")));
    button(title, bounds, toggle).text("AXRole", "AXCheckBox").flag("AXValue", false)
}

/// A field that shows whatever is written to its attributes, while its app learns only of keys.
/// What the app holds is its `kept`.
pub fn field(name: &str, text: &str, bounds: Rect) -> Fake {
    let field = Fake::new("AXTextField").text("AXDescription", name).at(bounds);
    select(&field.text("AXValue", text).text("kept", text), END..END);
    field
        .on(Event::Set("AXValue"), |it| select(it, END..END))
        .on(Event::Set("AXSelectedTextRange"), |it| select(it, selection(it)))
        .on(Event::Set("AXSelectedText"), |it| splice(it, &it.string("AXSelectedText")))
        .on(Event::Set("AXFocused"), focus)
        .on(Event::Click, |it| {
            focus(it);
            select(it, END..END);
        })
        .on(SELECT_ALL, |it| select(it, 0..END))
        .on(Event::Text, |it| edit(it, &it.string("typed")))
        .on(Event::Key(BACKSPACE, 0), |it| {
            let Range { start, end } = selection(it);
            select(it, start.min(end.saturating_sub(1))..end);
            edit(it, "");
        })
}

pub fn text_area(name: &str, text: &str, bounds: Rect) -> Fake {
    field(name, text, bounds).text("AXRole", "AXTextArea").on(ENTER, |it| edit(it, "\n"))
}

/// A slider of SwiftUI, which calls its value settable and rejects every write.
pub fn stepped_slider(name: &str, step: f64, bounds: Rect) -> Fake {
    let slider =
        Fake::new("AXSlider").text("AXDescription", name).at(bounds).settable(&["AXValue"]);
    for (limit, number) in [("AXValue", 0.0), ("AXMinValue", 0.0), ("AXMaxValue", 100.0)] {
        slider.with(limit, Value::Number(number));
    }
    for (action, change) in [("AXIncrement", step), ("AXDecrement", -step)] {
        slider.on(Event::Action(action), move |it| {
            let Some(Value::Number(now)) = it.get("AXValue") else { return };
            it.with("AXValue", Value::Number((now + change).clamp(0.0, 100.0)));
        });
    }
    slider.state().set_fault = Some(Fault::Failed(-25200));
    slider
}

/// Gives `control` the keys of its window or sheet.
pub fn focus(control: &Fake) {
    let ancestry = control.ancestry();
    let is_frame = |it: &&Fake| matches!(&*it.string("AXRole"), "AXSheet" | "AXWindow");
    let frame = ancestry.iter().find(is_frame).unwrap();
    frame.linked("responder").map(|old| old.flag("AXFocused", false));
    frame.link("responder", &control.flag("AXFocused", true));
    ancestry.last().map(|app| app.link("AXFocusedUIElement", control));
}

/// Past the end of any text.
const END: usize = usize::MAX;

fn units(field: &Fake) -> Vec<u16> {
    field.string("AXValue").encode_utf16().collect()
}

fn selection(field: &Fake) -> Range<usize> {
    if let Some(Value::Range(range)) = field.get("AXSelectedTextRange") { range } else { 0..0 }
}

fn select(field: &Fake, range: Range<usize>) {
    let units = units(field);
    let range = range.start.min(units.len())..range.end.min(units.len());
    field.text("AXSelectedText", &String::from_utf16_lossy(&units[range.clone()]));
    field.with("AXSelectedTextRange", Value::Range(range));
}

fn splice(field: &Fake, text: &str) {
    let (mut units, range) = (units(field), selection(field));
    let caret = range.start + text.encode_utf16().count();
    units.splice(range, text.encode_utf16());
    select(&field.text("AXValue", &String::from_utf16_lossy(&units)), caret..caret);
}

fn edit(field: &Fake, text: &str) {
    splice(field, text);
    field.text("kept", &field.string("AXValue")).send(Event::Edit);
}
