//! Writes a snapshot's element lines within its budget, and says what was left out.

use desktop::{Code, Error, Gap, Rect};

use crate::CallContext;
use crate::model::change::Difference;
use crate::model::view::{Element, Prominence, View};
use crate::model::window;
use crate::text::{REPLY_BYTES, escaped};

/// Indentation deeper than this tells nothing, and costs tokens.
const DEEPEST_INDENT: usize = 12;

pub(super) struct Listing<'a> {
    context: &'a CallContext<'a>,
    offset: usize,
    limit: usize,
    /// Elements are cut to this, and pointed at in the middle of what is left.
    region: Option<Rect>,
    lines: Vec<String>,
    bytes_left: usize,
    offered: usize,
    listed: usize,
    /// The label and area of each control that was listed.
    pub boxes: Vec<(u32, Element, Rect)>,
}

impl<'a> Listing<'a> {
    /// A `limit` that the caller chose also lifts the limit on bytes.
    pub fn new(
        context: &'a CallContext<'a>,
        offset: usize,
        limit: Option<usize>,
        region: Option<Rect>,
    ) -> Self {
        Self {
            context,
            offset,
            limit: limit.unwrap_or(context.settings.max_elements),
            region,
            lines: Vec::new(),
            bytes_left: if limit.is_some() { usize::MAX } else { REPLY_BYTES },
            offered: 0,
            listed: 0,
            boxes: Vec::new(),
        }
    }

    /// Adds a line that is not an element.
    pub fn remark(&mut self, line: String) {
        self.bytes_left = self.bytes_left.saturating_sub(line.len());
        self.lines.push(line);
    }

    pub fn element(&mut self, depth: usize, element: &Element) {
        let indent = "  ".repeat(depth.min(DEEPEST_INDENT) + 1);
        if element.prominence == Prominence::Heading {
            if self.has_room() {
                self.remark(format!("{indent}{}", element.title()));
            }
        } else if self.admit() {
            let label = self.context.labels.lock().assign(element);
            let area = element.visible.and_then(|area| {
                self.region.map_or(Some(area), |region| area.intersection(region))
            });
            self.remark(format!("{indent}{}", element.summary(Some(label), area)));
            if let Some(area) = area.filter(|_| element.is_control()) {
                self.boxes.push((label, element.clone(), area));
            }
        }
    }

    pub fn change(&mut self, difference: Difference) {
        if self.admit()
            && let Some(change) = self.context.show_change(difference)
        {
            self.remark(format!("  {change}"));
        }
    }

    /// Says why `view` is less than the whole window, if it is.
    pub fn shortfall(&mut self, view: &View) {
        let remark = match view.gap {
            Some(Gap::Deadline) => {
                "unresponsive: the app stopped answering part of the way; retry, or narrow with `target`"
            }
            Some(Gap::Budget) => {
                "truncated: the window has too many elements to read; narrow with `target`"
            }
            Some(Gap::Depth) => "truncated: a branch is nested too deeply; read it with `target`",
            Some(Gap::DormantPage) => {
                "no page: the browser has not published it; retry, or start the browser with \
                 --force-renderer-accessibility"
            }
            None if view.is_bare() && view.window.state.is_shown() => {
                return self.remark(format!("  [no tree: this window {}]", window::NO_TREE));
            }
            None => return,
        };
        self.remark(format!("  [{remark}]"));
    }

    /// Says why a window could not be read.
    pub fn failure(&mut self, error: &Error) {
        let (what, advice) = match error.code {
            Code::Unresponsive => {
                ("unresponsive", "; it is hung or busy, and Screenshot still shows it")
            }
            Code::NoTree => ("no tree", "; Read mode=ocr and Screenshot work without one"),
            _ => ("not read", ""),
        };
        self.remark(format!("  [{what}: {}{advice}]", escaped(&error.message)));
    }

    pub fn finish(mut self) -> Vec<String> {
        let (next, total) = (self.offset + self.listed, self.offered);
        if next < total {
            let limit = match self.listed == self.limit {
                true => format!("{}-element capture", self.limit),
                false => "size".to_owned(),
            };
            self.lines.push(format!(
                "... [truncated: reached the {limit} limit with {} of {total} elements left; \
                 continue with offset={next}, narrow with `window` or `target`, or use Find]",
                total - next
            ));
        } else if self.offset >= total && self.offset > 0 {
            self.lines.push(format!("[offset {} is past the {total} elements]", self.offset));
        }
        self.lines
    }

    fn has_room(&self) -> bool {
        self.offered >= self.offset && self.listed < self.limit && self.bytes_left > 0
    }

    /// Counts an element, and says whether it falls on this page.
    fn admit(&mut self) -> bool {
        let has_room = self.has_room();
        self.offered += 1;
        self.listed += usize::from(has_room);
        has_room
    }
}
