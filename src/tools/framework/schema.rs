//! Writes a shape as the subset of JSON Schema that every client accepts.
//!
//! One schema that a client dislikes can cost its user every tool. So each value has exactly one
//! `type`, each array one `items`, and there are no alternatives, references, formats or tuples.

use serde_json::{Map, Value, json};

use super::shape::{Bounds, Field, Shape};

pub fn publish(shape: &Shape) -> Map<String, Value> {
    let schema = Schema::default();
    match shape {
        Shape::Boolean => schema.with("type", "boolean"),
        Shape::Integer { bounds, .. } => {
            schema.with("type", "integer").bounded("minimum", "maximum", *bounds)
        }
        Shape::Number(bounds) => {
            schema.with("type", "number").bounded("minimum", "maximum", *bounds)
        }
        Shape::Text(bounds) => {
            schema.with("type", "string").bounded("minLength", "maxLength", *bounds)
        }
        Shape::Choice(choices) => schema.with("type", "string").with("enum", choices.as_slice()),
        Shape::List(item, bounds) => schema
            .with("type", "array")
            .with("items", publish(item))
            .bounded("minItems", "maxItems", *bounds),
        // A string is the one type that coercion turns into any other.
        Shape::Tuple(_) => schema.with("type", "array").with("items", json!({"type": "string"})),
        Shape::Any => schema.with("type", "string"),
        Shape::Object => schema.with("type", "object"),
        Shape::Record(fields) => {
            let required = fields.iter().filter(|field| field.required);
            let required: Vec<_> = required.map(|field| field.name.as_str()).collect();
            schema
                .with("type", "object")
                .with("properties", fields.iter().map(property).collect::<Map<_, _>>())
                .maybe("required", Some(required).filter(|names| !names.is_empty()))
        }
    }
    .0
}

fn property(field: &Field) -> (String, Value) {
    let description = field.description.as_deref().map(|text| text.trim_end_matches('.'));
    let schema = Schema(publish(&field.shape))
        .maybe("default", field.default.clone())
        .maybe("description", description);
    (field.name.clone(), schema.0.into())
}

#[derive(Default)]
struct Schema(Map<String, Value>);

impl Schema {
    fn with(self, keyword: &str, value: impl Into<Value>) -> Self {
        self.maybe(keyword, Some(value))
    }

    fn maybe(mut self, keyword: &str, value: Option<impl Into<Value>>) -> Self {
        self.0.extend(value.map(|value| (keyword.to_owned(), value.into())));
        self
    }

    fn bounded(self, min: &str, max: &str, bounds: Bounds) -> Self {
        let shortest = |n: f64| if n.fract() == 0.0 { json!(n as i64) } else { json!(n) };
        self.maybe(min, bounds.min.map(shortest)).maybe(max, bounds.max.map(shortest))
    }
}
