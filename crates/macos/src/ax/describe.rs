//! Turns an element into a node, in two batches: what all have, and then what its role adds.
//!
//! So the text of a password field is never asked for, nor all the rows of a long table.

use std::time::Instant;

use desktop::{Abilities, Expansion, Node, Range, Rect, Role, Scope, Scroll, Sort, States, Toggle};
use parking_lot::Mutex;

use super::element::{Answer, Attributes, Element, Value, optional};
use super::registry::{Known, Registry};
use super::{role, text};

const COMMON: [&str; 13] = [
    "AXRole",
    "AXSubrole",
    "AXTitle",
    "AXDescription",
    "AXHelp",
    "AXTitleUIElement",
    "AXIdentifier",
    "AXDOMIdentifier",
    "AXPosition",
    "AXSize",
    "AXEnabled",
    "AXFocused",
    "AXSelected",
];

/// An element after the first batch, which is enough to decide whether to go on.
pub struct Outline<E> {
    pub element: E,
    pub attributes: Attributes<E>,
    pub role: Role,
}

impl<E: Element> Outline<E> {
    pub fn read(element: &E, is_in_list: bool, deadline: Instant) -> Answer<Self> {
        let attributes = element.read(&COMMON, deadline)?;
        let role = match role::of(attributes.role(), attributes.subrole(), is_in_list) {
            Role::MenuItem if is_separator(&attributes) => Role::Separator,
            role => role,
        };
        Ok(Self { element: element.clone(), attributes, role })
    }

    pub fn bounds(&self) -> Rect {
        self.attributes.bounds()
    }
}

fn is_separator<E>(item: &Attributes<E>) -> bool {
    item.flag("AXEnabled") == Some(false) && own_name(item).is_none()
}

/// Reads the rest of elements.
pub struct Describer<'a, E> {
    pub registry: &'a Mutex<Registry<E>>,
    pub scope: Scope,
    pub deadline: Instant,
}

impl<E: Element> Describer<'_, E> {
    /// The node, and the children that the scope takes in.
    pub fn describe(&self, outline: Outline<E>) -> Answer<(Node, Vec<E>)> {
        let Outline { element, mut attributes, role } = outline;
        let listings = self.listings(role);
        let more = [particulars(role, &attributes), listings].concat();
        attributes.extend(element.read(&more, self.deadline)?);

        let opens_a_menu = role::opens_a_menu(attributes.role());
        let known = Known { element: element.clone(), role, opens_a_menu };
        let mut node = Node::new(self.registry.lock().remember(known), role);
        let label = attributes.element("AXTitleUIElement");
        node.labelled_by = label.map(|label| self.registry.lock().key(label));
        decode(&mut node, &attributes);
        if self.scope == Scope::Visible {
            self.enquire(&mut node, &element, &attributes)?;
        }

        let mut children: Vec<_> =
            listings.iter().flat_map(|name| children_in(&attributes, name)).collect();
        // A table or list may not tell which of its parts show.
        let is_untold =
            |name: &&str| name.starts_with("AXVisible") && attributes.get(name).is_none();
        if listings.iter().any(is_untold) {
            children = element.list("AXChildren", self.deadline)?;
        }
        Ok((node, children))
    }

    /// The attributes that hold the children.
    fn listings(&self, role: Role) -> &'static [&'static str] {
        match (role, self.scope) {
            (Role::ScrollBar | Role::Separator | Role::Slider, _) => &[],
            (Role::Table | Role::Tree, Scope::Visible) => &["AXHeader", "AXVisibleRows"],
            (Role::DataGrid | Role::List, Scope::Visible) => &["AXVisibleChildren"],
            _ => &["AXChildren"],
        }
    }

    /// Adds what takes a request of its own.
    fn enquire(&self, node: &mut Node, element: &E, attributes: &Attributes<E>) -> Answer<()> {
        let deadline = self.deadline;
        let is_settable = |name| Ok(optional(element.is_settable(name, deadline))? == Some(true));
        match node.role {
            Role::Edit | Role::ComboBox if attributes.role() != "AXPopUpButton" => {
                node.abilities |= Abilities::INSERT_TEXT;
                if is_settable("AXValue")? {
                    node.states |= States::EDITABLE;
                    node.abilities |= Abilities::SET_VALUE;
                }
                if node.is(States::MULTILINE) && !node.is(States::PASSWORD) {
                    node.value = optional(text::start(element, Node::VALUE_LIMIT, deadline))?;
                }
            }
            Role::Table | Role::Tree => {
                node.row_count = optional(element.count("AXRows", deadline))?;
            }
            // A leaf, too, says that it is closed.
            Role::TreeItem if !attributes.is("AXDisclosing") && !is_settable("AXDisclosing")? => {
                node.expansion = None;
            }
            Role::Pane if node.is(States::CLIPS) => {
                let position = |bar| self.scroll_position(attributes.element(bar));
                let vertical = position("AXVerticalScrollBar")?;
                node.scroll = Scroll { vertical, horizontal: position("AXHorizontalScrollBar")? };
            }
            Role::Custom | Role::Group | Role::Image if !node.name.is_empty() => {
                let actions = optional(element.actions(deadline))?.unwrap_or_default();
                node.abilities.set(Abilities::PRESS, actions.iter().any(|name| name == "AXPress"));
            }
            _ => {}
        }
        Ok(())
    }

    fn scroll_position(&self, bar: Option<&E>) -> Answer<Option<f32>> {
        let Some(bar) = bar else { return Ok(None) };
        let bar = optional(bar.read(&["AXEnabled", "AXValue"], self.deadline))?;
        let fraction = bar.filter(|bar| bar.is("AXEnabled")).and_then(|bar| bar.number("AXValue"));
        Ok(fraction.map(|fraction| (fraction.clamp(0.0, 1.0) * 100.0) as f32))
    }
}

