//! An element's text. We count characters, and macOS counts UTF-16 units.

use std::ops::Range;
use std::time::Instant;

use desktop::{App, Code, Result, TextPart};

use super::act;
use super::element::{Answer, Element, Fault, Span, Value, optional};
use crate::windows::Root;

const LENGTH: &str = "AXNumberOfCharacters";

/// Nothing in a tree tells a terminal from any other text area.
const TERMINALS: [&str; 7] = [
    "com.apple.Terminal",
    "com.github.wez.wezterm",
    "com.googlecode.iterm2",
    "com.mitchellh.ghostty",
    "dev.warp.Warp",
    "net.kovidgoyal.kitty",
    "org.alacritty",
];

pub fn is_terminal(app: &App) -> bool {
    app.id.as_ref().is_some_and(|id| TERMINALS.iter().any(|family| id.starts_with(family)))
}

pub fn read<E: Element>(
    element: &E,
    part: TextPart,
    limit: usize,
    deadline: Instant,
) -> Result<String> {
    let kind = element.read(&["AXRole", "AXSubrole"], deadline)?;
    if kind.is_password() {
        return Err(Code::PermissionDenied.because("a password field is never read"));
    }
    let text = match (part, kind.role()) {
        (TextPart::Selection, "AXWebArea") => element.text_in(Span::PageSelection, deadline),
        (TextPart::Selection, _) => attribute(element, "AXSelectedText", deadline),
        (TextPart::Whole, "AXComboBox" | "AXStaticText" | "AXTextArea" | "AXTextField") => {
            start(element, limit, deadline)
        }
        (TextPart::Whole, _) => Err(Fault::Unsupported),
    };
    Ok(text?.chars().take(limit).collect())
}

/// Up to `limit` characters, without making the app send all of a long document.
pub fn start<E: Element>(element: &E, limit: usize, deadline: Instant) -> Answer<String> {
    let text = enough_for(element, limit, |units, _| 0..units, deadline)?;
    Ok(text.chars().take(limit).collect())
}

/// The same from the end, less the blank lines under a terminal's prompt.
pub fn end<E: Element>(element: &E, limit: usize, deadline: Instant) -> Answer<String> {
    let text = enough_for(element, limit, |units, length| length - units..length, deadline)?;
    let text = text.trim_end();
    Ok(text.chars().skip(text.chars().count().saturating_sub(limit)).collect())
}

/// A short text whole. Of a long one, the `span` of so many units out of its length.
fn enough_for<E: Element>(
    element: &E,
    characters: usize,
    span: fn(usize, usize) -> Range<usize>,
    deadline: Instant,
) -> Answer<String> {
    let units = characters.saturating_mul(2);
    let length = element.read(&[LENGTH], deadline)?.number(LENGTH).unwrap_or(0.0) as usize;
    let part = || optional(element.text_in(Span::Units(span(units, length)), deadline));
    let part = (length > units).then(part).transpose()?.flatten();
    part.map_or_else(|| attribute(element, "AXValue", deadline), Ok)
}

pub fn select<E: Element>(element: &E, characters: &Range<usize>, deadline: Instant) -> Answer<()> {
    let text = start(element, characters.end, deadline)?;
    let units = |count| text.chars().take(count).map(char::len_utf16).sum();
    let range = Value::Range(units(characters.start)..units(characters.end));
    act::set(element, "AXSelectedTextRange", range, deadline)
}

/// Puts `text` in place of the selection.
pub fn insert<E: Element>(
    root: &Root<E>,
    element: &E,
    text: &str,
    deadline: Instant,
) -> Answer<()> {
    let about = element.read(&["AXRole", "AXSubrole", "AXDOMIdentifier"], deadline)?;
    // A page takes the attribute without telling its scripts, and a terminal ignores it.
    let is_terminal = is_terminal(&root.process.app) && about.role() == "AXTextArea";
    let needs_keys =
        is_terminal || about.is_in_page() || !element.is_settable("AXSelectedText", deadline)?;
    let takes_keys = needs_keys
        && !text.is_empty()
        && !text.contains(char::is_control)
        && root.app.related("AXFocusedUIElement", deadline)?.as_ref() == Some(element);
    match (takes_keys, is_terminal) {
        // Neither a password nor a terminal's prompt for one shows what is typed.
        (true, _) if is_terminal || about.is_password() => element.post_text(text, deadline),
        (true, _) => post_and_watch(element, text, deadline),
        (false, true) => Err(Fault::Unsupported),
        (false, false) => act::set(element, "AXSelectedText", Value::Text(text.into()), deadline),
    }
}

/// Chromium may drop the keys that are posted to it while another app is in front.
fn post_and_watch<E: Element>(field: &E, text: &str, deadline: Instant) -> Answer<()> {
    let read = || field.values(&["AXValue", "AXSelectedText"], deadline);
    let before = read()?;
    field.post_text(text, deadline)?;
    match act::await_change(&before, read, deadline) {
        Ok(None) => Err(Fault::NoEcho),
        Err(Fault::Silent) => Err(Fault::Silent),
        // The keys may have made the page replace its field.
        _ => Ok(()),
    }
}

fn attribute<E: Element>(element: &E, name: &'static str, deadline: Instant) -> Answer<String> {
    match element.values(&[name], deadline)?.pop().flatten() {
        Some(Value::Text(text)) => Ok(text),
        _ => Err(Fault::Unsupported),
    }
}
