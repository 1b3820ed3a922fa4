//! From MSAA's roles and states to a node.

use desktop::{Abilities, Expansion, Node, Role, States, Toggle};
use windows::Win32::UI::Accessibility as sys;

use super::ia2;

// The `STATE_SYSTEM_` bits, which the bindings scatter over several modules and types.
const UNAVAILABLE: i32 = 0x1;
const SELECTED: i32 = 0x2;
const FOCUSED: i32 = 0x4;
const PRESSED: i32 = 0x8;
const CHECKED: i32 = 0x10;
const MIXED: i32 = 0x20;
const READ_ONLY: i32 = 0x40;
const EXPANDED: i32 = 0x200;
const COLLAPSED: i32 = 0x400;
const INVISIBLE: i32 = 0x8000;
const OFFSCREEN: i32 = 0x1_0000;
const FOCUSABLE: i32 = 0x10_0000;
const SELECTABLE: i32 = 0x20_0000;
const MULTISELECTABLE: i32 = 0x100_0000;
const PROTECTED: i32 = 0x2000_0000;
const HAS_POPUP: i32 = 0x4000_0000;

/// Either of these says that it is not drawn.
pub const HIDDEN: i32 = INVISIBLE | OFFSCREEN;

/// The roles of MSAA, and those that IAccessible2 adds.
pub fn role(number: i32) -> Role {
    match number {
        ia2::ROLE_HEADING => return Role::Heading,
        ia2::ROLE_LABEL => return Role::Text,
        ia2::ROLE_TOGGLE_BUTTON => return Role::Button,
        // The check and radio menu items of IAccessible2.
        0x403 | 0x421 => return Role::MenuItem,
        0x400.. => return Role::Group,
        _ => {}
    }
    match number.cast_unsigned() {
        sys::ROLE_SYSTEM_PUSHBUTTON
        | sys::ROLE_SYSTEM_BUTTONMENU
        | sys::ROLE_SYSTEM_BUTTONDROPDOWNGRID => Role::Button,
        sys::ROLE_SYSTEM_SPLITBUTTON | sys::ROLE_SYSTEM_BUTTONDROPDOWN => Role::SplitButton,
        sys::ROLE_SYSTEM_CELL => Role::Cell,
        sys::ROLE_SYSTEM_CHECKBUTTON => Role::CheckBox,
        sys::ROLE_SYSTEM_COMBOBOX | sys::ROLE_SYSTEM_DROPLIST => Role::ComboBox,
        sys::ROLE_SYSTEM_DIALOG => Role::Dialog,
        sys::ROLE_SYSTEM_DOCUMENT => Role::Document,
        sys::ROLE_SYSTEM_TEXT | sys::ROLE_SYSTEM_HOTKEYFIELD | sys::ROLE_SYSTEM_IPADDRESS => {
            Role::Edit
        }
        sys::ROLE_SYSTEM_GROUPING | sys::ROLE_SYSTEM_ALERT => Role::Group,
        sys::ROLE_SYSTEM_COLUMNHEADER | sys::ROLE_SYSTEM_ROWHEADER => Role::HeaderItem,
        sys::ROLE_SYSTEM_GRAPHIC | sys::ROLE_SYSTEM_CHART | sys::ROLE_SYSTEM_DIAGRAM => Role::Image,
        sys::ROLE_SYSTEM_LINK => Role::Link,
        sys::ROLE_SYSTEM_LIST => Role::List,
        sys::ROLE_SYSTEM_LISTITEM => Role::ListItem,
        sys::ROLE_SYSTEM_MENUPOPUP => Role::Menu,
        sys::ROLE_SYSTEM_MENUBAR => Role::MenuBar,
        sys::ROLE_SYSTEM_MENUITEM => Role::MenuItem,
        sys::ROLE_SYSTEM_CLIENT
        | sys::ROLE_SYSTEM_PANE
        | sys::ROLE_SYSTEM_PROPERTYPAGE
        | sys::ROLE_SYSTEM_APPLICATION => Role::Pane,
        sys::ROLE_SYSTEM_PROGRESSBAR => Role::ProgressBar,
        sys::ROLE_SYSTEM_RADIOBUTTON => Role::RadioButton,
        sys::ROLE_SYSTEM_ROW => Role::Row,
        sys::ROLE_SYSTEM_SCROLLBAR => Role::ScrollBar,
        sys::ROLE_SYSTEM_SEPARATOR => Role::Separator,
        sys::ROLE_SYSTEM_SLIDER | sys::ROLE_SYSTEM_DIAL => Role::Slider,
        sys::ROLE_SYSTEM_SPINBUTTON => Role::Spinner,
        sys::ROLE_SYSTEM_STATUSBAR => Role::StatusBar,
        sys::ROLE_SYSTEM_PAGETABLIST => Role::Tab,
        sys::ROLE_SYSTEM_PAGETAB => Role::TabItem,
        sys::ROLE_SYSTEM_TABLE => Role::Table,
        sys::ROLE_SYSTEM_STATICTEXT => Role::Text,
        sys::ROLE_SYSTEM_INDICATOR | sys::ROLE_SYSTEM_GRIP => Role::Thumb,
        sys::ROLE_SYSTEM_TITLEBAR => Role::TitleBar,
        sys::ROLE_SYSTEM_TOOLBAR => Role::ToolBar,
        sys::ROLE_SYSTEM_TOOLTIP | sys::ROLE_SYSTEM_HELPBALLOON => Role::ToolTip,
        sys::ROLE_SYSTEM_OUTLINE => Role::Tree,
        sys::ROLE_SYSTEM_OUTLINEITEM => Role::TreeItem,
        sys::ROLE_SYSTEM_WINDOW => Role::Window,
        _ => Role::Custom,
    }
}

