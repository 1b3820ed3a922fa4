//! Targets: elements named the way that snapshot lines name them.
//!
//! ```text
//! button "Save"      "Save"      edit      link ~"part of a name"      @automationId
//! row:3              group "Billing" > edit "City"                     Save As
//! row containing "Alice" > button "Delete"     button "Edit" near "Billing"     ocr "Scale"
//! ```

mod making;
mod matching;
mod near;
mod parse;

use std::fmt;
use std::num::NonZeroUsize;

use desktop::{CellRange, Role};

pub(crate) use self::matching::Likelihood;
use crate::text::quoted_whole;

/// A description of elements: one step, or several that each lie inside the one before.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Target {
    steps: Vec<Step>,
    /// What the match has to be the closest to.
    anchor: Option<Box<Target>>,
    /// Whether its one step is words to read from pixels.
    is_ocr: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
struct Step {
    role: Option<Role>,
    name: Option<Name>,
    identifier: Option<String>,
    /// Words in its name or value, or in those of something inside it.
    content: Option<String>,
    /// Which of the matches, counted from 1.
    ordinal: Option<NonZeroUsize>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
enum Name {
    Whole(String),
    Part(String),
}

impl Target {
    /// Whatever is called `name`, each inside the one before.
    pub(crate) fn named<'a>(names: impl IntoIterator<Item = &'a str>) -> Self {
        let step = |name: &str| Step { name: Some(Name::Whole(name.into())), ..Step::default() };
        Self::of(names.into_iter().map(step).collect())
    }

    fn of(steps: Vec<Step>) -> Self {
        Self { steps, anchor: None, is_ocr: false }
    }

    /// The words to read from pixels, and which of their places is meant, if it is an `ocr` target.
    pub(crate) fn ocr_words(&self) -> Option<(&str, Option<NonZeroUsize>)> {
        Some((self.whole_name().filter(|_| self.is_ocr)?, self.last().ordinal))
    }

    /// The words that tell one row of a list from the others.
    pub(crate) fn clue(&self) -> Option<&str> {
        let numbered = |words: &&str| words.contains(|c: char| c.is_ascii_digit());
        let mut words = self.steps.iter().flat_map(|step| {
            let name = step.name.as_ref().map(|(Name::Whole(name) | Name::Part(name))| name);
            step.content.iter().chain(name).map(String::as_str)
        });
        words.rfind(numbered)
    }

    /// The name of the element that is wanted, if it is given in full.
    pub(crate) fn whole_name(&self) -> Option<&str> {
        match &self.last().name {
            Some(Name::Whole(name)) if self.last().content.is_none() => Some(name),
            _ => None,
        }
    }

    /// The cells that it names, if it has the form of an address or a range.
    pub(crate) fn cells(&self) -> Option<CellRange> {
        let is_cell = self.last().role == Some(Role::Cell) && !self.is_ocr;
        CellRange::parse(self.whole_name().filter(|_| is_cell)?)
    }

    /// The same target for an element of another name.
    pub(crate) fn renamed(&self, name: String) -> Self {
        let mut other = self.clone();
        other.steps.last_mut().expect("a target has a step").name = Some(Name::Whole(name));
        other
    }

    /// The words that it seeks, with the role that it wants and whether they may be only a part,
    /// if it says no more than that.
    pub(crate) fn words(&self) -> Option<(&str, Option<Role>, bool)> {
        let step =
            Some(self.last()).filter(|it| it.identifier.is_none() && self.anchor.is_none())?;
        match (&step.name, &step.content) {
            (Some(Name::Whole(words)), None) => Some((words, step.role, false)),
            (Some(Name::Part(words)), None) | (None, Some(words)) => Some((words, step.role, true)),
            _ => None,
        }
    }

    /// Which of its matches it means, counted from 0.
    pub(crate) fn index(&self) -> Option<usize> {
        self.last().ordinal.map(|ordinal| ordinal.get() - 1)
    }

    pub(crate) fn has_identifier(&self) -> bool {
        self.steps.iter().any(|step| step.identifier.is_some())
            || self.anchor.as_ref().is_some_and(|anchor| anchor.has_identifier())
    }

    pub(crate) fn has_ordinal(&self) -> bool {
        self.steps.iter().any(|step| step.ordinal.is_some())
    }

    fn last(&self) -> &Step {
        self.steps.last().expect("a target has a step")
    }
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let steps: Vec<_> = self.steps.iter().map(Step::to_string).collect();
        write!(f, "{}{}", if self.is_ocr { "ocr " } else { "" }, steps.join(" > "))?;
        self.anchor.as_ref().map_or(Ok(()), |anchor| write!(f, " near {anchor}"))
    }
}

impl fmt::Display for Step {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = self.name.as_ref().map(|name| match name {
            Name::Whole(name) => quoted_whole(name),
            Name::Part(part) => format!("~{}", quoted_whole(part)),
        });
        let identifier = self.identifier.as_ref().map(|id| format!("@{}", quoted_whole(id)));
        let content =
            self.content.as_ref().map(|text| format!("containing {}", quoted_whole(text)));
        let parts = [self.role.map(|role| role.to_string()), name, identifier, content];
        f.write_str(&parts.into_iter().flatten().collect::<Vec<_>>().join(" "))?;
        self.ordinal.map_or(Ok(()), |ordinal| write!(f, ":{ordinal}"))
    }
}
