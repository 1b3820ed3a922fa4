//! How documents, formats and menus are written.

use std::fmt::{self, Display, Formatter};

use desktop::Block;

use super::element::{shortcut_tag, write_tags};
use super::observation::write_line;
use crate::model::observation::{Formats, FormattedText, MenuEntry, Menus};
use crate::text::quoted;

/// A document as text, with its headings and tables as in Markdown.
pub(crate) struct Blocks<'a>(pub &'a [Block]);

impl Display for Blocks<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let line = |block: &Block| match block {
            Block::Page(number) => format!("--- page {number} ---"),
            Block::Heading(level, text) => format!("{} {text}", "#".repeat(usize::from(*level))),
            Block::Paragraph(text) => text.clone(),
            Block::Row(cells) => {
                let cell = |text: &String| text.replace('|', "\\|").replace(['\n', '\r'], " ");
                format!("| {} |", cells.iter().map(cell).collect::<Vec<_>>().join(" | "))
            }
        };
        f.write_str(&self.0.iter().map(line).collect::<Vec<_>>().join("\n"))
    }
}

impl Display for Formats {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let (element, part) = (&self.element, if self.is_selection { "selected " } else { "" });
        if self.runs.is_empty() {
            return write!(f, "{element} has no text, so it tells no format.");
        }
        write!(f, "The {part}text of {element}:")?;
        self.runs.iter().try_for_each(|run| write!(f, "\n{run}"))?;
        write_line(f, self.rest)?;
        write_line(
            f,
            (!self.complete).then_some("[this is only the start; select_text reaches the rest]"),
        )
    }
}

impl Display for FormattedText {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.cell.iter().try_for_each(|cell| write!(f, "{cell}: "))?;
        f.write_str(&quoted(&self.text))?;
        write_tags(
            f,
            [
                self.style.as_ref().map(|style| format!("style:{}", quoted(style))),
                self.font.as_ref().map(|font| format!("font:{}", quoted(font))),
                self.size.map(|size| format!("size:{size}")),
                self.bold.then(|| "bold".into()),
                self.italic.then(|| "italic".into()),
                self.underline.then(|| "underline".into()),
                self.strikethrough.then(|| "strikethrough".into()),
                self.color.as_ref().map(|color| format!("color:{color}")),
                self.background.as_ref().map(|color| format!("background:{color}")),
            ],
        )
    }
}

impl Display for Menus {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "The menus of {}:", self.window)?;
        self.entries.iter().try_for_each(|entry| write!(f, "\n{entry}"))?;
        write_line(f, self.rest)?;
        write_line(f, (!self.complete).then_some("[they could not be read to their end]"))
    }
}

impl Display for MenuEntry {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{:indent$}{}", "", quoted(&self.name), indent = 2 * self.depth)?;
        write_tags(
            f,
            [
                self.shortcut.as_deref().map(shortcut_tag),
                self.toggle.map(|toggle| format!("toggle:{}", toggle.name())),
                self.disabled.then(|| "disabled".into()),
            ],
        )
    }
}
