//! The toolkits behind UI Automation's providers, and where each departs from what a person sees.

use desktop::{Node, Role, States};
use windows::Win32::UI::Accessibility as sys;

use super::describe::Cached;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Framework {
    Chromium,
    Firefox,
    Qt,
    /// Windows's own providers for classic controls, and Office's.
    Win32,
    WinForms,
    Wpf,
    /// UWP and WinUI.
    Xaml,
    Other,
}

impl Framework {
    pub fn of(element: Cached) -> Self {
        match element.words(sys::UIA_FrameworkIdPropertyId).as_deref() {
            Some("Chrome") => Self::Chromium,
            Some("Gecko") => Self::Firefox,
            Some("Qt") => Self::Qt,
            Some("Win32") => Self::Win32,
            Some("WinForm") => Self::WinForms,
            Some("WPF") => Self::Wpf,
            Some("XAML") => Self::Xaml,
            _ => Self::Other,
        }
    }

    pub fn is_browser(self) -> bool {
        matches!(self, Self::Chromium | Self::Firefox)
    }

    /// Whether any control can hold any other, by a template.
    pub fn has_templates(self) -> bool {
        matches!(self, Self::Wpf | Self::Xaml)
    }

    /// Amends a node that was described by the documentation alone.
    pub fn amend(self, node: &mut Node, element: Cached) {
        let is_command =
            matches!(node.role, Role::Button | Role::Link | Role::MenuItem | Role::SplitButton);
        let has_state = node.toggle.is_some()
            && (is_command || matches!(node.role, Role::CheckBox | Role::RadioButton));
        match self {
            // Their `Invoke` returns only when a dialog that it opened closes, and blocks all
            // reading meanwhile.
            Self::WinForms | Self::Win32 if is_command && element.control().is_none() => {
                node.states |= States::CLICK_FIRST
            }
            // Their `Toggle` and `Select` change the state, and run no command or click handler.
            Self::Wpf | Self::Xaml if has_state => node.states |= States::CLICK_FIRST,
            _ => {}
        }
        node.states.set(States::LAGS, self.has_templates());
        match self {
            Self::WinForms => amend_winforms(node, element),
            // A row is named by its data object, which is mostly the name of a type.
            Self::Wpf
                if element.words(sys::UIA_ClassNamePropertyId).as_deref()
                    == Some("DataGridRow") =>
            {
                (node.role, node.name) = (Role::Row, String::new())
            }
            _ => {}
        }
    }

    /// Whether `part` is a piece of a template that says nothing that `parent` does not.
    pub fn repeats(self, parent: &Node, part: &Node) -> bool {
        self.has_templates()
            && match part.role {
                // WPF leaves the mark of the access key in the words.
                Role::Text => {
                    part.name != parent.name && part.name.replacen('_', "", 1) == parent.name
                }
                Role::Button => {
                    part.name.is_empty() && part.identifier.as_deref() == Some("Expander")
                }
                Role::HeaderItem => part.name.is_empty() && parent.role == Role::Row,
                _ => false,
            }
    }
}

fn amend_winforms(node: &mut Node, element: Cached) {
    if node.toggle.is_some() && matches!(node.value.as_deref(), Some("True" | "False")) {
        node.value = None;
    }
    // A cell is called `Item Row 1, Not sorted.`, in the app's language.
    if element.holds(sys::UIA_IsGridItemPatternAvailablePropertyId)
        && node.value.is_some()
        && node.name.ends_with('.')
        && let Some((place, _)) = node.name.rsplit_once(", ")
    {
        node.name = place.to_owned();
    }
}
