//! Elements and windows as a client is told of them.

use desktop::{Expansion, Point, Rect, Role, Sides, Sort, States, Toggle, WindowId};
use serde::Serialize;

use super::view::Element;
use crate::text::{ending, shortened};

/// An element's role and name, which are also a target for it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct ElementName {
    /// The number by which a client can name it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub label: Option<u32>,
    /// What it is.
    pub role: Role,
    /// What it is called.
    pub name: String,
}

/// All that a snapshot says of an element.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct ElementSummary {
    /// Which element it is.
    #[serde(flatten)]
    pub element: ElementName,
    /// Where to point at it, if it shows and its place is known.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub loc: Option<Point>,
    /// What a person would do to it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub action: Option<&'static str>,
    /// Its text or number, unless that is empty or its name.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub value: Option<String>,
    /// The least and the greatest value.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub range: Option<[f64; 2]>,
    /// Whether it is checked.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub toggle: Option<Toggle>,
    /// Whether it is open.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub state: Option<Expansion>,
    /// The keys that trigger it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub shortcut: Option<String>,
    /// How far down it is scrolled, in percent.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub vertical_scroll: Option<f32>,
    /// How far right it is scrolled, in percent.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub horizontal_scroll: Option<f32>,
    /// How many rows it has.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rows: Option<usize>,
    /// Whether it may have more rows than that.
    #[serde(skip_serializing_if = "is_false")]
    pub open_ended: bool,
    /// The developer's identifier, for an element with no name.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<String>,
    /// It has the keyboard focus.
    #[serde(skip_serializing_if = "is_false")]
    pub focused: bool,
    /// It holds a secret.
    #[serde(skip_serializing_if = "is_false")]
    pub password: bool,
    /// It is a selected item.
    #[serde(skip_serializing_if = "is_false")]
    pub selected: bool,
    /// It takes no input.
    #[serde(skip_serializing_if = "is_false")]
    pub disabled: bool,
    /// It does not show.
    #[serde(skip_serializing_if = "is_false")]
    pub offscreen: bool,
    /// Its text cannot be changed.
    #[serde(skip_serializing_if = "is_false")]
    pub readonly: bool,
    /// Its form needs it filled in.
    #[serde(skip_serializing_if = "is_false")]
    pub required: bool,
    /// Its form rejects its value.
    #[serde(skip_serializing_if = "is_false")]
    pub invalid: bool,
    /// It stands for the page, step or date that the person is at.
    #[serde(skip_serializing_if = "is_false")]
    pub current: bool,
    /// How its column is sorted.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sort: Option<Sort>,
    /// It is a menu item that opens another menu.
    #[serde(skip_serializing_if = "is_false")]
    pub submenu: bool,
    /// Its error message, description or placeholder.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hint: Option<String>,
    /// Its name is taken from a tooltip, or from the text beside it.
    #[serde(skip_serializing_if = "is_false")]
    pub name_guessed: bool,
    /// The sides on which it hides content.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub more: Vec<&'static str>,
    /// The part of it that shows, if that was asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bounds: Option<Rect>,
    /// The lines that an action has added to a terminal, in place of its value.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub added: Vec<String>,
}

/// A window, with the caption that the app lists allow.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct WindowSummary {
    /// Its handle.
    pub handle: WindowId,
    /// Its caption.
    pub title: String,
    /// Its process.
    pub pid: u32,
    /// It is an open menu or list.
    #[serde(skip_serializing_if = "is_false")]
    pub popup: bool,
}

pub(crate) fn is_false(flag: &bool) -> bool {
    !flag
}

impl Element {
    /// Its role and name, as in `button "Save"`.
    pub fn title(&self) -> ElementName {
        ElementName { label: None, role: self.node.role, name: shortened(&self.name) }
    }

    /// `area` is the part of it to point at.
    pub fn summary(&self, label: Option<u32>, area: Option<Rect>) -> ElementSummary {
        let node = &self.node;
        let value = node.value.as_ref().filter(|value| !value.is_empty() && **value != self.name);
        let rounded = |percent: f32| (percent * 10.0).round() / 10.0;
        ElementSummary {
            element: ElementName { label, ..self.title() },
            loc: area.filter(|area| !area.is_empty()).map(Rect::centre),
            action: self.action(),
            value: value
                .map(|it| if node.is(States::TERMINAL) { ending(it) } else { shortened(it) }),
            range: node.range.map(|range| [range.min, range.max]),
            toggle: node.toggle,
            state: node.expansion,
            shortcut: node.shortcut.clone(),
            vertical_scroll: node.scroll.vertical.map(rounded),
            horizontal_scroll: node.scroll.horizontal.map(rounded),
            rows: node.row_count,
            open_ended: node.is(States::OPEN_ENDED),
            id: node.identifier.clone().filter(|id| self.name.is_empty() && !id.is_empty()),
            focused: node.is(States::FOCUSED),
            password: node.is(States::PASSWORD),
            selected: node.is(States::SELECTED),
            disabled: node.is(States::DISABLED),
            offscreen: area.is_none(),
            readonly: node.role == Role::Edit
                && !self.is_date
                && !node.states.intersects(States::EDITABLE | States::DISABLED),
            required: node.is(States::REQUIRED),
            invalid: node.is(States::INVALID),
            current: node.is(States::CURRENT),
            sort: node.sort,
            submenu: node.role == Role::MenuItem && node.is(States::HAS_POPUP),
            hint: node.hint.as_deref().filter(|hint| *hint != self.name).map(shortened),
            name_guessed: node.is(States::GUESSED_NAME) && !self.name.is_empty(),
            more: self.hidden_sides(),
            bounds: None,
            added: Vec::new(),
        }
    }

    fn hidden_sides(&self) -> Vec<&'static str> {
        let (scroll, more) = (self.node.scroll, self.node.more);
        let (is_past_start, is_before_end) = (|at: f32| at > 0.05, |at: f32| at < 99.95);
        let sides = [
            ("above", Sides::ABOVE, scroll.vertical.is_some_and(is_past_start)),
            ("below", Sides::BELOW, scroll.vertical.is_some_and(is_before_end)),
            ("left", Sides::LEFT, scroll.horizontal.is_some_and(is_past_start)),
            ("right", Sides::RIGHT, scroll.horizontal.is_some_and(is_before_end)),
        ];
        let hidden =
            sides.into_iter().filter(|&(_, side, is_scrolled)| is_scrolled || more.contains(side));
        hidden.map(|(name, ..)| name).collect()
    }

    /// Its own value, else `on` or `off`, else the text that it is.
    pub fn value_word(&self) -> Option<String> {
        let toggle = || self.node.toggle.map(|toggle| toggle.name().to_owned());
        let name = || (!self.is_field()).then(|| self.name.clone());
        self.node.value.clone().or_else(toggle).or_else(name)
    }

    fn action(&self) -> Option<&'static str> {
        match self.node.role {
            _ if !self.is_control() => self.scrolls().then_some("scroll"),
            _ if self.is_date => Some("fill"),
            Role::Edit => Some("fill"),
            Role::CheckBox => Some("toggle"),
            Role::ComboBox | Role::RadioButton => Some("select"),
            Role::Slider => Some("slide"),
            Role::Document => Some("scroll"),
            _ => Some("click"),
        }
    }
}
