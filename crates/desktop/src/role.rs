//! The one vocabulary of control types.

use std::fmt;

macro_rules! roles {
    ($($variant:ident = $name:literal,)*) => {
        /// What an element is, named the same on every system and in every language.
        ///
        /// These are UI Automation's control types, with a few that it folds into others.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Role {
            $(#[doc = concat!("Written `", $name, "`.")] $variant,)*
        }

        impl Role {
            /// Every role.
            pub const ALL: &[Self] = &[$(Self::$variant,)*];

            /// The name in snapshots and targets.
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)*
                }
            }
        }
    };
}

roles! {
    Button = "button",
    Calendar = "calendar",
    Cell = "cell",
    CheckBox = "check box",
    ComboBox = "combo box",
    Custom = "custom",
    DataGrid = "data grid",
    DataItem = "data item",
    Dialog = "dialog",
    Document = "document",
    Edit = "edit",
    Group = "group",
    Header = "header",
    HeaderItem = "header item",
    Heading = "heading",
    Image = "image",
    Link = "link",
    List = "list",
    ListItem = "list item",
    Menu = "menu",
    MenuBar = "menu bar",
    MenuItem = "menu item",
    Pane = "pane",
    ProgressBar = "progress bar",
    RadioButton = "radio button",
    Row = "row",
    ScrollBar = "scroll bar",
    Separator = "separator",
    Slider = "slider",
    Spinner = "spinner",
    SplitButton = "split button",
    StatusBar = "status bar",
    Tab = "tab",
    TabItem = "tab item",
    Table = "table",
    Text = "text",
    Thumb = "thumb",
    TitleBar = "title bar",
    ToolBar = "tool bar",
    ToolTip = "tool tip",
    Tree = "tree",
    TreeItem = "tree item",
    Window = "window",
}

impl fmt::Display for Role {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}
