//! Operating an element. It is first asked what it offers, so that a refusal means nothing was done.

use std::time::{Duration, Instant};

use desktop::{Action, Rect, Role};

use super::element::{Answer, Element, Fault, Value, optional};
use super::registry::Known;
use super::text;

/// How long an action may take before the app is asked whether it is in a menu or a dialog.
const MODAL_SUSPICION: Duration = Duration::from_millis(300);

pub fn act<E: Element>(
    app: &E,
    known: &Known<E>,
    action: &Action,
    deadline: Instant,
) -> Answer<()> {
    let element = &known.element;
    match action {
        Action::Press => perform(element, &["AXPress", "AXOpen", "AXPick"], deadline),
        Action::SetText(text) => set(element, "AXValue", Value::Text(text.clone()), deadline),
        Action::SetNumber(number) => set(element, "AXValue", Value::Number(*number), deadline),
        Action::InsertText(new) => text::insert(app, element, new, deadline),
        Action::SelectText(characters) => text::select(element, characters, deadline),
        Action::Select => select(known, deadline),
        Action::Expand => expand(known, true, deadline),
        Action::Collapse => expand(known, false, deadline),
        Action::Focus => set(element, "AXFocused", Value::Flag(true), deadline),
        Action::ScrollIntoView => {
            or_else(perform(element, &["AXScrollToVisible"], deadline), || {
                scroll_by_bars(element, deadline)
            })
        }
        Action::ScrollTo(_) | Action::ScrollPages(_) | Action::SelectCells(_) => {
            Err(Fault::Unsupported)
        }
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

fn or_else(first: Answer<()>, second: impl FnOnce() -> Answer<()>) -> Answer<()> {
    if first == Err(Fault::Unsupported) { second() } else { first }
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
    if known.opens_a_menu && !open {
        for child in element.list("AXChildren", deadline)? {
            if child.role(deadline)? == "AXMenu" {
                return perform(&child, &["AXCancel"], deadline);
            }
        }
    }
    match known.role {
        Role::TreeItem => set(element, "AXDisclosing", Value::Flag(open), deadline),
        _ => or_else(perform(element, &["AXPress"], deadline), || {
            set(element, "AXExpanded", Value::Flag(open), deadline)
        }),
    }
}

/// For AppKit's own views, few of which can be asked to show themselves.
fn scroll_by_bars<E: Element>(element: &E, deadline: Instant) -> Answer<()> {
    type Extent = fn(Rect) -> [i32; 2];
    const AXES: [(&str, Extent); 2] = [
        ("AXVerticalScrollBar", |rect| [rect.top, rect.bottom]),
        ("AXHorizontalScrollBar", |rect| [rect.left, rect.right]),
    ];
    let mut outcome = Err(Fault::Unsupported);
    let lineage: Vec<_> = element.lineage(deadline).collect();
    for [content, area] in lineage.array_windows() {
        let bars = area.read(&AXES.map(|(bar, _)| bar), deadline)?;
        for (bar, extent) in AXES {
            let Some(bar) = bars.element(bar) else { continue };
            let span = |part: &E| part.bounds(deadline).map(extent);
            if let Some(position) = scroll_position(span(element)?, span(content)?, span(area)?) {
                set(bar, "AXValue", Value::Number(position), deadline)?;
            }
            outcome = Ok(());
        }
    }
    outcome
}

/// The position from 0 to 1 that centres `target` in `view`, unless it shows or nothing scrolls.
fn scroll_position(target: [i32; 2], content: [i32; 2], view: [i32; 2]) -> Option<f64> {
    let [target, content, view] = [target, content, view].map(|span| span.map(f64::from));
    let length = |[start, end]: [f64; 2]| end - start;
    let travel = length(content) - length(view);
    let shows = view[0] <= target[0] && target[1] <= view[1];
    let offset = target[0].midpoint(target[1]) - content[0] - length(view) / 2.0;
    (!shows && travel > 0.0).then(|| (offset / travel).clamp(0.0, 1.0))
}
