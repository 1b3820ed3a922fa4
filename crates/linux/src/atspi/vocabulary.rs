//! AT-SPI's roles and states, and the toolkits that each use them in their own way.

use bitflags::bitflags;
use desktop::Role;
use zbus::OwnedObjectPath;

/// How one object names another: a bus name and a path.
pub type Reference = (String, OwnedObjectPath);

/// The code behind an app's tree.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Toolkit {
    /// GTK 2 and 3, LibreOffice, and whatever else follows the specification.
    Atk,
    Gtk4,
    Qt,
    /// Also Electron and every browser built on it.
    Chromium,
    /// Firefox and Thunderbird.
    Gecko,
    /// A web view that answers from a process of its own, as WebKitGTK's does.
    Embedded,
}

impl Toolkit {
    /// From an app's `ToolkitName`. Only letter case tells GTK 4 from GTK 3.
    pub fn named(name: &str) -> Self {
        match name {
            "GTK" => Self::Gtk4,
            "Qt" => Self::Qt,
            "Chromium" => Self::Chromium,
            "Gecko" => Self::Gecko,
            _ => Self::Atk,
        }
    }

    pub fn is_browser(self) -> bool {
        matches!(self, Self::Chromium | Self::Gecko | Self::Embedded)
    }

    /// Whether a container's words are only in its own text, between its children.
    pub fn has_inline_text(self) -> bool {
        matches!(self, Self::Gecko | Self::Embedded)
    }

    /// Whether text can be put into a field. Chromium lacks the interface, and Firefox reports
    /// success without doing anything.
    pub fn changes_text(self) -> bool {
        !matches!(self, Self::Chromium | Self::Gecko)
    }

    /// The coordinate type to ask in: the screen's, or the window's for GTK 4, which has no other.
    pub fn coordinates(self) -> u32 {
        u32::from(self == Self::Gtk4)
    }

    /// Whether `state` says that the element is drawn. GTK 4 sets `SHOWING` on windows only.
    pub fn shows(self, state: State) -> bool {
        state.contains(if self == Self::Gtk4 { State::VISIBLE } else { State::SHOWING })
    }

    /// GTK 4 calls an unnamed widget after its class, such as `GtkEntry`.
    pub fn is_placeholder_name(self, name: &str) -> bool {
        let class = name.strip_prefix("Gtk").or_else(|| name.strip_prefix("Adw"));
        self == Self::Gtk4
            && class.is_some_and(|class| {
                class.starts_with(char::is_uppercase) && class.chars().all(char::is_alphanumeric)
            })
    }
}

bitflags! {
    /// The members of `AtspiStateType` that matter here.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct State: u64 {
        const ACTIVE = 1 << 1;
        const BUSY = 1 << 3;
        const CHECKED = 1 << 4;
        const DEFUNCT = 1 << 6;
        const EDITABLE = 1 << 7;
        const ENABLED = 1 << 8;
        const EXPANDABLE = 1 << 9;
        const EXPANDED = 1 << 10;
        const FOCUSABLE = 1 << 11;
        const FOCUSED = 1 << 12;
        const HORIZONTAL = 1 << 14;
        const ICONIFIED = 1 << 15;
        const MODAL = 1 << 16;
        const MULTI_LINE = 1 << 17;
        const MULTISELECTABLE = 1 << 18;
        const PRESSED = 1 << 20;
        const SELECTABLE = 1 << 22;
        const SELECTED = 1 << 23;
        const SENSITIVE = 1 << 24;
        const SHOWING = 1 << 25;
        const SINGLE_LINE = 1 << 26;
        const VERTICAL = 1 << 29;
        const VISIBLE = 1 << 30;
        const MANAGES_DESCENDANTS = 1 << 31;
        const INDETERMINATE = 1 << 32;
        const REQUIRED = 1 << 33;
        const INVALID_ENTRY = 1 << 36;
        const CHECKABLE = 1 << 41;
        const HAS_POPUP = 1 << 42;
        const READ_ONLY = 1 << 43;
    }
}

impl State {
    /// From the two halves that cross the bus.
    pub fn from_words(words: &[u32]) -> Self {
        let word = |index: usize| u64::from(words.get(index).copied().unwrap_or(0));
        Self::from_bits_truncate(word(0) | word(1) << 32)
    }
}

/// The members of `AtspiRelationType` that matter here.
#[derive(Clone, Copy)]
pub enum Relation {
    LabelledBy = 2,
    ControllerFor = 3,
    FlowsTo = 10,
    FlowsFrom = 11,
    ErrorMessage = 21,
}

/// A member of `AtspiRole`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Kind(pub u32);

macro_rules! kinds {
    ($($role:ident: $($name:ident = $number:literal),+;)*) => {
        impl Kind {
            $($(pub const $name: Self = Self($number);)+)*

            /// The nearest of our roles. All that only holds other things is a group.
            pub fn role(self) -> Role {
                match self {
                    $($(Self::$name)|+ => Role::$role,)*
                    _ => Role::Group,
                }
            }
        }
    };
}

