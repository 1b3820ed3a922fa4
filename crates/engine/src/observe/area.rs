//! Which part of the desktop is wanted.

use desktop::{Code, Display, Rect, Result};

use crate::CallContext;
use crate::locate::capture::whole;

/// A part of the desktop, as a caller names it. A region beats displays, and neither means all.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Area {
    /// A rectangle.
    pub region: Option<Rect>,
    /// Displays, by their place in [`displays`].
    pub displays: Vec<usize>,
}

/// The displays, in the order that numbers them.
pub fn displays(context: &CallContext) -> Result<Vec<Display>> {
    context.backend.screen.displays()
}

impl Area {
    /// The rectangle that was asked for, if any was.
    pub(super) fn bounds(&self, displays: &[Display]) -> Result<Option<Rect>> {
        if let Some(region) = self.region {
            let desktop = whole(displays);
            return region.intersection(desktop).map(Some).ok_or_else(|| {
                Code::InvalidArgument.because(format!(
                    "`region` is [left, top, right, bottom], and has to have an area and touch the \
                     desktop {desktop}; got {region}"
                ))
            });
        }
        let bounds_of = |&index: &usize| {
            displays.get(index).map(|display| display.bounds).ok_or_else(|| {
                let last = displays.len().saturating_sub(1);
                Code::InvalidArgument
                    .because(format!("`display` {index} does not exist; they go from 0 to {last}"))
            })
        };
        let chosen: Result<Vec<_>> = self.displays.iter().map(bounds_of).collect();
        Ok(chosen?.into_iter().reduce(Rect::union))
    }
}
