//! The reference pages say what the program does. To bring them up to date:
//!
//! ```sh
//! UPDATE_DOCS=1 cargo test --test reference
//! ```

use std::fmt::Write;
use std::path::Path;

use deskhand::config::keys::{self, Key};
use lab::{Desktop, Value};

/// All of a page after this line is generated.
const MARK: &str = "<!-- Generated from here on: UPDATE_DOCS=1 cargo test --test reference -->\n";

fn check(page: &str, generated: &str) {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("docs").join(page);
    let text = std::fs::read_to_string(&path).unwrap();
    let (written, current) = text.split_once(MARK).expect("the page has the mark");
    if std::env::var_os("UPDATE_DOCS").is_some() {
        std::fs::write(&path, [written, MARK, generated].concat()).unwrap();
    } else {
        assert!(
            current == generated,
            "docs/{page} is out of date; run this test with UPDATE_DOCS=1"
        );
    }
}

fn code(text: &str) -> String {
    if text.is_empty() { String::new() } else { format!("`{text}`") }
}

fn row(cells: &[&str]) -> String {
    let cells: Vec<_> = cells.iter().map(|cell| cell.replace('|', r"\|")).collect();
    format!("| {} |\n", cells.join(" | "))
}

/// Windows has every tool.
#[test]
#[cfg_attr(target_os = "macos", ignore = "needs Windows or Wine")]
fn the_tools_page_matches_the_schemas() {
    check("tools.md", &Desktop::windows().serve().tools().iter().map(tool).collect::<String>());
}

fn tool(tool: &Value) -> String {
    let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
    let hints = [
        ("readOnlyHint", "read-only"),
        ("destructiveHint", "destructive"),
        ("idempotentHint", "idempotent"),
        ("openWorldHint", "open-world"),
    ];
    let hints = hints.iter().filter(|(hint, _)| tool["annotations"][hint] == true);
    let hints = hints.map(|(_, word)| *word).collect::<Vec<_>>().join(", ");
    let mut page = format!(
        "\n## {}\n\n{}\n\nHints: {hints}.\n",
        text(&tool["name"]),
        text(&tool["description"])
    );

    let schema = &tool["inputSchema"];
    for (index, (name, property)) in schema["properties"].as_object().unwrap().iter().enumerate() {
        if index == 0 {
            page += "\n| Argument | Form | Default | Notes |\n|---|---|---|---|\n";
        }
        let is_required =
            schema["required"].as_array().is_some_and(|it| it.contains(&name.as_str().into()));
        let default = match property.get("default") {
            _ if is_required => "required".to_owned(),
            Some(value) => code(value.to_string().trim_matches('"')),
            None => String::new(),
        };
        page += &row(&[&code(name), &form(property), &default, &text(&property["description"])]);
    }
    page
}

fn form(schema: &Value) -> String {
    if let Some(choices) = schema["enum"].as_array() {
        return choices.iter().map(|it| code(it.as_str().unwrap())).collect::<Vec<_>>().join(", ");
    }
    let kind = schema["type"].as_str().unwrap();
    let (min, max, unit) = match kind {
        "array" => ("minItems", "maxItems", " items"),
        "string" => ("minLength", "maxLength", " characters"),
        _ => ("minimum", "maximum", ""),
    };
    let bounds = match (schema.get(min), schema.get(max)) {
        (Some(min), Some(max)) if min == max => format!(" ({min}{unit})"),
        (Some(min), Some(max)) => format!(" ({min} to {max}{unit})"),
        (Some(min), None) => format!(" ({min} or more{unit})"),
        (None, Some(max)) => format!(" (up to {max}{unit})"),
        (None, None) => String::new(),
    };
    let items = schema.get("items").map(|items| format!(" of {}", form(items))).unwrap_or_default();
    format!("{kind}{bounds}{items}")
}

#[test]
fn the_settings_page_matches_the_table_of_settings() {
    let mut page = String::new();
    for group in keys::GROUPS {
        let header = "| Flag | Variable | In the file | Default | Meaning |\n|---|---|---|---|---|";
        writeln!(page, "\n## {}\n\n{header}", group.title).unwrap();
        page.extend(group.keys.iter().map(setting));
    }
    check("settings.md", &page);
}

fn setting(key: &Key) -> String {
    let flags = key.flag.iter().chain(&key.opposite).map(|flag| code(&format!("--{flag}")));
    let flags = flags.collect::<Vec<_>>().join(", ");
    row(&[&flags, &code(key.variable), &code(key.entry), &code(key.default), key.help])
}
