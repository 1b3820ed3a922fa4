//! Which app the shell picks for a file or a URL.

use std::path::{Path, PathBuf};

use windows::Win32::UI::Shell::{
    ASSOCF, ASSOCF_INIT_IGNOREUNKNOWN, ASSOCF_IS_PROTOCOL, ASSOCSTR_EXECUTABLE, AssocQueryStringW,
    PathCreateFromUrlW,
};
use windows_core::{HSTRING, PWSTR};

use super::{file_name, has_extension, shell};
use crate::wide;

/// The name of the executable that opens `target`. It needs a single-threaded apartment.
pub fn of(target: &str) -> Option<String> {
    match scheme(target) {
        Some(scheme) if scheme.eq_ignore_ascii_case("file") => of_file(&path_of_url(target)?),
        Some(scheme) => associated(scheme, ASSOCF_IS_PROTOCOL),
        None => of_file(Path::new(target)),
    }
}

/// The scheme of a URL. One letter is a drive.
pub fn scheme(target: &str) -> Option<&str> {
    let (scheme, _) = target.split_once(':')?;
    let is_allowed = |letter: char| letter.is_ascii_alphanumeric() || "+-.".contains(letter);
    (scheme.len() > 1 && scheme.chars().all(is_allowed)).then_some(scheme)
}

fn of_file(path: &Path) -> Option<String> {
    // This settles short names, trailing dots and links, any of which can hide the real name.
    let real = |path: &Path| path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let path = if has_extension(&real(path), "lnk") {
        real(&shell::shortcut_target(path)?)
    } else {
        real(path)
    };
    let is_any = |extensions: &[&str]| extensions.iter().any(|it| has_extension(&path, it));
    if path.is_dir() {
        Some("explorer.exe".into())
    } else if is_any(&["exe", "com", "scr"]) {
        file_name(&path)
    } else if is_any(&["bat", "cmd"]) {
        Some("cmd.exe".into())
    } else if is_any(&["url"]) {
        // It stands for whatever is written inside it.
        None
    } else {
        associated(&format!(".{}", path.extension()?.to_str()?), ASSOCF_INIT_IGNOREUNKNOWN)
    }
}

fn associated(kind: &str, flags: ASSOCF) -> Option<String> {
    let mut path = [0; 1024];
    let (kind, mut room) = (HSTRING::from(kind), path.len() as u32);
    let buffer = Some(PWSTR(path.as_mut_ptr()));
    // SAFETY: `room` is the length of the buffer.
    unsafe { AssocQueryStringW(flags, ASSOCSTR_EXECUTABLE, &kind, None, buffer, &mut room) }
        .ok()
        .ok()?;
    let path = PathBuf::from(wide::until_null(&path));
    file_name(&path).filter(|_| has_extension(&path, "exe"))
}

fn path_of_url(url: &str) -> Option<PathBuf> {
    let mut path = [0; 1024];
    let mut room = path.len() as u32;
    // SAFETY: `room` is the length of the buffer.
    unsafe { PathCreateFromUrlW(&HSTRING::from(url), PWSTR(path.as_mut_ptr()), &mut room, 0) }
        .ok()?;
    Some(wide::until_null(&path).into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_drive_is_no_scheme() {
        assert_eq!(scheme("ms-settings:display"), Some("ms-settings"));
        assert_eq!(scheme(r"C:\notes.txt"), None);
        assert_eq!(scheme(r"\\?\C:\notes.txt"), None);
    }

    #[test]
    fn a_program_is_its_own_opener_however_it_is_spelt() {
        assert_eq!(of(r"C:\my apps\tool.EXE").as_deref(), Some("tool.EXE"));
        assert_eq!(of("file:///C:/my%20apps/tool.exe").as_deref(), Some("tool.exe"));
        assert_eq!(of(r"C:\my apps\run.cmd").as_deref(), Some("cmd.exe"));
    }
}
