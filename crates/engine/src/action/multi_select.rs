//! Selecting several items, and no others.

use desktop::{Button, NodeKey, Point, Result, WindowId};

use super::tracker::{Input, Tracker};
use crate::context::InputTarget;
use crate::input::{Pointer, point_target};
use crate::locate::{self, Found, Need};
use crate::model::outcome::{Effect, mismatch};
use crate::model::report::{Deed, Report};
use crate::model::summary::ElementName;
use crate::widget::selection::{Selection, is_same_entry, is_selected, list_of};
use crate::widget::{Control, seek};
use crate::{By, CallContext, Locator};

/// How to treat what is selected already.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MultiSelect {
    /// The items of a list that are not named end up unselected.
    Replace,
    /// They stay as they are.
    Keep,
    /// Each item gets a plain click, and the app decides.
    PlainClicks,
}

/// The items that were named in one list.
struct Group {
    list: (WindowId, NodeKey),
    items: Vec<Found>,
}

/// Clicks each of `locators`, and reads back what is selected.
pub fn multi_select(
    context: &CallContext,
    locators: &[Locator],
    mode: MultiSelect,
) -> Result<Report> {
    // Nothing is clicked unless all of them are there.
    let targets: Vec<_> =
        locators.iter().map(|locator| target_of(context, locator)).collect::<Result<_>>()?;
    let tracker = Tracker::of_window(&targets[0], Input::Press)?;
    let (mut groups, mut locs) = (Vec::new(), Vec::new());
    for locator in locators {
        let clicked = click_one(context, locator, mode, &mut groups, locs.is_empty());
        locs.push(clicked.map_err(|error| error.after(locs.len(), locators.len(), "clicks"))?);
    }
    if groups.is_empty() {
        return Ok(Deed::MultiSelect { locs, selected: None }.with(tracker.settle()?));
    }
    let selected = groups
        .iter()
        .map(|group| group.confirm(context, mode))
        .collect::<Result<Vec<_>>>()?
        .concat();
    let outcome =
        if selected.is_empty() { tracker.settle() } else { tracker.report(Effect::CONFIRMED) }?;
    Ok(Deed::MultiSelect { locs, selected: Some(selected).filter(|selected| !selected.is_empty()) }
        .with(outcome))
}

pub(super) fn target_of<'a>(
    context: &'a CallContext,
    locator: &Locator,
) -> Result<InputTarget<'a>> {
    match locator.by {
        Some(By::Point(point)) => point_target(context, point, locator.window.as_deref()),
        _ => InputTarget::new(context, &seek::element(context, locator, Need::Enabled)?.window),
    }
}

fn click_one(
    context: &CallContext,
    locator: &Locator,
    mode: MultiSelect,
    groups: &mut Vec<Group>,
    is_first: bool,
) -> Result<Point> {
    let (target, point, found) = match locator.by {
        Some(By::Point(point)) => {
            context.waiter.pause(Pointer::double_click_wait(context, point))?;
            let found = locate::control(context, locator).ok();
            (target_of(context, locator)?, point, found)
        }
        _ => {
            let mut control =
                Control::new(context, seek::element(context, locator, Need::Enabled)?, false)?;
            let point = control.aim()?.point()?;
            (control.target, point, Some(control.found))
        }
    };
    // Where no tree says otherwise, the points are taken for items of one list.
    let (mut starts_list, mut is_done) = (is_first && found.is_none(), false);
    if let Some((found, list)) = found.and_then(|found| list_of(&found).map(|list| (found, list))) {
        let list = (found.window.id, list);
        is_done = mode != MultiSelect::PlainClicks && is_selected(context, &found);
        match groups.iter_mut().find(|group| group.list == list) {
            Some(group) if group.items.iter().any(|item| is_same_entry(item, &found)) => {}
            Some(group) => group.items.push(found),
            None => {
                groups.push(Group { list, items: vec![found] });
                starts_list = true;
            }
        }
    }
    let pointer = Pointer::new(&target)?;
    match mode {
        MultiSelect::PlainClicks => pointer.click(point, Button::Left, 1)?,
        MultiSelect::Replace if starts_list => pointer.click(point, Button::Left, 1)?,
        _ if is_done => {}
        _ => pointer.click_with(&[context.backend.input.command_key()], point, Button::Left, 1)?,
    }
    target.await_input_taken().map(|()| point)
}

impl Group {
    /// What is selected in the list, once it is what was named. It is empty if the list does not tell.
    fn confirm(&self, context: &CallContext, mode: MultiSelect) -> Result<Vec<ElementName>> {
        let mut wrong = Vec::new();
        let mut selected = Vec::new();
        // In some lists a plain click only adds or takes away, so one round of repairs is allowed.
        for is_last in [false, true] {
            context.until(context.settings.short_timeout(), || {
                let selection = Selection::read(context, &self.items[0], &self.list.1)?;
                let (held, missing): (Vec<_>, Vec<_>) =
                    self.items.iter().cloned().partition(|item| selection.holds(context, item));
                let is_named =
                    |other: &Found| self.items.iter().any(|item| is_same_entry(item, other));
                let others: Vec<_> =
                    selection.0.into_iter().filter(|other| !is_named(other)).collect();
                selected = held.iter().chain(&others).map(|item| item.element.title()).collect();
                wrong = match mode {
                    MultiSelect::Replace => [missing, others].concat(),
                    MultiSelect::Keep => missing,
                    MultiSelect::PlainClicks => Vec::new(),
                };
                Ok(wrong.is_empty())
            })?;
            if wrong.is_empty() || selected.is_empty() && !is_last {
                return Ok(selected);
            }
            for item in std::mem::take(&mut wrong).into_iter().filter(|_| !is_last) {
                let mut control = Control::new(context, item, false)?;
                control.found.reread(context)?;
                let point = control.aim()?.point()?;
                Pointer::new(&control.target)?.click_with(
                    &[context.backend.input.command_key()],
                    point,
                    Button::Left,
                    1,
                )?;
                control.target.await_input_taken()?;
            }
        }
        let wanted: Vec<_> = self.items.iter().map(|item| item.element.name.as_str()).collect();
        let saw: Vec<_> = selected.iter().map(|item| item.name.as_str()).collect();
        let list = self.items[0]
            .lineage()
            .find(|over| over.node.key == self.list.1)
            .unwrap_or(&self.items[0].element);
        Err(mismatch(&list.title(), &wanted.join(", "), &saw.join(", ")))
    }
}
