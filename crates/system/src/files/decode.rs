//! Decoding a file of any size in constant memory, without hiding invalid bytes.

use std::io::{self, Read};

use encoding_rs::{Decoder, DecoderResult};

use super::Encoding;

const CHUNK_BYTES: usize = 64 << 10;

/// A stretch of a file.
#[derive(Clone, Copy, Debug)]
pub(super) enum Piece<'a> {
    Text(&'a str),
    /// Bytes that are not valid in the encoding.
    Invalid,
}

/// Reads text a chunk at a time, without its byte order mark.
pub(super) struct TextReader<R> {
    source: R,
    encoding: Encoding,
    decoder: Decoder,
    bytes: Vec<u8>,
    text: String,
}

impl<R: Read> TextReader<R> {
    pub(super) fn new(source: R, encoding: Encoding) -> Self {
        let (bytes, text) = (vec![0; CHUNK_BYTES], String::with_capacity(CHUNK_BYTES));
        Self { source, encoding, decoder: encoding.decoder(), bytes, text }
    }

    /// Passes the next chunk's pieces to `visit`. Returns false at the end of the file.
    pub(super) fn read_chunk(&mut self, mut visit: impl FnMut(Piece)) -> io::Result<bool> {
        let length = self.source.read(&mut self.bytes)?;
        let (mut rest, is_last) = (&self.bytes[..length], length == 0);
        loop {
            self.text.clear();
            let (result, consumed) =
                self.decoder.decode_to_string_without_replacement(rest, &mut self.text, is_last);
            rest = &rest[consumed..];
            // The library has no decoder for ASCII, which is read as UTF-8.
            if self.encoding.is_ascii() {
                for (index, valid) in self.text.split(|c: char| !c.is_ascii()).enumerate() {
                    if index > 0 {
                        visit(Piece::Invalid);
                    }
                    visit(Piece::Text(valid));
                }
            } else {
                visit(Piece::Text(&self.text));
            }
            match result {
                DecoderResult::InputEmpty => return Ok(!is_last),
                DecoderResult::Malformed(..) => visit(Piece::Invalid),
                DecoderResult::OutputFull => {}
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    /// Gives `step` bytes at a time, so that characters are split between chunks.
    struct Trickle<'a> {
        bytes: &'a [u8],
        step: usize,
    }

    impl Read for Trickle<'_> {
        fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
            let length = self.step.min(buffer.len());
            self.bytes.read(&mut buffer[..length])
        }
    }

    /// The text, unless some bytes are invalid.
    fn decode(bytes: &[u8], encoding: &str, step: usize) -> Option<String> {
        let source = Trickle { bytes, step };
        let mut reader = TextReader::new(source, encoding.parse().unwrap());
        let (mut text, mut is_valid) = (String::new(), true);
        let mut visit = |piece: Piece| match piece {
            Piece::Text(more) => text += more,
            Piece::Invalid => is_valid = false,
        };
        while reader.read_chunk(&mut visit).unwrap() {}
        is_valid.then_some(text)
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn utf8_is_valid_exactly_when_the_standard_library_says_so(
            text in "a\\PC{0,20}", cut in 0..4_usize, step in 1..9_usize,
        ) {
            let bytes = &text.as_bytes()[..text.len().saturating_sub(cut)];
            let decoded = decode(bytes, "utf-8", step);
            prop_assert_eq!(decoded.as_deref(), str::from_utf8(bytes).ok());
        }

        #[test]
        fn a_byte_order_mark_is_no_part_of_the_text(text in "\\PC{0,20}", step in 1..9_usize) {
            for marked in ["utf-8-sig", "utf-16"] {
                let bytes = marked.parse::<Encoding>().unwrap().encode(&text).unwrap();
                prop_assert_eq!(decode(&bytes, marked, step), Some(text.clone()));
            }
        }
    }

    #[test]
    fn ascii_has_no_upper_half_and_a_stored_replacement_character_is_text() {
        assert_eq!(decode("café".as_bytes(), "ascii", 9), None);
        assert_eq!(decode("\u{FFFD}".as_bytes(), "utf-8", 9).unwrap(), "\u{FFFD}");
    }
}
