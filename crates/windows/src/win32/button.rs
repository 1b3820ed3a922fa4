//! Push buttons, check boxes, radio buttons and group boxes.

use desktop::{Abilities, Action, Node, Result, Role, States, Toggle};
use windows::Win32::UI::WindowsAndMessaging::{
    BM_GETCHECK, BM_SETCHECK, BN_CLICKED, BS_3STATE, BS_AUTO3STATE, BS_AUTOCHECKBOX,
    BS_AUTORADIOBUTTON, BS_CHECKBOX, BS_GROUPBOX, BS_RADIOBUTTON, BS_TYPEMASK, WS_GROUP,
};

use super::control::Class;
use super::window::notify;
use super::{Hwnd, Kind, caption};
use crate::accessibility::{Call, Found, child_windows, unsupported};

pub struct Button;

impl Class for Button {
    fn describe(&self, control: Hwnd, node: &mut Node, call: &Call) -> Result<()> {
        let (name, key) = caption(&control.title());
        node.name = name;
        node.role = match style(control) {
            BS_CHECKBOX | BS_AUTOCHECKBOX | BS_3STATE | BS_AUTO3STATE => Role::CheckBox,
            BS_RADIOBUTTON | BS_AUTORADIOBUTTON => Role::RadioButton,
            BS_GROUPBOX => Role::Group,
            _ => Role::Button,
        };
        if node.role == Role::Group {
            return Ok(());
        }
        node.shortcut = key.map(|key| format!("Alt+{}", key.to_uppercase()));
        node.states |= States::FOCUSABLE;
        node.abilities = Abilities::PRESS;
        node.abilities.set(Abilities::SELECT, node.role == Role::RadioButton);
        if node.role != Role::Button {
            node.toggle = Some(match control.count(BM_GETCHECK, call.deadline)? {
                0 => Toggle::Off,
                1 => Toggle::On,
                _ => Toggle::Mixed,
            });
        }
        Ok(())
    }

    /// Does what a click does. `BM_CLICK` would take the focus, and fails in an inactive dialog.
    fn act(&self, control: Hwnd, action: &Action, call: &Call) -> Result<()> {
        let check =
            |button: Hwnd, state| button.send(BM_SETCHECK, state, 0, call.deadline).map(drop);
        let advance =
            |states| check(control, (control.count(BM_GETCHECK, call.deadline)? + 1) % states);
        match (action, style(control)) {
            (_, BS_GROUPBOX) => return Err(unsupported(action)),
            (Action::Press, BS_AUTOCHECKBOX) => advance(2)?,
            (Action::Press, BS_AUTO3STATE) => advance(3)?,
            (Action::Press | Action::Select, BS_AUTORADIOBUTTON) => {
                for radio in radio_group(control) {
                    check(radio, usize::from(radio == control))?;
                }
            }
            (Action::Press, _) | (Action::Select, BS_RADIOBUTTON) => {}
            _ => return Err(unsupported(action)),
        }
        notify(control, BN_CLICKED)
    }

    /// A group box only draws a frame around its siblings, so its parent knows what is in it.
    fn parts(&self, control: Hwnd, call: &Call) -> Result<Vec<Found>> {
        let parent = control.parent().filter(|_| style(control) == BS_GROUPBOX);
        let Some(parent) = parent.filter(|_| control.children().next().is_none()) else {
            return child_windows(control, call);
        };
        let key = super::window_node(control, call)?.key;
        Ok(Found::children_of(&key, child_windows(parent, call)?))
    }
}

fn style(button: Hwnd) -> i32 {
    button.style().cast_signed() & BS_TYPEMASK
}

/// The automatic radio buttons between the `WS_GROUP` marks around `radio`.
fn radio_group(radio: Hwnd) -> Vec<Hwnd> {
    let siblings: Vec<_> = radio.parent().into_iter().flat_map(Hwnd::children).collect();
    let mut groups = siblings.chunk_by(|_, next| !next.has_style(WS_GROUP.0));
    let group = groups.find(|group| group.contains(&radio)).unwrap_or_default();
    let is_radio = |&sibling: &Hwnd| {
        let same_class = sibling.class() == radio.class();
        (same_class || Kind::named(&sibling.class()) == Some(Kind::Button))
            && style(sibling) == BS_AUTORADIOBUTTON
    };
    group.iter().copied().filter(is_radio).collect()
}
