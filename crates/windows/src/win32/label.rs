//! Static text, and the names that it gives to the fields after it.

use desktop::{Node, Result, Role, TextPart};
use windows::Win32::System::SystemServices::{
    SS_BITMAP, SS_ENHMETAFILE, SS_ICON, SS_NOPREFIX, SS_TYPEMASK,
};
use windows::Win32::UI::WindowsAndMessaging::GW_HWNDPREV;

use super::control::Class;
use super::{Hwnd, Kind};
use crate::accessibility::Call;

/// Longer text before a field is an explanation, not its name.
const LONGEST_NAME: usize = 100;

pub struct Label;

impl Class for Label {
    fn describe(&self, control: Hwnd, node: &mut Node, _: &Call) -> Result<()> {
        match words(control) {
            Some(words) => (node.role, node.name) = (Role::Text, words),
            None => node.role = Role::Image,
        }
        Ok(())
    }

    fn text(
        &self,
        control: Hwnd,
        part: TextPart,
        limit: usize,
        _: &Call,
    ) -> Result<Option<String>> {
        Ok(words(control)
            .filter(|_| part == TextPart::Whole)
            .map(|words| crate::wide::cut(words, limit)))
    }
}

/// What a label says. A picture says nothing, though its text holds a resource name.
fn words(label: Hwnd) -> Option<String> {
    let style = label.style();
    if [SS_ICON.0, SS_BITMAP.0, SS_ENHMETAFILE.0].contains(&(style & SS_TYPEMASK.0)) {
        return None;
    }
    let text = label.title();
    Some(if style & SS_NOPREFIX.0 == 0 { caption(&text).0 } else { text })
}

/// The name of a field: by the dialog convention, the label just before it in tab order.
pub fn field_name(field: Hwnd) -> String {
    std::iter::successors(field.related(GW_HWNDPREV), |sibling| sibling.related(GW_HWNDPREV))
        .take(16)
        .find(|sibling| sibling.is_visible())
        .filter(|sibling| {
            let class = sibling.class().to_ascii_lowercase();
            class.contains(".static.") || Kind::named(&sibling.base_class()) == Some(Kind::Label)
        })
        .and_then(words)
        .filter(|words| words.chars().count() <= LONGEST_NAME)
        .unwrap_or_default()
}

/// Splits `&Save && close` into `Save & close` and its access key.
pub fn caption(marked: &str) -> (String, Option<char>) {
    let (mut text, mut key) = (String::with_capacity(marked.len()), None);
    let mut characters = marked.chars();
    while let Some(character) = characters.next() {
        if character != '&' {
            text.push(character);
        } else if let Some(next) = characters.next() {
            text.push(next);
            key = key.or((next != '&').then_some(next));
        }
    }
    (text, key)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_caption_loses_its_marks_and_keeps_its_ampersands() {
        assert_eq!(caption("Save && &close"), ("Save & close".into(), Some('c')));
        assert_eq!(caption("文件(&F)"), ("文件(F)".into(), Some('F')));
        assert_eq!(caption("Plain&"), ("Plain".into(), None));
    }
}
