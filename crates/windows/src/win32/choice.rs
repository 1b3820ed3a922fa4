//! List boxes and combo boxes.

use std::ops::Range;

use desktop::{Abilities, Action, Expansion, Node, Rect, Result, Role, States, TextPart};
use windows::Win32::Foundation::RECT;
use windows::Win32::UI::WindowsAndMessaging::{
    CB_GETCOUNT, CB_GETCURSEL, CB_GETDROPPEDSTATE, CB_GETLBTEXT, CB_GETLBTEXTLEN, CB_SETCURSEL,
    CB_SHOWDROPDOWN, CBN_SELCHANGE, CBN_SELENDOK, CBS_HASSTRINGS, CBS_OWNERDRAWFIXED,
    CBS_OWNERDRAWVARIABLE, LB_GETCOUNT, LB_GETITEMRECT, LB_GETSEL, LB_GETTEXT, LB_GETTEXTLEN,
    LB_GETTOPINDEX, LB_SETCURSEL, LB_SETSEL, LB_SETTOPINDEX, LBN_SELCHANGE, LBS_EXTENDEDSEL,
    LBS_HASSTRINGS, LBS_MULTIPLESEL, LBS_OWNERDRAWFIXED, LBS_OWNERDRAWVARIABLE,
};

use super::control::{Class, count_items};
use super::edit::Edit;
use super::hwnd::rect;
use super::label::field_name;
use super::window::{notify, post_click};
use super::{Hwnd, Kind};
use crate::accessibility::{Call, Found, unsupported};
use crate::wide;

pub struct ListBox;
pub struct ComboBox;

impl Class for ListBox {
    fn describe(&self, control: Hwnd, node: &mut Node, call: &Call) -> Result<()> {
        (node.role, node.name) = (Role::List, field_name(control));
        count_items(node, self.item_count(control, call)?);
        Ok(())
    }

    fn item_count(&self, control: Hwnd, call: &Call) -> Result<usize> {
        control.count(LB_GETCOUNT, call.deadline)
    }

    fn shown_items(&self, control: Hwnd, call: &Call) -> Result<Range<usize>> {
        let (top, count) =
            (control.count(LB_GETTOPINDEX, call.deadline)?, self.item_count(control, call)?);
        let shown = control.client_bounds();
        let mut end = top;
        while end < count && control.to_screen(item_area(control, end, call)?).touches(shown) {
            end += 1;
        }
        Ok(top..end)
    }

    fn cell(&self, control: Hwnd, index: usize, _: usize, call: &Call) -> Result<String> {
        if holds_data(control, LBS_OWNERDRAWFIXED | LBS_OWNERDRAWVARIABLE, LBS_HASSTRINGS) {
            return Ok(String::new());
        }
        item_text(control, [LB_GETTEXTLEN, LB_GETTEXT], index, call)
    }

    fn describe_item(
        &self,
        control: Hwnd,
        index: usize,
        node: &mut Node,
        call: &Call,
    ) -> Result<()> {
        node.abilities = Abilities::SELECT;
        node.bounds = item_area(control, index, call)?;
        let selected = control.ask(LB_GETSEL, index, call.deadline)?.is_some_and(|state| state > 0);
        node.states.set(States::SELECTED, selected);
        Ok(())
    }

    fn act_on_item(&self, control: Hwnd, index: usize, action: &Action, call: &Call) -> Result<()> {
        let send = |message, wparam, lparam| control.send(message, wparam, lparam, call.deadline);
        match action {
            Action::ScrollIntoView => send(LB_SETTOPINDEX, index, 0).map(drop),
            // The list of a combo box tells its owner only of a click.
            Action::Select | Action::Press if control.class() == "ComboLBox" => {
                send(LB_SETTOPINDEX, index, 0)?;
                post_click(control, item_area(control, index, call)?)
            }
            Action::Select | Action::Press => {
                if control.has_style((LBS_MULTIPLESEL | LBS_EXTENDEDSEL) as u32) {
                    send(LB_SETSEL, 0, -1)?;
                    send(LB_SETSEL, 1, index.cast_signed())?;
                } else {
                    send(LB_SETCURSEL, index, 0)?;
                }
                notify(control, LBN_SELCHANGE)
            }
            _ => Err(unsupported(action)),
        }
    }
}

