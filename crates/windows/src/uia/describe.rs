//! From an element's cached properties to a node. Nothing here crosses to the app.

use desktop::{
    Abilities, CellAddress, Expansion, Node, NodeKey, Range, Rect, Role, Scroll, Sort, States,
    Toggle,
};
use windows::Win32::UI::Accessibility::{self as sys, IUIAutomationElement, UIA_PROPERTY_ID};

use super::framework::Framework;
use crate::com::Value;
use crate::wide;
use crate::win32::{self, Control, Hwnd, Kind};

/// All that is read below. A pattern's own properties are absent unless the element has it.
pub const PROPERTIES: &[UIA_PROPERTY_ID] = &[
    sys::UIA_RuntimeIdPropertyId,
    sys::UIA_ControlTypePropertyId,
    sys::UIA_NamePropertyId,
    sys::UIA_AutomationIdPropertyId,
    sys::UIA_FrameworkIdPropertyId,
    sys::UIA_ClassNamePropertyId,
    sys::UIA_NativeWindowHandlePropertyId,
    sys::UIA_BoundingRectanglePropertyId,
    sys::UIA_IsEnabledPropertyId,
    sys::UIA_IsOffscreenPropertyId,
    sys::UIA_IsKeyboardFocusablePropertyId,
    sys::UIA_HasKeyboardFocusPropertyId,
    sys::UIA_IsPasswordPropertyId,
    sys::UIA_AcceleratorKeyPropertyId,
    sys::UIA_HeadingLevelPropertyId,
    sys::UIA_IsDialogPropertyId,
    sys::UIA_WindowIsModalPropertyId,
    sys::UIA_AriaPropertiesPropertyId,
    sys::UIA_IsInvokePatternAvailablePropertyId,
    sys::UIA_IsItemContainerPatternAvailablePropertyId,
    sys::UIA_IsGridItemPatternAvailablePropertyId,
    sys::UIA_IsSpreadsheetPatternAvailablePropertyId,
    sys::UIA_IsTextPatternAvailablePropertyId,
    sys::UIA_ValueValuePropertyId,
    sys::UIA_ValueIsReadOnlyPropertyId,
    sys::UIA_RangeValueValuePropertyId,
    sys::UIA_RangeValueMinimumPropertyId,
    sys::UIA_RangeValueMaximumPropertyId,
    sys::UIA_RangeValueIsReadOnlyPropertyId,
    sys::UIA_ToggleToggleStatePropertyId,
    sys::UIA_ExpandCollapseExpandCollapseStatePropertyId,
    sys::UIA_SelectionItemIsSelectedPropertyId,
    sys::UIA_ScrollVerticalScrollPercentPropertyId,
    sys::UIA_ScrollHorizontalScrollPercentPropertyId,
    sys::UIA_GridRowCountPropertyId,
    sys::UIA_HelpTextPropertyId,
    sys::UIA_FullDescriptionPropertyId,
    sys::UIA_LegacyIAccessibleDescriptionPropertyId,
    sys::UIA_AccessKeyPropertyId,
    sys::UIA_IsRequiredForFormPropertyId,
    sys::UIA_SelectionCanSelectMultiplePropertyId,
];

/// The roles of the control types from 50,000 up.
const ROLES: [Role; 41] = {
    use Role as R;
    [
        R::Button,
        R::Calendar,
        R::CheckBox,
        R::ComboBox,
        R::Edit,
        R::Link,
        R::Image,
        R::ListItem,
        R::List,
        R::Menu,
        R::MenuBar,
        R::MenuItem,
        R::ProgressBar,
        R::RadioButton,
        R::ScrollBar,
        R::Slider,
        R::Spinner,
        R::StatusBar,
        R::Tab,
        R::TabItem,
        R::Text,
        R::ToolBar,
        R::ToolTip,
        R::Tree,
        R::TreeItem,
        R::Custom,
        R::Group,
        R::Thumb,
        R::DataGrid,
        R::DataItem,
        R::Document,
        R::SplitButton,
        R::Window,
        R::Pane,
        R::Header,
        R::HeaderItem,
        R::Table,
        R::TitleBar,
        R::Separator,
        R::Pane,
        R::ToolBar,
    ]
};

/// An element whose cache holds properties.
#[derive(Clone, Copy)]
pub struct Cached<'a>(pub &'a IUIAutomationElement);

