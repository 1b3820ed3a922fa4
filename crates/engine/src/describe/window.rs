//! Names for windows that still fit them in a later run.

use desktop::{Window, WindowId, WindowKind};

use crate::locate::window::best_fits;
use crate::model::window::is_app_window;

/// Less than this would be found in the titles of other windows.
const SHORTEST_NAME: usize = 4;

/// What editors put beside the name of a document with unsaved changes.
const UNSAVED_MARKS: [char; 3] = ['*', '●', '•'];

const SEPARATORS: [char; 6] = [' ', '-', '–', '—', '|', ':'];

/// A name that means `window` itself: the part of its title that lasts, or else all of it.
pub fn name(windows: &[Window], window: &Window) -> Option<String> {
    let means_it = |name: &&str| {
        let fits = best_fits(windows, name);
        fits.iter().all(|fit| fit.id == window.id || fit.owner == Some(window.id))
    };
    let title = Some(window.title.trim()).filter(|it| !it.is_empty() && is_app_window(window))?;
    // Among namesakes a name is ambiguous, which is safe. But a dialog yields it to its owner.
    let is_owners = best_fits(windows, title).iter().any(|fit| Some(fit.id) == window.owner);
    let whole = Some(title).filter(|_| !is_owners);
    lasting_parts(title).into_iter().find(means_it).or(whole).map(str::to_owned)
}

/// A name under which targets in the window `id` are found: its own, or that of its owner.
pub fn holding(windows: &[Window], id: WindowId) -> Option<String> {
    let owner = |window: &&Window| {
        let is_apps = |it: &&Window| is_app_window(it) && it.app.pid == window.app.pid;
        let of_menu = || windows.iter().find(is_apps).filter(|_| window.kind == WindowKind::Popup);
        windows.iter().find(|other| Some(other.id) == window.owner).or_else(of_menu)
    };
    let line = std::iter::successors(windows.iter().find(|window| window.id == id), owner);
    line.take(windows.len()).find_map(|window| name(windows, window))
}

/// What is left of a title between its folder, its counts and its mark of unsaved changes.
fn lasting_parts(title: &str) -> Vec<&str> {
    let (mut parts, mut start, mut at) = (Vec::new(), 0, 0);
    for word in title.split_inclusive(' ') {
        let is_count = word.contains(char::is_numeric) && !word.contains(char::is_alphabetic);
        let folder = word.rfind(['/', '\\']).filter(|_| word.trim().len() > 1);
        if let Some(length) = is_count.then_some(word.len()).or(folder.map(|slash| slash + 1)) {
            parts.push(&title[start..at]);
            start = at + length;
        }
        at += word.len();
    }
    parts.push(&title[start..]);
    let parts = parts.into_iter().flat_map(|part| part.split(UNSAVED_MARKS));
    let parts = parts.map(|part| part.trim_matches(SEPARATORS));
    parts.filter(|part| part.chars().count() >= SHORTEST_NAME).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn folders_counts_and_unsaved_marks_are_left_out_of_a_title() {
        for (title, name) in [
            ("Orders", "Orders"),
            ("*/tmp/a1/note2.txt - Mousepad", "note2.txt - Mousepad"),
            (r"C:\work\plan.txt* - Editor", "plan.txt"),
            ("Inbox (31) - Mail", "Inbox"),
            ("(2) Chat | Team", "Chat | Team"),
            ("Input / Output", "Input / Output"),
            ("14:35:07 - Clock", "Clock"),
        ] {
            assert_eq!(lasting_parts(title)[0], name);
        }
    }
}
