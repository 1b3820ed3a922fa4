//! List views, in every view. In the details view they are tables too.

use std::ops::Range;

use desktop::{Abilities, Action, Node, Result, Role, Scope, States, Table, Toggle};
use windows::Win32::UI::Controls::{
    LVIR_BOUNDS, LVIR_LABEL, LVIS_FOCUSED, LVIS_SELECTED, LVIS_STATEIMAGEMASK, LVM_ENSUREVISIBLE,
    LVM_GETCOUNTPERPAGE, LVM_GETEXTENDEDLISTVIEWSTYLE, LVM_GETHEADER, LVM_GETITEMCOUNT,
    LVM_GETITEMRECT, LVM_GETITEMSTATE, LVM_GETITEMTEXTW, LVM_GETTOPINDEX, LVM_ISGROUPVIEWENABLED,
    LVM_SETITEMSTATE, LVS_EX_CHECKBOXES, LVS_EX_FULLROWSELECT, LVS_LIST, LVS_REPORT, LVS_TYPEMASK,
};

use super::control::{Class, count_items};
use super::label::field_name;
use super::remote::Field::{Int, Text};
use super::strips::Header;
use super::{Hwnd, Remote};
use crate::accessibility::{Call, unsupported};
use crate::wide;

/// Icons and groups can be in any order, so each has to be asked where it is.
const PLACED_ITEMS: usize = 1_000;
/// The state images that `LVS_EX_CHECKBOXES` and `TVS_CHECKBOXES` use.
const UNCHECKED: u32 = 1 << 12;
const CHECKED: u32 = 2 << 12;

pub struct ListView;

impl Class for ListView {
    fn describe(&self, control: Hwnd, node: &mut Node, call: &Call) -> Result<()> {
        (node.role, node.name) = (Role::List, field_name(control));
        count_items(node, self.item_count(control, call)?);
        Ok(())
    }

    fn headers(&self, control: Hwnd, call: &Call) -> Result<Vec<String>> {
        let Some(header) = header(control, call)? else { return Ok(Vec::new()) };
        (0..Header.item_count(header, call)?)
            .map(|column| Header.cell(header, column, 0, call))
            .collect()
    }

    fn item_count(&self, control: Hwnd, call: &Call) -> Result<usize> {
        control.count(LVM_GETITEMCOUNT, call.deadline)
    }

    fn shown_items(&self, control: Hwnd, call: &Call) -> Result<Range<usize>> {
        let in_order = matches!(control.style() & LVS_TYPEMASK, LVS_REPORT | LVS_LIST)
            && control.count(LVM_ISGROUPVIEWENABLED, call.deadline)? == 0;
        if !in_order {
            return Ok(0..PLACED_ITEMS);
        }
        let top = control.count(LVM_GETTOPINDEX, call.deadline)?;
        // The count leaves out a row that shows in part.
        Ok(top..top + control.count(LVM_GETCOUNTPERPAGE, call.deadline)? + 1)
    }

    fn cell(&self, control: Hwnd, index: usize, column: usize, call: &Call) -> Result<String> {
        let item =
            [Int(0), Int(0), Int(column as u32), Int(0), Int(0), Text, Int(Remote::TEXT_UNITS)];
        let remote = call.remote(control)?;
        match remote.send(control, LVM_GETITEMTEXTW, index, &item, call.deadline)? {
            0 => Ok(String::new()),
            _ => remote.text(),
        }
    }

    fn describe_item(
        &self,
        control: Hwnd,
        index: usize,
        node: &mut Node,
        call: &Call,
    ) -> Result<()> {
        let options = options(control, call)?;
        let part = if options & LVS_EX_FULLROWSELECT == 0 { LVIR_LABEL } else { LVIR_BOUNDS };
        node.bounds = call.remote(control)?.ask_rect(
            control,
            LVM_GETITEMRECT,
            index,
            &[Int(part)],
            call.deadline,
        )?;
        let state = state(control, index, call)?;
        node.states.set(States::SELECTED, state & LVIS_SELECTED.0 != 0);
        node.toggle = check_box(state).filter(|_| options & LVS_EX_CHECKBOXES != 0);
        node.abilities = Abilities::SELECT;
        node.abilities.set(Abilities::PRESS, node.toggle.is_some());
        if call.scope == Scope::Visible
            && let Some(header) = header(control, call)?
        {
            let columns = 1..Header.item_count(header, call)?.min(Table::COLUMN_LIMIT);
            let cells: Vec<_> = columns
                .map(|column| self.cell(control, index, column, call))
                .collect::<Result<_>>()?;
            let any = cells.iter().any(|cell| !cell.is_empty());
            node.value = any.then(|| wide::cut(cells.join(" | "), Node::VALUE_LIMIT));
        }
        Ok(())
    }

    fn act_on_item(&self, control: Hwnd, index: usize, action: &Action, call: &Call) -> Result<()> {
        const EVERY_ITEM: usize = usize::MAX;
        let set = |index, state, mask| {
            let item = [Int(0), Int(0), Int(0), Int(state), Int(mask)];
            call.remote(control)?.send(control, LVM_SETITEMSTATE, index, &item, call.deadline)
        };
        match action {
            Action::Press if options(control, call)? & LVS_EX_CHECKBOXES != 0 => {
                let checked = check_box(state(control, index, call)?) == Some(Toggle::On);
                set(index, if checked { UNCHECKED } else { CHECKED }, LVIS_STATEIMAGEMASK.0)?;
            }
            Action::Press | Action::Select => {
                let chosen = LVIS_SELECTED.0 | LVIS_FOCUSED.0;
                set(EVERY_ITEM, 0, LVIS_SELECTED.0)?;
                set(index, chosen, chosen)?;
            }
            Action::ScrollIntoView => {}
            _ => return Err(unsupported(action)),
        }
        control.send(LVM_ENSUREVISIBLE, index, 0, call.deadline).map(drop)
    }
}

/// The check box that an item's state image stands for.
pub fn check_box(state: u32) -> Option<Toggle> {
    match state & LVIS_STATEIMAGEMASK.0 {
        0 => None,
        UNCHECKED => Some(Toggle::Off),
        CHECKED => Some(Toggle::On),
        _ => Some(Toggle::Mixed),
    }
}

fn header(list: Hwnd, call: &Call) -> Result<Option<Hwnd>> {
    if list.style() & LVS_TYPEMASK != LVS_REPORT {
        return Ok(None);
    }
    list.send(LVM_GETHEADER, 0, 0, call.deadline).map(Hwnd::from_bits)
}

fn options(list: Hwnd, call: &Call) -> Result<u32> {
    Ok(list.send(LVM_GETEXTENDEDLISTVIEWSTYLE, 0, 0, call.deadline)? as u32)
}

fn state(list: Hwnd, index: usize, call: &Call) -> Result<u32> {
    let mask = LVIS_SELECTED.0 | LVIS_STATEIMAGEMASK.0;
    Ok(list.send(LVM_GETITEMSTATE, index, mask as isize, call.deadline)? as u32)
}
