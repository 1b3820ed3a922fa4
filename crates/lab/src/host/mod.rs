//! What a desktop is made of, which depends on the machine that runs the tests.

#[cfg(target_os = "macos")]
mod mac;
#[cfg(windows)]
mod native;
#[cfg(target_os = "linux")]
mod private;

#[cfg(target_os = "macos")]
pub(crate) use mac::{Session, kill};
#[cfg(windows)]
pub(crate) use native::{Session, kill};
#[cfg(target_os = "linux")]
pub use private::{Compositor, Person, WINE_SETTINGS, Wayland, create_wine_template};
#[cfg(target_os = "linux")]
pub(crate) use private::{Session, kill, signal};

/// Makes Python print at once, and in UTF-8 whatever the code page.
const PYTHON_FLAGS: [&str; 4] = ["-B", "-u", "-X", "utf8"];
