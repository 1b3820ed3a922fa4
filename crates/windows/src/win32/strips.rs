//! Controls that are one row of items: tabs, toolbars, status bars and column headers.

use desktop::{Abilities, Action, Node, Rect, Result, Role, States, Toggle};
use windows::Win32::UI::Controls::{
    BTNS_CHECK, BTNS_SEP, HDI_TEXT, HDM_GETITEMCOUNT, HDM_GETITEMRECT, HDM_GETITEMW, SB_GETPARTS,
    SB_GETRECT, SB_GETTEXTLENGTHW, SB_GETTEXTW, SB_ISSIMPLE, SBT_OWNERDRAW, TB_BUTTONCOUNT,
    TB_GETBUTTON, TB_GETBUTTONTEXTW, TB_GETITEMRECT, TB_GETTOOLTIPS, TBSTATE_CHECKED,
    TBSTATE_ENABLED, TCIF_TEXT, TCM_GETCURSEL, TCM_GETITEMCOUNT, TCM_GETITEMRECT, TCM_GETITEMW,
    TCM_SETCURFOCUS, TCS_BUTTONS, TTM_GETTEXTW,
};

use super::control::Class;
use super::remote::Field::{self, Int, Text, Word};
use super::window::post_click;
use super::{Hwnd, Remote, caption};
use crate::accessibility::{Call, unsupported};

pub struct Tabs;
pub struct Toolbar;
pub struct StatusBar;
pub struct Header;

impl Class for Tabs {
    fn describe(&self, _: Hwnd, node: &mut Node, _: &Call) -> Result<()> {
        node.role = Role::Tab;
        Ok(())
    }

    fn item_count(&self, control: Hwnd, call: &Call) -> Result<usize> {
        control.count(TCM_GETITEMCOUNT, call.deadline)
    }

    fn cell(&self, control: Hwnd, index: usize, _: usize, call: &Call) -> Result<String> {
        let item = [Int(TCIF_TEXT.0), Int(0), Int(0), Text, Int(Remote::TEXT_UNITS)];
        Ok(caption(&text(control, TCM_GETITEMW, index, &item, call)?).0)
    }

    fn describe_item(
        &self,
        control: Hwnd,
        index: usize,
        node: &mut Node,
        call: &Call,
    ) -> Result<()> {
        (node.role, node.abilities) = (Role::TabItem, Abilities::SELECT);
        node.bounds = area(control, TCM_GETITEMRECT, index, call)?;
        node.states
            .set(States::SELECTED, control.ask(TCM_GETCURSEL, 0, call.deadline)? == Some(index));
        Ok(())
    }

    fn act_on_item(&self, control: Hwnd, index: usize, action: &Action, call: &Call) -> Result<()> {
        match action {
            Action::Select | Action::Press if control.has_style(TCS_BUTTONS) => {
                post_click(control, area(control, TCM_GETITEMRECT, index, call)?)
            }
            // Unlike TCM_SETCURSEL, this tells the app, which then shows the page.
            Action::Select | Action::Press => control.post(TCM_SETCURFOCUS, index, 0),
            _ => Err(unsupported(action)),
        }
    }
}

/// The start of a `TBBUTTON`, which is the same at either bitness.
struct Tool {
    command: usize,
    state: u32,
    style: u32,
}

impl Toolbar {
    fn tool(control: Hwnd, index: usize, call: &Call) -> Result<Tool> {
        let remote = call.remote(control)?;
        remote.send(control, TB_GETBUTTON, index, &[], call.deadline)?;
        let [_image, command, flags] = remote.ints()?;
        let [state, style, ..] = flags.to_le_bytes();
        Ok(Tool { command: command as usize, state: state.into(), style: style.into() })
    }

    /// A button with only a picture is named by its tooltip.
    fn tip(control: Hwnd, command: usize, call: &Call) -> Result<String> {
        let Some(tips) = Hwnd::from_bits(control.send(TB_GETTOOLTIPS, 0, 0, call.deadline)?) else {
            return Ok(String::new());
        };
        let toolbar = Word(control.bits().cast_unsigned());
        let mut tool =
            [Int(0), Int(0), toolbar, Word(command), Int(0), Int(0), Int(0), Int(0), Word(0), Text];
        tool[0] = Int(call.remote(tips)?.size_of(&tool) as u32);
        text(tips, TTM_GETTEXTW, Remote::TEXT_UNITS as usize, &tool, call)
    }
}

impl Class for Toolbar {
    fn describe(&self, control: Hwnd, node: &mut Node, _: &Call) -> Result<()> {
        (node.role, node.name) = (Role::ToolBar, control.title());
        Ok(())
    }

    fn item_count(&self, control: Hwnd, call: &Call) -> Result<usize> {
        control.count(TB_BUTTONCOUNT, call.deadline)
    }

