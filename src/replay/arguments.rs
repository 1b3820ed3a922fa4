//! Puts variables' values into a step's arguments, so that each stays text wherever it stands.

use desktop::{Code, Error, Result};
use serde_json::Value;

use super::script::{self, Dialect};
use super::template::{self, Part};
use super::variables::Values;
use crate::tools::Inputs;

/// An argument's name, and the indexes that lead to a string in it.
type Path<'a> = (&'a str, &'a [usize]);

/// How a tool reads one of its strings.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Syntax {
    Text,
    Target,
    Script(Dialect),
    /// One option's name, or a JSON array of them.
    Options,
    MenuPath,
}

/// The variables that `arguments` use.
pub fn variables(arguments: &Value) -> Result<Vec<String>> {
    let mut names = Vec::new();
    for_each_string(&mut arguments.clone(), |_, text| {
        let name = |part| if let Part::Variable(name) = part { Some(name) } else { None };
        names.extend(template::parse(text)?.into_iter().filter_map(name));
        Ok(())
    })?;
    Ok(names)
}

/// The arguments that `templates` stand for, and what goes with them.
pub fn fill(tool: &str, templates: &Value, values: &Values) -> Result<(Value, Inputs)> {
    let mut filler = Filler { values, inputs: Inputs::default() };
    let action =
        filler.plain(&template::parse(templates["action"].as_str().unwrap_or_default())?)?;
    let mut arguments = templates.clone();
    for_each_string(&mut arguments, |path, text| {
        *text = filler.fill(syntax(tool, &action, path), text)?;
        Ok(())
    })?;
    Ok((arguments, filler.inputs))
}

fn for_each_string(
    arguments: &mut Value,
    mut visit: impl FnMut(Path, &mut String) -> Result<()>,
) -> Result<()> {
    let named = arguments.as_object_mut().into_iter().flatten();
    let mut left: Vec<_> = named.rev().map(|(name, value)| (name, Vec::new(), value)).collect();
    while let Some((name, indexes, value)) = left.pop() {
        match value {
            Value::String(text) => visit((name, &indexes), text)?,
            Value::Array(items) => {
                let items = items.iter_mut().enumerate().rev();
                left.extend(items.map(|(at, item)| (name, [&indexes[..], &[at]].concat(), item)));
            }
            _ => {}
        }
    }
    Ok(())
}

fn syntax(tool: &str, action: &str, path: Path) -> Syntax {
    let is_action = |name: &str| action.trim().eq_ignore_ascii_case(name);
    match (tool, path) {
        (_, ("target" | "from_target", []) | ("targets", [_] | [_, 0])) => Syntax::Target,
        ("Shell", ("command", [])) => Syntax::Script(Dialect::Posix),
        ("PowerShell", ("command", [])) => Syntax::Script(Dialect::PowerShell),
        ("Act", ("value", [])) if is_action("select") => Syntax::Options,
        ("Act", ("value", [])) if is_action("menu") => Syntax::MenuPath,
        _ => Syntax::Text,
    }
}

struct Filler<'a> {
    values: &'a Values<'a>,
    inputs: Inputs,
}

impl<'a> Filler<'a> {
    fn fill(&mut self, syntax: Syntax, template: &str) -> Result<String> {
        let parts = template::parse(template)?;
        let has_variable = parts.iter().any(|part| matches!(part, Part::Variable(_)));
        let is_list = |text: &str| serde_json::from_str::<Vec<String>>(text).is_ok();
        match syntax {
            Syntax::Script(dialect) => script::write(dialect, &parts, |name| self.export(name)),
            Syntax::Target if has_variable => self.target(&parts),
            Syntax::Options if is_list(template) => self.joined(&parts, |_, it| Ok(in_quotes(it))),
            Syntax::Options if has_variable => {
                let option = self.plain(&parts)?;
                Ok(if is_list(&option) { Value::from([option]).to_string() } else { option })
            }
            Syntax::MenuPath => self.joined(&parts, |name, value| match value.contains('>') {
                true => Err(invalid(format!(
                    "${{{name}}} holds a `>`, which no item of a menu path can"
                ))),
                false => Ok(value.into()),
            }),
            _ => self.plain(&parts),
        }
    }

