//! What an element's attributes mean.

use desktop::{Abilities, Expansion, Node, Range, Role, Sort, States, Toggle};

use super::element::{Attributes, Value};
use super::role;

/// What is worth asking of an element with this role.
pub fn particulars<E>(role: Role, common: &Attributes<E>) -> &'static [&'static str] {
    match role {
        Role::Edit if common.is_password() || common.role() == "AXTextArea" => {
            &["AXPlaceholderValue"]
        }
        Role::Edit => &["AXValue", "AXPlaceholderValue", "AXRequired", "AXInvalid"],
        Role::ComboBox => {
            &["AXValue", "AXPlaceholderValue", "AXExpanded", "AXRequired", "AXInvalid"]
        }
        Role::HeaderItem => &["AXSortDirection"],
        Role::Link => &["AXARIACurrent"],
        Role::ProgressBar | Role::Slider | Role::Spinner => {
            &["AXValue", "AXMinValue", "AXMaxValue"]
        }
        Role::MenuItem => &["AXMenuItemCmdChar", "AXMenuItemCmdModifiers", "AXMenuItemMarkChar"],
        Role::TreeItem => &["AXDisclosing", "AXDisclosureLevel"],
        Role::Document => &["AXLoaded"],
        Role::List => &["AXIsMultiSelectable"],
        Role::Dialog => &["AXModal"],
        Role::Pane => &["AXVerticalScrollBar", "AXHorizontalScrollBar"],
        Role::Button => &["AXValue", "AXHasPopup"],
        Role::Cell
        | Role::CheckBox
        | Role::ListItem
        | Role::RadioButton
        | Role::TabItem
        | Role::Text => &["AXValue"],
        _ => &[],
    }
}

pub fn decode<E>(node: &mut Node, attributes: &Attributes<E>) {
    let role = node.role;
    node.name = name(role, attributes).unwrap_or_default().to_owned();
    node.identifier = identifier(attributes).map(str::to_owned);
    node.value = value(role, attributes);
    node.bounds = attributes.bounds();
    node.states = states(role, attributes);
    node.abilities = abilities(role);
    let is_selectable = attributes.get("AXSelected").is_some() && !attributes.is_in_page();
    if role == Role::ListItem && is_selectable {
        node.abilities |= Abilities::SELECT;
    }
    node.level =
        attributes.number("AXDisclosureLevel").map(|depth| (depth as u16).saturating_add(1));
    node.toggle = toggle(attributes);
    node.expansion = expansion(attributes);
    node.shortcut = shortcut(attributes);
    let limits = attributes.number("AXMinValue").zip(attributes.number("AXMaxValue"));
    node.range = limits.map(|(min, max)| Range { min, max });
    node.number = limits.and(attributes.number("AXValue"));
    node.hint = attributes.text("AXPlaceholderValue").map(str::to_owned);
    node.sort = match attributes.text("AXSortDirection") {
        Some("AXAscendingSortDirection") => Some(Sort::Ascending),
        Some("AXDescendingSortDirection") => Some(Sort::Descending),
        _ => None,
    };
}

pub fn own_name<E>(attributes: &Attributes<E>) -> Option<&str> {
    attributes.text("AXTitle").or_else(|| attributes.text("AXDescription"))
}

fn name<E>(role: Role, attributes: &Attributes<E>) -> Option<&str> {
    let words = attributes.text("AXValue").filter(|_| attributes.role() == "AXStaticText");
    let is_labelled = attributes.element("AXTitleUIElement").is_some();
    let hint = attributes.text("AXPlaceholderValue").or_else(|| attributes.text("AXHelp"));
    let hint = hint.filter(|_| !is_labelled && role != Role::Group);
    role::window_button(attributes.subrole()).or(words).or_else(|| own_name(attributes)).or(hint)
}

fn identifier<E>(attributes: &Attributes<E>) -> Option<&str> {
    // Interface Builder numbers views by itself, and anew for each build.
    let chosen = attributes.text("AXIdentifier").filter(|name| !name.starts_with("_NS:"));
    attributes.text("AXDOMIdentifier").or(chosen)
}

fn value<E>(role: Role, attributes: &Attributes<E>) -> Option<String> {
    use Role::{Cell, ComboBox, Edit, ProgressBar, Slider, Spinner};
    match (role, attributes.get("AXValue")?) {
        (Cell | ComboBox | Edit | Slider | Spinner, Value::Text(text)) => {
            Some(text.chars().take(Node::VALUE_LIMIT).collect())
        }
        (Cell | Edit | ProgressBar | Slider | Spinner, Value::Number(number)) => {
            Some(number.to_string())
        }
        _ => None,
    }
}

