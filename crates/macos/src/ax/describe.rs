//! Turns an element into a node, in two batches: what all have, and then what its role adds.
//!
//! So the text of a password field is never asked for, nor all the rows of a long table.

use std::time::Instant;

use desktop::{Abilities, Node, Rect, Role, Scope, Scroll, States};
use parking_lot::Mutex;

use super::decode::{decode, own_name, particulars};
use super::element::{Answer, Attributes, Element, optional};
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
            Role::Image if is_file_icon(element, &attributes, deadline)? => Role::ListItem,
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

/// In icon view and on the desktop, a file is an image that can be selected and opened.
fn is_file_icon<E: Element>(image: &E, about: &Attributes<E>, deadline: Instant) -> Answer<bool> {
    if about.get("AXSelected").is_none() || about.is_in_page() || own_name(about).is_none() {
        return Ok(false);
    }
    Ok(optional(image.actions(deadline))?.is_some_and(|all| all.iter().any(|it| it == "AXOpen")))
}

/// Reads the rest of elements.
pub struct Describer<'a, E> {
    pub registry: &'a Mutex<Registry<E>>,
    pub scope: Scope,
    pub is_in_terminal: bool,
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
        node.states.set(States::TERMINAL, self.is_in_terminal && node.is(States::MULTILINE));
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
            _ if node.is(States::TERMINAL) => {
                node.abilities |= Abilities::INSERT_TEXT;
                node.value = optional(text::end(element, Node::VALUE_LIMIT, deadline))?;
            }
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
