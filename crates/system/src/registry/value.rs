//! Values as text. What a value prints as is also how it is set.

use std::fmt;

use desktop::{Code, Result};

use crate::text::preview;

/// The types that can be set, numbered as the registry numbers them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// Text.
    String = 1,
    /// Text with `%VARIABLES%` that its reader expands.
    ExpandString = 2,
    /// Bytes.
    Binary = 3,
    /// A 32-bit number.
    DWord = 4,
    /// A list of texts.
    MultiString = 7,
    /// A 64-bit number.
    QWord = 11,
}

impl Kind {
    const ALL: [Self; 6] = [
        Self::String,
        Self::ExpandString,
        Self::Binary,
        Self::DWord,
        Self::MultiString,
        Self::QWord,
    ];

    fn syntax(self) -> &'static str {
        match self {
            Self::String | Self::ExpandString => "text without a NUL character",
            Self::Binary => {
                "pairs of hex digits such as \"01 ff\", or a JSON array such as [1,255]"
            }
            Self::DWord => "a whole number of 32 bits, such as 42 or 0x2a",
            Self::QWord => "a whole number of 64 bits, such as 42 or 0x2a",
            Self::MultiString => "a JSON array of strings, or one to a line, none of them empty",
        }
    }
}

/// A value as the registry stores it. The bytes need not suit the type.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Value {
    /// The number of its type.
    pub type_id: u32,
    /// Its data.
    pub bytes: Vec<u8>,
}

impl Value {
    /// The value of this kind that `text` spells.
    pub fn parse(kind: Kind, text: &str) -> Result<Self> {
        let bytes = match kind {
            Kind::String | Kind::ExpandString => terminated(text),
            Kind::Binary => binary(text.trim()),
            Kind::DWord => number(text.trim(), size_of::<u32>()),
            Kind::QWord => number(text.trim(), size_of::<u64>()),
            Kind::MultiString => strings(text),
        };
        bytes.map(|bytes| Self { type_id: kind as u32, bytes }).ok_or_else(|| {
            let (text, syntax) = (preview(text, 60), kind.syntax());
            Code::InvalidArgument.because(format!("{text:?} is no {kind:?}; give {syntax}"))
        })
    }

    /// The name of its type, or its number if it is an unusual one.
    pub fn type_name(&self) -> String {
        self.kind().map_or_else(|| self.type_id.to_string(), |kind| format!("{kind:?}"))
    }

    fn kind(&self) -> Option<Kind> {
        Kind::ALL.into_iter().find(|&kind| kind as u32 == self.type_id)
    }

    fn text(&self) -> String {
        encoding_rs::UTF_16LE.decode_without_bom_handling(&self.bytes).0.into_owned()
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let bytes = self.bytes.as_slice();
        match self.kind() {
            Some(Kind::String | Kind::ExpandString) => {
                f.write_str(self.text().split('\0').next().unwrap_or_default())
            }
            Some(Kind::MultiString) => {
                let text = self.text();
                let strings = text.trim_end_matches('\0').split_terminator('\0');
                serde_json::Value::from_iter(strings).fmt(f)
            }
            Some(Kind::DWord) if let Ok(bytes) = bytes.try_into() => {
                u32::from_le_bytes(bytes).fmt(f)
            }
            Some(Kind::QWord) if let Ok(bytes) = bytes.try_into() => {
                u64::from_le_bytes(bytes).fmt(f)
            }
            _ => {
                let pairs: Vec<_> = bytes.iter().map(|byte| format!("{byte:02x}")).collect();
                f.write_str(&pairs.join(" "))
            }
        }
    }
}

fn terminated(text: &str) -> Option<Vec<u8>> {
    let units = text.encode_utf16().chain([0]);
    (!text.contains('\0')).then(|| units.flat_map(u16::to_le_bytes).collect())
}

fn strings(text: &str) -> Option<Vec<u8>> {
    let strings: Vec<String> = match serde_json::from_str(text) {
        Ok(strings) => strings,
        // A broken array must not be stored as if it were a line of text.
        Err(_) if text.trim_start().starts_with('[') => return None,
        Err(_) => text.lines().map(String::from).collect(),
    };
    // An empty string would end the list early.
    if strings.iter().any(String::is_empty) {
        return None;
    }
    let with_end = strings.iter().map(String::as_str).chain([""]);
    Some(with_end.map(terminated).collect::<Option<Vec<_>>>()?.concat())
}

