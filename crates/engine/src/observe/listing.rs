//! Gathers a snapshot's elements within its budget, and notes what they leave out.

use desktop::{Code, Error, Gap, Rect, Role, Window};

use crate::CallContext;
use crate::model::change::Difference;
use crate::model::snapshot::{Line, Listing, Note, WindowListing};
use crate::model::view::{Element, Prominence, View};
use crate::text::{REPLY_BYTES, shortened};

pub(super) struct Lister<'a> {
    context: &'a CallContext<'a>,
    /// Elements are cut to this, and pointed at in the middle of what is left.
    region: Option<Rect>,
    bytes_left: usize,
    pub listing: Listing,
    /// The label and area of each control that was listed.
    pub boxes: Vec<(u32, Element, Rect)>,
}

impl<'a> Lister<'a> {
    /// A `limit` that the caller chose also lifts the limit on bytes.
    pub fn new(
        context: &'a CallContext<'a>,
        offset: usize,
        limit: Option<usize>,
        region: Option<Rect>,
    ) -> Self {
        let bytes_left = if limit.is_some() { usize::MAX } else { REPLY_BYTES };
        let listing = Listing {
            offset,
            limit: limit.unwrap_or(context.settings.max_elements),
            ..Listing::default()
        };
        Self { context, region, bytes_left, listing, boxes: Vec::new() }
    }

    /// Starts on the next window.
    pub fn window(&mut self, window: &Window) {
        let window = self.context.title(window);
        self.listing.windows.push(WindowListing {
            window,
            elements: Vec::new(),
            notes: Vec::new(),
        });
    }

    pub fn note(&mut self, note: Note) {
        self.current().notes.push(note);
    }

    /// Lists each element, but a sheet's cells by rows. The one with the cursor gets a line too.
    pub fn outline(&mut self, outline: &[(usize, &Element)]) {
        for run in outline.chunk_by(|a, b| a.1.address().is_some() && b.1.address().is_some()) {
            if run.len() > 1 || run[0].1.is_optional() && run[0].0 > 0 {
                self.rows(run[0].0, run.iter().map(|(_, cell)| *cell));
                run.iter()
                    .filter(|(_, it)| !it.is_optional())
                    .for_each(|&(depth, it)| self.element(depth, it));
            } else {
                self.element(run[0].0, run[0].1);
            }
        }
    }

    fn rows<'e>(&mut self, depth: usize, cells: impl Iterator<Item = &'e Element>) {
        let filled = cells.filter_map(|cell| {
            cell.address().zip(cell.node.value.as_deref().filter(|text| !text.is_empty()))
        });
        let mut filled: Vec<_> = filled.collect();
        filled.sort_by_key(|(address, _)| (address.row, address.column));
        for row in filled.chunk_by(|a, b| a.0.row == b.0.row) {
            let (start, mut cells) = (row[0].0, Vec::new());
            for (address, text) in row {
                cells.resize(address.column - start.column, String::new());
                cells.push(shortened(text));
            }
            if self.admit() {
                self.add(Line::Row { depth, start: start.to_string(), cells });
            }
        }
    }

    fn element(&mut self, depth: usize, element: &Element) {
        if element.prominence == Prominence::Heading {
            if self.has_room() {
                self.add(Line::Heading { depth, name: element.title() });
            }
        } else if self.admit() {
            let area = element.visible.and_then(|area| {
                self.region.map_or(Some(area), |region| area.intersection(region))
            });
            let mut summary = self.context.show_part(element, area);
            if let Some((label, area)) =
                summary.element.label.zip(area).filter(|_| element.is_control())
            {
                self.boxes.push((label, element.clone(), area));
            }
            // A page names a row by all of its cells, which have lines of their own.
            if element.in_page
                && element.node.role == Role::Row
                && element.row.as_ref().is_some_and(|row| row.is_spelled_out_in(&element.name))
            {
                summary.element.name.clear();
            }
            self.add(Line::Element { depth, element: summary });
        }
    }

    pub fn change(&mut self, difference: Difference) {
        if self.admit()
            && let Some(change) = self.context.show_change(difference)
        {
            self.add(Line::Change(change));
        }
    }

    /// Says why `view` is less than the whole window, if it is.
    pub fn shortfall(&mut self, view: &View) {
        let note = match view.gap {
            Some(Gap::Deadline) => Some(Note::Interrupted),
            Some(Gap::Budget) => Some(Note::TooLarge),
            Some(Gap::Depth) => Some(Note::TooDeep),
            Some(Gap::DormantPage) => Some(Note::NoPage),
            None if view.is_bare() => view.window.state.is_shown().then_some(Note::Bare),
            None => view.undescribed_area().map(Note::Undescribed),
        };
        self.current().notes.extend(note);
    }

    /// Says why a window could not be read.
    pub fn failure(&mut self, error: Error) {
        self.note(match error.code {
            Code::Unresponsive => Note::Unresponsive(error.message),
            Code::NoTree => Note::NoTree(error.message),
            _ => Note::NotRead(error.message),
        });
    }

    fn current(&mut self) -> &mut WindowListing {
        self.listing.windows.last_mut().expect("a window has been started")
    }

    fn add(&mut self, line: Line) {
        self.bytes_left = self.bytes_left.saturating_sub(line.to_string().len());
        self.current().elements.push(line);
    }

    fn has_room(&self) -> bool {
        let Listing { total, offset, listed, limit, .. } = self.listing;
        total >= offset && listed < limit && self.bytes_left > 0
    }

    /// Counts an element, and says whether it falls on this page.
    fn admit(&mut self) -> bool {
        let has_room = self.has_room();
        self.listing.total += 1;
        self.listing.listed += usize::from(has_room);
        has_room
    }
}
