//! Fitting text into a reply.

use std::borrow::Cow;

use desktop::{Code, Result};

/// The most text in a reply that was given no size. Even a column of digits, which takes a token
/// for every byte, stays under 20,000 tokens.
pub const REPLY_BYTES: usize = 19_000;

/// As much of `text` as fits a reply, from the character at `offset`, and how to get the rest.
pub fn page(text: &str, offset: usize) -> Result<String> {
    let total = text.chars().count();
    if offset > total {
        return Err(Code::InvalidArgument
            .because(format!("offset {offset} is past the end: there are {total} characters")));
    }
    let rest = text.char_indices().nth(offset).map_or("", |(start, _)| &text[start..]);
    if rest.len() <= REPLY_BYTES {
        return Ok(rest.to_owned());
    }
    let fits = &rest[..rest.floor_char_boundary(REPLY_BYTES)];
    let line_end = fits.rfind('\n').filter(|&end| end > REPLY_BYTES / 2);
    let shown = line_end.map_or(fits, |end| &fits[..=end]);
    let next = offset + shown.chars().count();
    Ok(format!("{shown}\n... [truncated at {next} of {total} characters; pass offset={next}]"))
}

/// The first `characters` of `text`, with `...` if there are more.
pub fn preview(text: &str, characters: usize) -> Cow<'_, str> {
    match text.char_indices().nth(characters) {
        Some((end, _)) => format!("{}...", &text[..end]).into(),
        None => text.into(),
    }
}

/// `text` with its control characters escaped, so that a name cannot pass for another row.
pub fn one_line(text: &str) -> String {
    let mut line = String::with_capacity(text.len());
    for character in text.chars() {
        if character.is_control() {
            line.extend(character.escape_default());
        } else {
            line.push(character);
        }
    }
    line
}

/// `1,024`.
pub fn grouped(number: u64) -> String {
    match number / 1000 {
        0 => number.to_string(),
        thousands => format!("{},{:03}", grouped(thousands), number % 1000),
    }
}

/// `512 B` or `1.5 KB`.
pub fn size(bytes: u64) -> String {
    const UNITS: [&str; 5] = ["B", "KB", "MB", "GB", "TB"];
    match (bytes.checked_ilog(1024).unwrap_or(0) as usize).min(UNITS.len() - 1) {
        0 => format!("{bytes} B"),
        power => format!("{:.1} {}", bytes as f64 / 1024_f64.powi(power as i32), UNITS[power]),
    }
}

/// `text` as the content of an XML element.
pub(crate) fn escape_markup(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pages_join_up_to_the_whole_text() {
        for text in ["é🦊".repeat(20_000), "文件 line\n".repeat(9_000)] {
            let (mut joined, mut offset) = (String::new(), 0);
            loop {
                let page = page(&text, offset).unwrap();
                let Some((shown, note)) = page.split_once("\n... [truncated") else {
                    joined += &page;
                    break;
                };
                assert!(shown.len() <= REPLY_BYTES);
                joined += shown;
                offset = note.rsplit('=').next().unwrap().trim_end_matches(']').parse().unwrap();
            }
            assert_eq!(joined, text);
        }
    }

    #[test]
    fn an_offset_past_the_end_is_refused() {
        assert_eq!(page("abc", 4).unwrap_err().code, Code::InvalidArgument);
    }

    #[test]
    fn numbers_are_written_for_people() {
        assert_eq!([0, 999, 1_002_003].map(grouped), ["0", "999", "1,002,003"]);
        assert_eq!([0, 1023, 1536, 3 << 30].map(size), ["0 B", "1023 B", "1.5 KB", "3.0 GB"]);
    }
}
