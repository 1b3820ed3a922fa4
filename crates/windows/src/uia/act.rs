//! Actions through control patterns.

use desktop::{Action, Result, Role, Tree};
use windows::Win32::UI::Accessibility::{
    self as sys, ExpandCollapseState_Collapsed, IUIAutomationElement,
    IUIAutomationExpandCollapsePattern, IUIAutomationInvokePattern,
    IUIAutomationLegacyIAccessiblePattern, IUIAutomationRangeValuePattern,
    IUIAutomationScrollItemPattern, IUIAutomationScrollPattern, IUIAutomationSelectionItemPattern,
    IUIAutomationTogglePattern, IUIAutomationValuePattern,
};
use windows_core::BSTR;

use super::{Automated, Framework, pattern, text};
use crate::accessibility::{Call, outcome, unsupported};
use crate::com;

/// Does `action` through the first pattern for it that the element has, and tries no other.
pub fn act(element: &Automated, action: &Action, call: &Call) -> Result<()> {
    macro_rules! through {
        ($id:ident, |$pattern:ident: $interface:ty| $deed:expr) => {
            if let Some($pattern) = element.pattern::<$interface>(sys::$id, call)? {
                // The caller has been told by now that nothing more will happen.
                call.check_time()?;
                // SAFETY: the patterns' methods take only values and strings that outlive them.
                return outcome(unsafe { $deed });
            }
        };
    }
    let is_box = matches!(element.role, Role::CheckBox | Role::RadioButton);
    // There `Select` does nothing, and `Toggle` runs no click handler.
    if element.framework == Framework::WinForms
        && is_box
        && matches!(action, Action::Press | Action::Select)
    {
        through!(UIA_LegacyIAccessiblePatternId, |it: IUIAutomationLegacyIAccessiblePattern| it
            .DoDefaultAction());
    }
    match action {
        Action::Press => {
            // `Invoke` on an item with a box also selects it or closes it.
            if matches!(element.role, Role::DataItem | Role::ListItem | Role::TreeItem) {
                through!(UIA_TogglePatternId, |it: IUIAutomationTogglePattern| it.Toggle());
            }
            through!(UIA_InvokePatternId, |it: IUIAutomationInvokePattern| it.Invoke());
            through!(UIA_TogglePatternId, |it: IUIAutomationTogglePattern| it.Toggle());
            through!(UIA_SelectionItemPatternId, |it: IUIAutomationSelectionItemPattern| it
                .Select());
            through!(UIA_ExpandCollapsePatternId, |it: IUIAutomationExpandCollapsePattern| {
                let closed = it.CurrentExpandCollapseState() == Ok(ExpandCollapseState_Collapsed);
                if closed { it.Expand() } else { it.Collapse() }
            });
            through!(
                UIA_LegacyIAccessiblePatternId,
                |it: IUIAutomationLegacyIAccessiblePattern| it.DoDefaultAction()
            );
        }
        Action::SetText(text) => {
            let text = BSTR::from(text);
            through!(UIA_ValuePatternId, |it: IUIAutomationValuePattern| it.SetValue(&text));
        }
        &Action::SetNumber(number) => {
            let text = BSTR::from(number.to_string());
            through!(UIA_RangeValuePatternId, |it: IUIAutomationRangeValuePattern| it
                .SetValue(number));
            through!(UIA_ValuePatternId, |it: IUIAutomationValuePattern| it.SetValue(&text));
        }
        Action::Select => {
            through!(UIA_SelectionItemPatternId, |it: IUIAutomationSelectionItemPattern| it
                .Select());
        }
        Action::Expand => {
            through!(UIA_ExpandCollapsePatternId, |it: IUIAutomationExpandCollapsePattern| it
                .Expand());
        }
        Action::Collapse => {
            through!(UIA_ExpandCollapsePatternId, |it: IUIAutomationExpandCollapsePattern| it
                .Collapse());
        }
        Action::ScrollIntoView => {
            through!(UIA_ScrollItemPatternId, |it: IUIAutomationScrollItemPattern| it
                .ScrollIntoView());
        }
        // SAFETY: the call takes no arguments.
        Action::Focus => return outcome(unsafe { element.raw.SetFocus() }),
        Action::SelectText(range) => return text::select(element, range, call),
        &Action::ScrollPages(pages) => return scroll_pages(element, pages, call),
        // The text pattern only reads.
        Action::InsertText(_) => {}
        // The scroll item pattern takes no position.
        Action::ScrollTo(_) => {}
        // The selection item pattern adds one cell at a time, each as a range of its own.
        Action::SelectCells(_) => {}
        // No pattern stands for a context menu.
        Action::ShowMenu | Action::CancelMenu => {}
    }
    Err(unsupported(action))
}

/// Pages through the nearest ancestor that scrolls.
fn scroll_pages(row: &Automated, pages: i32, call: &Call) -> Result<()> {
    // SAFETY: the call takes no arguments.
    let walker =
        com::read("find the list", call, || unsafe { row.client.automation.RawViewWalker() })?;
    // SAFETY: the call takes only a live interface.
    let parent = |element: &IUIAutomationElement| unsafe { walker.GetParentElement(element) }.ok();
    for pane in std::iter::successors(parent(&row.raw), parent).take(Tree::DEPTH_LIMIT) {
        let scroller =
            pattern::<IUIAutomationScrollPattern>(&pane, sys::UIA_ScrollPatternId, call)?;
        // SAFETY: the call takes no arguments.
        let scrolls = |it: &IUIAutomationScrollPattern| unsafe { it.CurrentVerticallyScrollable() } == Ok(true.into());
        if let Some(scroller) = scroller.filter(scrolls) {
            let amount = if pages > 0 {
                sys::ScrollAmount_LargeIncrement
            } else {
                sys::ScrollAmount_LargeDecrement
            };
            return (0..pages.abs()).try_for_each(|_| {
                call.check_time()?;
                // SAFETY: the call takes only values.
                outcome(unsafe { scroller.Scroll(sys::ScrollAmount_NoAmount, amount) })
            });
        }
    }
    Err(unsupported(&Action::ScrollPages(pages)))
}
