//! Operating an element. It is first asked what it offers, so that a refusal means nothing was done.

use std::thread;
use std::time::{Duration, Instant};

use desktop::{Action, Role};

use super::element::{Answer, Element, Fault, Value, optional};
use super::registry::Known;
use super::{number, scroll, text};
use crate::windows::Root;

/// How long an action may take before the app is asked whether it is in a menu or a dialog.
const MODAL_SUSPICION: Duration = Duration::from_millis(300);

/// How long an app gets to show a key or a step, and how often it is asked.
const ECHO_TIMEOUT: Duration = Duration::from_millis(500);
const ECHO_POLL: Duration = Duration::from_millis(5);

/// How far inside a row the part may lie that opens its file.
const ROW_DEPTH: usize = 2;

pub fn act<E: Element>(
    root: &Root<E>,
    known: &Known<E>,
    action: &Action,
    deadline: Instant,
) -> Answer<()> {
    let element = &known.element;
    match action {
        Action::Press => press(known, deadline),
        Action::SetText(text) => set(element, "AXValue", Value::Text(text.clone()), deadline),
        Action::SetNumber(number) => number::set(element, *number, deadline),
        Action::InsertText(new) => text::insert(root, element, new, deadline),
        Action::SelectText(characters) => text::select(element, characters, deadline),
        Action::Select => select(known, deadline),
        Action::Expand => expand(known, true, deadline),
        Action::Collapse => expand(known, false, deadline),
        Action::ShowMenu => perform(element, &["AXShowMenu"], deadline),
        Action::CancelMenu => cancel_menu(element, deadline),
        Action::Focus => set(element, "AXFocused", Value::Flag(true), deadline),
        Action::ScrollIntoView => {
            or_else(perform(element, &["AXScrollToVisible"], deadline), || {
                scroll::by_bars(element, None, deadline)
            })
        }
        Action::ScrollTo(height) => scroll::by_bars(element, Some(*height), deadline),
        Action::ScrollPages(_) | Action::SelectCells(_) => Err(Fault::Unsupported),
    }
}

pub fn set<E: Element>(element: &E, name: &str, value: Value<E>, deadline: Instant) -> Answer<()> {
    // Apps report success for attributes that they ignore.
    if !element.is_settable(name, deadline)? {
        return Err(Fault::Unsupported);
    }
    element.set(name, value, deadline)
}

/// Performs the first of `actions` that the element offers.
pub fn perform<E: Element>(element: &E, actions: &[&str], deadline: Instant) -> Answer<()> {
    let offered = element.actions(deadline)?;
    let action = actions.iter().find(|action| offered.iter().any(|name| name == *action));
    let action = action.ok_or(Fault::Unsupported)?;
    match element.perform(action, deadline.min(Instant::now() + MODAL_SUSPICION)) {
        // An action that runs a menu or a dialog answers only when that closes. Requests are taken
        // in order, so an answer to a later one shows that the action has begun.
        Err(Fault::Silent) => optional(element.role(deadline)).map(drop),
        // A button that closes its own window may be gone before it can answer.
        Ok(()) | Err(Fault::Gone) => Ok(()),
        Err(Fault::Forbidden) => Err(Fault::Forbidden),
        // Some apps act and then report a failure, so the outcome is unknown.
        Err(_) => Err(Fault::Silent),
    }
}

/// What `read` gives once that is no longer `before`. `None` if it stays so.
pub fn await_change<T: PartialEq>(
    before: &T,
    read: impl Fn() -> Answer<T>,
    deadline: Instant,
) -> Answer<Option<T>> {
    let end = deadline.min(Instant::now() + ECHO_TIMEOUT);
    while Instant::now() < end {
        match read()? {
            now if now != *before => return Ok(Some(now)),
            _ => thread::sleep(ECHO_POLL),
        }
    }
    Ok(None)
}

fn or_else(first: Answer<()>, second: impl FnOnce() -> Answer<()>) -> Answer<()> {
    if first == Err(Fault::Unsupported) { second() } else { first }
}

fn press<E: Element>(known: &Known<E>, deadline: Instant) -> Answer<()> {
    let is_row = matches!(known.role, Role::ListItem | Role::Row | Role::TreeItem);
    or_else(perform(&known.element, &["AXPress", "AXOpen", "AXPick"], deadline), || {
        open_by_part(&known.element, if is_row { ROW_DEPTH } else { 0 }, deadline)
    })
}

/// Finder has a file opened by the cell or the field that names it, and not by its row.
fn open_by_part<E: Element>(whole: &E, depth: usize, deadline: Instant) -> Answer<()> {
    let parts = if depth == 0 { Vec::new() } else { whole.list("AXChildren", deadline)? };
    for part in parts {
        let inside = || open_by_part(&part, depth - 1, deadline);
        match or_else(perform(&part, &["AXOpen"], deadline), inside) {
            Err(Fault::Unsupported) => {}
            outcome => return outcome,
        }
    }
    Err(Fault::Unsupported)
}

fn cancel_menu<E: Element>(opener: &E, deadline: Instant) -> Answer<()> {
    for child in opener.list("AXChildren", deadline)? {
        if child.role(deadline)? == "AXMenu" {
            return perform(&child, &["AXCancel"], deadline);
        }
    }
    Err(Fault::Unsupported)
}

fn select<E: Element>(known: &Known<E>, deadline: Instant) -> Answer<()> {
    let element = &known.element;
    let selection = match known.role {
        Role::MenuItem | Role::RadioButton | Role::TabItem => {
            return perform(element, &["AXPress"], deadline);
        }
        Role::Row | Role::TreeItem => "AXSelectedRows",
        _ => "AXSelectedChildren",
    };
    // Through the container if possible, since the item's own flag may add to the selection.
    let alone = element.related("AXParent", deadline)?.map_or(Err(Fault::Unsupported), |parent| {
        set(&parent, selection, Value::Elements(vec![element.clone()]), deadline)
    });
    or_else(alone, || set(element, "AXSelected", Value::Flag(true), deadline))
}

/// The engine asks only for a change, so a press that toggles will do.
fn expand<E: Element>(known: &Known<E>, open: bool, deadline: Instant) -> Answer<()> {
    let element = &known.element;
    let toggle = || {
        or_else(perform(element, &["AXPress"], deadline), || {
            set(element, "AXExpanded", Value::Flag(open), deadline)
        })
    };
    match known.role {
        Role::TreeItem => set(element, "AXDisclosing", Value::Flag(open), deadline),
        _ if known.opens_a_menu && !open => or_else(cancel_menu(element, deadline), toggle),
        _ => toggle(),
    }
}
