//! Values that are known to be secret, and that no text which is kept or printed may hold.

use std::collections::BTreeSet;

use serde_json::Value;

use super::redaction::WITHHELD;

/// Replies cut long text, so this many bytes from the start of a secret count as the secret.
const TELLING_START: usize = 12;

/// Each in lower case, as it is and as JSON writes it.
#[derive(Clone, Default)]
pub struct Secrets(BTreeSet<String>);

impl Secrets {
    /// Each of its lines and fields counts too, since they may go to different places.
    pub fn add(&mut self, secret: &str) {
        for part in secret.split(['\t', '\r', '\n']).map(str::trim).filter(|it| !it.is_empty()) {
            let mut form = part.to_ascii_lowercase();
            // A message quotes a target, which quotes a name.
            for _ in 0..3 {
                let quoted = Value::from(form.as_str()).to_string();
                self.0.insert(form);
                form = quoted[1..quoted.len() - 1].to_owned();
            }
        }
    }

    /// Adds those of `other`.
    pub fn join(&mut self, other: Self) {
        self.0.extend(other.0);
    }

    /// Whether there is none.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether `text` holds one.
    pub fn are_in(&self, text: &str) -> bool {
        self.hide(text) != text
    }

    /// `text` without them.
    pub fn hide(&self, text: &str) -> String {
        let (lower, mut is_hidden) = (text.to_ascii_lowercase(), vec![false; text.len()]);
        for secret in &self.0 {
            for (at, _) in lower.match_indices(&secret[..secret.ceil_char_boundary(TELLING_START)])
            {
                let same = lower[at..].bytes().zip(secret.bytes()).take_while(|(a, b)| a == b);
                is_hidden[at..at + same.count()].fill(true);
            }
        }
        let mut shown = String::new();
        for (at, character) in text.char_indices() {
            match is_hidden[at] {
                false => shown.push(character),
                true if at == 0 || !is_hidden[at - 1] => shown += WITHHELD,
                true => {}
            }
        }
        shown
    }

    /// Takes them out of every string in `value`.
    pub fn hide_in(&self, value: &mut Value) {
        match value {
            Value::String(text) => *text = self.hide(text),
            Value::Array(items) => items.iter_mut().for_each(|item| self.hide_in(item)),
            Value::Object(fields) => fields.values_mut().for_each(|field| self.hide_in(field)),
            _ => {}
        }
    }
}

impl<'a> FromIterator<&'a str> for Secrets {
    fn from_iter<I: IntoIterator<Item = &'a str>>(values: I) -> Self {
        let mut secrets = Self::default();
        values.into_iter().for_each(|value| secrets.add(value));
        secrets
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_secret_is_hidden_when_it_is_quoted_cut_or_in_capitals() {
        let secrets = Secrets::from_iter(["pä\"ss", "correct horse battery", "", "held"]);
        assert_eq!(
            secrets.hide(r#"Pä"SS, "pä\"ss", correct horse ba…, correct"#),
            r#"[withheld], "[withheld]", [withheld]…, correct"#
        );
        assert!(!secrets.are_in("pass"));
    }
}