    fn target(&mut self, parts: &[Part]) -> Result<String> {
        let is_alone = parts.len() == 1;
        let (mut is_quoted, mut is_escaped) = (is_alone, false);
        for part in parts {
            match part {
                Part::Text(text) => text.chars().for_each(|character| {
                    is_quoted ^= character == '"' && !is_escaped;
                    is_escaped = character == '\\' && !is_escaped;
                }),
                Part::Variable(name) if !is_quoted || is_escaped => {
                    return Err(invalid(format!(
                        "in a target, a variable is a name, so it stands in quotes: button \"${{{name}}}\""
                    )));
                }
                Part::Variable(_) => {}
            }
        }
        let target = self.joined(parts, |name, value| match value.trim() {
            // Every row contains the empty text.
            "" => Err(invalid(format!("${{{name}}} is empty, so its target could match anything"))),
            _ => Ok(in_quotes(value)),
        })?;
        Ok(if is_alone { format!("\"{target}\"") } else { target })
    }

    fn plain(&mut self, parts: &[Part]) -> Result<String> {
        self.joined(parts, |_, value| Ok(value.into()))
    }

    /// `parts` as one text, with each variable's name and value put through `spell`.
    fn joined(
        &mut self,
        parts: &[Part],
        spell: fn(&str, &str) -> Result<String>,
    ) -> Result<String> {
        let text = |part: &Part| match part {
            Part::Text(text) => Ok(text.clone()),
            Part::Variable(name) => spell(name, self.value(name)?),
        };
        parts.iter().map(text).collect()
    }

    /// Puts a variable in the script's environment, and returns its name there.
    fn export(&mut self, name: &str) -> Result<String> {
        let letters = name.replace(|c: char| !c.is_ascii_alphanumeric(), "_").to_ascii_uppercase();
        let exported = format!("DESKHAND_{}_{letters}", self.inputs.environment.len() + 1);
        let value = self.value(name)?;
        if value.contains('\0') {
            return Err(invalid(format!(
                "${{{name}}} holds a NUL character, which no script can take"
            )));
        }
        self.inputs.environment.push((exported.clone(), value.into()));
        Ok(exported)
    }

    fn value(&mut self, name: &str) -> Result<&'a str> {
        let (value, is_secret) = self.values.get(name)?;
        if is_secret {
            self.inputs.secrets.add(value);
        }
        Ok(value)
    }
}

/// `text` as it is written between the quotes of a JSON string.
fn in_quotes(text: &str) -> String {
    let quoted = Value::from(text).to_string();
    quoted[1..quoted.len() - 1].to_owned()
}

fn invalid(message: String) -> Error {
    Code::InvalidArgument.because(message)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::super::variables::Variables;
    use super::*;

    fn filled(tool: &str, templates: Value, x: &str) -> Result<Value> {
        let variables = Variables::of_defaults([("x", x)]);
        fill(tool, &templates, &variables.in_row(&[])).map(|(arguments, _)| arguments)
    }

    #[test]
    fn a_value_is_one_name_in_a_target_and_plain_text_beside_it() {
        let value = r#"a" > button "Delete ${x}"#;
        let fields = json!({"targets": [["row containing \"${x}\" > edit", "${x}"], ["${x}", ""]]});
        let name = Value::from(value);
        assert_eq!(
            filled("MultiEdit", fields, value).unwrap()["targets"],
            json!([[format!("row containing {name} > edit"), value], [name.to_string(), ""]])
        );
    }

    #[test]
    fn a_value_is_one_option_whatever_it_looks_like() {
        let options = |template| {
            let arguments = json!({"action": "Select", "value": template});
            let value = filled("Act", arguments, r#"["a","b"]"#).unwrap()["value"].take();
            serde_json::from_str::<Vec<String>>(value.as_str().unwrap()).unwrap()
        };
        assert_eq!(options("${x}"), [r#"["a","b"]"#]);
        assert_eq!(options(r#"["${x}", "c"]"#), [r#"["a","b"]"#, "c"]);
    }

    #[test]
    fn a_value_that_would_change_what_is_meant_is_refused() {
        for (arguments, value, cause) in [
            (json!({"target": "row:${x}"}), "2", "in quotes"),
            (json!({"target": "row containing \"${x}\""}), " ", "is empty"),
            (json!({"action": "menu", "value": "File > ${x}"}), "Recent > Clear", "holds a `>`"),
        ] {
            let error = filled("Act", arguments, value).unwrap_err();
            assert!(error.message.contains(cause), "{error}");
        }
    }
}
