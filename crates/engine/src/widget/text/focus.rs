//! Getting the keyboard focus into an element, and knowing that it is there.

use desktop::{Action, Code, Key, Point, Result, Role, States, Window};

use crate::CallContext;
use crate::context::InputTarget;
use crate::input::{Aim, Keyboard, bring_forward, check_not_behind_modal};
use crate::locate::Found;
use crate::watch::Waited;
use crate::widget::Control;

pub(super) struct Focused<'a> {
    /// The window that has the keys.
    pub target: InputTarget<'a>,
    /// The element that has them, which may be inside the one that was named.
    pub element: Option<Found>,
    pub clicked: Option<Point>,
}

/// Where the focus is, compared with an element.
enum Whereabouts {
    Inside(Box<Found>),
    Elsewhere(Box<Found>),
    Unknown,
}

/// Clicks the control unless it has the focus already, since a click would move its caret.
pub(super) fn take<'a>(control: &mut Control<'a>, replaces: bool) -> Result<Focused<'a>> {
    let context = control.context();
    let was_in_front = control.found.window.focused;
    let target = bring_forward(context, &control.found.window)?;
    if !was_in_front {
        // An app tells where its focus is only while its window is active.
        context.until(context.settings.short_timeout(), || {
            control.found.reread(context)?;
            Ok(control.found.view.as_ref().is_none_or(|view| view.focused().is_some()))
        })?;
    }
    if control.element().node.is(States::TEXT_BOX) {
        return enter_text_box(control, target);
    }
    // A cell is clicked in any case, which narrows the selection to it.
    if !control.element().is_cell()
        && let Whereabouts::Inside(inner) = judge(&control.found)
        && (control.element().is_document() || !is_selection_wider(context, &control.found))
    {
        check_not_behind_modal(context, &control.found)?;
        return Ok(Focused { target, element: Some(*inner), clicked: None });
    }
    // A click would drop the selection, and move the caret to wherever the middle is.
    let has_selection =
        || context.reader.selection(control.element()).is_some_and(|it| !it.is_empty());
    if control.element().is_document() && has_selection() {
        return Err(control.refused_focus());
    }
    // A click on a page's combo box may open a dialog, which takes the keys.
    let element = control.element();
    if replaces && element.in_page && element.node.role == Role::ComboBox {
        check_not_behind_modal(context, &control.found)?;
        if control.keyboard()?.is_some() {
            control.found.element = control.found.again(context)?;
            return Ok(Focused { target, element: Some(control.found.clone()), clicked: None });
        }
    }
    let clicked = match control.click()? {
        Aim::At(point) => Some(point),
        Aim::OutOfReach(_) if control.try_perform(&Action::Focus)? => None,
        Aim::OutOfReach(error) => return Err(error),
    };
    target.await_input_taken()?;
    let element = await_arrival(context, &mut control.found, clicked.is_some())?;
    Ok(Focused { target, element, clicked })
}

/// Keys would go to the slide, or replace the box, until one of its paragraphs has the focus.
fn enter_text_box<'a>(control: &mut Control<'a>, target: InputTarget<'a>) -> Result<Focused<'a>> {
    let context = control.context();
    let is_being_edited = |found: &Found| found.element.node.is(States::FOCUSED);
    let comes_to = |control: &mut Control, holds: &dyn Fn(&Found) -> bool| {
        let has_come = || control.found.reread(context).map(|()| holds(&control.found));
        let has_come = context.until(context.settings.app_timeout, has_come)?;
        has_come.then_some(()).ok_or_else(|| control.refused_focus())
    };
    if !is_being_edited(&control.found) {
        control.perform(&Action::Select)?;
        comes_to(control, &|it| it.element.node.is(States::SELECTED))?;
        Keyboard::new(bring_forward(context, &control.found.window)?)?.tap(&[Key::Function(2)])?;
        comes_to(control, &is_being_edited)?;
    }
    Ok(Focused { target, element: Some(control.found.clone()), clicked: None })
}