/// Fills in what the state bits of MSAA and of IAccessible2 say of a node whose role is set.
pub fn add_states(node: &mut Node, bits: i32, extended: Option<i32>) {
    let has = |bit| bits & bit != 0;
    let extended_has = |bit| extended.map(|bits| bits & bit != 0);
    // Browsers give a page's words the role of a field.
    if node.role == Role::Edit
        && has(READ_ONLY)
        && !has(FOCUSABLE)
        && !node.name.is_empty()
        && extended.is_some()
    {
        node.role = Role::Text;
    }
    for (state, bit) in [
        (States::DISABLED, UNAVAILABLE),
        (States::SELECTED, SELECTED),
        (States::FOCUSED, FOCUSED),
        (States::FOCUSABLE, FOCUSABLE),
        (States::OFFSCREEN, HIDDEN),
        (States::PASSWORD, PROTECTED),
        (States::MULTISELECT, MULTISELECTABLE),
        (States::HAS_POPUP, HAS_POPUP),
    ] {
        node.states.set(state, has(bit));
    }
    let editable = !has(READ_ONLY)
        && (node.role == Role::Edit
            || (has(FOCUSABLE) && extended_has(ia2::STATE_EDITABLE) == Some(true)));
    node.states.set(States::EDITABLE, editable);
    node.states
        .set(States::MULTILINE, editable && extended_has(ia2::STATE_MULTI_LINE) == Some(true));
    for (state, bit) in [
        (States::MODAL, ia2::STATE_MODAL),
        (States::INVALID, ia2::STATE_INVALID_ENTRY),
        (States::REQUIRED, ia2::STATE_REQUIRED),
    ] {
        node.states.set(state, extended_has(bit) == Some(true));
    }
    let adjustable = !has(READ_ONLY) && matches!(node.role, Role::Slider | Role::Spinner);
    node.abilities.set(Abilities::SET_VALUE, editable || adjustable);
    node.abilities.set(Abilities::SELECT, has(SELECTABLE) || node.role == Role::RadioButton);

    node.toggle = match node.role {
        _ if has(MIXED) && node.role != Role::ProgressBar => Some(Toggle::Mixed),
        _ if has(CHECKED) => Some(Toggle::On),
        Role::Button if has(PRESSED) => Some(Toggle::On),
        Role::CheckBox | Role::RadioButton => Some(Toggle::Off),
        _ => node.toggle,
    };
    node.expansion = (has(EXPANDED).then_some(Expansion::Expanded))
        .or(has(COLLAPSED).then_some(Expansion::Collapsed));
}

/// Whether a role has a value that is worth a call.
pub fn has_value(node: &Node) -> bool {
    let valued = matches!(
        node.role,
        Role::Cell
            | Role::ComboBox
            | Role::Custom
            | Role::Document
            | Role::Edit
            | Role::ProgressBar
            | Role::Slider
            | Role::Spinner
    );
    (valued || node.is(States::EDITABLE)) && !node.is(States::PASSWORD)
}

/// Whether the role itself promises a default action.
pub fn is_pressable(role: Role) -> bool {
    matches!(
        role,
        Role::Button
            | Role::CheckBox
            | Role::Link
            | Role::MenuItem
            | Role::RadioButton
            | Role::SplitButton
            | Role::TabItem
    )
}

/// Whether what is inside only repeats its name or value.
pub fn is_whole(node: &Node) -> bool {
    match node.role {
        Role::Edit
        | Role::Image
        | Role::ProgressBar
        | Role::ScrollBar
        | Role::Separator
        | Role::Slider => true,
        Role::Button | Role::CheckBox | Role::Link | Role::RadioButton => !node.name.is_empty(),
        _ => false,
    }
}
