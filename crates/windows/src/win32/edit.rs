//! Edit and rich edit controls.

use std::time::Instant;

use desktop::{Abilities, Action, Code, Node, Result, Role, States, TextPart};
use windows::Win32::UI::Controls::{
    EM_GETPASSWORDCHAR, EM_GETSEL, EM_REPLACESEL, EM_SCROLLCARET, EM_SETSEL,
};
use windows::Win32::UI::WindowsAndMessaging::{ES_MULTILINE, ES_PASSWORD, ES_READONLY};

use super::Hwnd;
use super::control::Class;
use super::label::field_name;
use crate::accessibility::{Call, secret, unsupported};
use crate::wide;

#[derive(PartialEq, Eq)]
pub enum Edit {
    Plain,
    Rich,
}

impl Class for Edit {
    fn describe(&self, control: Hwnd, node: &mut Node, call: &Call) -> Result<()> {
        let style = control.style().cast_signed();
        node.role = Role::Edit;
        node.name = field_name(control);
        node.states |= States::FOCUSABLE;
        node.states.set(States::MULTILINE, style & ES_MULTILINE != 0);
        node.states.set(States::DROPS_KEYS, *self == Self::Rich);
        if style & ES_READONLY == 0 {
            node.states |= States::EDITABLE;
            node.abilities = Abilities::SET_VALUE | Abilities::INSERT_TEXT;
        }
        if is_password(control, call.deadline)? {
            node.states |= States::PASSWORD;
        } else {
            node.value = Some(control.text(Node::VALUE_LIMIT, call.deadline)?);
        }
        Ok(())
    }

    fn act(&self, control: Hwnd, action: &Action, call: &Call) -> Result<()> {
        let select = |start, end| control.send(EM_SETSEL, start, end, call.deadline);
        match action {
            Action::SetText(_) | Action::InsertText(_) if control.has_style(ES_READONLY as u32) => {
                return Err(Code::Unsupported.because("the field is read-only"));
            }
            // Unlike WM_SETTEXT, this can be undone, and the app hears of it.
            Action::SetText(text) => {
                select(0, -1).and_then(|_| insert(control, text, call.deadline))?
            }
            Action::InsertText(text) => insert(control, text, call.deadline)?,
            Action::SelectText(range) => {
                let text = control.text(range.end, call.deadline)?;
                let offset = |end| self.widths(control, &text).take(end).sum::<usize>();
                select(offset(range.start), offset(range.end).cast_signed())?;
            }
            _ => return Err(unsupported(action)),
        }
        control.send(EM_SCROLLCARET, 0, 0, call.deadline).map(drop)
    }

    fn text(
        &self,
        control: Hwnd,
        part: TextPart,
        limit: usize,
        call: &Call,
    ) -> Result<Option<String>> {
        if is_password(control, call.deadline)? {
            return Err(secret());
        }
        if part == TextPart::Whole {
            return control.text(limit, call.deadline).map(Some);
        }
        let (mut start, mut end) = (0_u32, [0_u32]);
        // SAFETY: the message writes one number through each argument.
        unsafe { control.send_for(EM_GETSEL, &raw mut start as usize, &mut end, call.deadline) }?;
        let selected = start as usize..end[0] as usize;
        let text = control.text(selected.end.saturating_mul(2), call.deadline)?;
        let mut offset = 0;
        let characters = text.chars().zip(self.widths(control, &text)).filter(|(_, width)| {
            offset += width;
            selected.start < offset && offset <= selected.end
        });
        Ok(Some(wide::cut(characters.map(|(character, _)| character).collect(), limit)))
    }
}

impl Edit {
    /// How many of the control's positions each character of `text` takes. Since version 2, a rich
    /// edit gives out CRLF but counts only the CR.
    fn widths(&self, control: Hwnd, text: &str) -> impl Iterator<Item = usize> {
        let folds = *self == Self::Rich && !control.class().eq_ignore_ascii_case("richedit");
        let previous = std::iter::once('\0').chain(text.chars());
        previous.zip(text.chars()).map(move |pair| match pair {
            ('\r', '\n') if folds => 0,
            (_, character) => character.len_utf16(),
        })
    }
}

/// Whether an edit control hides its text.
pub fn is_password(edit: Hwnd, deadline: Instant) -> Result<bool> {
    Ok(edit.has_style(ES_PASSWORD as u32) || edit.send(EM_GETPASSWORDCHAR, 0, 0, deadline)? != 0)
}

fn insert(control: Hwnd, text: &str, deadline: Instant) -> Result<()> {
    const UNDOABLE: usize = 1;
    // A lone LF does not break a line here.
    let text = text.replace("\r\n", "\n").replace('\n', "\r\n");
    control.send_text(EM_REPLACESEL, UNDOABLE, &text, deadline).map(drop)
}
