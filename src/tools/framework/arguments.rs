//! Turns what a client sent into a tool's arguments, or says which field is wrong and why.
//!
//! Clients and models spell values loosely: `"3"`, `"True"`, `"[640, 360]"`, `null` for absent.
//! Each has one meaning once the declared shape is known, so each is accepted.

use desktop::{Code, Error, Result, did_you_mean};
use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde_json::{Map, Number, Value};

use super::shape::{self, Field, Shape};

const MAX_TEXT_BYTES: usize = 16 << 20;
const MAX_VALUES: usize = 100_000;
const MAX_DEPTH: usize = 16;

/// How much of a wrong value or name a message repeats.
const ECHOED_CHARS: usize = 60;

/// The typed arguments, and the same as JSON in their plain spelling.
pub fn parse<Args: DeserializeOwned + JsonSchema>(
    tool: &str,
    given: Value,
) -> Result<(Args, Value)> {
    let mut coercion = Coercion::new(tool);
    let plain = coercion.arguments(&Shape::of::<Args>(), given)?;
    match serde_path_to_error::deserialize(&plain) {
        Ok(args) => Ok((args, plain)),
        Err(error) => Err(coercion.explain(&error)),
    }
}

/// See [`Definition::unquote`](super::Definition::unquote).
pub fn unquote_all(shape: &Shape, given: Value, is_template: fn(&str) -> bool) -> Result<Value> {
    let inner = |(shape, value)| unquote_all(shape, value, is_template);
    match (shape, given) {
        (_, Value::String(json)) if shape.nests() => match serde_json::from_str(&json) {
            Ok(opened @ (Value::Array(_) | Value::Object(_))) => inner((shape, opened)),
            _ if is_template(&json) => Err(invalid(format!(
                "a variable is text, and cannot stand for {}; write that out, with variables in its strings",
                shape.expected()
            ))),
            _ => Ok(json.into()),
        },
        (Shape::List(item, _), Value::Array(items)) => {
            std::iter::repeat(&**item).zip(items).map(inner).collect()
        }
        (Shape::Tuple(parts), Value::Array(items)) if parts.len() == items.len() => {
            parts.iter().zip(items).map(inner).collect()
        }
        (Shape::Record(fields), Value::Object(given)) => {
            let field = |(name, value): (String, Value)| {
                let known = fields.iter().find(|field| field.name == name);
                Ok((name, inner((known.map_or(&Shape::Any, |field| &field.shape), value))?))
            };
            given.into_iter().map(field).collect()
        }
        (_, given) => Ok(given),
    }
}

struct Coercion<'a> {
    tool: &'a str,
    /// Words that no choice matches, by path. serde may still know one as an alias.
    doubts: Vec<(String, Error)>,
    text_bytes: usize,
    values: usize,
}

impl<'a> Coercion<'a> {
    fn new(tool: &'a str) -> Self {
        Self { tool, doubts: Vec::new(), text_bytes: 0, values: 0 }
    }

    fn arguments(&mut self, shape: &Shape, given: Value) -> Result<Value> {
        self.measure(&given, 0)?;
        self.coerce(shape, if given.is_null() { Map::new().into() } else { given }, "")
    }

    fn explain(self, error: &serde_path_to_error::Error<serde_json::Error>) -> Error {
        let at = error.path().to_string();
        // A flattened struct hides the path from serde.
        let doubt = self.doubts.into_iter().find(|(path, _)| *path == at || at == ".");
        let reason = shorten(&error.inner().to_string(), 5 * ECHOED_CHARS);
        match doubt {
            Some((_, doubt)) => doubt,
            None if at == "." => invalid(format!("{}: {reason}", self.tool)),
            None => invalid(format!("`{at}` is not valid: {reason}")),
        }
    }

    fn measure(&mut self, value: &Value, depth: usize) -> Result<()> {
        self.values += 1;
        self.text_bytes += value.as_str().map_or(0, str::len);
        let excess = if depth > MAX_DEPTH {
            format!("are nested more than {MAX_DEPTH} deep")
        } else if self.values > MAX_VALUES {
            format!("hold more than {MAX_VALUES} values")
        } else if self.text_bytes > MAX_TEXT_BYTES {
            format!("hold more than {} MiB of text", MAX_TEXT_BYTES >> 20)
        } else {
            let items = value.as_array().into_iter().flatten();
            let fields = value.as_object().into_iter().flat_map(Map::values);
            return items.chain(fields).try_for_each(|inner| self.measure(inner, depth + 1));
        };
        let tool = self.tool;
        Err(Code::TooLarge.because(format!("{tool}'s arguments {excess}; send less at a time")))
    }

