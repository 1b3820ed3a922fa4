//! The forms that an argument can take, read from what schemars says of a Rust type.

use std::ops::RangeInclusive;

use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde_json::Value;

/// The form of one JSON value.
#[derive(Debug)]
pub enum Shape {
    Boolean,
    /// The bounds are those that the tool states, and `fits` is what its Rust type holds.
    Integer {
        bounds: Bounds,
        fits: RangeInclusive<i128>,
    },
    Number(Bounds),
    /// The bounds count characters.
    Text(Bounds),
    Choice(Vec<String>),
    /// The bounds count items.
    List(Box<Shape>, Bounds),
    Tuple(Vec<Shape>),
    Record(Vec<Field>),
    /// An object with any fields.
    Object,
    Any,
}

/// Inclusive limits.
#[derive(Clone, Copy, Debug)]
pub struct Bounds {
    pub min: Option<f64>,
    pub max: Option<f64>,
}

#[derive(Debug)]
pub struct Field {
    pub name: String,
    pub shape: Shape,
    pub required: bool,
    pub description: Option<String>,
    pub default: Option<Value>,
}

impl Shape {
    pub fn of<T: JsonSchema>() -> Self {
        let settings = SchemaSettings::draft2020_12().with(|it| it.inline_subschemas = true);
        Self::read(settings.into_generator().subschema_for::<T>().as_value())
    }

    fn read(schema: &Value) -> Self {
        if let Some(options) = schema["anyOf"].as_array().or(schema["oneOf"].as_array()) {
            return Self::either(options);
        }
        let choices = items(&schema["enum"]).iter().chain([&schema["const"]]);
        let choices: Vec<_> = choices.filter_map(Value::as_str).map(str::to_owned).collect();
        if !choices.is_empty() {
            return Self::Choice(choices);
        }

        let bounds = |min, max| Bounds { min: schema[min].as_f64(), max: schema[max].as_f64() };
        let mut types = items(&schema["type"]).iter().chain([&schema["type"]]);
        match types.find_map(|name| name.as_str().filter(|name| *name != "null")) {
            Some("boolean") => Self::Boolean,
            Some("integer") => Self::Integer {
                bounds: bounds("minimum", "maximum"),
                fits: integer_range(schema["format"].as_str().unwrap_or_default()),
            },
            Some("number") => Self::Number(bounds("minimum", "maximum")),
            Some("string") => Self::Text(bounds("minLength", "maxLength")),
            Some("array") => match schema["prefixItems"].as_array() {
                Some(parts) => Self::Tuple(parts.iter().map(Self::read).collect()),
                None => {
                    Self::List(Self::read(&schema["items"]).into(), bounds("minItems", "maxItems"))
                }
            },
            Some("object") => Self::record(schema),
            _ => Self::Any,
        }
    }

    /// schemars writes an `Option`, and an enum whose variants have comments, as alternatives.
    fn either(options: &[Value]) -> Self {
        let shapes = options.iter().filter(|option| option["type"] != "null").map(Self::read);
        let merged = shapes.reduce(|left, right| match (left, right) {
            (Self::Choice(left), Self::Choice(right)) => Self::Choice([left, right].concat()),
            _ => Self::Any,
        });
        merged.unwrap_or(Self::Any)
    }

    fn record(schema: &Value) -> Self {
        if schema.get("additionalProperties").is_some_and(|others| others != false) {
            return Self::Object;
        }
        let field = |(name, property): (&String, &Value)| Field {
            name: name.clone(),
            shape: Self::read(property),
            required: items(&schema["required"]).iter().any(|required| required == name),
            description: property["description"].as_str().map(|text| text.replace('\n', " ")),
            default: Some(property["default"].clone()).filter(is_worth_stating),
        };
        Self::Record(schema["properties"].as_object().into_iter().flatten().map(field).collect())
    }

    /// Whether it is an array or an object.
    pub fn nests(&self) -> bool {
        matches!(self, Self::List(..) | Self::Tuple(_) | Self::Record(_) | Self::Object)
    }

    /// Completes "must be …".
    pub fn expected(&self) -> String {
        match self {
            Self::Boolean => "true or false".into(),
            Self::Integer { bounds, .. } => format!("an integer{}", bounds.phrase("")),
            Self::Number(bounds) => format!("a number{}", bounds.phrase("")),
            Self::Text(bounds) => format!("a string{}", bounds.phrase(" characters")),
            Self::Choice(choices) => format!("one of {}", choices.join(", ")),
            Self::List(item, bounds) => {
                format!("an array{}, each item {}", bounds.phrase(" items"), item.expected())
            }
            Self::Tuple(parts) => {
                let parts: Vec<_> = parts.iter().map(Self::expected).collect();
                format!("an array of the form [{}]", parts.join(", "))
            }
            Self::Record(fields) if !fields.is_empty() => {
                format!("an object with the fields {}", names(fields))
            }
            Self::Record(_) | Self::Object => "an object".into(),
            Self::Any => "a value".into(),
        }
    }
}

impl Bounds {
    pub fn contains(self, value: f64) -> bool {
        self.min.is_none_or(|min| value >= min) && self.max.is_none_or(|max| value <= max)
    }

    fn phrase(self, unit: &str) -> String {
        match (self.min, self.max) {
            (Some(min), Some(max)) if min == max => format!(" of {min}{unit}"),
            (Some(min), Some(max)) => format!(" of {min} to {max}{unit}"),
            (Some(min), None) => format!(" of {min} or more{unit}"),
            (None, Some(max)) => format!(" of at most {max}{unit}"),
            (None, None) => String::new(),
        }
    }
}

/// The fields' names, for a message.
pub fn names(fields: &[Field]) -> String {
    fields.iter().map(|field| field.name.as_str()).collect::<Vec<_>>().join(", ")
}

fn items(array: &Value) -> &[Value] {
    array.as_array().map_or(&[], Vec::as_slice)
}

fn is_worth_stating(default: &Value) -> bool {
    match default {
        Value::Null | Value::Object(_) => false,
        Value::Array(items) => !items.is_empty(),
        Value::String(text) => !text.is_empty(),
        Value::Bool(_) | Value::Number(_) => true,
    }
}

fn integer_range(format: &str) -> RangeInclusive<i128> {
    match format {
        "int32" => i32::MIN.into()..=i32::MAX.into(),
        "uint32" => 0..=u32::MAX.into(),
        "uint" | "uint64" => 0..=u64::MAX.into(),
        _ => i64::MIN.into()..=i64::MAX.into(),
    }
}
