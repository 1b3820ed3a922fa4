//! What the window lists of X11 and Wayland have in common.

use std::fs;

use desktop::{Code, Error, FileDialogs, Key, Window, WindowId, WindowKind, WindowState};

/// Those of GTK and Qt.
pub(crate) const FILE_DIALOGS: FileDialogs = FileDialogs {
    path_chord: &[Key::Control, Key::Character('l')],
    home_chord: &[Key::Alt, Key::Home],
    name_field: None,
    accept_button: None,
    open_chord: &[Key::Alt, Key::Character('o')],
};

pub(crate) fn has_not_taken_input(window: WindowId) -> Error {
    Code::Unresponsive
        .because(format!("window {window} has not taken its input; its app is busy or hung"))
}

/// Drops owners that are no windows of ours to list, such as the root or a group leader, and gives
/// a popup that names none the window that its app is being used through.
pub(crate) fn settle_owners(windows: &mut [Window]) {
    for index in 0..windows.len() {
        let window = &windows[index];
        let named = windows
            .iter()
            .find(|other| Some(other.id) == window.owner && other.state != WindowState::Hidden);
        let in_use = || {
            let floats = matches!(window.kind, WindowKind::Popup | WindowKind::Hint);
            windows
                .iter()
                .filter(|other| floats && same_process(window, other) && other.state.is_shown())
                .filter(|other| !matches!(other.kind, WindowKind::Popup | WindowKind::Hint))
                .min_by_key(|other| !other.focused)
        };
        windows[index].owner = named.or_else(in_use).map(|owner| owner.id);
    }
}

/// Disables the owners of a modal dialog or, when it has none, the main windows of its app.
pub(crate) fn block_behind(windows: &mut [Window], modal: WindowId) {
    let Some(modal) = windows.iter().find(|window| window.id == modal).cloned() else { return };
    if modal.owner.is_none() {
        windows
            .iter_mut()
            .filter(|other| other.id != modal.id && other.kind == WindowKind::Main)
            .filter(|other| same_process(&modal, other))
            .for_each(|other| other.enabled = false);
    }
    let mut next = modal.owner.filter(|&owner| owner != modal.id);
    while let Some(owner) = windows.iter_mut().find(|it| Some(it.id) == next && it.enabled) {
        owner.enabled = false;
        next = owner.owner.filter(|&owner| owner != modal.id);
    }
}

fn same_process(a: &Window, b: &Window) -> bool {
    a.app.pid != 0 && a.app.pid == b.app.pid
}

pub(crate) fn executable(pid: u32) -> Option<String> {
    // Another user's process shows only its short name.
    let Ok(path) = fs::read_link(format!("/proc/{pid}/exe")) else {
        return Some(fs::read_to_string(format!("/proc/{pid}/comm")).ok()?.trim_end().to_owned());
    };
    Some(path.file_name()?.to_string_lossy().trim_end_matches(" (deleted)").to_owned())
}

#[cfg(test)]
mod tests {
    use desktop::{App, Rect};

    use super::*;

    fn id(number: u32) -> WindowId {
        WindowId(number.into())
    }

    fn window(number: u32, pid: u32, kind: WindowKind, owner: Option<u32>) -> Window {
        Window {
            id: id(number),
            title: String::new(),
            class: String::new(),
            app: App { pid, ..App::default() },
            bounds: Rect::default(),
            state: WindowState::Normal,
            kind,
            owner: owner.map(id),
            focused: false,
            enabled: true,
            elevated: false,
        }
    }

    fn enabled(windows: &[Window]) -> Vec<u64> {
        windows.iter().filter(|window| window.enabled).map(|window| window.id.0).collect()
    }

    #[test]
    fn a_modal_dialog_blocks_its_owners_even_in_a_loop() {
        let mut windows = [
            window(1, 7, WindowKind::Dialog, Some(2)),
            window(2, 7, WindowKind::Dialog, Some(3)),
            window(3, 7, WindowKind::Main, Some(1)),
            window(4, 7, WindowKind::Main, None),
        ];
        block_behind(&mut windows, id(1));
        assert_eq!(enabled(&windows), [1, 4]);
    }

    #[test]
    fn a_modal_dialog_without_an_owner_blocks_its_app() {
        let mut windows = [
            window(1, 7, WindowKind::Dialog, Some(99)),
            window(2, 7, WindowKind::Main, None),
            window(3, 8, WindowKind::Main, None),
        ];
        settle_owners(&mut windows);
        block_behind(&mut windows, id(1));
        assert_eq!(enabled(&windows), [1, 3]);
    }

    #[test]
    fn a_popup_without_an_owner_belongs_to_the_focused_window_of_its_app() {
        let mut windows = [
            window(1, 7, WindowKind::Popup, None),
            window(2, 7, WindowKind::Main, None),
            Window { focused: true, ..window(3, 7, WindowKind::Main, None) },
        ];
        settle_owners(&mut windows);
        assert_eq!(windows.map(|window| window.owner), [Some(id(3)), None, None]);
    }
}
