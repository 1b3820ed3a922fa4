//! Targets: elements named the way that snapshot lines name them.
//!
//! ```text
//! button "Save"      "Save"      edit      link ~"part of a name"      @automationId
//! row:3              group "Billing" > edit "City"                     Save As
//! row containing "Alice" > button "Delete"
//! ```

mod matching;
mod parse;

use std::fmt;
use std::num::NonZeroUsize;

use desktop::Role;

use crate::text::quoted_whole;

/// A description of elements: one step, or several that each lie inside the one before.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Target {
    steps: Vec<Step>,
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
        Self { steps: names.into_iter().map(step).collect() }
    }

    /// The name of the element that is wanted, if it is given in full.
    pub(crate) fn whole_name(&self) -> Option<&str> {
        match &self.last().name {
            Some(Name::Whole(name)) if self.last().content.is_none() => Some(name),
            _ => None,
        }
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
        f.write_str(&steps.join(" > "))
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