/// The element that has the focus after a click at a point, which had the control `under` it.
pub(crate) fn focus_after_click(
    context: &CallContext,
    window: &Window,
    under: Option<Found>,
) -> Result<Option<Found>> {
    match under.filter(|under| under.element.is_field() || under.element.is_cell()) {
        Some(mut field) => await_arrival(context, &mut field, true),
        None => Ok(context
            .reader
            .visible(window)
            .ok()
            .and_then(|view| Some(Found::in_view(&view, view.focused()?)))),
    }
}

/// Waits until the element has the focus. Some toolkits never tell, and a click that was seen to
/// land has to do there.
fn await_arrival(
    context: &CallContext,
    found: &mut Found,
    was_clicked: bool,
) -> Result<Option<Found>> {
    let is_text_field = found.element.is_field() && found.element.node.is(States::EDITABLE);
    let must_tell = found.element.in_page && is_text_field || !was_clicked;
    let (settings, app) = (context.settings, found.window.app.clone());
    let least = if must_tell { settings.reaction_timeout() } else { settings.short_timeout() };
    let mut last = Whereabouts::Unknown;
    let waited = context.waiter.wait_on(&app, [least, settings.app_timeout], || {
        if let Ok(now) = found.again(context)
            && now.node.is(States::FOCUSED)
            && (is_text_field || now.is_cell())
        {
            return Ok(Some(Found { element: now, ..found.clone() }));
        }
        if was_clicked
            && is_text_field
            && found.element.in_page
            && found.has_keys(context).unwrap_or(false)
        {
            return Ok(Some(found.clone()));
        }
        // A field may be replaced by its editor, so it does not have to be there still.
        found.view = context.reader.visible(&found.window).ok();
        last = judge(found);
        Ok(match &last {
            Whereabouts::Inside(inner) => Some(Found::clone(inner)),
            Whereabouts::Elsewhere(other) if was_clicked && takes_its_place(other, found) => {
                Some(Found::clone(other))
            }
            _ => None,
        })
    })?;
    let instead = match (waited, last) {
        (Waited::Answered(focused), _) => return Ok(Some(focused)),
        (Waited::Idle, Whereabouts::Unknown) if !must_tell => return Ok(Some(found.clone())),
        (_, Whereabouts::Elsewhere(other)) => format!("; {} has it", other.element.title()),
        _ => String::new(),
    };
    Err(Code::NotForeground.because(format!(
        "{} did not take the focus, so no key was sent{instead}",
        found.element.title()
    )))
}

fn judge(found: &Found) -> Whereabouts {
    if found.view.is_none() && found.element.node.is(States::FOCUSED) {
        return Whereabouts::Inside(Box::new(found.clone()));
    }
    let Some((view, focused)) = found.view.as_ref().and_then(|view| Some((view, view.focused()?)))
    else {
        return Whereabouts::Unknown;
    };
    let (own, key) = (&found.element.node.key, &focused.node.key);
    let focused_one = Box::new(Found::in_view(view, focused));
    if view.is_within(key, own) {
        Whereabouts::Inside(focused_one)
    } else if view.is_within(own, key) {
        Whereabouts::Unknown
    } else {
        Whereabouts::Elsewhere(focused_one)
    }
}

/// Whether `other` is an editor that has opened over the element, or the field that it labels.
fn takes_its_place(other: &Found, found: &Found) -> bool {
    let (other, element) = (&other.element, &found.element);
    let is_its_label =
        element.node.role == Role::Text && other.name == element.name.trim_end_matches(':');
    other.is_field()
        && (is_its_label
            || other.node.bounds.contains(element.node.bounds.centre())
            || element.node.bounds.contains(other.node.bounds.centre()))
}

/// Whether the element is a paragraph, and its document has more selected than is in it.
pub(super) fn is_selection_wider(context: &CallContext, found: &Found) -> bool {
    let document =
        found.lineage().skip(1).find(|over| over.node.role == Role::Document && !over.in_page);
    let selected =
        document.and_then(|document| context.reader.selection(document)).unwrap_or_default();
    !selected.is_empty()
        && context.reader.selection(&found.element).is_none_or(|own| own != selected)
}
