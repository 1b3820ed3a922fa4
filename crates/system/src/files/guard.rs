//! The files that a model may not change, or may not read.

use std::path::{Component, Path, PathBuf};

use desktop::{Code, Result};

use super::path::{desktop, follow, holds, tidy};

/// Keeps the server's settings and audit log as they are, whether or not they exist yet.
///
/// Files are compared by identity, so links, hard links, short names and letter case lead nowhere.
#[derive(Debug)]
pub struct Guard(Vec<PathBuf>);

impl Guard {
    /// Protects these files.
    pub fn new(files: impl IntoIterator<Item = impl AsRef<Path>>) -> Self {
        Self(files.into_iter().map(|file| tidy(file.as_ref())).collect())
    }

    /// Fails if creating or replacing what is at `path` would change a protected file.
    pub(super) fn check(&self, path: &Path) -> Result<()> {
        // `a.toml::$DATA` is another name for `a.toml`, even before that exists.
        let names_stream = |part| match part {
            Component::Normal(name) => name.as_encoded_bytes().contains(&b':'),
            _ => false,
        };
        if cfg!(windows) && path.components().any(names_stream) {
            return Err(Code::PolicyDenied.because(format!(
                "{} names an alternate data stream; leave the colon out of the name",
                path.display()
            )));
        }
        let folder = path.parent().unwrap_or(path);
        match self.0.iter().find(|file| holds(path, file) || holds(&follow(file), folder)) {
            None => Ok(()),
            Some(file) => Err(Code::PolicyDenied.because(format!(
                "changing {} would change {}, which holds deskhand's own settings or audit log; \
                 ask the user to do it",
                path.display(),
                file.display()
            ))),
        }
    }

    /// Fails if reading or copying what is at `path` would give a protected file's content away.
    pub fn check_disclosure(&self, path: &Path) -> Result<()> {
        match self.0.iter().find(|file| holds(&follow(path), &follow(file))) {
            None => Ok(()),
            Some(file) => Err(Code::PolicyDenied.because(format!(
                "{} holds a key to this deskhand server, and is neither read nor copied",
                file.display()
            ))),
        }
    }

    /// As [`check`](Self::check), for taking `path` away with all that it holds.
    pub(super) fn check_removal(&self, path: &Path) -> Result<()> {
        self.check(path)?;
        let mut vital = [dirs::home_dir(), desktop()].into_iter().flatten();
        if path.parent().is_none() || vital.any(|folder| holds(path, &folder)) {
            return Err(Code::PolicyDenied.because(format!(
                "{} is a drive, or is or holds the home folder or the Desktop; name something in it",
                path.display()
            )));
        }
        Ok(())
    }
}
