//! Finds the control that a label, a row or a wrapper stands for.

use desktop::{Code, Result, Role, Scope, States};

use super::Control;
use crate::input;
use crate::locate::{CANDIDATES_SHOWN, Found};
use crate::model::view::{Element, Prominence, View};

/// Turns `control` to the element around, inside or beside it that `can` do a verb, if there is
/// just one. Otherwise it stays as it is, for the driver to refuse.
pub(super) fn delegate(control: &mut Control, can: impl Fn(&Element) -> bool) -> Result<()> {
    if can(control.element()) {
        return Ok(());
    }
    if control.found.lineage().next().is_none() {
        input::scroll_into_view(&control.target, &mut control.found)?;
    }
    let (context, Some(view)) = (control.context(), control.found.view.clone()) else {
        return Ok(());
    };
    let holders = holders(&view, control.element(), &can);
    for holder in &holders {
        let is_outermost = |part: &&Element| {
            can(part) && !view.lineage(&part.node.key).skip(1).any(|over| over.is_date)
        };
        let inside = || view.own_parts(&holder.node.key).filter(is_outermost).collect();
        if let Some(only) = the_one(control, if can(holder) { vec![holder] } else { inside() })? {
            control.found.element = only.clone();
            return control.found.obstacle().map_or(Ok(()), Err);
        }
    }
    // A page may keep the real input out of sight.
    if let Some(holder) = holders.last().filter(|holder| holder.in_page) {
        let whole = context.reader.part(&view.window, Some(&holder.node.key), Scope::Everything)?;
        if let Some(only) = the_one(control, whole.parts_of(0).filter(|part| can(part)).collect())?
        {
            control.found.element = Found::completed(context, &whole, only)?.element;
        }
    }
    control.found.obstacle().map_or(Ok(()), Err)
}

/// `named`, and the elements around it that are about nothing else: up to its row, or else for as
/// long as they hold no other words.
fn holders<'v>(
    view: &'v View,
    named: &Element,
    can: impl Fn(&Element) -> bool,
) -> Vec<&'v Element> {
    let is_bounded = |each: &&Element| {
        !each.is_collection() && !each.node.is(States::WEB) && each.node.role != Role::Window
    };
    let mut lineage = view.lineage(&named.node.key);
    let mut holders: Vec<_> =
        lineage.next().into_iter().chain(lineage.take_while(is_bounded)).collect();
    // A control stands only for its own parts.
    let is_other_control = named.is_control() && !named.is_item();
    let is_about_it = |holder: &&&Element| {
        let speaks =
            |other: &&Element| other.prominence >= Prominence::Content && !other.name.is_empty();
        let mut others = view.descendants(&holder.node.key).iter().filter(speaks);
        others.all(|other| {
            view.lineage(&other.node.key).any(|over| over.node.key == named.node.key || can(over))
        })
    };
    let count = match holders.iter().position(|holder| holder.is_row()) {
        _ if is_other_control => 1,
        Some(row) => row + 1,
        None => holders.iter().take_while(is_about_it).count(),
    };
    holders.truncate(count);
    holders
}

fn the_one<'v>(control: &Control, mut candidates: Vec<&'v Element>) -> Result<Option<&'v Element>> {
    // A row's own box beats its star, and a combo box beats its arrow.
    let is_main = |each: &&Element| matches!(each.node.role, Role::CheckBox | Role::ComboBox);
    if candidates.iter().any(is_main) {
        candidates.retain(is_main);
    }
    if candidates.len() < 2 {
        return Ok(candidates.pop());
    }
    let lines = candidates
        .iter()
        .take(CANDIDATES_SHOWN)
        .map(|each| control.context().show(each).to_string());
    Err(Code::Ambiguous
        .because(format!(
            "{} stands for several controls; use a candidate's label",
            control.element().title()
        ))
        .with("candidates", lines.collect::<Vec<_>>()))
}
