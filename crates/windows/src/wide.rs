//! UTF-16 text from Windows. Text for Windows is an `HSTRING`.

/// The text in `buffer` up to its first null. A lone surrogate becomes U+FFFD.
pub fn until_null(buffer: &[u16]) -> String {
    let length = buffer.iter().position(|&unit| unit == 0).unwrap_or(buffer.len());
    String::from_utf16_lossy(&buffer[..length])
}
