//! The audit log: one line of JSON for each call, written when the call ends.

use std::fs::{File, OpenOptions};
use std::io::{self, Write};
use std::path::PathBuf;
use std::time::Instant;

use desktop::{Code, Result};
use jiff::Timestamp;
use parking_lot::Mutex;
use serde_json::{Value, json};

use super::{Origin, redaction};
use crate::config::Secret;

/// Rises when a field changes its meaning or goes away.
const VERSION: u32 = 1;

/// How much is kept for a log that cannot be written. Nothing changes meanwhile, so what is lost
/// beyond this is the record of observing and of refusals.
const MOST_UNWRITTEN: usize = 4 << 20;

/// One call. An error's message is no part of it, since that may quote anything.
pub struct Line<'a> {
    pub origin: Origin,
    pub tool: &'a str,
    pub arguments: Value,
    pub app: Option<String>,
    pub failure: Option<Code>,
    pub start: Instant,
}

pub struct AuditLog {
    path: PathBuf,
    credentials: Vec<Secret>,
    unwritten: Mutex<Vec<u8>>,
}

impl AuditLog {
    pub fn new(path: PathBuf, credentials: Vec<Secret>) -> Self {
        Self { path, credentials, unwritten: Mutex::default() }
    }

    /// Fails unless every earlier line is written and the file still takes more.
    pub fn check_writable(&self) -> Result<()> {
        self.flush(&mut self.unwritten.lock()).map_err(|error| {
            Code::PolicyDenied.because(format!(
                "the audit log {} cannot be written ({error}), so nothing may be changed until \
                 the person running this server mends it",
                self.path.display()
            ))
        })
    }

    pub fn record(&self, call: Line) {
        let took = call.start.elapsed();
        let scrubbed = |value| redaction::scrub(value, &self.credentials);
        let line = json!({
            "version": VERSION,
            "time": format!("{:.3}", Timestamp::now() - took),
            "pid": std::process::id(),
            "tool": scrubbed(call.tool.into()),
            "in_batch": call.origin == Origin::Batch,
            "arguments": scrubbed(call.arguments),
            "app": call.app,
            "outcome": outcome(call.failure),
            "duration_ms": took.as_millis(),
        });
        let mut unwritten = self.unwritten.lock();
        if unwritten.len() < MOST_UNWRITTEN {
            unwritten.extend(format!("{line}\n").bytes());
        }
        if let Err(error) = self.flush(&mut unwritten) {
            tracing::error!("cannot write the audit log {}: {error}", self.path.display());
        }
    }

    /// Writes at least once, because even an empty write shows some failures.
    fn flush(&self, unwritten: &mut Vec<u8>) -> io::Result<()> {
        let mut file = self.open()?;
        loop {
            let written = file.write(unwritten)?;
            unwritten.drain(..written);
            match written {
                _ if unwritten.is_empty() => return Ok(()),
                0 => return Err(io::ErrorKind::WriteZero.into()),
                _ => {}
            }
        }
    }

    /// Opened anew each time, so that the log can be rotated and its loss is noticed.
    fn open(&self) -> io::Result<File> {
        let mut options = OpenOptions::new();
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        options.create(true).append(true).open(&self.path)
    }
}

pub fn outcome(failure: Option<Code>) -> &'static str {
    failure.map_or("ok", Code::as_str)
}
