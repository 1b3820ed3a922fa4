//! The pipes through which a Wayland clipboard's content travels.

use std::io::{self, ErrorKind, Read, Write};
use std::os::fd::OwnedFd;
use std::sync::Arc;
use std::time::Duration;
use std::{fs, thread};

use rustix::event::{PollFlags, Timespec, poll};

use crate::Offer;

/// How long the other end may go without giving or taking a byte.
const TIMEOUT: Duration = Duration::from_secs(4);

/// A pipe whose other end is in an app that may be hung.
struct Pipe(fs::File);

impl Pipe {
    fn new(end: OwnedFd) -> io::Result<Self> {
        rustix::io::ioctl_fionbio(&end, true)?;
        Ok(Self(end.into()))
    }

    fn wait(&self, until: PollFlags) -> io::Result<&fs::File> {
        let timeout = Timespec::try_from(TIMEOUT).ok();
        match poll(&mut [rustix::event::PollFd::new(&self.0, until)], timeout.as_ref())? {
            0 => Err(ErrorKind::TimedOut.into()),
            _ => Ok(&self.0),
        }
    }
}

impl Read for Pipe {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.wait(PollFlags::IN)?.read(buffer)
    }
}

impl Write for Pipe {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.wait(PollFlags::OUT)?.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// What comes out of `end`, up to one byte past `limit`.
pub fn drain(end: OwnedFd, limit: usize) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    Pipe::new(end)?.take(limit as u64 + 1).read_to_end(&mut bytes).map(|_| bytes)
}

/// Writes the offer in `format`, if there is one, into `end` on a thread of its own, and then calls
/// `done` with whether all of it went.
pub fn fill(
    end: OwnedFd,
    offers: Arc<[Offer]>,
    format: String,
    done: impl FnOnce(bool) + Send + 'static,
) {
    thread::spawn(move || {
        let offer = offers.iter().find(|offer| offer.format == format);
        let write = |offer: &Offer| Pipe::new(end)?.write_all(&offer.bytes);
        done(offer.map(write).is_some_and(|written| written.is_ok()));
    });
}