impl Cached<'_> {
    /// A property, which holds nothing usable where the provider has none.
    pub fn get(self, property: UIA_PROPERTY_ID) -> Value {
        // SAFETY: the call takes only values.
        Value(unsafe { self.0.GetCachedPropertyValueEx(property, true) }.unwrap_or_default())
    }

    /// `None` for a provider that gives no runtime id.
    pub fn key(self) -> Option<NodeKey> {
        let id = self.get(sys::UIA_RuntimeIdPropertyId);
        (!id.ints().is_empty()).then(|| NodeKey::new(format!("u{:x?}", id.ints())))
    }

    /// What a table shows for it.
    pub fn cell_text(self) -> String {
        let value = self.get(sys::UIA_ValueValuePropertyId).text();
        value.or_else(|| self.words(sys::UIA_NamePropertyId)).unwrap_or_default()
    }

    /// Its row and column, if it is a cell of a grid.
    pub fn place(self) -> Option<(usize, usize)> {
        let index = |property| usize::try_from(self.get(property).int()?).ok();
        index(sys::UIA_GridItemRowPropertyId).zip(index(sys::UIA_GridItemColumnPropertyId))
    }

    /// Its own native window, if it has one.
    pub fn window(self) -> Option<Hwnd> {
        Hwnd::from_bits(self.get(sys::UIA_NativeWindowHandlePropertyId).int()? as isize)
    }

    /// The classic edit or push button that it stands for, whose messages can do more than its
    /// patterns: insert text, and press without waiting for a dialog.
    pub fn control(self) -> Option<Control> {
        let (window, role) = (self.window()?, self.role());
        // A Save dialog shows a name that was set on its combo box, and uses that of the edit inside.
        let window = if role == Role::ComboBox { win32::combo_field(window)? } else { window };
        match Kind::beneath(window)? {
            // WinForms draws its check boxes itself, and ignores their notifications.
            Kind::Button
                if role != Role::Button
                    || self.get(sys::UIA_ToggleToggleStatePropertyId).int().is_some() =>
            {
                None
            }
            kind @ (Kind::Edit | Kind::RichEdit | Kind::Button) => Some(Control::new(window, kind)),
            _ => None,
        }
    }

    pub fn node(self, key: NodeKey) -> Node {
        let mut node = Node::new(key, self.role());
        node.name = self.words(sys::UIA_NamePropertyId).unwrap_or_default();
        node.identifier = self.words(sys::UIA_AutomationIdPropertyId);
        node.shortcut =
            self.first_words(&[sys::UIA_AcceleratorKeyPropertyId, sys::UIA_AccessKeyPropertyId]);
        node.hint = self.first_words(&[
            sys::UIA_FullDescriptionPropertyId,
            sys::UIA_HelpTextPropertyId,
            sys::UIA_LegacyIAccessibleDescriptionPropertyId,
        ]);
        if let &[left, top, width, height] =
            self.get(sys::UIA_BoundingRectanglePropertyId).numbers()
        {
            node.bounds = Rect::sized(left as i32, top as i32, width as i32, height as i32);
        }
        for (state, property, when) in [
            (States::DISABLED, sys::UIA_IsEnabledPropertyId, false),
            (States::OFFSCREEN, sys::UIA_IsOffscreenPropertyId, true),
            (States::FOCUSABLE, sys::UIA_IsKeyboardFocusablePropertyId, true),
            (States::FOCUSED, sys::UIA_HasKeyboardFocusPropertyId, true),
            (States::PASSWORD, sys::UIA_IsPasswordPropertyId, true),
            (States::REQUIRED, sys::UIA_IsRequiredForFormPropertyId, true),
            (States::MULTISELECT, sys::UIA_SelectionCanSelectMultiplePropertyId, true),
            (States::MODAL, sys::UIA_WindowIsModalPropertyId, true),
            (States::SHEET, sys::UIA_IsSpreadsheetPatternAvailablePropertyId, true),
            (States::VIRTUAL_ITEMS, sys::UIA_IsItemContainerPatternAvailablePropertyId, true),
        ] {
            node.states.set(state, self.get(property).flag() == Some(when));
        }
        node.states.set(States::TERMINAL, self.is_terminal(&node));
        self.add_patterns(&mut node);
        self.add_value(&mut node);
        self.add_aria(&mut node);
        self.framework().amend(&mut node, self);
        node
    }

    /// Whether an element like `node` can hold anything worth a call of its own.
    pub fn is_container(self, node: &Node) -> bool {
        /// A button that is wider than this is a card, which may hold a switch.
        const WIDEST_PLAIN_BUTTON: i32 = 240;
        let framework = self.framework();
        match node.role {
            // Word's page holds its tables and pictures.
            Role::Edit => self.has_only_text(),
            Role::ProgressBar | Role::ScrollBar | Role::Separator | Role::Slider | Role::Thumb => {
                false
            }
            // XAML's text holds its links.
            Role::Text if framework.has_templates() => true,
            Role::Button
                if framework.has_templates() && node.bounds.width() > WIDEST_PLAIN_BUTTON =>
            {
                true
            }
            Role::Cell | Role::DataItem
                if CellAddress::parse(&node.name).is_some() && node.value.is_some() =>
            {
                false
            }
            Role::Cell | Role::DataItem
                if self.holds(sys::UIA_IsGridItemPatternAvailablePropertyId) =>
            {
                node.value.is_none() || framework.has_templates() || framework.is_browser()
            }
            // Without a name, the words are in a child.
            Role::Button
            | Role::CheckBox
            | Role::HeaderItem
            | Role::Link
            | Role::RadioButton
            | Role::Text => node.name.is_empty(),
            Role::Image => false,
            _ => true,
        }
    }

    /// Whether only its text pattern tells what it holds, as with a terminal or a page in Word.
    pub fn has_only_text(self) -> bool {
        self.holds(sys::UIA_IsTextPatternAvailablePropertyId)
            && self.get(sys::UIA_ValueValuePropertyId).text().is_none()
            && !self.holds(sys::UIA_IsPasswordPropertyId)
            && !self.framework().is_browser()
    }

    pub fn framework(self) -> Framework {
        Framework::of(self)
    }

    pub fn role(self) -> Role {
        const NO_HEADING: i32 = 80_050;
        let kind = self.get(sys::UIA_ControlTypePropertyId).int().unwrap_or(0);
        let role = usize::try_from(kind.saturating_sub(50_000)).ok().and_then(|at| ROLES.get(at));
        match role.copied().unwrap_or(Role::Custom) {
            Role::Text if self.get(sys::UIA_HeadingLevelPropertyId).int() > Some(NO_HEADING) => {
                Role::Heading
            }
            Role::Window | Role::Pane | Role::Group if self.holds(sys::UIA_IsDialogPropertyId) => {
                Role::Dialog
            }
            Role::Custom if self.holds(sys::UIA_IsGridItemPatternAvailablePropertyId) => Role::Cell,
            role => role,
        }
    }

    /// UI Automation has no role for one. These are Windows Terminal's control and the console's.
    fn is_terminal(self, node: &Node) -> bool {
        let class = self.words(sys::UIA_ClassNamePropertyId);
        matches!(class.as_deref(), Some("TermControl" | "WPFTermControl"))
            || node.role == Role::Document && node.identifier.as_deref() == Some("Text Area")
    }

    fn add_value(self, node: &mut Node) {
        let read_only = self.get(sys::UIA_ValueIsReadOnlyPropertyId).flag();
        node.abilities.set(Abilities::SET_VALUE, read_only == Some(false));
        if node.role == Role::Document && read_only != Some(false) && self.framework().is_browser()
        {
            node.states |= States::WEB | States::CLIPS;
        }
        let takes_text = match node.role {
            Role::Edit => read_only != Some(true),
            // Chromium calls a `<select>` writable too.
            Role::ComboBox if self.framework() == Framework::Chromium => {
                read_only == Some(false) && self.holds(sys::UIA_IsTextPatternAvailablePropertyId)
            }
            Role::ComboBox | Role::Document | Role::Spinner => read_only == Some(false),
            Role::Cell | Role::DataItem => {
                read_only == Some(false) && CellAddress::parse(&node.name).is_some()
            }
            _ => false,
        };
        let aria = self.words(sys::UIA_AriaPropertiesPropertyId).unwrap_or_default();
        let text = self.get(sys::UIA_ValueValuePropertyId).text();
        let multiline = node.role == Role::Document
            || aria.contains("multiline=true")
            || node.role == Role::Edit
                && (self.has_only_text()
                    || node.scroll.vertical.is_some()
                    || text.as_ref().is_some_and(|text| text.contains('\n'))
                    || self.control().is_some_and(Control::is_multiline));
        node.states.set(States::EDITABLE, takes_text);
        node.states.set(States::MULTILINE, takes_text && multiline);
        if let Some(kind @ (Kind::Edit | Kind::RichEdit)) = self.control().map(Control::kind) {
            node.states.set(States::DROPS_KEYS, kind == Kind::RichEdit);
            node.abilities
                .set(Abilities::SET_VALUE | Abilities::INSERT_TEXT, read_only != Some(true));
        }
        if node.is(States::PASSWORD) {
            return;
        }
        let number = |property| self.get(property).number();
        node.value = text.map(|text| wide::cut(text, Node::VALUE_LIMIT));
        if let Some(value) = number(sys::UIA_RangeValueValuePropertyId) {
            (node.value, node.number) = (Some(value.to_string()), Some(value));
            let ends = number(sys::UIA_RangeValueMinimumPropertyId)
                .zip(number(sys::UIA_RangeValueMaximumPropertyId));
            node.range = ends.map(|(min, max)| Range { min, max });
            if !self.holds(sys::UIA_RangeValueIsReadOnlyPropertyId) {
                node.abilities |= Abilities::SET_VALUE;
            }
        }
    }

    fn add_patterns(self, node: &mut Node) {
        let choice = |property| usize::try_from(self.get(property).int()?).ok();
        let toggles = [Toggle::Off, Toggle::On, Toggle::Mixed];
        node.toggle =
            choice(sys::UIA_ToggleToggleStatePropertyId).and_then(|at| toggles.get(at).copied());
        // The fourth state is that of a leaf.
        let expansions = [Expansion::Collapsed, Expansion::Expanded, Expansion::Partial];
        node.expansion = choice(sys::UIA_ExpandCollapseExpandCollapseStatePropertyId)
            .and_then(|at| expansions.get(at).copied());
        node.row_count = choice(sys::UIA_GridRowCountPropertyId);
        let presses =
            node.toggle.is_some() || self.holds(sys::UIA_IsInvokePatternAvailablePropertyId);
        node.abilities.set(Abilities::PRESS, presses);

        if let Some(selected) = self.get(sys::UIA_SelectionItemIsSelectedPropertyId).flag() {
            node.abilities |= Abilities::SELECT;
            if node.role == Role::RadioButton {
                node.toggle = Some(toggles[usize::from(selected)]);
                node.abilities |= Abilities::PRESS;
            } else {
                node.states.set(States::SELECTED, selected);
            }
        }

        // An axis that does not scroll reads as -1.
        let percent =
            |property| self.get(property).number().filter(|&at| at >= 0.0).map(|at| at as f32);
        node.scroll = Scroll {
            vertical: percent(sys::UIA_ScrollVerticalScrollPercentPropertyId),
            horizontal: percent(sys::UIA_ScrollHorizontalScrollPercentPropertyId),
        };
        if node.scroll != Scroll::default() {
            node.states |= States::CLIPS;
        }
        if node.row_count.is_some() {
            node.states |= States::VIRTUAL_ITEMS;
        }
    }

    /// Browsers pass on what UI Automation has no property for, as `name=value;` pairs.
    fn add_aria(self, node: &mut Node) {
        let pairs = self.words(sys::UIA_AriaPropertiesPropertyId).unwrap_or_default();
        let get =
            |name| pairs.split(';').find_map(|pair| pair.strip_prefix(name)?.strip_prefix('='));
        for (state, name) in [
            (States::INVALID, "invalid"),
            (States::CURRENT, "current"),
            (States::HAS_POPUP, "haspopup"),
        ] {
            node.states.set(state, get(name).is_some_and(|value| value != "false"));
        }
        node.sort = get("sort").and_then(Sort::named);
        match node.role {
            Role::TreeItem => node.level = get("level").and_then(|level| level.parse().ok()),
            Role::MenuItem if node.expansion.is_some() => node.states |= States::HAS_POPUP,
            _ => {}
        }
    }

    pub fn holds(self, property: UIA_PROPERTY_ID) -> bool {
        self.get(property).flag() == Some(true)
    }

    pub fn words(self, property: UIA_PROPERTY_ID) -> Option<String> {
        self.get(property).text().filter(|text| !text.is_empty())
    }

    fn first_words(self, properties: &[UIA_PROPERTY_ID]) -> Option<String> {
        properties.iter().find_map(|&property| self.words(property))
    }
}
