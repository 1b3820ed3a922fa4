//! Apps' text, made safe to put in a line and fair to compare.

/// The most characters of a name or value in a line.
const LINE_TEXT_LIMIT: usize = 200;

/// A reply of this many bytes stays under 20,000 tokens, in any script.
pub const REPLY_BYTES: usize = 40_000;

/// `text` as a JSON string, cut with `…` when it is long.
pub fn quoted(text: &str) -> String {
    quoted_whole(&shortened(text))
}

/// `text` as a JSON string that nothing can take for more than one line.
pub(crate) fn quoted_whole(text: &str) -> String {
    serde_json::Value::from(without_direction_marks(text))
        .to_string()
        .replace('\u{85}', "\\u0085")
        .replace('\u{2028}', "\\u2028")
        .replace('\u{2029}', "\\u2029")
}

/// The start of `text`, with `…` if there is more.
pub fn shortened(text: &str) -> String {
    shortened_to(text, LINE_TEXT_LIMIT)
}

/// Like [`shortened`], after `limit` characters.
pub(crate) fn shortened_to(text: &str, limit: usize) -> String {
    match text.char_indices().nth(limit) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

/// Like [`quoted`], for a place that has no quotation marks around it.
pub fn escaped(text: &str) -> String {
    let on_one_line =
        |c: char| if c.is_control() || matches!(c, '\u{2028}' | '\u{2029}') { ' ' } else { c };
    shortened(&without_direction_marks(text)).chars().map(on_one_line).collect()
}

pub(crate) fn without_direction_marks(text: &str) -> String {
    let is_mark = |c| matches!(c, '\u{61C}' | '\u{200E}' | '\u{200F}' | '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}');
    text.replace(is_mark, "")
}

/// A name without what people do not count: letter case, `&`, spacing and a final `…` or `:`.
pub(crate) fn loose(name: &str) -> String {
    let plain = without_direction_marks(name).replace('&', "").to_lowercase();
    let words = plain.split_whitespace().collect::<Vec<_>>().join(" ");
    let trimmed = words.trim_end_matches("...").trim_end_matches(['…', ':', ' ']);
    if trimmed.is_empty() { name.trim().to_owned() } else { trimmed.to_owned() }
}

/// Whether `text` holds `part`, in any letter case.
pub(crate) fn mentions(text: &str, part: &str) -> bool {
    let plain = |text| without_direction_marks(text).to_lowercase();
    plain(text).contains(&plain(part))
}

/// `text` with every line end as one line feed.
pub(crate) fn with_line_feeds(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n")
}

/// How alike two short texts are, from 0 to 1.
pub(crate) fn likeness(a: &str, b: &str) -> f64 {
    strsim::jaro_winkler(&loose(&shortened(a)), &loose(&shortened(b)))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn a_long_name_is_cut_between_characters() {
        assert_eq!(quoted(&"🦊".repeat(300)), format!("\"{}…\"", "🦊".repeat(200)));
    }

    #[test]
    fn direction_marks_are_dropped() {
        assert_eq!(quoted("\u{200E}25/\u{200F}12"), "\"25/12\"");
    }

    #[test]
    fn loose_names_ignore_decoration_but_keep_bare_punctuation() {
        assert_eq!(loose("Save &As..."), loose("save as…"));
        assert_eq!(loose("City :"), "city");
        assert_ne!(loose("…"), loose(":"));
    }

    proptest! {
        #![proptest_config(crate::fake::seeded())]

        #[test]
        fn quoted_text_is_one_line_of_json(text in "[\\PC\\n\\r\u{85}\u{2028}\"\\\\]{0,40}") {
            let line = quoted(&text);
            let breaks = ['\n', '\r', '\u{85}', '\u{2028}'];
            prop_assert!(!line.contains(breaks));
            prop_assert_eq!(serde_json::from_str::<String>(&line)?, without_direction_marks(&text));
        }
    }
}
