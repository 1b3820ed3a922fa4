//! What the person has answered, kept so that they are asked once.

use std::fs::{self, File};
use std::io::{self, Write as _};
use std::path::PathBuf;

use crate::bus::Service;

const PERMISSIONS: Service = Service::new(
    "org.freedesktop.impl.portal.PermissionStore",
    "/org/freedesktop/impl/portal/PermissionStore",
    "org.freedesktop.impl.portal.PermissionStore",
);

/// Something that is remembered as a file.
#[derive(Clone, Copy)]
pub(super) enum Memory {
    /// What lets the portal skip its dialog. It serves once, and is then replaced.
    Token,
    /// That they refused input, until they log out.
    Refusal,
    /// That they did not let the stop chord be bound.
    NoChord,
}

impl Memory {
    fn path(self) -> PathBuf {
        let lasting =
            || dirs::state_dir().unwrap_or_else(desktop::wayland::runtime_folder).join("deskhand");
        match self {
            Self::Token => lasting().join("portal-token"),
            Self::Refusal => desktop::wayland::runtime_folder().join("deskhand-refused"),
            Self::NoChord => lasting().join("chord-refused"),
        }
    }

    pub fn recall(self) -> Option<String> {
        fs::read_to_string(self.path()).ok()
    }

    /// The file is its owner's alone from the moment that it exists.
    pub fn keep(self, content: &str) {
        let path = self.path();
        let write = || {
            let folder = path.parent().ok_or(io::ErrorKind::NotFound)?;
            fs::create_dir_all(folder)?;
            let mut file = tempfile::NamedTempFile::new_in(folder)?;
            file.write_all(content.as_bytes())?;
            file.persist(&path).map(drop).map_err(io::Error::from)
        };
        write()
            .unwrap_or_else(|error| tracing::warn!("could not write {}: {error}", path.display()));
    }

    pub fn forget(self) {
        fs::remove_file(self.path()).ok();
    }
}

/// Waits until no other server is starting a session, since two cannot use one token.
pub(super) fn lock() -> io::Result<File> {
    let file = File::create(desktop::wayland::runtime_folder().join("deskhand-portal.lock"))?;
    file.lock().map(|()| file)
}

/// The files that hold the person's consent, which no tool may read or change.
pub fn consent_files() -> [PathBuf; 2] {
    [Memory::Token, Memory::Refusal].map(Memory::path)
}

/// Has the next call that needs access ask for all of it afresh.
pub fn forget_refusals() {
    [Memory::Token, Memory::Refusal, Memory::NoChord].into_iter().for_each(Memory::forget);
    // The portal itself remembers the answer about screenshots, for all programs that give no name.
    PERMISSIONS.ask::<()>("DeletePermission", ("screenshot", "screenshot", ""));
}
