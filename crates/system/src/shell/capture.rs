//! Collects the start and the end of a stream, in bounded memory.

use std::collections::VecDeque;
use std::io::{self, PipeReader, PipeWriter, Read, Write};
use std::sync::mpsc::{self, Receiver};
use std::thread;

use crate::text::{REPLY_BYTES, grouped};

/// What we write behind the shell's output, to know when all of it is read. The pipe's closing
/// cannot tell us, as an app that the script started may hold it open for good.
const END_MARK: &[u8] = b"\0\xFFend of the shell's output\xFF\0";

pub(super) struct Capture {
    writer: PipeWriter,
    #[cfg(unix)]
    reader: PipeReader,
    excerpt: Receiver<Excerpt>,
}

impl Capture {
    pub(super) fn start() -> io::Result<Self> {
        let (reader, writer) = io::pipe()?;
        let (mut source, (sender, excerpt)) = (reader.try_clone()?, mpsc::channel());
        thread::Builder::new().spawn(move || {
            let _ = sender.send(read_to_mark(&mut source));
            // An app that outlives the call would block on a full pipe, and die of a closed one.
            io::copy(&mut source, &mut io::sink())
        })?;
        Ok(Self {
            writer,
            #[cfg(unix)]
            reader,
            excerpt,
        })
    }

    pub(super) fn writer(&self) -> io::Result<PipeWriter> {
        self.writer.try_clone()
    }

    /// What has been written up to now.
    pub(super) fn finish(mut self) -> Excerpt {
        // This fails only if the reader has stopped, and then it has sent what it had.
        let _ = self.writer.write_all(END_MARK);
        drop(self.writer);
        let excerpt = self.excerpt.recv().unwrap_or_default();
        #[cfg(unix)]
        super::os::drain_while_open(self.reader);
        excerpt
    }
}

fn read_to_mark(reader: &mut PipeReader) -> Excerpt {
    let (mut excerpt, mut unsearched) = (Excerpt::default(), Vec::new());
    let mut buffer = [0; 16 * 1024];
    loop {
        match reader.read(&mut buffer) {
            Ok(length @ 1..) => unsearched.extend_from_slice(&buffer[..length]),
            Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
            Ok(0) | Err(_) => break,
        }
        if let Some(mark) = unsearched.windows(END_MARK.len()).position(|part| part == END_MARK) {
            unsearched.truncate(mark);
            break;
        }
        // The mark may be split between two reads.
        let clear = unsearched.len().saturating_sub(END_MARK.len());
        excerpt.push(unsearched.drain(..clear).as_slice());
    }
    excerpt.push(&unsearched);
    excerpt
}

/// The first and the last bytes of a stream.
#[derive(Default)]
pub(super) struct Excerpt {
    head: Vec<u8>,
    tail: VecDeque<u8>,
    total: u64,
}

impl Excerpt {
    fn push(&mut self, bytes: &[u8]) {
        self.total += bytes.len() as u64;
        self.head.extend(&bytes[..bytes.len().min(REPLY_BYTES - self.head.len())]);
        self.tail.extend(bytes);
        self.tail.drain(..self.tail.len().saturating_sub(REPLY_BYTES));
    }

    /// The room it could use in a reply.
    pub(super) fn len(&self) -> usize {
        String::from_utf8_lossy(&self.head).len()
    }

    /// The stream as text, without its middle if it is longer than `room`.
    pub(super) fn text(mut self, room: usize) -> String {
        let head = String::from_utf8_lossy(&self.head);
        if self.total == self.head.len() as u64 && head.len() <= room {
            return head.into_owned();
        }
        let tail = String::from_utf8_lossy(self.tail.make_contiguous());
        format!(
            "{}\n... [truncated: the middle of {} bytes is left out; filter the output, or send \
             it to a file and read that with FileSystem] ...\n{}",
            &head[..head.floor_char_boundary(room / 2)],
            grouped(self.total),
            &tail[tail.ceil_char_boundary(tail.len().saturating_sub(room / 2))..],
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn captured(bytes: &[u8]) -> String {
        let capture = Capture::start().unwrap();
        let mut still_open = capture.writer().unwrap();
        still_open.write_all(bytes).unwrap();
        capture.finish().text(REPLY_BYTES)
    }

    #[test]
    fn output_that_fits_is_whole_though_the_pipe_stays_open() {
        for length in [0, 1, 16 * 1024 - 5, REPLY_BYTES] {
            assert_eq!(captured(&vec![b'x'; length]), "x".repeat(length));
        }
    }

    #[test]
    fn long_output_keeps_both_ends_and_whole_characters() {
        let text = captured(format!("first{}last", "🦊".repeat(50_000)).as_bytes());
        assert!(text.starts_with("first🦊") && text.ends_with("🦊last"));
        assert!(text.contains("200,009 bytes") && !text.contains('\u{FFFD}'));
    }

    #[test]
    fn binary_output_does_not_swell_past_the_limit() {
        assert!(captured(&[0xFE; REPLY_BYTES]).len() < REPLY_BYTES + 200);
    }
}