/// A negative number is stored in two's complement, as PowerShell stores it.
fn number(text: &str, size: usize) -> Option<Vec<u8>> {
    let number = match without_0x(text) {
        Some(digits) => u64::from_str_radix(digits, 16).ok()?.into(),
        None => text.parse::<i128>().ok()?,
    };
    let bits = 8 * size;
    (-(1 << (bits - 1))..1 << bits).contains(&number).then(|| number.to_le_bytes()[..size].to_vec())
}

fn binary(text: &str) -> Option<Vec<u8>> {
    if text.starts_with('[') {
        return serde_json::from_str(text).ok();
    }
    let mut bytes = Vec::new();
    let groups = text.strip_prefix("hex:").unwrap_or(text);
    for group in groups.split(|c: char| c.is_whitespace() || matches!(c, ',' | '-' | ':')) {
        let (pairs, []) = without_0x(group).unwrap_or(group).as_bytes().as_chunks() else {
            return None;
        };
        for &[high, low] in pairs {
            let [high, low] = [high, low].map(|digit| char::from(digit).to_digit(16));
            bytes.push((high? << 4 | low?) as u8);
        }
    }
    Some(bytes)
}

fn without_0x(text: &str) -> Option<&str> {
    text.strip_prefix("0x").or_else(|| text.strip_prefix("0X"))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::sample::select;

    use super::*;
    use crate::registry::seeded;

    fn bytes(kind: Kind, text: &str) -> Vec<u8> {
        Value::parse(kind, text).unwrap().bytes
    }

    #[test]
    fn bytes_are_read_as_regedit_powershell_and_json_write_them() {
        for text in ["01 ff", "01FF", "hex:01,ff", "0x01, 0xFF", "01-FF", "[1, 255]"] {
            assert_eq!(bytes(Kind::Binary, text), [1, 255], "{text}");
        }
    }

    #[test]
    fn a_list_is_an_array_or_lines() {
        for text in [r#"["a","b"]"#, "a\nb", "a\r\nb\r\n"] {
            assert_eq!(bytes(Kind::MultiString, text), b"a\0\0\0b\0\0\0\0\0", "{text}");
        }
    }

    #[test]
    fn text_that_would_be_stored_as_something_else_is_refused() {
        for (kind, text) in [
            (Kind::DWord, "4294967296"),
            (Kind::DWord, "-2147483649"),
            (Kind::DWord, "1.5"),
            (Kind::DWord, ""),
            (Kind::QWord, "18446744073709551616"),
            (Kind::Binary, "1,2,3"),
            (Kind::Binary, "[256]"),
            (Kind::Binary, "zz"),
            (Kind::String, "a\0b"),
            (Kind::MultiString, "a\n\nb"),
            (Kind::MultiString, "['a','b']"),
        ] {
            assert_eq!(Value::parse(kind, text).unwrap_err().code, Code::InvalidArgument, "{text}");
        }
    }

    #[test]
    fn data_that_does_not_suit_its_type_prints_as_bytes() {
        let short = Value { type_id: Kind::DWord as u32, bytes: vec![1, 2] };
        assert_eq!((short.to_string(), short.type_name()), ("01 02".into(), "DWord".into()));
    }

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn numbers_are_stored_exactly(dword: u32, qword: u64) {
            for text in [format!("{dword}"), format!("{dword:#x}"), dword.cast_signed().to_string()] {
                prop_assert_eq!(bytes(Kind::DWord, &text), dword.to_le_bytes());
            }
            for text in [format!("{qword}"), format!("{qword:#X}"), qword.cast_signed().to_string()] {
                prop_assert_eq!(bytes(Kind::QWord, &text), qword.to_le_bytes());
            }
        }

        #[test]
        fn bytes_survive_printing(data: Vec<u8>) {
            let printed = Value { type_id: Kind::Binary as u32, bytes: data.clone() }.to_string();
            prop_assert_eq!(bytes(Kind::Binary, &printed), data);
        }

        #[test]
        fn lists_survive_storing(strings in prop::collection::vec(r"[^\x00]{1,8}", 0..5)) {
            let json = serde_json::to_string(&strings).unwrap();
            prop_assert_eq!(Value::parse(Kind::MultiString, &json).unwrap().to_string(), json);
        }

        #[test]
        fn whatever_parses_prints_as_the_same_value(
            kind in select(Kind::ALL.to_vec()),
            text in r"[0-9a-fx ,\n-]{0,12}|.{0,12}",
        ) {
            if let Ok(value) = Value::parse(kind, &text) {
                prop_assert_eq!(Value::parse(kind, &value.to_string()), Ok(value));
            }
        }
    }
}
