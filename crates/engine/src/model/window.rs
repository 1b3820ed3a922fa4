//! What kind of window something is, and which windows belong together.

use desktop::{Window, WindowKind, WindowState};

/// What to say of a window that offers only its frame.
pub(crate) const NO_TREE: &str =
    "offers no accessibility tree; use Read mode=ocr or Screenshot, and click by `loc`";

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

/// `heads` with their open dialogs and menus, front to back.
pub(crate) fn family<'w>(windows: &'w [Window], heads: &[&Window]) -> Vec<&'w Window> {
    let owner = |window: &&'w Window| windows.iter().find(|other| Some(other.id) == window.owner);
    let belongs = |window: &'w Window, head: &Window| {
        let mut line = std::iter::successors(Some(window), owner).take(windows.len());
        let is_its_menu = window.kind == WindowKind::Popup && window.app.pid == head.app.pid;
        window.id == head.id
            || window.state.is_shown() && (is_its_menu || line.any(|over| over.id == head.id))
    };
    let real = windows.iter().filter(|window| window.kind != WindowKind::Hint);
    real.filter(|window| heads.iter().any(|head| belongs(window, head))).collect()
}

/// Whether `window` is of the same app as `own`, or is a dialog that another process shows for it.
pub(crate) fn is_related(windows: &[Window], window: &Window, own: &Window) -> bool {
    let owner = windows.iter().find(|other| Some(other.id) == window.owner);
    let is_same_app =
        |other: &Window| other.id == own.id || own.app.pid != 0 && other.app.pid == own.app.pid;
    is_same_app(window) || owner.is_some_and(is_same_app) || own.owner == Some(window.id)
}
