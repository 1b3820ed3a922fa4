//! How an action's reply is written. Its first sentence is windows-mcp's.

use std::fmt::{self, Display, Formatter};

use desktop::{Axis, Point};

use super::outcome::write_changes;
use crate::model::report::{Arrangement, Deed, Report, Typed, VerbName};
use crate::text::{escaped, quoted};

const SELECTED_SHOWN: usize = 50;

impl Display for Report {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{}\n{}", self.deed, self.outcome.effect)?;
        if let Some(element) = &self.resolved {
            write!(f, "\nOn {element}.")?;
        }
        match &self.deed {
            Deed::Type(Typed { replaced: Some(text), .. }) => {
                write!(f, "\nIt replaced the selected text {}.", quoted(text))?;
            }
            Deed::MultiSelect { selected: Some(selected), .. } => {
                let names = selected.iter().take(SELECTED_SHOWN).map(|item| quoted(&item.name));
                let rest = (selected.len() > SELECTED_SHOWN).then(|| "…".to_owned());
                write!(
                    f,
                    "\nSelected now ({}): {}",
                    selected.len(),
                    joined(names.chain(rest), ", ")
                )?;
            }
            _ => {}
        }
        write_changes(f, &self.outcome)
    }
}

impl Display for Deed {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Click { button, clicks, loc } => {
                let kind = ["Hover", "Single", "Double", "Triple"][*clicks];
                write!(f, "{kind} {} clicked at {}.", button.name(), place(*loc))
            }
            Self::Move { loc } => write!(f, "Moved the mouse pointer to {loc}."),
            Self::Drag { from_loc, loc, duration } => {
                let pace = duration.map(|seconds| format!(" over {seconds:.3} seconds"));
                write!(f, "Dragged from {from_loc} to {loc}{}.", pace.unwrap_or_default())
            }
            Self::Scroll { axis, backwards, wheel_times, loc } => {
                let directions =
                    if *axis == Axis::Vertical { ["down", "up"] } else { ["right", "left"] };
                let direction = directions[usize::from(*backwards)];
                write!(
                    f,
                    "Scrolled {} {direction} by {wheel_times} wheel times at {loc}.",
                    axis.name()
                )
            }
            Self::Shortcut { shortcut } => write!(f, "Pressed {}.", escaped(shortcut)),
            Self::Type(typed) => write!(f, "Typed {} at {}.", echo(typed), place(typed.loc)),
            Self::MultiEdit { fields } => {
                let edit =
                    |typed: &Typed| format!("{} with text '{}'", place(typed.loc), echo(typed));
                write!(f, "Multi-edited elements at: {}", joined(fields.iter().map(edit), ", "))
            }
            Self::MultiSelect { locs, .. } => {
                write!(
                    f,
                    "Multi-selected elements at:\n{}",
                    joined(locs.iter().map(Point::to_string), "\n")
                )
            }
            Self::Act { option: Some(option), element, .. } => {
                write!(f, "Selected {} in {element}.", quoted(option))
            }
            Self::Act { verb, element, .. } => write!(f, "{} {element}.", verb.past_tense()),
            Self::Menu { path } => write!(f, "Chose the menu item {}.", quoted(path)),
            Self::ChooseFile { path, dialog } => write!(f, "Chose {} in {dialog}.", quoted(path)),
            Self::Hide { app } => write!(f, "Hid {}.", escaped(app)),
            Self::Quit { app } => write!(f, "Asked {} to quit.", escaped(app)),
            Self::Arrange { command, window } => {
                write!(f, "{} window {}.", command.past_tense(), quoted(&window.title))
            }
            Self::Resize { window, bounds } => {
                let (title, width, height) =
                    (escaped(&window.title), bounds.width(), bounds.height());
                write!(f, "{title} resized to {width}x{height} at {},{}.", bounds.left, bounds.top)
            }
            Self::Switch { window, was_minimized: true } => {
                write!(f, "Restored {} and switched to it.", title_case(&window.title))
            }
            Self::Switch { window, .. } => {
                write!(f, "Switched to {} window.", title_case(&window.title))
            }
            Self::Launch { name, elevated: true, .. } => write!(
                f,
                "{} launched. It runs as administrator, so no input reaches any app while it is in front.",
                title_case(name)
            ),
            Self::Launch { name, window: Some(_), .. } => {
                write!(f, "{} launched.", title_case(name))
            }
            Self::Launch { name, .. } => {
                write!(f, "Launching {} sent, but no window was seen.", title_case(name))
            }
            Self::Open { name } => write!(f, "Opened {}.", escaped(name)),
            Self::SetText { handle } => write!(f, "Set the text of window {handle}."),
            Self::Message { message, posted, answer } => {
                let verb = if *posted { "Posted" } else { "Sent" };
                let answer = answer.map(|answer| format!("; it returned {answer}"));
                write!(f, "{verb} message {message:#x}{}.", answer.unwrap_or_default())
            }
        }
    }
}

impl VerbName {
    fn past_tense(self) -> &'static str {
        match self {
            Self::Press => "Pressed",
            Self::SetValue => "Set the value of",
            Self::Check => "Checked",
            Self::Uncheck => "Unchecked",
            Self::Select => "Selected",
            Self::Expand => "Expanded",
            Self::Collapse => "Collapsed",
            Self::Focus => "Focused",
            Self::ScrollIntoView => "Scrolled to",
            Self::SelectText => "Selected text in",
            Self::ReplaceText => "Replaced text in",
        }
    }
}

impl Arrangement {
    fn past_tense(self) -> &'static str {
        match self {
            Self::Focus => "Focused",
            Self::Minimize => "Minimized",
            Self::Maximize => "Maximized",
            Self::Restore => "Restored",
            Self::Close => "Asked to close",
        }
    }
}

fn place(loc: Option<Point>) -> String {
    loc.map_or_else(|| "the element".to_owned(), |point| point.to_string())
}

fn echo(typed: &Typed) -> String {
    typed.text.as_deref().map_or_else(|| "[hidden]".to_owned(), escaped)
}

fn joined(parts: impl Iterator<Item = String>, separator: &str) -> String {
    parts.collect::<Vec<_>>().join(separator)
}

/// Each word with a capital, as windows-mcp writes names. Other capitals stay.
fn title_case(name: &str) -> String {
    let capitalized = |word: &str| {
        let mut characters = word.chars();
        characters.next().into_iter().flat_map(char::to_uppercase).chain(characters).collect()
    };
    joined(escaped(name).split(' ').map(capitalized), " ")
}
