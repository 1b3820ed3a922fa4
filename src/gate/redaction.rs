//! Keeps secrets out of the audit log.
//!
//! Text is written only once it is known not to be a password. A call that is refused, or fails
//! before it finds its field, has proved nothing, so its text is withheld.

use serde_json::{Map, Value};

use super::Entry;
use crate::config::Secret;

/// Begins every OAuth token, so that one can be recognised without being remembered.
pub const TOKEN_PREFIX: &str = "deskhand.token.";

/// It does not tell the length, which would say much about a password.
pub const WITHHELD: &str = "[withheld]";

/// Room for a long script, but not for every file that is written.
const MOST_TEXT_BYTES: usize = 16 << 10;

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
    if tool == "Batch" {
        name_steps(arguments);
    } else if !went_to_plain_field {
        Entry::all_in(tool, arguments).iter().for_each(|it| it.replace(arguments, WITHHELD.into()));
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
    tokens_in(&text).fold(text.clone(), |text, token| text.replacen(token, WITHHELD, 1))
}

/// The OAuth tokens of ours that `text` holds.
pub fn tokens_in(text: &str) -> impl Iterator<Item = &str> {
    let in_token = |character: char| character.is_ascii_alphanumeric() || "-_".contains(character);
    text.match_indices(TOKEN_PREFIX).map(move |(at, _)| {
        let after = text[at + TOKEN_PREFIX.len()..].trim_start_matches(in_token);
        &text[at..text.len() - after.len()]
    })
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
}
