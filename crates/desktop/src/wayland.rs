//! The way to a Wayland session's compositor, which both the back end and the clipboard take.

use std::os::unix::net::UnixStream;
use std::path::PathBuf;
use std::{env, io};

/// Whether this process runs in a Wayland session.
pub fn is_session() -> bool {
    match env::var("XDG_SESSION_TYPE").as_deref() {
        Ok("wayland") => true,
        Ok("x11") => false,
        _ => variable("WAYLAND_DISPLAY").is_some(),
    }
}

/// The user's folder for sockets, which is emptied when they log out.
pub fn runtime_folder() -> PathBuf {
    let usual = || format!("/run/user/{}", rustix::process::getuid().as_raw()).into();
    variable("XDG_RUNTIME_DIR").unwrap_or_else(usual)
}

/// Where the compositor listens.
pub fn socket() -> PathBuf {
    runtime_folder().join(variable("WAYLAND_DISPLAY").unwrap_or_else(|| "wayland-0".into()))
}

/// A new connection to it.
pub fn connect() -> io::Result<UnixStream> {
    UnixStream::connect(socket())
}

fn variable(name: &str) -> Option<PathBuf> {
    env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from)
}
