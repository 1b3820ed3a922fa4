//! Items that exist only when they are asked for, and the one that is selected.

use desktop::{Action, CellAddress, Expansion, NodeKey, Result, Role};
use windows::Win32::UI::Accessibility::{
    self as sys, IUIAutomationElement, IUIAutomationItemContainerPattern,
    IUIAutomationSelectionPattern, IUIAutomationSpreadsheetPattern,
    IUIAutomationVirtualizedItemPattern,
};

use super::describe::Cached;
use super::{Automated, elements, grid, optional, pattern};
use crate::accessibility::{Call, Element, Found};
use crate::com;

/// The choice of a drop-down that has no value, as in WPF and XAML.
pub fn selected_name(list: &Automated, call: &Call) -> Result<Option<String>> {
    let Some(selection) =
        list.pattern::<IUIAutomationSelectionPattern>(sys::UIA_SelectionPatternId, call)?
    else {
        return Ok(None);
    };
    let selected = com::read("read the choice", call, || {
        // SAFETY: the call takes no arguments.
        optional(unsafe { selection.GetCurrentSelection() })
    })?;
    let item = selected
        .iter()
        .flat_map(elements)
        .next()
        .map(|item| list.briefly(&item, call))
        .transpose()?;
    Ok(Some(item.map(|item| Cached(&item).cell_text()).unwrap_or_default()))
}

pub fn find(container: &Automated, name: &str, call: &Call) -> Result<Option<Found>> {
    let is_closed = container.role == Role::ComboBox
        && container.describe(call)?.expansion == Some(Expansion::Collapsed);
    let load = |item: Option<IUIAutomationElement>| -> Result<Option<Found>> {
        let Some(item) = item else { return Ok(None) };
        realize(&item, call)?;
        // SAFETY: the call takes only a live interface.
        let item = com::read("read the item", call, || unsafe {
            item.BuildUpdatedCache(&container.client.element.0)
        })?;
        let key = || NodeKey::new(format!("{}/{name}", container.key.as_str()));
        Ok(Some(container.relative(item, key).into_found(call)))
    };
    let item = load(by_name(container, name, call)?);
    // WPF opens a drop-down to make its items.
    if is_closed && container.describe(call)?.expansion == Some(Expansion::Expanded) {
        container.act(&Action::Collapse, call)?;
    }
    let (None, Some(address)) = (item.as_ref().map_err(Clone::clone)?, CellAddress::parse(name))
    else {
        return item;
    };
    let Some(grid) = container.pattern(sys::UIA_GridPatternId, call)? else { return Ok(None) };
    // A grid may count its headers as the first row and column.
    for headers in [0, 1] {
        let cell = load(grid::cell(&grid, address.row + headers, address.column + headers, call)?)?;
        let given = cell.as_ref().and_then(|cell| CellAddress::parse(&cell.node.name));
        if given == Some(address)
            || given.is_none()
                && headers == 0
                && cell.as_ref().is_none_or(|it| it.node.role != Role::HeaderItem)
        {
            return Ok(cell);
        }
    }
    Ok(None)
}

fn by_name(container: &Automated, name: &str, call: &Call) -> Result<Option<IUIAutomationElement>> {
    if let Some(address) = CellAddress::parse(name)
        && let Some(sheet) = container.pattern::<IUIAutomationSpreadsheetPattern>(sys::UIA_SpreadsheetPatternId, call)?
        // SAFETY: the name outlives the call.
        && let Ok(cell) = unsafe { sheet.GetItemByName(&address.to_string().into()) }
    {
        return Ok(Some(cell));
    }
    let items = container
        .pattern::<IUIAutomationItemContainerPattern>(sys::UIA_ItemContainerPatternId, call)?;
    items.map_or(Ok(None), |items| {
        com::read("search the list", call, || {
            // SAFETY: the name outlives the call.
            optional(unsafe {
                items.FindItemByProperty(None, sys::UIA_NamePropertyId, &name.into())
            })
        })
    })
}

/// Turns a placeholder into a real element.
pub fn realize(item: &IUIAutomationElement, call: &Call) -> Result<()> {
    match pattern::<IUIAutomationVirtualizedItemPattern>(
        item,
        sys::UIA_VirtualizedItemPatternId,
        call,
    )? {
        // SAFETY: the call takes no arguments.
        Some(placeholder) => com::read("load the item", call, || unsafe { placeholder.Realize() }),
        None => Ok(()),
    }
}
