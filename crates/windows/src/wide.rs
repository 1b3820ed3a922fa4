//! UTF-16 text from Windows. Text for Windows is an `HSTRING`.

/// The text in `buffer` up to its first null. A lone surrogate becomes U+FFFD.
pub fn until_null(buffer: &[u16]) -> String {
    let length = buffer.iter().position(|&unit| unit == 0).unwrap_or(buffer.len());
    String::from_utf16_lossy(&buffer[..length])
}

/// The first `limit` characters of `text`.
pub fn cut(mut text: String, limit: usize) -> String {
    if let Some((end, _)) = text.char_indices().nth(limit) {
        text.truncate(end);
    }
    text
}

/// How many UTF-16 units the first `characters` of `text` take.
pub fn units(text: &str, characters: usize) -> usize {
    text.chars().take(characters).map(char::len_utf16).sum()
}
