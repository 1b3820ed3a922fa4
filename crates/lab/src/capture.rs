//! Collects what a process prints.

use std::io::{PipeWriter, Read, Write};
use std::process::Stdio;
use std::sync::Arc;

use parking_lot::Mutex;

use crate::wait_until;

/// Written by us behind the process's output, to learn when the reader has caught up. Waiting
/// for the pipe to close would not do: grandchildren may keep it open for good.
const BOOKMARK: &str = "\0lab bookmark\0";

pub(crate) struct Capture {
    pipe: PipeWriter,
    bytes: Arc<Mutex<Vec<u8>>>,
    bookmarks: Mutex<usize>,
}

impl Capture {
    pub(crate) fn new() -> Self {
        let (mut reader, pipe) = std::io::pipe().expect("a pipe");
        let bytes = Arc::new(Mutex::new(Vec::new()));
        let collected = Arc::clone(&bytes);
        std::thread::spawn(move || {
            let mut buffer = [0; 16 * 1024];
            while let Ok(length @ 1..) = reader.read(&mut buffer) {
                collected.lock().extend(&buffer[..length]);
            }
        });
        Self { pipe, bytes, bookmarks: Mutex::new(0) }
    }

    pub(crate) fn stdio(&self) -> Stdio {
        self.pipe.try_clone().expect("a spare handle").into()
    }

    /// Everything printed up to now.
    pub(crate) fn text(&self) -> String {
        let mut bookmarks = self.bookmarks.lock();
        (&self.pipe).write_all(BOOKMARK.as_bytes()).expect("the reader is alive");
        *bookmarks += 1;
        let mut text = String::new();
        wait_until("the output is read", || {
            text = String::from_utf8_lossy(&self.bytes.lock()).into_owned();
            text.matches(BOOKMARK).count() == *bookmarks
        });
        text.replace(BOOKMARK, "")
    }
}
