//! Apps' text, made safe to put in a line and fair to compare.

/// The most characters of a name or value in a line.
pub(crate) const LINE_TEXT_LIMIT: usize = 200;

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

/// The end of `text`, after `…` if there is more. [`shortened`] leaves it as it is.
pub(crate) fn ending(text: &str) -> String {
    match text.chars().count().checked_sub(LINE_TEXT_LIMIT) {
        None | Some(0) => text.to_owned(),
        Some(over) => ['…'].into_iter().chain(text.chars().skip(over + 1)).collect(),
    }
}

/// Each line of `text` that holds `part` in any letter case, from shortly before that.
pub(crate) fn excerpts<'a>(
    text: &'a str,
    part: &'a str,
) -> impl DoubleEndedIterator<Item = String> {
    const LEAD: usize = 60;
    let part = part.lines().next().unwrap_or_default().to_lowercase();
    text.split(['\n', '\r']).filter_map(move |line| {
        let lower = line.to_lowercase();
        let at = lower[..lower.find(&part)?].chars().count();
        Some(match at.checked_sub(LEAD).filter(|_| line.chars().count() > LINE_TEXT_LIMIT) {
            Some(skipped) => {
                shortened(&['…'].into_iter().chain(line.chars().skip(skipped)).collect::<String>())
            }
            None => shortened(line),
        })
    })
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

/// A name without direction marks and an icon font's glyphs, and without a bullet if it `is_listed`.
pub(crate) fn plain_name(name: &str, is_listed: bool) -> String {
    const BULLETS: [char; 6] = ['•', '◦', '▪', '■', '‣', '●'];
    let is_glyph = |c| matches!(c, '\u{E000}'..='\u{F8FF}' | '\u{F0000}'..);
    let name = without_direction_marks(name).replace(is_glyph, "");
    let words = name.trim_start().strip_prefix(BULLETS).filter(|rest| rest.starts_with(' '));
    words.filter(|rest| is_listed || rest.trim().is_empty()).unwrap_or(&name).trim().to_owned()
}

/// The name of a menu item or an option, without the shortcut, tick or arrow that a page adds to it.
pub(crate) fn caption(name: &str) -> &str {
    const MARKS: [char; 11] = [' ', '✓', '✔', '›', '>', '▸', '▶', '►', '▾', '▼', '→'];
    let is_keys = |rest: &str| {
        let is_chord = ["Ctrl", "Alt", "Shift", "Cmd", "Meta"].iter().any(|key| {
            rest.strip_prefix(key).is_some_and(|more| {
                more.trim_start().starts_with('+') || more.trim().chars().count() == 1
            })
        });
        is_chord
            || rest
                .strip_prefix('F')
                .is_some_and(|number| number.parse::<u8>().is_ok_and(|it| it <= 12))
    };
    let mut starts = name.char_indices().skip(1).filter(|&(at, c)| {
        "⌘⇧⌥⌃⌫".contains(c) || name[..at].ends_with([' ', '\t']) && is_keys(&name[at..])
    });
    name[..starts.next().map_or(name.len(), |(at, _)| at)].trim_matches(MARKS)
}

/// Whether `text` holds `words` as whole words, in any letter case.
pub(crate) fn has_words(text: &str, words: &str) -> bool {
    let (text, words) = (loose(text), loose(words));
    !words.is_empty()
        && text.match_indices(&words).any(|(at, _)| {
            !text[..at].ends_with(char::is_alphanumeric)
                && !text[at + words.len()..].starts_with(char::is_alphanumeric)
        })
}

/// The number that `text` has where `model` has its last: 12 for `Invoice 12`, given `invoice 7`.
pub(crate) fn number_like(model: &str, text: &str) -> Option<f64> {
    let is_digit = |c: char| c.is_ascii_digit();
    let lead = model[..model.rfind(is_digit)?].trim_end_matches(is_digit).to_lowercase();
    let text = text.to_lowercase();
    text.strip_prefix(&lead)?.split(|c| !is_digit(c)).next()?.parse().ok()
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

    #[test]
    fn glyphs_and_bullets_are_no_part_of_a_name() {
        assert_eq!(plain_name("\u{F0C7} Save", false), "Save");
        assert_eq!(
            [true, false].map(|is_listed| plain_name("• Milk", is_listed)),
            ["Milk", "• Milk"]
        );
        assert_eq!(["• ", "••••"].map(|name| plain_name(name, false)), ["", "••••"]);
    }

    #[test]
    fn a_caption_lacks_only_keys_and_marks() {
        for name in ["New Tab ⌘+T", "New Tab⌘T", "New Tab Ctrl+T", "New Tab F2", "✓ New Tab ›"]
        {
            assert_eq!(caption(name), "New Tab");
        }
        for name in ["Night Shift", "Text Alternatives", "Ford F150", "F1"] {
            assert_eq!(caption(name), name);
        }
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
