//! How an element and a window are written.

use std::fmt::{self, Display, Formatter};

use crate::model::summary::{ElementName, ElementSummary, WindowSummary};
use crate::text::{escaped, quoted};

/// `#12 button "Save"`, with the label if there is one.
impl Display for ElementName {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        if let Some(label) = self.label {
            write!(f, "#{label} ")?;
        }
        write!(f, "{} {}", self.role, quoted(&self.name))
    }
}

/// A line of a snapshot.
impl Display for ElementSummary {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let ElementName { label, role, name } = &self.element;
        if let Some(label) = label {
            write!(f, "#{label} ")?;
        }
        if let Some(loc) = self.loc {
            write!(f, "{loc} ")?;
        }
        write!(f, "{role} {}", quoted(name))?;
        let flag = |holds: bool, name: &str| holds.then(|| name.to_owned());
        let tags = [
            self.action.map(|action| format!("action: {action}")),
            flag(self.focused, "focused"),
            flag(self.password, "password"),
            self.value.as_ref().map(|value| format!("value:{}", quoted(value))),
            self.range.map(|[min, max]| format!("range:{min}-{max}")),
            self.toggle.map(|toggle| format!("toggle:{}", toggle.name())),
            self.state.map(|state| format!("state:{}", state.name())),
            self.shortcut.as_deref().map(shortcut_tag),
            self.vertical_scroll.map(|percent| format!("v:{percent}%")),
            self.horizontal_scroll.map(|percent| format!("h:{percent}%")),
            self.rows.map(|count| format!("rows:{count}")),
            flag(self.open_ended, "rows so far"),
            self.id.as_ref().map(|id| format!("id:{}", quoted(id))),
            flag(self.selected, "selected"),
            flag(self.disabled, "disabled"),
            flag(self.offscreen, "offscreen"),
            flag(self.readonly, "readonly"),
            flag(self.required, "required"),
            flag(self.invalid, "invalid"),
            flag(self.current, "current"),
            self.sort.map(|sort| format!("sort:{}", sort.name())),
            flag(self.submenu, "submenu"),
            self.hint.as_ref().map(|hint| format!("hint:{}", quoted(hint))),
            flag(self.name_guessed, "name guessed"),
            self.bounds
                .map(|it| format!("box:{},{},{},{}", it.left, it.top, it.width(), it.height())),
        ];
        let more = self.more.iter().map(|side| Some(format!("more:{side}")));
        write_tags(f, tags.into_iter().chain(more))?;
        self.added.iter().try_for_each(|line| write!(f, "\n  {}", quoted(line)))
    }
}

/// `window "Orders"`.
impl Display for WindowSummary {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", if self.popup { "popup" } else { "window" }, quoted(&self.title))
    }
}

pub(super) fn write_tags(
    f: &mut Formatter<'_>,
    tags: impl IntoIterator<Item = Option<String>>,
) -> fmt::Result {
    tags.into_iter().flatten().try_for_each(|tag| write!(f, " [{tag}]"))
}

pub(super) fn shortcut_tag(keys: &str) -> String {
    format!("shortcut:{}", escaped(keys).replace(']', "］"))
}
