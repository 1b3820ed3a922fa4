//! The texts that a call enters, any of which may be a password.

use desktop::Point;
use engine::By;
use engine::describe::{Exposure, Scene};
use serde_json::Value;

/// The everyday keys that enter no character. A shortcut with any other may be typing.
const SILENT_KEYS: &str = "ctrl control shift alt win windows enter return esc escape tab \
    backspace delete del insert home end pageup pagedown left up right down";

/// One text in a valid call's arguments.
pub struct Entry {
    /// Where it is in them, as a JSON pointer.
    pub pointer: String,
    /// The text, or the number as text.
    pub text: String,
    /// Its field, if the call has several.
    field: Option<By>,
    /// Whether it is a value that the call waits to read.
    is_awaited: bool,
}

impl Entry {
    /// Those of one call.
    pub fn all_in(tool: &str, arguments: &Value) -> Vec<Self> {
        let word = |name: &str| arguments[name].as_str().unwrap_or_default().to_lowercase();
        let names: &[&str] = match tool {
            "Act" if ["choose_file", "menu", "select"].contains(&word("action").as_str()) => &[],
            "Act" => &["value", "with"],
            // A message can carry a character.
            "Window" => &["text", "wparam", "lparam"],
            // What is copied may be pasted anywhere.
            "Type" | "Clipboard" => &["text"],
            "WaitFor" if word("condition").contains("value") => &["text"],
            "Shortcut" if types_text(&word("shortcut")) => &["shortcut"],
            _ => &[],
        };
        let mut places: Vec<_> = names.iter().map(|name| (format!("/{name}"), None)).collect();
        // Each item of `MultiEdit`'s lists ends with its text.
        for list in ["locs", "labels", "targets"].into_iter().filter(|_| tool == "MultiEdit") {
            for (index, item) in arguments[list].as_array().into_iter().flatten().enumerate() {
                let (field, last) = field(item);
                places.push((format!("/{list}/{index}/{last}"), field));
            }
        }
        let entry = |(pointer, field): (String, _)| {
            let value = arguments.pointer(&pointer)?;
            let text = value.as_str().map_or_else(|| value.to_string(), String::from);
            Some(Self { pointer, text, field, is_awaited: tool == "WaitFor" })
        };
        places.into_iter().filter_map(entry).collect()
    }

    /// Where it went, by what its call saw.
    pub fn exposure(&self, scene: &Scene, has_succeeded: bool) -> Exposure {
        // A password field is never read.
        if self.is_awaited && has_succeeded || self.text.trim().is_empty() {
            return Exposure::Open;
        }
        match scene.exposure(self.field.as_ref(), &self.text, has_succeeded) {
            // A key's name is not the password that it may be a part of.
            Exposure::Password if self.pointer == "/shortcut" => Exposure::Unknown,
            exposure => exposure,
        }
    }

    /// Puts `value` in its place.
    pub fn replace(&self, arguments: &mut Value, value: Value) {
        if let Some(place) = arguments.pointer_mut(&self.pointer) {
            *place = value;
        }
    }
}

/// The field of an item of `MultiEdit`, and the index of its text.
fn field(item: &Value) -> (Option<By>, usize) {
    if let Ok((x, y, _)) = serde_json::from_value::<(_, _, String)>(item.clone()) {
        return (Some(By::Point(Point::new(x, y))), 2);
    }
    let label = item[0].as_u64().and_then(|label| label.try_into().ok()).map(By::Label);
    (label.or_else(|| item[0].as_str()?.parse().ok().map(By::Target)), 1)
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

#[cfg(test)]
mod tests {
    use super::*;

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