fn children_in<E: Clone>(attributes: &Attributes<E>, name: &str) -> Vec<E> {
    attributes.element(name).into_iter().chain(attributes.elements(name)).cloned().collect()
}

/// What is worth asking of an element with this role.
fn particulars<E>(role: Role, common: &Attributes<E>) -> &'static [&'static str] {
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
        Role::TreeItem => &["AXDisclosing"],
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

fn decode<E>(node: &mut Node, attributes: &Attributes<E>) {
    let role = node.role;
    node.name = name(role, attributes).unwrap_or_default().to_owned();
    node.identifier = identifier(attributes).map(str::to_owned);
    node.value = value(role, attributes);
    node.bounds = attributes.bounds();
    node.states = states(role, attributes);
    node.abilities = abilities(role);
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

fn own_name<E>(attributes: &Attributes<E>) -> Option<&str> {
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
    let facts = [
        (States::DISABLED, takes_input && attributes.flag("AXEnabled") == Some(false)),
        (States::OFFSCREEN, role == Role::MenuItem && attributes.bounds().is_empty()),
        (States::FOCUSABLE, matches!(role, ComboBox | Document | Edit | List | Table | Tree)),
        (States::FOCUSED, attributes.is("AXFocused")),
        (States::SELECTED, attributes.is("AXSelected") || is_chosen_tab),
        (States::PASSWORD, attributes.is_password()),
        (States::MULTILINE, attributes.role() == "AXTextArea"),
        (States::MODAL, attributes.is("AXModal")),
        (States::REQUIRED, attributes.is("AXRequired")),
        (States::INVALID, attributes.text("AXInvalid").is_some_and(|kind| kind != "false")),
        (States::CURRENT, attributes.text("AXARIACurrent").is_some_and(|kind| kind != "false")),
        (States::HAS_POPUP, attributes.is("AXHasPopup") || role::opens_a_menu(attributes.role())),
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
        "AXPopUpButton" if attributes.get("AXDOMIdentifier").is_none() => {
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
