//! How an element is written.

use std::fmt::Write;

use desktop::{Expansion, Rect, Role, States, Toggle};

use super::{Element, Prominence};
use crate::text::{escaped, quoted};

impl Element {
    /// The role and name, which are also a target for it: `button "Save"`.
    pub fn title(&self) -> String {
        format!("{} {}", self.node.role, quoted(&self.name))
    }

    /// The whole line. `area` is the part of it to point at.
    pub fn line(&self, label: Option<u32>, area: Option<Rect>) -> String {
        if self.prominence == Prominence::Heading && label.is_none() {
            return self.title();
        }
        let label = label.map(|label| format!("#{label} ")).unwrap_or_default();
        match area {
            Some(area) if area.is_empty() => format!("{label}{}", self.description()),
            Some(area) => format!("{label}{} {}", area.centre(), self.description()),
            None => format!("{label}{} [offscreen]", self.description()),
        }
    }

    /// All that a line says but its label and position.
    pub fn description(&self) -> String {
        let node = &self.node;
        let mut line = self.title();
        let mut tag = |tag: Option<String>| {
            if let Some(tag) = tag {
                let _ = write!(line, " [{tag}]");
            }
        };
        let flag = |state, name: &str| node.is(state).then(|| name.to_owned());
        let value = node.value.as_ref().filter(|value| !value.is_empty() && **value != self.name);
        let identifier =
            node.identifier.as_ref().filter(|id| self.name.is_empty() && !id.is_empty());

        tag(self.action().map(|action| format!("action: {action}")));
        tag(flag(States::FOCUSED, "focused"));
        tag(flag(States::PASSWORD, "password"));
        tag(value.map(|value| format!("value:{}", quoted(value))));
        tag(node.range.map(|range| format!("range:{}-{}", range.min, range.max)));
        tag(node.toggle.map(|toggle| format!("toggle:{}", toggle_name(toggle))));
        tag(node.expansion.map(|expansion| format!("state:{}", expansion_name(expansion))));
        tag(node
            .shortcut
            .as_ref()
            .map(|keys| format!("shortcut:{}", escaped(keys).replace(']', "］"))));
        tag(node.scroll.vertical.map(|percent| format!("v:{}%", rounded(percent))));
        tag(node.scroll.horizontal.map(|percent| format!("h:{}%", rounded(percent))));
        tag(node.row_count.map(|count| format!("rows:{count}")));
        tag(identifier.map(|identifier| format!("id:{}", quoted(identifier))));
        tag(flag(States::SELECTED, "selected"));
        tag(flag(States::DISABLED, "disabled"));
        line
    }

    /// Its value as a line shows it: its own, else `on` or `off`, else the text that it is.
    pub fn value_word(&self) -> Option<String> {
        let toggle = || self.node.toggle.map(|toggle| toggle_name(toggle).to_owned());
        let name = || (!self.is_field()).then(|| self.name.clone());
        self.node.value.clone().or_else(toggle).or_else(name)
    }

    fn action(&self) -> Option<&'static str> {
        match self.node.role {
            _ if !self.is_control() => self.scrolls().then_some("scroll"),
            Role::Edit => Some("fill"),
            Role::CheckBox => Some("toggle"),
            Role::ComboBox | Role::RadioButton => Some("select"),
            Role::Slider => Some("slide"),
            Role::Document => Some("scroll"),
            _ => Some("click"),
        }
    }
}

fn toggle_name(toggle: Toggle) -> &'static str {
    match toggle {
        Toggle::Off => "off",
        Toggle::On => "on",
        Toggle::Mixed => "mixed",
    }
}

fn expansion_name(expansion: Expansion) -> &'static str {
    match expansion {
        Expansion::Collapsed => "collapsed",
        Expansion::Expanded => "expanded",
        Expansion::Partial => "partially expanded",
    }
}

fn rounded(percent: f32) -> f32 {
    (percent * 10.0).round() / 10.0
}
