//! Cells of a sheet, which take text through an editor and then make their own of it.

use desktop::{CellAddress, Code, Key, Result, States, Window};

use crate::CallContext;
use crate::locate::Found;
use crate::locate::sheet::sheet_of;
use crate::model::outcome::{Doubt, Effect, mismatch, with_old_value};
use crate::model::readback::{Fit, fit};
use crate::model::view::Element;

/// A cell, and the text that it has been given.
pub(super) struct CellEdit {
    pub cell: Found,
    pub text: String,
}

impl CellEdit {
    /// Stepping off a cell and back stores it. In a formula an arrow adds a reference instead, and
    /// the one key that ends it is Enter.
    pub fn keys_to_commit(&self, is_in_editor: bool) -> &'static [Key] {
        if is_in_editor && self.text.starts_with(['=', '+', '-']) {
            &[Key::Enter]
        } else {
            &[Key::Down, Key::Up]
        }
    }

    /// Reads the cell back, once its `editor` has closed.
    pub fn confirm(self, context: &CallContext, editor: Option<&Found>) -> Result<Effect> {
        let (Self { cell, text }, settings) = (self, context.settings);
        let is_open = |editor: &Found| {
            editor.element.is_field()
                && editor
                    .again(context)
                    .is_ok_and(|now| now.node.is(States::FOCUSED) && now.visible.is_some())
        };
        if !context.until(settings.reaction_timeout(), || Ok(!editor.is_some_and(is_open)))? {
            let title = cell.element.title();
            return Err(Code::Timeout.because(format!(
                "{title} is still being edited; the app may be asking about its text"
            )));
        }
        let (was, mut shown) = (cell.element.node.value.clone().unwrap_or_default(), None);
        context.until(settings.short_timeout(), || {
            shown = cell.again(context).ok().and_then(|now| now.node.value);
            Ok(shown.as_ref().is_none_or(|shown| *shown != was || *shown == text))
        })?;
        let Some(shown) = shown else { return Ok(Effect::Sent(Doubt::Unreadable)) };
        // A cell shows a formula's result, and rounds numbers and dates to its own format.
        let is_formula = text.starts_with('=');
        let is_code = text.starts_with('0') && text.chars().all(|c| c.is_ascii_digit());
        let is_numeric = !text.is_empty() && !text.contains(char::is_alphabetic) && !is_code;
        match fit("", text.strip_prefix('\'').unwrap_or(&text), &shown) {
            Some(Fit::Exact) => Ok(Effect::CONFIRMED),
            Some(Fit::Formatted) => Ok(Effect::Confirmed { formatted: Some(shown) }),
            None if is_formula && shown != was => Ok(Effect::Confirmed { formatted: Some(shown) }),
            None if is_formula || is_numeric && shown != was => {
                Ok(Effect::Sent(Doubt::ShownAs(shown)))
            }
            None => Err(with_old_value(mismatch(&cell.element.title(), &text, &shown), &was)),
        }
    }
}

/// Where typing has got to in a sheet.
pub(super) struct Sheet {
    window: Window,
    table: Element,
    /// What holds the table and the editors of its cells.
    holder: Element,
    cursor: CellAddress,
    /// The column that Enter comes back to after some Tabs.
    first_column: usize,
}

impl Sheet {
    pub fn around(cell: &Found) -> Option<Self> {
        let cursor = CellAddress::parse(&cell.element.name).filter(|_| cell.element.is_cell())?;
        let table = sheet_of(cell)?;
        let (holder, table) = (table.document().unwrap_or(table.clone()).element, table.element);
        Some(Self {
            window: cell.window.clone(),
            table,
            holder,
            cursor,
            first_column: cursor.column,
        })
    }

    /// The editor that has opened on the current cell.
    pub fn editor(&self, context: &CallContext) -> Option<Found> {
        let view = context.reader.top_of(&self.window, &self.holder.node.key).ok()?;
        view.focused()
            .filter(|focused| focused.is_field())
            .map(|editor| Found::in_view(&view, editor))
    }

    /// The cell that Enter or Tab usually leads to, if it has the focus.
    pub fn step(&mut self, context: &CallContext, key: Key) -> Option<Found> {
        let CellAddress { row, column } = self.cursor;
        self.cursor = if key == Key::Tab {
            CellAddress { row, column: column + 1 }
        } else {
            CellAddress { row: row + 1, column: self.first_column }
        };
        let name = self.cursor.to_string();
        let node = context
            .backend
            .accessibility
            .find_item(&self.table.id(), &name, context.deadline())
            .ok()??;
        let element = Element::alone(&self.window, node, &name, self.table.in_page);
        element.node.is(States::FOCUSED).then(|| Found {
            window: self.window.clone(),
            element,
            view: None,
        })
    }
}
