//! Reads and changes the Windows registry.

use desktop::{Code, Result};
use engine::control::Access;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use system::registry::{self, KeyPath, Kind, Listing, Value};
use system::text::{one_line, page, preview};

use super::{Call, Hints, Reply, Tool, require};

/// How much of a value a listing or a confirmation shows.
const PREVIEW_CHARACTERS: usize = 300;

pub struct Registry;

#[derive(Deserialize, JsonSchema)]
pub struct Args {
    mode: Mode,
    /// As HKCU:\Software\App
    path: String,
    name: Option<String>,
    /// Binary: hex pairs. MultiString: JSON array
    value: Option<serde_json::Value>,
    #[serde(default)]
    r#type: Type,
    offset: Option<usize>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Mode {
    Get,
    Set,
    Delete,
    List,
}

#[derive(Clone, Copy, Default, Deserialize, JsonSchema, Serialize)]
enum Type {
    #[default]
    String,
    ExpandString,
    Binary,
    DWord,
    MultiString,
    QWord,
}

impl From<Type> for Kind {
    fn from(given: Type) -> Self {
        match given {
            Type::String => Self::String,
            Type::ExpandString => Self::ExpandString,
            Type::Binary => Self::Binary,
            Type::DWord => Self::DWord,
            Type::MultiString => Self::MultiString,
            Type::QWord => Self::QWord,
        }
    }
}

impl Args {
    /// Models also send a number or a list as itself.
    fn value_text(&self) -> Result<String> {
        match &self.value {
            Some(serde_json::Value::String(text)) => Ok(text.clone()),
            Some(json) => Ok(json.to_string()),
            None => Err(Code::InvalidArgument.because("set needs `value`")),
        }
    }
}

impl Tool for Registry {
    const NAME: &str = "Registry";
    const DESCRIPTION: &str = "Reads and changes the registry. set creates the key. delete \
        without `name` removes the key and all below it.";
    const HINTS: Hints = Hints::DESTRUCTIVE;
    type Args = Args;

    fn check(args: &Args) -> Result<()> {
        args.path.parse::<KeyPath>()?;
        match args.mode {
            Mode::Get | Mode::Set if args.name.is_none() => Err(Code::InvalidArgument
                .because("`name` is required; the key's own value is \"(default)\"")),
            Mode::Set => Value::parse(args.r#type.into(), &args.value_text()?).map(drop),
            Mode::Delete => require(
                args.name.as_deref() != Some(""),
                "`name` is empty; leave it out to delete the whole key, or pass \"(default)\" for \
                 the key's own value",
            ),
            Mode::Get | Mode::List => Ok(()),
        }
    }

    fn access(args: &Args) -> Access {
        match args.mode {
            Mode::Get | Mode::List => Access::Observe,
            Mode::Set | Mode::Delete => Access::Change,
        }
    }

    fn run(args: Args, _: &Call) -> Result<Reply> {
        let (path, offset) = (&args.path, args.offset.unwrap_or(0));
        let name = args.name.as_deref().unwrap_or_default();
        let key: KeyPath = path.parse()?;
        let text = match args.mode {
            Mode::List => {
                format!("Registry key [{path}]:\n{}", page(&rows(registry::list(&key)?), offset)?)
            }
            Mode::Get => {
                let value = registry::get(&key, name)?;
                let (text, kind) = (page(&value.to_string(), offset)?, value.type_name());
                format!("Registry value [{path}] \"{name}\" = {text}\nType: {kind}")
            }
            Mode::Set => {
                let text = args.value_text()?;
                let value = Value::parse(args.r#type.into(), &text)?;
                let was = old_value(&key, name);
                registry::set(&key, name, &value)?;
                let (text, kind) = (preview(&text, PREVIEW_CHARACTERS), value.type_name());
                format!("Registry value [{path}] \"{name}\" set to \"{text}\" (type: {kind}).{was}")
            }
            Mode::Delete if args.name.is_some() => {
                let was = old_value(&key, name);
                registry::delete_value(&key, name)?;
                format!("Registry value [{path}] \"{name}\" deleted.{was}")
            }
            Mode::Delete => {
                registry::delete_key(&key)?;
                format!("Registry key [{path}] deleted.")
            }
        };
        Ok(text.into())
    }
}

/// A line with the value as it is now, if there is one. The registry has no trash to find it in.
fn old_value(key: &KeyPath, name: &str) -> String {
    let Ok(value) = registry::get(key, name) else { return String::new() };
    let text = one_line(&preview(&value.to_string(), PREVIEW_CHARACTERS));
    format!("\nIt was \"{text}\" (type: {}).", value.type_name())
}

fn rows(Listing { values, subkeys }: Listing) -> String {
    let mut rows = Vec::new();
    if !values.is_empty() {
        rows.push("Values:".into());
        rows.extend(values.iter().map(|(name, value)| {
            one_line(&format!("{name} : {}", preview(&value.to_string(), PREVIEW_CHARACTERS)))
        }));
    }
    if !subkeys.is_empty() {
        rows.push("Sub-Keys:".into());
        rows.extend(subkeys.iter().map(|name| one_line(name)));
    }
    if rows.is_empty() { "No values or sub-keys found.".into() } else { rows.join("\n") }
}
