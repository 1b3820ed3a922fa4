//! Files and folders. Paths come from [`resolve`], and every change first passes a [`Guard`].

mod decode;
mod delete;
mod encoding;
mod guard;
mod info;
mod list;
mod path;
mod read;
mod transfer;
#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;
mod write;

use std::io;
use std::path::Path;

use desktop::Error;

pub use self::delete::{Disposal, delete};
pub use self::encoding::Encoding;
pub use self::guard::Guard;
pub use self::info::info;
pub use self::list::{Listing, Query, list};
pub use self::path::{Kind, resolve};
pub use self::read::{Lines, Range, read};
pub use self::transfer::{Transferred, copy, rename};
#[cfg(unix)]
use self::unix as os;
#[cfg(windows)]
use self::windows as os;
pub use self::write::{Replaced, Written, append, write};

/// Whether names that differ only in letter case usually mean the same file here.
const IGNORES_CASE: bool = cfg!(any(windows, target_os = "macos"));

/// Describes a failure to `verb` the file at `path`.
fn failed<'a>(verb: &'a str, path: &'a Path) -> impl Fn(io::Error) -> Error + Copy + 'a {
    move |error| Error::io(format_args!("{verb} {}", path.display()), &error)
}
