//! Where each variable gets its value: `--set` or a column, then the environment, then the file.
//!
//! Names are the same in any letter case.

use std::collections::HashMap;

use anyhow::{Result, bail};
use desktop::{Code, did_you_mean};

use super::file::StepFile;
use super::rows::Table;
use crate::gate::Secrets;

/// A variable with one of these in its name is a secret, wherever its value comes from.
const SECRET_WORDS: [&str; 3] = ["password", "secret", "token"];

/// The variables that a file's steps use.
pub struct Variables(HashMap<String, Variable>);

struct Variable {
    source: Source,
    is_secret: bool,
}

enum Source {
    Fixed(String),
    Column(usize),
}

/// The variables, as they are for one row.
pub struct Values<'a> {
    variables: &'a Variables,
    row: &'a [String],
}

/// The form in which names are compared.
pub fn key(name: &str) -> String {
    name.trim().to_lowercase()
}

/// The environment variable that gives `name` a value.
pub fn in_environment(name: &str) -> String {
    format!("DESKHAND_VAR_{}", name.replace(|c: char| !c.is_alphanumeric(), "_").to_uppercase())
}

impl Variables {
    /// Fails unless each variable that is used has a value, and each of `settings` is a variable.
    pub fn resolve(
        file: &StepFile,
        settings: &[(String, String)],
        table: Option<&Table>,
    ) -> Result<Self> {
        let columns = table.map_or(&[][..], |table| &table.columns);
        let mut given = HashMap::new();
        for (name, value) in settings {
            let known = || file.names_used().chain(file.defaults.keys().map(String::as_str));
            if !known().any(|known| key(known) == key(name)) {
                let hint = did_you_mean(name, known());
                bail!("--set {name}: {} has no such variable{hint}", file.path.display());
            }
            if columns.iter().any(|column| key(column) == key(name)) {
                bail!("both --set and a column give {name} a value; leave out one of them");
            }
            if given.insert(key(name), value.clone()).is_some() {
                bail!("--set gives {name} twice");
            }
        }

        let mut variables = HashMap::new();
        for (step, name) in file.uses() {
            if variables.contains_key(&key(name)) {
                continue;
            }
            let is_secret = SECRET_WORDS.iter().any(|word| key(name).contains(word));
            let column = columns.iter().position(|column| key(column) == key(name));
            let source = given.remove(&key(name)).map(Source::Fixed).or(column.map(Source::Column));
            // A CI system passes a secret that it lacks as an empty variable.
            let inherited = std::env::var(in_environment(name)).ok().filter(|it| !it.is_empty());
            let variable = match (source, inherited, file.defaults.get(&key(name))) {
                (Some(source), ..) => Variable { source, is_secret },
                (None, Some(value), _) => {
                    Variable { source: Source::Fixed(value), is_secret: true }
                }
                (None, None, Some(Some(value))) => {
                    if table.is_some() {
                        eprintln!(
                            "deskhand: no column is called {name}, so each row has its default"
                        );
                    }
                    Variable { source: Source::Fixed(value.clone()), is_secret }
                }
                (None, None, declared) => {
                    let others = file.defaults.keys().filter(|_| declared.is_none()).chain(columns);
                    bail!(
                        "{}: the variable {name} has no value; give it with --set, a column of \
                         --data or {}, or write `$${{` for plain text{}",
                        file.place(step),
                        in_environment(name),
                        did_you_mean(name, others.map(String::as_str)),
                    )
                }
            };
            variables.insert(key(name), variable);
        }
        Ok(Self(variables))
    }

    #[cfg(test)]
    pub fn of_defaults<const N: usize>(defaults: [(&str, &str); N]) -> Self {
        let fixed =
            |value: &str| Variable { source: Source::Fixed(value.into()), is_secret: false };
        Self(defaults.into_iter().map(|(name, value)| (key(name), fixed(value))).collect())
    }

    pub fn in_row<'a>(&'a self, row: &'a [String]) -> Values<'a> {
        Values { variables: self, row }
    }
}

impl<'a> Values<'a> {
    /// A variable's value, and whether it is a secret.
    pub fn get(&self, name: &str) -> desktop::Result<(&'a str, bool)> {
        let variable = self.variables.0.get(&key(name)).ok_or_else(|| {
            Code::InvalidArgument.because(format!("the variable {name} has no value"))
        })?;
        Ok((self.of(variable), variable.is_secret))
    }

    pub fn secrets(&self) -> Secrets {
        let secret = self.variables.0.values().filter(|variable| variable.is_secret);
        secret.map(|variable| self.of(variable)).collect()
    }

    fn of(&self, variable: &'a Variable) -> &'a str {
        match &variable.source {
            Source::Fixed(value) => value,
            Source::Column(index) => &self.row[*index],
        }
    }
}
