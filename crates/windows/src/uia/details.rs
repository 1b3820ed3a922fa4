//! What only actions need, which no cache request asks for.

use desktop::{Details, Result};
use windows::Win32::UI::Accessibility as sys;

use super::{Automated, Cached, elements, sheet};
use crate::accessibility::Call;
use crate::com::Value;

pub fn read(element: &Automated, call: &Call) -> Result<Details> {
    let get = |property| {
        // SAFETY: the call takes only values.
        Value(unsafe { element.raw.GetCurrentPropertyValueEx(property, true) }.unwrap_or_default())
    };
    // SAFETY: the call takes no arguments.
    let controlled = unsafe { element.raw.CurrentControllerFor() };
    let key = |other: sys::IUIAutomationElement| {
        // SAFETY: the call takes only a live interface.
        Cached(&unsafe { other.BuildUpdatedCache(&element.client.brief.0) }.ok()?).key()
    };
    let details = Details {
        controls: controlled.iter().flat_map(elements).filter_map(key).collect(),
        step: get(sys::UIA_RangeValueSmallChangePropertyId).number().filter(|&step| step > 0.0),
        position: (get(sys::UIA_PositionInSetPropertyId).int())
            .and_then(|place| usize::try_from(place).ok()?.checked_sub(1)),
        selected_cells: sheet::selection(element, call),
    };
    call.check_time().map(|()| details)
}
