//! Text encodings, by their web or Python names.

use std::fmt;
use std::fs::File;
use std::io::{self, Read, Seek};
use std::str::FromStr;

use desktop::{Code, Error, Result};
use encoding_rs::{BIG5, Decoder, EUC_KR, GBK, SHIFT_JIS, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

use crate::text::preview;

/// How text is stored in a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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

    /// The encoding that the file's byte order mark gives. It leaves the file at its start.
    pub(super) fn from_bom(mut file: &File) -> io::Result<Option<Self>> {
        let mut start = Vec::new();
        file.take(3).read_to_end(&mut start)?;
        file.rewind()?;
        let found = encoding_rs::Encoding::for_bom(&start);
        Ok(found.map(|(codec, _)| Self { marked: true, ..Self::plain(codec) }))
    }

    /// Says that some bytes are invalid, and what to do. It follows the name of their place.
    pub(super) fn explain_invalid(self) -> String {
        format!(
            "is not valid {self}; unless the file has a byte order mark, pass its own `encoding`, \
             such as cp1252, shift_jis or utf-16-le"
        )
    }

    pub(super) fn without_bom(self) -> Self {
        Self { marked: false, ..self }
    }

    /// Whether this name covers `other`. `utf-16` stands for both byte orders.
    pub(super) fn includes(self, other: Self) -> bool {
        let is_utf16 = |it: Self| it.marked && it.codec != UTF_8;
        self == other || (is_utf16(self) && is_utf16(other))
    }

    pub(super) fn is_ascii(self) -> bool {
        self.highest.is_ascii()
    }

    /// A decoder that drops a byte order mark.
    pub(super) fn decoder(self) -> Decoder {
        self.codec.new_decoder_with_bom_removal()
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
            Some(foreign) => Err(Code::InvalidArgument
                .because(format!("{self} has no {foreign:?}, so nothing was written; use utf-8"))),
        }
    }
}

impl Default for Encoding {
    fn default() -> Self {
        Self::plain(UTF_8)
    }
}

impl fmt::Display for Encoding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self { highest: '\x7F', .. } => f.write_str("ascii"),
            Self { highest: 'ÿ', .. } => f.write_str("latin-1"),
            Self { marked: true, codec, .. } if *codec == UTF_8 => f.write_str("utf-8-sig"),
            Self { marked: true, .. } => f.write_str("utf-16"),
            Self { codec, .. } => f.write_str(&codec.name().to_lowercase()),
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
