//! One schema that a client dislikes can cost its user every tool.

use lab::{Desktop, Value, json};

const TYPES: [&str; 6] = ["array", "boolean", "integer", "number", "object", "string"];

/// The keywords that Claude, Bedrock, Gemini, OpenAI and strict validators all take.
const KEYWORDS: [&str; 13] = [
    "type",
    "properties",
    "required",
    "items",
    "enum",
    "default",
    "description",
    "minimum",
    "maximum",
    "minItems",
    "maxItems",
    "minLength",
    "maxLength",
];

fn lint(schema: &Value, at: &str) {
    for keyword in schema.as_object().unwrap().keys() {
        assert!(KEYWORDS.contains(&keyword.as_str()), "{at} uses {keyword}");
    }
    assert!(TYPES.iter().any(|name| schema["type"] == *name), "{at} needs one type");
    assert_ne!(schema.get("default"), Some(&Value::Null), "{at}");
    if schema["type"] == "array" {
        lint(&schema["items"], &format!("{at}[]"));
    }
    for (name, property) in schema["properties"].as_object().into_iter().flatten() {
        lint(property, &format!("{at}.{name}"));
    }
    for name in schema["required"].as_array().into_iter().flatten() {
        assert!(schema["properties"].get(name.as_str().unwrap()).is_some(), "{at} requires {name}");
    }
}

lab::on_both! {
    fn the_listing_suits_every_client_and_fits_20000_bytes(desktop: &Desktop) {
        let tools = desktop.serve().tools();
        assert_eq!(tools.len(), desktop.pick(25, 26));
        for tool in &tools {
            let (name, schema) = (tool["name"].as_str().unwrap(), &tool["inputSchema"]);
            assert!(schema["type"] == "object" && schema["properties"].is_object(), "{name}");
            assert!(tool["description"].as_str().is_some_and(|text| !text.is_empty()), "{name}");
            lint(schema, name);
        }
        let bytes = json!({"jsonrpc": "2.0", "id": 1, "result": {"tools": tools}}).to_string().len();
        assert!(bytes <= 20_000, "tools/list takes {bytes} bytes");
    }
}
