//! Text encodings, by their web or Python names.

use std::str::FromStr;

use desktop::{Code, Error, Result};
use encoding_rs::{BIG5, Decoder, EUC_KR, GBK, SHIFT_JIS, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

use crate::text::preview;

/// How text is stored in a file.
#[derive(Clone, Copy, Debug)]
pub struct Encoding {
    codec: &'static encoding_rs::Encoding,
    /// Whether a new file starts with a byte order mark.
    marked: bool,
    /// ASCII and Latin-1 are the lower part of a larger code page.
    highest: char,
}

impl Encoding {
    const fn plain(codec: &'static encoding_rs::Encoding) -> Self {
        Self { codec, marked: false, highest: char::MAX }
    }

    /// The encoding for more text at the end of a file that starts with these bytes.
    pub(super) fn continuing(self, start: &[u8]) -> Self {
        match encoding_rs::Encoding::for_bom(start) {
            Some((codec, _)) => Self::plain(codec),
            None => Self { marked: self.marked && start.is_empty(), ..self },
        }
    }

    /// A decoder that obeys and drops a byte order mark.
    pub(super) fn decoder(self) -> Decoder {
        self.codec.new_decoder()
    }

    pub(super) fn encode(self, text: &str) -> Result<Vec<u8>> {
        let mark = if self.marked && !text.starts_with('\u{FEFF}') { "\u{FEFF}" } else { "" };
        let text = [mark, text].concat();
        if self.codec == UTF_16LE {
            return Ok(text.encode_utf16().flat_map(u16::to_le_bytes).collect());
        }
        if self.codec == UTF_16BE {
            return Ok(text.encode_utf16().flat_map(u16::to_be_bytes).collect());
        }
        let (bytes, _, lossy) = self.codec.encode(&text);
        let is_foreign =
            |c: &char| *c > self.highest || (lossy && self.codec.encode(&c.to_string()).2);
        match text.chars().find(is_foreign) {
            None => Ok(bytes.into_owned()),
            Some(foreign) => Err(Code::InvalidArgument.because(format!(
                "that encoding has no {foreign:?}, so nothing was written; use utf-8"
            ))),
        }
    }
}

impl FromStr for Encoding {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        Ok(match name.to_lowercase().replace(['-', '_', ' '], "").as_str() {
            "utf8" => Self::plain(UTF_8),
            "utf8sig" | "utf8bom" => Self { marked: true, ..Self::plain(UTF_8) },
            "utf16" | "unicode" => Self { marked: true, ..Self::plain(UTF_16LE) },
            "utf16le" => Self::plain(UTF_16LE),
            "utf16be" => Self::plain(UTF_16BE),
            "ascii" | "usascii" => Self { highest: '\x7F', ..Self::plain(UTF_8) },
            "latin1" | "iso88591" => Self { highest: 'ÿ', ..Self::plain(WINDOWS_1252) },
            "cp932" | "shiftjis" => Self::plain(SHIFT_JIS),
            "cp936" => Self::plain(GBK),
            "cp949" => Self::plain(EUC_KR),
            "cp950" => Self::plain(BIG5),
            _ => encoding_rs::Encoding::for_label_no_replacement(name.replace('_', "-").as_bytes())
                .map(Self::plain)
                .ok_or_else(|| {
                    Code::InvalidArgument.because(format!(
                        "unknown encoding {:?}; use one such as utf-8, utf-8-sig, utf-16, cp1252, \
                         gbk or shift_jis",
                        preview(name, 40)
                    ))
                })?,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn encode(name: &str, text: &str) -> Result<Vec<u8>> {
        name.parse::<Encoding>()?.encode(text)
    }

    #[test]
    fn python_names_give_the_bytes_that_python_gives() {
        for (name, bytes) in [
            ("UTF8", &b"\xC3\xA9"[..]),
            ("utf-8-sig", b"\xEF\xBB\xBF\xC3\xA9"),
            ("utf_16", b"\xFF\xFE\xE9\0"),
            ("utf-16-be", b"\0\xE9"),
            ("latin-1", b"\xE9"),
            ("cp1252", b"\xE9"),
            ("cp936", b"\xA8\xA6"),
        ] {
            assert_eq!(encode(name, "é").unwrap(), bytes, "{name}");
        }
    }

    #[test]
    fn a_character_that_the_encoding_lacks_is_named() {
        for (name, text, foreign) in
            [("ascii", "aé", 'é'), ("latin-1", "é€", '€'), ("cp1252", "€文", '文')]
        {
            assert!(encode(name, text).unwrap_err().message.contains(foreign), "{name}");
        }
    }
}
