//! Controls whose value is a number between bounds.

use desktop::{Abilities, Action, Code, Node, Range, Result, Role};
use windows::Win32::UI::Controls::{
    PBM_GETPOS, PBM_GETRANGE, TB_ENDTRACK, TB_THUMBPOSITION, TB_THUMBTRACK, TBM_GETRANGEMAX,
    TBM_GETRANGEMIN, TBM_SETPOS, TBS_VERT, UDM_GETPOS32, UDM_GETRANGE32, UDM_SETPOS32,
};
use windows::Win32::UI::WindowsAndMessaging::{WM_HSCROLL, WM_USER, WM_VSCROLL};

use super::Hwnd;
use super::control::Class;
use super::label::field_name;
use super::window::pair;
use crate::accessibility::{Call, unsupported};
use crate::error;

const TBM_GETPOS: u32 = WM_USER;

pub struct Trackbar;
pub struct Progress;
pub struct UpDown;

impl Class for Trackbar {
    fn describe(&self, control: Hwnd, node: &mut Node, call: &Call) -> Result<()> {
        node.abilities = Abilities::SET_VALUE;
        let value = number(control, TBM_GETPOS, 0, call)?;
        fill(control, node, Role::Slider, value, Self::ends(control, call)?);
        Ok(())
    }

    fn act(&self, control: Hwnd, action: &Action, call: &Call) -> Result<()> {
        const REDRAW: usize = 1;
        let position = wanted(action, Self::ends(control, call)?)?;
        control.send(TBM_SETPOS, REDRAW, position as isize, call.deadline)?;
        let message = if control.has_style(TBS_VERT) { WM_VSCROLL } else { WM_HSCROLL };
        report(control, message, position, &[TB_THUMBTRACK, TB_THUMBPOSITION, TB_ENDTRACK])
    }
}

impl Trackbar {
    fn ends(control: Hwnd, call: &Call) -> Result<[i32; 2]> {
        Ok([number(control, TBM_GETRANGEMIN, 0, call)?, number(control, TBM_GETRANGEMAX, 0, call)?])
    }
}

impl Class for Progress {
    fn describe(&self, control: Hwnd, node: &mut Node, call: &Call) -> Result<()> {
        let ends =
            [number(control, PBM_GETRANGE, 1, call)?, number(control, PBM_GETRANGE, 0, call)?];
        fill(control, node, Role::ProgressBar, number(control, PBM_GETPOS, 0, call)?, ends);
        Ok(())
    }
}

impl Class for UpDown {
    fn describe(&self, control: Hwnd, node: &mut Node, call: &Call) -> Result<()> {
        node.abilities = Abilities::SET_VALUE;
        let value = number(control, UDM_GETPOS32, 0, call)?;
        fill(control, node, Role::Spinner, value, Self::ends(control, call)?);
        Ok(())
    }

    fn act(&self, control: Hwnd, action: &Action, call: &Call) -> Result<()> {
        let position = wanted(action, Self::ends(control, call)?)?;
        control.send(UDM_SETPOS32, 0, position as isize, call.deadline)?;
        report(control, WM_VSCROLL, position, &[TB_THUMBPOSITION, TB_ENDTRACK])
    }
}

impl UpDown {
    /// Least first, though the control may count downwards.
    fn ends(control: Hwnd, call: &Call) -> Result<[i32; 2]> {
        let remote = call.remote(control)?;
        remote.send(control, UDM_GETRANGE32, remote.second_int(), &[], call.deadline)?;
        let [first, second] = remote.ints()?;
        Ok([first.min(second), first.max(second)])
    }
}

fn number(control: Hwnd, message: u32, wparam: usize, call: &Call) -> Result<i32> {
    Ok(control.send(message, wparam, 0, call.deadline)? as i32)
}

fn fill(control: Hwnd, node: &mut Node, role: Role, value: i32, [min, max]: [i32; 2]) {
    (node.role, node.name) = (role, field_name(control));
    node.value = Some(value.to_string());
    node.range = Some(Range { min: min.into(), max: max.into() });
}

fn wanted(action: &Action, [min, max]: [i32; 2]) -> Result<i32> {
    match *action {
        Action::SetNumber(value) if (min.into()..=max.into()).contains(&value) => {
            Ok(value.round() as i32)
        }
        Action::SetNumber(value) => {
            Err(Code::InvalidArgument.because(format!("{value} is not between {min} and {max}")))
        }
        _ => Err(unsupported(action)),
    }
}

/// Tells the parent what it hears when the person drags the control to `position`.
fn report(control: Hwnd, message: u32, position: i32, steps: &[u32]) -> Result<()> {
    let parent = control.parent().ok_or_else(error::gone)?;
    steps.iter().try_for_each(|step| {
        parent.post(message, pair(step.cast_signed(), position), control.bits())
    })
}
