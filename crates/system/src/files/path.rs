//! What a path means, and whether two paths mean the same.

use std::ffi::OsStr;
use std::fmt;
use std::fs::{self, Metadata};
use std::io::ErrorKind;
use std::path::{self, Component, Path, PathBuf, Prefix};

use desktop::{Code, Error, Result, did_you_mean};

use super::{IGNORES_CASE, failed, os};

/// As many links in a row as Linux follows.
pub(super) const MOST_LINKS: usize = 40;

/// The longest path that any of the systems allows.
const LONGEST_PATH: usize = 32_767;

/// What a name in a folder stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// An ordinary file.
    File,
    /// A folder.
    Directory,
    /// A symbolic link or a junction.
    Link,
    /// A device, a pipe or a socket.
    Special,
}

impl Kind {
    fn of(is_link: bool, is_directory: bool, is_file: bool) -> Self {
        match (is_link, is_directory, is_file) {
            (true, ..) => Self::Link,
            (_, true, _) => Self::Directory,
            (.., true) => Self::File,
            _ => Self::Special,
        }
    }
}

impl From<fs::FileType> for Kind {
    fn from(file_type: fs::FileType) -> Self {
        Self::of(file_type.is_symlink(), file_type.is_dir(), file_type.is_file())
    }
}

impl From<walkdir::FileType> for Kind {
    fn from(file_type: walkdir::FileType) -> Self {
        Self::of(file_type.is_symlink(), file_type.is_dir(), file_type.is_file())
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::File => "file",
            Self::Directory => "directory",
            Self::Link => "link",
            Self::Special => "special file",
        })
    }
}

/// The absolute path that `text` means. `~` is the home folder, and a relative path starts at the
/// Desktop. A link at the end is not followed, even with a separator after it.
pub fn resolve(text: &str) -> Result<PathBuf> {
    let invalid = |why: &str| Err(Code::InvalidArgument.because(why));
    if text.trim().is_empty() {
        return invalid("the path is empty; for the Desktop, pass \".\"");
    }
    if text.contains('\0') || text.chars().count() > LONGEST_PATH {
        return invalid("a path has at most 32,767 characters, and no NUL among them");
    }
    let given = Path::new(text);
    let homeless = || Code::NotFound.because("there is no home folder; give an absolute path");
    let path = match given.strip_prefix("~") {
        Ok(rest) => dirs::home_dir().ok_or_else(homeless)?.join(rest),
        Err(_) if given.is_absolute() => given.to_owned(),
        Err(_) => desktop().ok_or_else(homeless)?.join(given),
    };
    let path = tidy(&path);
    match path.components().next() {
        Some(Component::Prefix(prefix)) if matches!(prefix.kind(), Prefix::DeviceNS(_)) => {
            invalid("the path names a device, not a file")
        }
        _ => Ok(path),
    }
}

/// The Desktop, or the home folder of an account that has none.
pub(super) fn desktop() -> Option<PathBuf> {
    let home = dirs::home_dir();
    let usual = home.as_ref().map(|home| home.join("Desktop"));
    dirs::desktop_dir().into_iter().chain(usual).find(|folder| folder.is_dir()).or(home)
}

/// `path` made absolute, with `.` and `..` worked out as the system would.
pub(super) fn tidy(path: &Path) -> PathBuf {
    let mut tidy = PathBuf::new();
    for component in path::absolute(path).as_deref().unwrap_or(path).components() {
        if component == Component::ParentDir {
            if tidy.is_symlink() {
                tidy = fs::canonicalize(&tidy).unwrap_or(tidy);
            }
            tidy.pop();
        } else {
            tidy.push(component);
        }
    }
    tidy
}

/// Where the link at `path` points, if it is one. The target need not exist.
pub(super) fn link_target(path: &Path) -> Option<PathBuf> {
    Some(tidy(&path.parent()?.join(fs::read_link(path).ok()?)))
}

/// `path`, or the end of the chain of links that starts there.
pub(super) fn follow(path: &Path) -> PathBuf {
    let chain = std::iter::successors(Some(path.to_owned()), |link| link_target(link));
    chain.take(MOST_LINKS).last().unwrap_or_default()
}

/// Whether two paths name one file, link or folder, or would once it is created.
pub(super) fn same_entry(a: &Path, b: &Path) -> bool {
    let (mut a, mut b) = (a.to_owned(), b.to_owned());
    // Bounded, because links can form a loop.
    for _ in 0..LONGEST_PATH {
        if let (Some(a), Some(b)) = (os::identity(&a), os::identity(&b)) {
            return a == b;
        }
        let (Some(folder_a), Some(folder_b)) = (a.parent(), b.parent()) else { return a == b };
        if !a.file_name().zip(b.file_name()).is_some_and(|(a, b)| same_name(a, b)) {
            return false;
        }
        (a, b) = (follow(folder_a), follow(folder_b));
    }
    false
}

pub(super) fn same_name(a: &OsStr, b: &OsStr) -> bool {
    let folded = |name: &OsStr| name.to_string_lossy().to_uppercase();
    a == b || (IGNORES_CASE && folded(a) == folded(b))
}

/// Every folder and link that the system passes on its way to `path`, and `path` itself.
pub(super) fn route(path: &Path) -> Vec<PathBuf> {
    let (mut route, mut pending) = (Vec::new(), vec![path.to_owned()]);
    for _ in 0..MOST_LINKS {
        let Some(next) = pending.pop() else { break };
        for step in next.ancestors() {
            if !route.iter().any(|known| known == step) {
                pending.extend(link_target(step));
                route.push(step.to_owned());
            }
        }
    }
    route
}

/// Whether `inner` is `outer`, or is reached through it.
pub(super) fn holds(outer: &Path, inner: &Path) -> bool {
    route(inner).iter().any(|step| same_entry(outer, step))
}

/// What is at `path`, which must exist. A link is not followed.
pub(super) fn inspect(path: &Path) -> Result<Metadata> {
    fs::symlink_metadata(path).map_err(|error| match error.kind() {
        ErrorKind::NotFound => missing(path),
        _ => failed("open", path)(error),
    })
}

/// What `path` leads to, which must be of this kind.
pub(super) fn expect(path: &Path, expected: Kind) -> Result<Metadata> {
    inspect(path)?;
    let metadata = fs::metadata(path).map_err(failed("open", path))?;
    match Kind::from(metadata.file_type()) {
        kind if kind == expected => Ok(metadata),
        kind => Err(Code::InvalidArgument
            .because(format!("{} is a {kind}, not a {expected}", path.display()))),
    }
}

pub(super) fn create_parent(path: &Path) -> Result<&Path> {
    crate::container::check_new_file(path)?;
    let parent = path.parent().unwrap_or(path);
    fs::create_dir_all(parent).map_err(failed("create the folder", parent))?;
    Ok(parent)
}

fn missing(path: &Path) -> Error {
    const MOST_COMPARED: usize = 5000;
    let neighbours = path.parent().and_then(|folder| fs::read_dir(folder).ok());
    let entries = neighbours.into_iter().flatten().flatten().take(MOST_COMPARED);
    let names: Vec<_> = entries.filter_map(|entry| entry.file_name().into_string().ok()).collect();
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let hint = did_you_mean(&name, names.iter().map(String::as_str));
    Code::NotFound.because(format!("{} does not exist{hint}", path.display()))
}