fn states<E>(role: Role, attributes: &Attributes<E>) -> States {
    use Role::{ComboBox, Document, Edit, List, Table, Tree};
    // Containers and labels often call themselves disabled for no reason.
    let takes_input = !abilities(role).is_empty() || role == Edit;
    let is_chosen_tab = role == Role::TabItem && attributes.is("AXValue");
    let has_submenu = role == Role::MenuItem
        && !attributes.is_in_page()
        && !attributes.elements("AXChildren").is_empty();
    let has_popup =
        attributes.is("AXHasPopup") || role::opens_a_menu(attributes.role()) || has_submenu;
    let facts = [
        (States::DISABLED, takes_input && attributes.flag("AXEnabled") == Some(false)),
        (States::OFFSCREEN, role == Role::MenuItem && attributes.bounds().is_empty()),
        (States::FOCUSABLE, matches!(role, ComboBox | Document | Edit | List | Table | Tree)),
        (States::FOCUSED, attributes.is("AXFocused")),
        (States::SELECTED, attributes.is("AXSelected") || is_chosen_tab),
        (States::PASSWORD, attributes.is_password()),
        (States::MULTILINE, attributes.role() == "AXTextArea"),
        // AppKit tells a field's owner only of what its editor does.
        (States::NEEDS_KEYS, matches!(role, ComboBox | Edit) && !attributes.is_in_page()),
        (States::DETACHED, attributes.role() == "AXMenuBar" && !attributes.is_in_page()),
        (States::LOADING, attributes.flag("AXLoaded") == Some(false)),
        (States::MULTISELECT, attributes.is("AXIsMultiSelectable")),
        (States::MODAL, attributes.is("AXModal")),
        (States::REQUIRED, attributes.is("AXRequired")),
        (States::INVALID, attributes.text("AXInvalid").is_some_and(|kind| kind != "false")),
        (States::CURRENT, attributes.text("AXARIACurrent").is_some_and(|kind| kind != "false")),
        (States::HAS_POPUP, has_popup),
        (States::WEB, attributes.role() == "AXWebArea"),
        (States::CLIPS, matches!(attributes.role(), "AXScrollArea" | "AXWebArea")),
    ];
    facts.into_iter().filter_map(|(state, holds)| holds.then_some(state)).collect()
}

/// What the role promises. Asking each element for its actions would double the cost of a tree.
fn abilities(role: Role) -> Abilities {
    match role {
        Role::Button | Role::CheckBox | Role::ComboBox | Role::HeaderItem | Role::Link => {
            Abilities::PRESS
        }
        Role::MenuItem | Role::RadioButton | Role::TabItem => Abilities::PRESS | Abilities::SELECT,
        Role::Row | Role::TreeItem => Abilities::SELECT,
        Role::Slider | Role::Spinner => Abilities::SET_VALUE,
        _ => Abilities::empty(),
    }
}

fn toggle<E>(attributes: &Attributes<E>) -> Option<Toggle> {
    if let Some(mark) = attributes.text("AXMenuItemMarkChar") {
        return Some(if matches!(mark, "-" | "–") { Toggle::Mixed } else { Toggle::On });
    }
    let toggles = matches!(attributes.role(), "AXCheckBox" | "AXRadioButton" | "AXSwitch")
        && attributes.subrole() != "AXTabButton";
    attributes.number("AXValue").filter(|_| toggles).map(|state| match state as u8 {
        0 => Toggle::Off,
        1 => Toggle::On,
        _ => Toggle::Mixed,
    })
}

fn expansion<E>(attributes: &Attributes<E>) -> Option<Expansion> {
    let is_open = match attributes.role() {
        "AXDisclosureTriangle" => attributes.flag("AXValue")?,
        // Its menu exists only while it is open.
        "AXPopUpButton" if !attributes.is_in_page() => {
            !attributes.elements("AXChildren").is_empty()
        }
        _ => attributes.flag("AXDisclosing").or_else(|| attributes.flag("AXExpanded"))?,
    };
    Some(if is_open { Expansion::Expanded } else { Expansion::Collapsed })
}

/// Written as the Shortcut tool takes it.
fn shortcut<E>(attributes: &Attributes<E>) -> Option<String> {
    const NO_COMMAND: u8 = 8;
    const MODIFIERS: [(u8, &str); 4] = [(4, "Ctrl+"), (2, "Option+"), (1, "Shift+"), (8, "Cmd+")];
    /// AppKit's private characters for arrows and function keys.
    const SPECIAL: std::ops::RangeInclusive<char> = '\u{F700}'..='\u{F8FF}';

    let key = attributes.text("AXMenuItemCmdChar")?;
    if key.chars().any(|key| key.is_control() || key.is_whitespace() || SPECIAL.contains(&key)) {
        return None;
    }
    let held = attributes.number("AXMenuItemCmdModifiers").unwrap_or(0.0) as u8 ^ NO_COMMAND;
    let modifiers = MODIFIERS.iter().filter(|(bit, _)| held & bit != 0).map(|(_, name)| *name);
    Some(modifiers.chain([key]).collect())
}
