//! Keeps secrets out of the audit log.
//!
//! Text is written only once it is known not to be a password. A call that is refused, or fails
//! before it finds its field, has proved nothing, so its text is withheld.

use serde_json::{Map, Value};

use crate::config::Secret;

/// Begins every OAuth token, so that one can be recognised without being remembered.
pub const TOKEN_PREFIX: &str = "deskhand.token.";

/// It does not tell the length, which would say much about a password.
const WITHHELD: &str = "[withheld]";

/// Room for a long script, but not for every file that is written.
const MOST_TEXT_BYTES: usize = 16 << 10;

/// The everyday keys that enter no character. A shortcut with any other may be typing.
const SILENT_KEYS: &str = "ctrl control shift alt win windows enter return esc escape tab \
    backspace delete del insert home end pageup pagedown left up right down";

/// The names of arguments that were not understood. Any of their values could be the secret.
pub fn outline(arguments: &Value) -> Value {
    match arguments {
        Value::Null => Map::new().into(),
        Value::Object(fields) => fields.keys().map(|name| (name.clone(), WITHHELD)).collect(),
        _ => WITHHELD.into(),
    }
}

/// Withholds whatever in a valid call's arguments may be a password. `went_to_plain_field` says
/// that all the text which the call entered is known to have gone to fields that show it.
pub fn withhold_secrets(tool: &str, arguments: &mut Value, went_to_plain_field: bool) {
    let word = |name: &str| arguments[name].as_str().unwrap_or_default().to_lowercase();
    let secret: &[&str] = match tool {
        "Type" | "Act" | "MultiEdit" | "Window" if went_to_plain_field => &[],
        "Act" if ["choose_file", "menu", "select"].contains(&word("action").as_str()) => &[],
        "Act" => &["value", "with"],
        // A message can carry a character.
        "Window" => &["text", "wparam", "lparam"],
        // What is copied may be pasted anywhere.
        "Type" | "Clipboard" => &["text"],
        "WaitFor" if word("condition").contains("value") => &["text"],
        "Shortcut" if arguments["shortcut"].as_str().is_none_or(types_text) => &["shortcut"],
        "MultiEdit" => return withhold_last_of_each(arguments),
        "Batch" => return name_steps(arguments),
        _ => &[],
    };
    for name in secret {
        if let Some(value) = arguments.get_mut(name) {
            *value = WITHHELD.into();
        }
    }
}

/// Whether a shortcut enters characters, as a password can be entered one key at a time.
fn types_text(shortcut: &str) -> bool {
    let shortcut = shortcut.trim().to_lowercase();
    let keys: Vec<_> =
        shortcut.split('+').filter_map(|key| key.split_whitespace().next()).collect();
    let is_named = |key: &&str| {
        let is_function = key.strip_prefix('f').is_some_and(|number| number.parse::<u8>().is_ok());
        is_function || SILENT_KEYS.split(' ').any(|name| name == *key)
    };
    let is_command = |key: &&str| ["ctrl", "control", "alt", "win", "windows"].contains(key);
    // A modifier is held only through the next key, and Ctrl with Alt types on many layouts.
    let is_one_command = matches!(keys[..], [first, _] | [first, "shift", _] if is_command(&first));
    !is_one_command && (keys.is_empty() || !keys.iter().all(is_named))
}

/// Each item of `MultiEdit`'s lists ends with its text.
fn withhold_last_of_each(arguments: &mut Value) {
    let lists = arguments.as_object_mut().into_iter().flat_map(Map::values_mut);
    for item in lists.filter_map(Value::as_array_mut).flatten() {
        match item.as_array_mut().and_then(|parts| parts.last_mut()) {
            Some(text) => *text = WITHHELD.into(),
            None => *item = WITHHELD.into(),
        }
    }
}

/// Each step that runs has a line of its own, so the batch's line only names them.
fn name_steps(arguments: &mut Value) {
    for step in arguments.get_mut("steps").and_then(Value::as_array_mut).into_iter().flatten() {
        *step = step["tool"].take();
    }
}

/// Removes our own credentials from anywhere in `value`, and then cuts long text.
pub fn scrub(value: Value, credentials: &[Secret]) -> Value {
    let clean = |text| cut(without_credentials(text, credentials));
    match value {
        Value::String(text) => clean(text).into(),
        Value::Number(ref number) if clean(number.to_string()).contains(WITHHELD) => {
            WITHHELD.into()
        }
        Value::Array(items) => items.into_iter().map(|item| scrub(item, credentials)).collect(),
        Value::Object(fields) => fields
            .into_iter()
            .map(|(name, value)| (clean(name), scrub(value, credentials)))
            .collect(),
        other => other,
    }
}

fn without_credentials(text: String, credentials: &[Secret]) -> String {
    let text = credentials.iter().fold(text, |text, key| text.replace(key.expose(), WITHHELD));
    let in_token = |character: char| character.is_ascii_alphanumeric() || "-_".contains(character);
    let mut parts = text.split(TOKEN_PREFIX);
    let first = parts.next();
    let rest = parts.flat_map(|part| [WITHHELD, part.trim_start_matches(in_token)]);
    first.into_iter().chain(rest).collect()
}

fn cut(mut text: String) -> String {
    if text.len() > MOST_TEXT_BYTES {
        let end = text.floor_char_boundary(MOST_TEXT_BYTES);
        text.replace_range(end.., &format!("[{} more bytes]", text.len() - end));
    }
    text
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::config::Settings;

    fn scrubbed(value: Value) -> Value {
        let settings = Settings::from_flags(&[("auth-key", "8105772")]).unwrap();
        scrub(value, &settings.network.secrets().cloned().collect::<Vec<_>>())
    }

    #[test]
    fn credentials_are_removed_from_text_names_and_numbers() {
        let command = format!("curl -H 'Bearer {TOKEN_PREFIX}a-Z_9' -u 8105772 there");
        assert_eq!(
            scrubbed(json!({"command": command, "8105772": [8_105_772, 7]})),
            json!({"command": "curl -H 'Bearer [withheld]' -u [withheld] there", WITHHELD: [WITHHELD, 7]})
        );
    }

    #[test]
    fn cutting_long_text_leaves_no_part_of_a_credential_or_a_character() {
        let padding = "x".repeat(MOST_TEXT_BYTES - 4);
        assert_eq!(
            scrubbed(format!("{padding}8105772").into()),
            padding.clone() + "[wit[6 more bytes]"
        );
        assert_eq!(scrubbed(format!("{padding}abcé").into()), padding + "abc[2 more bytes]");
    }

    #[test]
    fn a_shortcut_is_shown_only_if_it_enters_no_character() {
        for silent in ["ctrl+s", " Ctrl + Shift + T", "alt+F4", "tab 3", "shift+f10", "win+r"] {
            assert!(!types_text(silent), "{silent}");
        }
        for typing in
            ["x", "+", "shift+a", "ctrl+a+p+w", "ctrl+alt+q", "numpad7", "space", "hunter2"]
        {
            assert!(types_text(typing), "{typing}");
        }
    }
}
