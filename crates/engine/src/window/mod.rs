//! Whole windows: finding, listing, arranging and opening them.

mod arrange;
mod controls;
mod launch;
mod list;
mod search;

use desktop::{Window, WindowKind, WindowState};

pub use arrange::{Arranged, arrange, resize, switch};
pub use controls::{children, message, set_text, text};
pub use launch::{Launched, launch, open, spawn};
pub use list::{Filter, list};

pub(crate) use arrange::bring_forward;
pub(crate) use search::{family, matching, one, scope};

use crate::Operator;
use crate::text::quoted;

/// What to say of a window that offers only its frame.
pub(crate) const NO_TREE: &str =
    "offers no accessibility tree; use Read mode=ocr or Screenshot, and click by `loc`";

/// A window's caption, unless its app is denied.
pub(crate) fn caption<'a>(operator: &Operator, window: &'a Window) -> &'a str {
    if operator.permits(window) { &window.title } else { "(denied app)" }
}

/// How a window is named in a line: `window "Orders"`.
pub(crate) fn title(operator: &Operator, window: &Window) -> String {
    let noun = if window.kind == WindowKind::Popup { "popup" } else { "window" };
    format!("{noun} {}", quoted(caption(operator, window)))
}

pub(crate) fn state_name(state: WindowState) -> &'static str {
    match state {
        WindowState::Normal => "Normal",
        WindowState::Maximized => "Maximized",
        WindowState::Minimized => "Minimized",
        WindowState::Hidden => "Hidden",
        WindowState::Elsewhere => "Elsewhere",
    }
}

/// Whether a person would count it among the open windows.
pub(crate) fn is_app_window(window: &Window) -> bool {
    matches!(window.kind, WindowKind::Main | WindowKind::Dialog)
}

/// Whether it is drawn and stays, unlike a tooltip, so that it is worth reading and hides others.
pub(crate) fn is_solid(window: &Window) -> bool {
    window.state.is_shown() && window.kind != WindowKind::Hint
}