    fn coerce(&mut self, shape: &Shape, given: Value, path: &str) -> Result<Value> {
        let given = self.unquote(shape, given)?;
        let wrong = |given: &Value| mismatch(path, &shape.expected(), given);
        match (shape, given) {
            (Shape::Any, given) | (Shape::Object, given @ Value::Object(_)) => Ok(given),
            (Shape::Boolean, given) => {
                boolean(&given).map(Value::from).ok_or_else(|| wrong(&given))
            }
            (Shape::Integer { bounds, fits }, given) => {
                let n = integer(&given).filter(|n| bounds.contains(*n as f64));
                let n = n.ok_or_else(|| wrong(&given))?;
                let number = Number::from_i128(n).filter(|_| fits.contains(&n));
                number.map(Value::from).ok_or_else(|| {
                    let expected = format!("an integer of {} to {}", fits.start(), fits.end());
                    mismatch(path, &expected, &given)
                })
            }
            (Shape::Number(bounds), given) => {
                let n = number(&given).filter(|n| bounds.contains(*n));
                n.map(Value::from).ok_or_else(|| wrong(&given))
            }
            (Shape::Text(_), given @ (Value::Number(_) | Value::Bool(_))) => {
                self.coerce(shape, given.to_string().into(), path)
            }
            (Shape::Text(bounds), Value::String(text)) => match text.chars().count() {
                length if bounds.contains(length as f64) => Ok(text.into()),
                // The text may be a secret, so only its length is told.
                length => {
                    Err(invalid(format!("`{path}` must be {}, not {length}", shape.expected())))
                }
            },
            (Shape::Choice(choices), Value::String(word)) => {
                let plain = word.trim().to_lowercase().replace(['-', ' '], "_");
                let matches =
                    |choice: &&String| choice.replace('-', "_").eq_ignore_ascii_case(&plain);
                if let Some(choice) = choices.iter().find(matches) {
                    return Ok(choice.as_str().into());
                }
                let hint = did_you_mean(&word, choices.iter().map(String::as_str));
                let mut doubt = wrong(&word.into());
                doubt.message += &hint;
                self.doubts.push((path.to_owned(), doubt));
                Ok(plain.into())
            }
            (Shape::List(item, bounds), Value::Array(items))
                if bounds.contains(items.len() as f64) =>
            {
                self.items(std::iter::repeat(&**item), items, path)
            }
            (Shape::Tuple(parts), Value::Array(items)) if parts.len() == items.len() => {
                self.items(parts.iter(), items, path)
            }
            (Shape::Record(fields), Value::Object(given)) => self.record(fields, given, path),
            (_, given) => Err(wrong(&given)),
        }
    }

    /// Opens an array or an object that was sent as a string of JSON.
    fn unquote(&mut self, shape: &Shape, given: Value) -> Result<Value> {
        match given
            .as_str()
            .filter(|_| shape.nests())
            .and_then(|json| serde_json::from_str(json).ok())
        {
            Some(inner) => self.measure(&inner, 0).map(|()| inner),
            None => Ok(given),
        }
    }

    fn items<'s>(
        &mut self,
        shapes: impl Iterator<Item = &'s Shape>,
        items: Vec<Value>,
        path: &str,
    ) -> Result<Value> {
        let coerce = |(index, (shape, item))| self.coerce(shape, item, &format!("{path}[{index}]"));
        shapes.zip(items).enumerate().map(coerce).collect()
    }

    fn record(&mut self, fields: &[Field], given: Map<String, Value>, path: &str) -> Result<Value> {
        let within =
            |name: &str| if path.is_empty() { name.to_owned() } else { format!("{path}.{name}") };
        let mut plain = Map::new();
        for (name, value) in given {
            let Some(field) = fields.iter().find(|field| field.name == name) else {
                let owner =
                    if path.is_empty() { self.tool.to_owned() } else { format!("`{path}`") };
                return Err(unknown_field(&owner, &name, fields));
            };
            if !is_absent(&field.shape, &value) {
                let value = self.coerce(&field.shape, value, &within(&name))?;
                plain.insert(name, value);
            }
        }
        match fields.iter().find(|field| field.required && !plain.contains_key(&field.name)) {
            Some(Field { name, shape, .. }) => {
                Err(invalid(format!("`{}` is required: {}", within(name), shape.expected())))
            }
            None => Ok(plain.into()),
        }
    }
}

/// Clients that quote every value also quote `null`. Only for text could that be meant.
fn is_absent(shape: &Shape, value: &Value) -> bool {
    value.is_null() || (value == "null" && !matches!(shape, Shape::Text(_) | Shape::Any))
}

fn boolean(value: &Value) -> Option<bool> {
    match value {
        Value::Bool(value) => Some(*value),
        Value::String(word) => word.trim().to_ascii_lowercase().parse().ok(),
        _ => None,
    }
}

fn number(value: &Value) -> Option<f64> {
    value.as_f64().or_else(|| value.as_str()?.trim().parse().ok()).filter(|n| n.is_finite())
}

fn integer(value: &Value) -> Option<i128> {
    let exact = match value {
        Value::Number(number) => number.as_i128(),
        _ => value.as_str()?.trim().parse().ok(),
    };
    exact.or_else(|| number(value).filter(|n| n.fract() == 0.0).map(|n| n as i128))
}

fn invalid(message: String) -> Error {
    Code::InvalidArgument.because(message)
}

fn mismatch(path: &str, expected: &str, given: &Value) -> Error {
    let subject = if path.is_empty() { "the arguments".to_owned() } else { format!("`{path}`") };
    // An array or an object may have a secret inside.
    let given = match given {
        Value::Array(items) => format!("an array of {}", items.len()),
        Value::Object(_) => "an object".to_owned(),
        Value::String(text) if text.starts_with(['[', '{']) => "malformed JSON".to_owned(),
        Value::String(text) => format!("{:?}", shorten(text, ECHOED_CHARS)),
        _ => given.to_string(),
    };
    invalid(format!("{subject} must be {expected}, not {given}"))
}

fn unknown_field(owner: &str, name: &str, fields: &[Field]) -> Error {
    let known = if fields.is_empty() { "none".to_owned() } else { shape::names(fields) };
    let hint = did_you_mean(name, fields.iter().map(|field| field.name.as_str()));
    let name = shorten(name, ECHOED_CHARS);
    invalid(format!("{owner} has no argument `{name}` (it takes {known}){hint}"))
}

pub fn shorten(text: &str, chars: usize) -> String {
    match text.char_indices().nth(chars) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}
