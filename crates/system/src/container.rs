//! Noticing the container of a Store app, such as a client that was installed from there.
//!
//! Its child processes write to a private copy of `HKCU` and of new files in `AppData`, and read
//! their own changes back, while no other app ever sees them.

use std::path::Path;

use desktop::{Code, Error, Result};

const WAY_OUT: &str = "deskhand runs in a Store app's container, which keeps such changes to itself; \
    run `deskhand install` in a terminal, and connect the client to that server";

/// Fails if what is created at `path` would go to the private copy.
pub(crate) fn check_new_file(path: &Path) -> Result<()> {
    let in_app_data =
        path.components().any(|part| part.as_os_str().eq_ignore_ascii_case("AppData"));
    match path.ancestors().skip(1).find(|folder| folder.is_dir()) {
        Some(folder) if cfg!(windows) && in_app_data && is_redirected(folder) => {
            Err(refusal(&path.display()))
        }
        _ => Ok(()),
    }
}

/// Fails inside such a container. `subject` is what was to be changed.
pub fn check(subject: &dyn std::fmt::Display) -> Result<()> {
    match dirs::data_local_dir() {
        Some(folder) if cfg!(windows) && is_redirected(&folder) => Err(refusal(subject)),
        _ => Ok(()),
    }
}

fn refusal(subject: &dyn std::fmt::Display) -> Error {
    Code::Unsupported.because(format!("{subject} cannot be changed: {WAY_OUT}"))
}

/// Makes a file in `folder` to see where it lands, since a child may have no package identity.
fn is_redirected(folder: &Path) -> bool {
    let probe = tempfile::Builder::new().prefix(".deskhand-").tempfile_in(folder);
    probe.is_ok_and(|probe| {
        probe.path().canonicalize().is_ok_and(|real| is_private_copy(probe.path(), &real))
    })
}

fn is_private_copy(asked: &Path, real: &Path) -> bool {
    let is_in_cache = |path: &Path| {
        let path = path.to_string_lossy().to_lowercase().replace('/', "\\");
        path.split_once(r"\appdata\local\packages\")
            .is_some_and(|(_, rest)| rest.split('\\').nth(1) == Some("localcache"))
    };
    is_in_cache(real) && !is_in_cache(asked)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_file_that_lands_in_a_packages_cache_unasked_is_private() {
        let asked = Path::new(r"C:\Users\a\AppData\Roaming\x");
        let private =
            Path::new(r"\\?\C:\Users\a\AppData\Local\Packages\Client_1\LocalCache\Roaming\x");
        assert!(is_private_copy(asked, private));
        assert!(!is_private_copy(private, private));
        assert!(!is_private_copy(asked, Path::new(r"\\?\UNC\server\profiles\a\Roaming\x")));
    }
}
