//! Apple's roles in our vocabulary.

use desktop::Role;

/// Lists have no role for their items, so what stands directly in one counts as such.
pub fn of(role: &str, subrole: &str, is_in_list: bool) -> Role {
    match (role, subrole) {
        (_, "AXTabButton") => Role::TabItem,
        (_, "AXSortButton") => Role::HeaderItem,
        (_, "AXOutlineRow") => Role::TreeItem,
        (_, "AXSeparatorDockItem") => Role::Separator,
        (_, "AXApplicationDialog" | "AXApplicationAlertDialog") => Role::Dialog,
        (_, "AXApplicationStatus") => Role::StatusBar,
        (_, "AXUserInterfaceTooltip") => Role::ToolTip,
        ("AXCheckBox", "AXToggle" | "AXToggleButton") => Role::Button,
        ("AXWindow", "AXDialog" | "AXSystemDialog") => Role::Dialog,
        ("AXGroup" | "AXStaticText", _) if is_in_list => Role::ListItem,
        _ => plain(role),
    }
}

fn plain(role: &str) -> Role {
    match role {
        "AXButton" | "AXColorWell" | "AXDisclosureTriangle" | "AXDockItem" | "AXMenuButton" => {
            Role::Button
        }
        "AXBrowser" | "AXDrawer" | "AXLayoutArea" | "AXPopover" | "AXScrollArea"
        | "AXSplitGroup" => Role::Pane,
        "AXBusyIndicator" | "AXLevelIndicator" | "AXProgressIndicator" | "AXRelevanceIndicator" => {
            Role::ProgressBar
        }
        "AXCell" => Role::Cell,
        "AXCheckBox" | "AXSwitch" => Role::CheckBox,
        "AXComboBox" | "AXPopUpButton" => Role::ComboBox,
        "AXDateField" | "AXSecureTextField" | "AXTextArea" | "AXTextField" | "AXTimeField" => {
            Role::Edit
        }
        "AXDateTimeArea" => Role::Calendar,
        "AXGrid" => Role::DataGrid,
        "AXGroup" | "AXPage" | "AXRadioGroup" => Role::Group,
        "AXHandle" | "AXValueIndicator" => Role::Thumb,
        "AXHeading" => Role::Heading,
        "AXHelpTag" => Role::ToolTip,
        "AXImage" => Role::Image,
        "AXIncrementor" => Role::Spinner,
        "AXLink" => Role::Link,
        "AXList" => Role::List,
        "AXMenu" => Role::Menu,
        "AXMenuBar" => Role::MenuBar,
        "AXMenuBarItem" | "AXMenuItem" => Role::MenuItem,
        "AXOutline" => Role::Tree,
        "AXRadioButton" => Role::RadioButton,
        "AXRow" => Role::Row,
        "AXScrollBar" => Role::ScrollBar,
        "AXSheet" => Role::Dialog,
        "AXSlider" => Role::Slider,
        "AXSplitter" => Role::Separator,
        "AXStaticText" => Role::Text,
        "AXTabGroup" => Role::Tab,
        "AXTable" => Role::Table,
        "AXToolbar" => Role::ToolBar,
        "AXWebArea" => Role::Document,
        "AXWindow" => Role::Window,
        _ => Role::Custom,
    }
}

/// The name of one of a title bar's buttons, which have none of their own.
pub fn window_button(subrole: &str) -> Option<&'static str> {
    match subrole {
        "AXCloseButton" => Some("Close"),
        "AXMinimizeButton" => Some("Minimize"),
        "AXZoomButton" => Some("Zoom"),
        "AXFullScreenButton" => Some("Full Screen"),
        _ => None,
    }
}

/// Whether pressing it opens a menu, which takes the keyboard from the person.
pub fn opens_a_menu(role: &str) -> bool {
    matches!(role, "AXComboBox" | "AXMenuBarItem" | "AXMenuButton" | "AXPopUpButton")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_subrole_counts_only_where_it_changes_the_kind() {
        assert_eq!(of("AXRadioButton", "AXTabButton", false), Role::TabItem);
        assert_eq!(of("AXRow", "AXOutlineRow", false), Role::TreeItem);
        assert_eq!(of("AXRow", "AXTableRow", false), Role::Row);
        assert_eq!(of("AXTextField", "AXSearchField", false), Role::Edit);
        assert_eq!(of("AXNew", "", false), Role::Custom);
    }

    #[test]
    fn a_control_in_a_list_keeps_its_role() {
        assert_eq!(of("AXStaticText", "", true), Role::ListItem);
        assert_eq!(of("AXButton", "", true), Role::Button);
    }
}