kinds! {
    Button: PUSH_BUTTON = 43, TOGGLE_BUTTON = 62, PUSH_BUTTON_MENU = 129;
    Calendar: CALENDAR = 5;
    Cell: TABLE_CELL = 56;
    CheckBox: CHECK_BOX = 7, SWITCH = 130;
    ComboBox: COMBO_BOX = 11;
    Custom: CANVAS = 6, DRAWING_AREA = 18;
    Dialog: ALERT = 2, COLOR_CHOOSER = 9, DIALOG = 16, FILE_CHOOSER = 19, FONT_CHOOSER = 22;
    Document: TERMINAL = 60, DOCUMENT_FRAME = 82, DOCUMENT_SPREADSHEET = 92,
        DOCUMENT_PRESENTATION = 93, DOCUMENT_TEXT = 94, DOCUMENT_WEB = 95, DOCUMENT_EMAIL = 96;
    Edit: DATE_EDITOR = 12, PASSWORD_TEXT = 40, TEXT = 61, EDITBAR = 77, ENTRY = 79;
    Group: PAGE = 84, PANEL = 39, PARAGRAPH = 73, ROOT_PANE = 46;
    HeaderItem: COLUMN_HEADER = 10, ROW_HEADER = 47, TABLE_COLUMN_HEADER = 57,
        TABLE_ROW_HEADER = 58;
    Heading: HEADING = 83;
    Image: ANIMATION = 3, ICON = 26, IMAGE = 27, CHART = 80;
    Link: LINK = 88;
    List: LIST = 31, LIST_BOX = 98;
    ListItem: DESKTOP_ICON = 13, LIST_ITEM = 32;
    Menu: MENU = 33, POPUP_MENU = 41;
    MenuBar: MENU_BAR = 34;
    MenuItem: CHECK_MENU_ITEM = 8, MENU_ITEM = 35, RADIO_MENU_ITEM = 45;
    Pane: FRAME = 23, INTERNAL_FRAME = 28, SCROLL_PANE = 49, VIEWPORT = 68, WINDOW = 69;
    ProgressBar: PROGRESS_BAR = 42, LEVEL_BAR = 103;
    RadioButton: RADIO_BUTTON = 44;
    Row: TABLE_ROW = 90;
    ScrollBar: SCROLL_BAR = 48;
    Separator: SEPARATOR = 50;
    Slider: DIAL = 15, SLIDER = 51;
    Spinner: SPIN_BUTTON = 52;
    StatusBar: STATUS_BAR = 54;
    Tab: PAGE_TAB_LIST = 38;
    TabItem: PAGE_TAB = 37;
    Table: TABLE = 55;
    Text: ACCELERATOR_LABEL = 1, LABEL = 29, STATIC = 116;
    TitleBar: TITLE_BAR = 104;
    ToolBar: TOOL_BAR = 63;
    ToolTip: TOOL_TIP = 64;
    Tree: TREE = 65, TREE_TABLE = 66;
    TreeItem: TREE_ITEM = 91;
}

/// The keys in an action's binding. ATK writes `mnemonic;path;accelerator`, with modifiers in angle
/// brackets; Qt writes `Ctrl+S`.
pub fn shortcut(binding: &str) -> Option<String> {
    let mut rest = if binding.contains(';') { binding.splitn(3, ';').nth(2)? } else { binding };
    let mut keys = String::new();
    while let Some((modifier, after)) = rest.strip_prefix('<').and_then(|rest| rest.split_once('>'))
    {
        keys += if matches!(modifier, "Primary" | "Control") { "Ctrl" } else { modifier };
        keys.push('+');
        rest = after;
    }
    let mut letters = rest.chars();
    keys.extend(letters.next()?.to_uppercase());
    Some(keys + letters.as_str())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_binding_gives_its_accelerator_and_not_its_mnemonic() {
        assert_eq!(shortcut("a;<Alt>f:a;<Primary><Shift>s").as_deref(), Some("Ctrl+Shift+S"));
        assert_eq!(shortcut("Ctrl+S").as_deref(), Some("Ctrl+S"));
        assert_eq!(shortcut(";;F5").as_deref(), Some("F5"));
        assert_eq!(shortcut("f;<Alt>f;"), None);
        assert_eq!(shortcut(""), None);
    }

    #[test]
    fn only_a_gtk_4_class_name_is_no_name() {
        assert!(Toolkit::Gtk4.is_placeholder_name("GtkEntry"));
        assert!(!Toolkit::Gtk4.is_placeholder_name("Adwaita"));
        assert!(!Toolkit::Gtk4.is_placeholder_name("GtkEntry demo"));
        assert!(!Toolkit::Atk.is_placeholder_name("GtkEntry"));
    }
}