impl Class for ComboBox {
    fn describe(&self, control: Hwnd, node: &mut Node, call: &Call) -> Result<()> {
        if let Some(field) = field(control) {
            Edit::Plain.describe(field, node, call)?;
            node.states.set(States::FOCUSED, call.focus() == Some(field));
        } else {
            let chosen = control.ask(CB_GETCURSEL, 0, call.deadline)?;
            node.value = chosen.map(|index| self.cell(control, index, 0, call)).transpose()?;
        }
        // A ComboBoxEx wraps the real one, and the label stands before the wrapper.
        let wrapper = control.parent().filter(|parent| parent.class() == "ComboBoxEx32");
        (node.role, node.name) = (Role::ComboBox, field_name(wrapper.unwrap_or(control)));
        count_items(node, self.item_count(control, call)?);
        node.abilities |= Abilities::PRESS;
        node.expansion =
            Some(if is_open(control, call)? { Expansion::Expanded } else { Expansion::Collapsed });
        Ok(())
    }

    fn act(&self, control: Hwnd, action: &Action, call: &Call) -> Result<()> {
        let open = match (action, field(control)) {
            (Action::Expand, _) => true,
            (Action::Collapse, _) => false,
            (Action::Press, _) => !is_open(control, call)?,
            (_, Some(field)) => return Edit::Plain.act(field, action, call),
            (_, None) => return Err(unsupported(action)),
        };
        control.send(CB_SHOWDROPDOWN, usize::from(open), 0, call.deadline).map(drop)
    }

    fn text(
        &self,
        control: Hwnd,
        part: TextPart,
        limit: usize,
        call: &Call,
    ) -> Result<Option<String>> {
        field(control).map_or(Ok(None), |field| Edit::Plain.text(field, part, limit, call))
    }

    fn item_count(&self, control: Hwnd, call: &Call) -> Result<usize> {
        control.count(CB_GETCOUNT, call.deadline)
    }

    /// An open list is a window of its own.
    fn shown_items(&self, _: Hwnd, _: &Call) -> Result<Range<usize>> {
        Ok(0..0)
    }

    fn cell(&self, control: Hwnd, index: usize, _: usize, call: &Call) -> Result<String> {
        if holds_data(control, CBS_OWNERDRAWFIXED | CBS_OWNERDRAWVARIABLE, CBS_HASSTRINGS) {
            return Ok(String::new());
        }
        item_text(control, [CB_GETLBTEXTLEN, CB_GETLBTEXT], index, call)
    }

    fn describe_item(
        &self,
        control: Hwnd,
        index: usize,
        node: &mut Node,
        call: &Call,
    ) -> Result<()> {
        node.abilities = Abilities::SELECT;
        node.states
            .set(States::SELECTED, control.ask(CB_GETCURSEL, 0, call.deadline)? == Some(index));
        Ok(())
    }

    fn act_on_item(&self, control: Hwnd, index: usize, action: &Action, call: &Call) -> Result<()> {
        if !matches!(action, Action::Select | Action::Press) {
            return Err(unsupported(action));
        }
        if is_open(control, call)? {
            self.act(control, &Action::Collapse, call)?;
        }
        control.send(CB_SETCURSEL, index, 0, call.deadline)?;
        notify(control, CBN_SELENDOK)?;
        notify(control, CBN_SELCHANGE)
    }

    /// Its field is described as part of it.
    fn parts(&self, _: Hwnd, _: &Call) -> Result<Vec<Found>> {
        Ok(Vec::new())
    }
}

/// The edit control of a combo box that can be typed in.
pub fn field(combo: Hwnd) -> Option<Hwnd> {
    combo
        .children()
        .find(|child| child.is_visible() && Kind::named(&child.class()) == Some(Kind::Edit))
}

fn is_open(combo: Hwnd, call: &Call) -> Result<bool> {
    Ok(combo.count(CB_GETDROPPEDSTATE, call.deadline)? != 0)
}

/// Whether the app draws the items from data of its own, so that they have no text.
fn holds_data(control: Hwnd, owner_drawn: i32, has_strings: i32) -> bool {
    let style = control.style().cast_signed();
    style & owner_drawn != 0 && style & has_strings == 0
}

fn item_text(control: Hwnd, [length, text]: [u32; 2], index: usize, call: &Call) -> Result<String> {
    /// The item may be replaced by a longer one between the two messages.
    const SLACK: usize = 65_536;
    let Some(length) = control.ask(length, index, call.deadline)? else {
        return Ok(String::new());
    };
    let mut buffer = vec![0_u16; length + SLACK];
    // SAFETY: the message cannot be told the room, which is the stated length and ample slack.
    unsafe { control.send_for(text, index, &mut buffer, call.deadline) }?;
    Ok(wide::until_null(&buffer))
}

fn item_area(list: Hwnd, index: usize, call: &Call) -> Result<Rect> {
    let mut area = [RECT::default()];
    // SAFETY: the message writes one rectangle.
    list.as_its_app(|| unsafe { list.send_for(LB_GETITEMRECT, index, &mut area, call.deadline) })?;
    Ok(rect(area[0]))
}
