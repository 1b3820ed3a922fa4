//! An element's text. We count characters, and macOS counts UTF-16 units.

use std::ops::Range;
use std::time::Instant;

use desktop::{Code, Result, TextPart};

use super::element::{Answer, Element, Fault, Span, Value, optional};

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
    const LENGTH: &str = "AXNumberOfCharacters";
    let enough = limit.saturating_mul(2);
    let is_long = element.read(&[LENGTH], deadline)?.number(LENGTH) > Some(enough as f64);
    let part = is_long.then(|| optional(element.text_in(Span::Units(0..enough), deadline)));
    let text = match part.transpose()?.flatten() {
        Some(part) => part,
        None => attribute(element, "AXValue", deadline)?,
    };
    Ok(text.chars().take(limit).collect())
}

pub fn select<E: Element>(element: &E, characters: &Range<usize>, deadline: Instant) -> Answer<()> {
    let text = start(element, characters.end, deadline)?;
    let units = |count| text.chars().take(count).map(char::len_utf16).sum();
    let range = Value::Range(units(characters.start)..units(characters.end));
    super::act::set(element, "AXSelectedTextRange", range, deadline)
}

/// Puts `text` in place of the selection.
pub fn insert<E: Element>(app: &E, element: &E, text: &str, deadline: Instant) -> Answer<()> {
    // A page takes the attribute without telling its scripts, and a terminal does not take it.
    let is_in_page = element.read(&["AXDOMIdentifier"], deadline)?.get("AXDOMIdentifier").is_some();
    let needs_keys = is_in_page || !element.is_settable("AXSelectedText", deadline)?;
    if needs_keys
        && !text.contains(char::is_control)
        && app.related("AXFocusedUIElement", deadline)?.as_ref() == Some(element)
    {
        return element.post_text(text, deadline);
    }
    super::act::set(element, "AXSelectedText", Value::Text(text.into()), deadline)
}

fn attribute<E: Element>(element: &E, name: &'static str, deadline: Instant) -> Answer<String> {
    match element.values(&[name], deadline)?.pop().flatten() {
        Some(Value::Text(text)) => Ok(text),
        _ => Err(Fault::Unsupported),
    }
}
