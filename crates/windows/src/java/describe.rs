//! From Java's roles and states to a node.

use desktop::{Abilities, Expansion, Node, NodeKey, Role, States, Toggle};

use super::context::Info;

/// Java calls an item a label, so its role comes from that of its `holder`.
pub fn role(info: &Info, holder: Role) -> Role {
    match (info.role.as_str(), holder) {
        ("scroll bar", _) => Role::ScrollBar,
        (_, Role::List) => Role::ListItem,
        (_, Role::Tree | Role::TreeItem) => Role::TreeItem,
        (_, Role::Table) => Role::Cell,
        ("push button" | "toggle button", _) => Role::Button,
        ("menu" | "menu item", _) | ("check box" | "radio button", Role::Menu | Role::MenuItem) => {
            Role::MenuItem
        }
        ("check box", _) => Role::CheckBox,
        ("radio button", _) => Role::RadioButton,
        ("combo box", _) => Role::ComboBox,
        ("text" | "password text" | "date editor", _) => Role::Edit,
        ("label" | "paragraph", _) => Role::Text,
        ("hyperlink", _) => Role::Link,
        ("icon", _) => Role::Image,
        ("column header" | "row header", _) => Role::HeaderItem,
        ("list", _) => Role::List,
        ("table", _) => Role::Table,
        ("tree", _) => Role::Tree,
        ("menu bar", _) => Role::MenuBar,
        ("popup menu", _) => Role::Menu,
        ("page tab list", _) => Role::Tab,
        ("page tab", _) => Role::TabItem,
        ("progress bar", _) => Role::ProgressBar,
        ("slider", _) => Role::Slider,
        ("spinbox" | "spin box", _) => Role::Spinner,
        ("separator", _) => Role::Separator,
        ("status bar", _) => Role::StatusBar,
        ("tool bar", _) => Role::ToolBar,
        ("tool tip", _) => Role::ToolTip,
        ("internal frame" | "dialog", _) => Role::Dialog,
        ("canvas" | "unknown" | "swing component", _) => Role::Custom,
        _ => Role::Group,
    }
}

pub fn is_item(role: Role) -> bool {
    matches!(role, Role::Cell | Role::ListItem | Role::TabItem | Role::TreeItem)
}

pub fn node(key: NodeKey, role: Role, info: &Info) -> Node {
    let mut node =
        Node { name: without_markup(&info.name), bounds: info.bounds, ..Node::new(key, role) };
    node.hint = Some(without_markup(&info.description)).filter(|hint| !hint.is_empty());
    let is_item = is_item(role);
    let is_pressed = matches!(
        role,
        Role::Button | Role::CheckBox | Role::Link | Role::MenuItem | Role::RadioButton
    );
    let is_editable = role == Role::Edit && info.is("editable");
    for (state, holds) in [
        (States::DISABLED, !info.is("enabled")),
        (States::OFFSCREEN, !info.is("showing")),
        (States::FOCUSABLE, info.is("focusable") && !matches!(role, Role::Group | Role::Text)),
        (States::FOCUSED, info.is("focused")),
        (States::SELECTED, is_item && info.is("selected")),
        (States::MULTISELECT, info.is("multiselectable")),
        (States::EDITABLE, is_editable),
        (States::MULTILINE, is_editable && info.is("multiple line")),
        (States::PASSWORD, info.role == "password text"),
        (States::HAS_POPUP, info.role == "menu"),
        (States::CLIPS, info.role == "viewport"),
        // The bridge answers nothing while an action of its own waits on a modal dialog.
        (States::CLICK_FIRST, is_pressed),
        // Swing has a queue of its own.
        (States::LAGS, true),
    ] {
        node.states.set(state, holds);
    }
    node.abilities.set(Abilities::PRESS, is_pressed && info.has_action);
    node.abilities.set(Abilities::SELECT, is_item);
    node.abilities.set(Abilities::SET_VALUE, is_editable);
    if matches!(info.role.as_str(), "check box" | "radio button" | "toggle button") {
        node.toggle = Some(if info.is("checked") { Toggle::On } else { Toggle::Off });
    }
    if role == Role::ComboBox || role == Role::TreeItem && info.is("expandable") {
        node.expansion =
            Some(if info.is("expanded") { Expansion::Expanded } else { Expansion::Collapsed });
    }
    node
}

/// Swing draws a caption that starts with `<html>`, and gives it with its tags.
fn without_markup(text: &str) -> String {
    if !text.get(..6).is_some_and(|start| start.eq_ignore_ascii_case("<html>")) {
        return text.to_owned();
    }
    let words = text.split('<').filter_map(|tagged| Some(tagged.split_once('>')?.1));
    words.flat_map(str::split_whitespace).collect::<Vec<_>>().join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_caption_that_swing_draws_as_html_loses_its_tags() {
        assert_eq!(without_markup("<HTML><b>Save</b> all<br>files"), "Save all files");
        assert_eq!(without_markup("a <b> c"), "a <b> c");
    }
}
