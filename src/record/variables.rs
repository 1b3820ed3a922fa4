//! The variables of a recording. Each stands for something that must not be written, or that will
//! be different on the next run, so none has a default.

use serde_json::{Value, json};

use super::step::Step;
use crate::gate::tokens_in;
use crate::replay::template::{self, Part};

/// A shorter password would be found all over the steps by chance.
const SHORTEST_SOUGHT: usize = 4;

pub struct Variables {
    variables: Vec<Variable>,
    /// Whether the file lacks one of them.
    has_news: bool,
}

struct Variable {
    /// It gets its name when a step first uses it.
    name: Option<String>,
    kind: Kind,
    value: String,
}

/// What a variable stands for, which names it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Password,
    /// Text that may be a password, for all that is known.
    Secret,
    /// One of the server's own credentials.
    Token,
    Window,
    Process,
}

impl Kind {
    fn name(self) -> &'static str {
        match self {
            Self::Password => "password",
            Self::Secret => "secret",
            Self::Token => "token",
            Self::Window => "window",
            Self::Process => "pid",
        }
    }
}

impl Variables {
    pub fn new<'a>(credentials: impl Iterator<Item = &'a str>) -> Self {
        let variable =
            |value: &str| Variable { name: None, kind: Kind::Token, value: value.into() };
        Self { variables: credentials.map(variable).collect(), has_news: false }
    }

    /// The name of the variable that stands for `value`.
    pub fn name(&mut self, kind: Kind, value: &str) -> String {
        let known = self.variables.iter().position(|it| (it.kind, &*it.value) == (kind, value));
        let index = known.unwrap_or_else(|| {
            self.variables.push(Variable { name: None, kind, value: value.into() });
            self.variables.len() - 1
        });
        let earlier =
            self.variables.iter().filter(|it| it.kind == kind && it.name.is_some()).count();
        let name = self.variables[index].name.get_or_insert_with(|| {
            self.has_news = true;
            let number = if earlier == 0 { String::new() } else { format!("_{}", earlier + 1) };
            format!("{}{number}", kind.name())
        });
        name.clone()
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.variables.iter().filter_map(|variable| variable.name.as_deref())
    }

    /// Whether a variable has been named since this was last asked.
    pub fn take_news(&mut self) -> bool {
        std::mem::take(&mut self.has_news)
    }

    /// `step` as it is written: each string a template, with variables in place of secrets.
    pub fn conceal(&mut self, step: &Step) -> Value {
        let mut arguments = step.arguments.clone();
        for (pointer, _) in &step.variables {
            arguments.pointer_mut(pointer).map(Value::take);
        }
        self.make_templates(&mut arguments);
        for (pointer, parts) in &step.variables {
            arguments
                .pointer_mut(pointer)
                .into_iter()
                .for_each(|it| *it = template::write(parts).into());
        }
        let mut written = json!({"tool": step.tool, "args": arguments});
        if let Some(comment) = step.comment {
            written["comment"] = comment.into();
        }
        written
    }

    fn make_templates(&mut self, value: &mut Value) {
        match value {
            Value::String(text) => *text = template::write(&self.parts(text)),
            Value::Array(items) => items.iter_mut().for_each(|item| self.make_templates(item)),
            Value::Object(fields) => fields.values_mut().for_each(|it| self.make_templates(it)),
            _ => {}
        }
    }

    fn parts(&mut self, mut text: &str) -> Vec<Part> {
        let is_sought = |it: &&Variable| {
            matches!(it.kind, Kind::Password | Kind::Token) && it.value.len() >= SHORTEST_SOUGHT
        };
        let known = self.variables.iter().filter(is_sought).map(|it| (it.kind, it.value.clone()));
        let sought: Vec<_> =
            known.chain(tokens_in(text).map(|it| (Kind::Token, it.into()))).collect();
        let first_in = |text: &str| {
            let found = sought.iter().filter_map(|it| Some((text.find(&it.1)?, it)));
            found.min_by_key(|(at, (_, value))| (*at, std::cmp::Reverse(value.len())))
        };
        let mut parts = Vec::new();
        while let Some((at, (kind, value))) = first_in(text) {
            parts.extend([Part::Text(text[..at].into()), Part::Variable(self.name(*kind, value))]);
            text = &text[at + value.len()..];
        }
        parts.push(Part::Text(text.into()));
        parts
    }
}
