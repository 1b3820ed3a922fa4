//! Ranges of a spreadsheet.

use desktop::{CellAddress, CellPart, CellRange, Result};
use windows::Win32::UI::Accessibility::{
    self as sys, IUIAutomationElement, IUIAutomationSelectionPattern2,
    IUIAutomationSpreadsheetPattern,
};

use super::{Automated, Cached};
use crate::accessibility::{Call, not_a_table};
use crate::com::{self, Value};

/// Each cell is asked for by its name, since a grid may count its headers among its rows.
pub fn cells(
    sheet: &Automated,
    range: CellRange,
    part: CellPart,
    call: &Call,
) -> Result<Vec<String>> {
    let sheet: IUIAutomationSpreadsheetPattern =
        sheet.pattern(sys::UIA_SpreadsheetPatternId, call)?.ok_or_else(not_a_table)?;
    let read = |address: CellAddress| {
        call.check_time()?;
        // SAFETY: the calls take only values, and a name that outlives them.
        com::read("read the cell", call, || unsafe {
            let cell = sheet.GetItemByName(&address.to_string().into())?;
            let text = |property| {
                cell.GetCurrentPropertyValueEx(property, true).map(|it| Value(it).text())
            };
            let formula = match part {
                CellPart::Formula { .. } => text(sys::UIA_SpreadsheetItemFormulaPropertyId)?,
                CellPart::Shown => None,
            };
            Ok(match formula.filter(|formula| !formula.is_empty()) {
                Some(formula) if formula.starts_with(['=', '{']) => formula,
                _ => text(sys::UIA_ValueValuePropertyId)?.unwrap_or_default(),
            })
        })
    };
    range.cells().map(read).collect()
}

pub fn selection(sheet: &Automated, call: &Call) -> Option<CellRange> {
    Cached(&sheet.raw).holds(sys::UIA_IsSpreadsheetPatternAvailablePropertyId).then_some(())?;
    let selection: IUIAutomationSelectionPattern2 =
        sheet.pattern(sys::UIA_SelectionPattern2Id, call).ok()??;
    let name = |cell: windows_core::Result<IUIAutomationElement>| {
        Cached(&sheet.briefly(&cell.ok()?, call).ok()?).words(sys::UIA_NamePropertyId)
    };
    // SAFETY: the calls take no arguments.
    let (first, last) =
        unsafe { (selection.CurrentFirstSelectedItem(), selection.CurrentLastSelectedItem()) };
    CellRange::parse(&format!("{}:{}", name(first)?, name(last)?))
}