    fn cell(&self, control: Hwnd, index: usize, _: usize, call: &Call) -> Result<String> {
        let Tool { command, style, .. } = Self::tool(control, index, call)?;
        if style & BTNS_SEP != 0 {
            return Ok(String::new());
        }
        let label =
            call.remote(control)?.ask_text(control, TB_GETBUTTONTEXTW, command, call.deadline)?;
        if label.is_empty() { Self::tip(control, command, call) } else { Ok(caption(&label).0) }
    }

    fn describe_item(
        &self,
        control: Hwnd,
        index: usize,
        node: &mut Node,
        call: &Call,
    ) -> Result<()> {
        let Tool { command, state, style } = Self::tool(control, index, call)?;
        node.role = if style & BTNS_SEP == 0 { Role::Button } else { Role::Separator };
        node.identifier = Some(command.to_string());
        node.abilities = Abilities::PRESS;
        node.bounds = area(control, TB_GETITEMRECT, index, call)?;
        node.states.set(States::DISABLED, state & TBSTATE_ENABLED == 0);
        node.toggle = match (state & TBSTATE_CHECKED, style & BTNS_CHECK) {
            (0, 0) => None,
            (0, _) => Some(Toggle::Off),
            _ => Some(Toggle::On),
        };
        Ok(())
    }

    fn act_on_item(&self, control: Hwnd, index: usize, action: &Action, call: &Call) -> Result<()> {
        press(control, TB_GETITEMRECT, index, action, call)
    }
}

impl Class for StatusBar {
    fn describe(&self, _: Hwnd, node: &mut Node, _: &Call) -> Result<()> {
        node.role = Role::StatusBar;
        Ok(())
    }

    fn item_count(&self, control: Hwnd, call: &Call) -> Result<usize> {
        let simple = control.count(SB_ISSIMPLE, call.deadline)? != 0;
        if simple { Ok(1) } else { control.count(SB_GETPARTS, call.deadline) }
    }

    fn items_move(&self) -> bool {
        false
    }

    fn cell(&self, control: Hwnd, index: usize, _: usize, call: &Call) -> Result<String> {
        // The length is in the low half, and the way it is drawn in the high half.
        let answer = control.send(SB_GETTEXTLENGTHW, index, 0, call.deadline)? as u32;
        if answer & 0xFFFF == 0 || (answer >> 16) & SBT_OWNERDRAW != 0 {
            return Ok(String::new());
        }
        let text = call.remote(control)?.ask_text(control, SB_GETTEXTW, index, call.deadline)?;
        Ok(text.trim().to_owned())
    }

    fn describe_item(
        &self,
        control: Hwnd,
        index: usize,
        node: &mut Node,
        call: &Call,
    ) -> Result<()> {
        node.role = Role::Text;
        if !node.name.is_empty() {
            node.bounds = area(control, SB_GETRECT, index, call)?;
        }
        Ok(())
    }
}

impl Class for Header {
    fn describe(&self, _: Hwnd, node: &mut Node, _: &Call) -> Result<()> {
        node.role = Role::Header;
        Ok(())
    }

    fn item_count(&self, control: Hwnd, call: &Call) -> Result<usize> {
        control.count(HDM_GETITEMCOUNT, call.deadline)
    }

    fn cell(&self, control: Hwnd, index: usize, _: usize, call: &Call) -> Result<String> {
        let item = [Int(HDI_TEXT.0), Int(0), Text, Word(0), Int(Remote::TEXT_UNITS)];
        text(control, HDM_GETITEMW, index, &item, call)
    }

    fn describe_item(
        &self,
        control: Hwnd,
        index: usize,
        node: &mut Node,
        call: &Call,
    ) -> Result<()> {
        (node.role, node.abilities) = (Role::HeaderItem, Abilities::PRESS);
        node.bounds = area(control, HDM_GETITEMRECT, index, call)?;
        Ok(())
    }

    fn act_on_item(&self, control: Hwnd, index: usize, action: &Action, call: &Call) -> Result<()> {
        press(control, HDM_GETITEMRECT, index, action, call)
    }
}

fn text(control: Hwnd, message: u32, index: usize, item: &[Field], call: &Call) -> Result<String> {
    let remote = call.remote(control)?;
    remote.send(control, message, index, item, call.deadline)?;
    remote.text()
}

fn area(control: Hwnd, message: u32, index: usize, call: &Call) -> Result<Rect> {
    call.remote(control)?.ask_rect(control, message, index, &[], call.deadline)
}

fn press(control: Hwnd, locate: u32, index: usize, action: &Action, call: &Call) -> Result<()> {
    match action {
        Action::Press => post_click(control, area(control, locate, index, call)?),
        _ => Err(unsupported(action)),
    }
}
