//! The ways people write the path of a key.

use std::fmt;
use std::str::FromStr;

use desktop::{Code, Error, Result};

use crate::text::preview;

const LONGEST_NAME: usize = 255;

/// What PowerShell and the address bar of the Registry Editor put in front.
const PREFIXES: [&str; 3] = [r"Microsoft.PowerShell.Core\", "Registry::", r"Computer\"];

const HIVES: [(Hive, &str, &str); 5] = [
    (Hive::CurrentUser, "HKCU", "HKEY_CURRENT_USER"),
    (Hive::LocalMachine, "HKLM", "HKEY_LOCAL_MACHINE"),
    (Hive::ClassesRoot, "HKCR", "HKEY_CLASSES_ROOT"),
    (Hive::Users, "HKU", "HKEY_USERS"),
    (Hive::CurrentConfig, "HKCC", "HKEY_CURRENT_CONFIG"),
];

/// A root of the registry.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hive {
    /// `HKCU`.
    CurrentUser,
    /// `HKLM`.
    LocalMachine,
    /// `HKCR`.
    ClassesRoot,
    /// `HKU`.
    Users,
    /// `HKCC`.
    CurrentConfig,
}

/// Where a key is. Every character of a name is literal, `*` and `..` included.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct KeyPath {
    /// Its root.
    pub hive: Hive,
    /// The names below the root, joined by backslashes.
    pub subkey: String,
}

impl KeyPath {
    /// Whether it is a root, or one of the keys that hold all settings of a user or the machine.
    pub fn is_vital(&self) -> bool {
        let holds_everything =
            ["", "Software", "System", r"Software\Classes", r"Software\Microsoft"];
        holds_everything.iter().any(|vital| self.subkey.eq_ignore_ascii_case(vital))
            || (self.hive == Hive::Users && !self.subkey.contains('\\'))
    }
}

impl FromStr for KeyPath {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let invalid =
            |why| Code::InvalidArgument.because(format!("{:?} {why}", preview(text, 200)));
        let mut path = text.trim_start();
        for prefix in PREFIXES {
            if path.get(..prefix.len()).is_some_and(|start| start.eq_ignore_ascii_case(prefix)) {
                path = &path[prefix.len()..];
            }
        }
        let (root, rest) = path.split_at(path.find([':', '\\', '/']).unwrap_or(path.len()));
        let &(hive, ..) = HIVES
            .iter()
            .find(|(_, short, long)| [short, long].iter().any(|it| it.eq_ignore_ascii_case(root)))
            .ok_or_else(|| {
                invalid(r"is no registry path; start with HKCU:\, HKLM:\, HKCR:\, HKU:\ or HKCC:\")
            })?;

        // A key's name may hold a slash, as `image/png` does.
        let separator = if rest.contains('\\') { '\\' } else { '/' };
        let rest = rest.strip_prefix(':').unwrap_or(rest);
        let names: Vec<_> = rest.split(separator).filter(|name| !name.is_empty()).collect();
        if rest.contains('\0') {
            return Err(invalid("holds a NUL character"));
        }
        if names.iter().any(|name| name.encode_utf16().count() > LONGEST_NAME) {
            return Err(invalid("has a key name of more than 255 characters"));
        }
        Ok(Self { hive, subkey: names.join(r"\") })
    }
}

impl fmt::Display for KeyPath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (_, short, _) = HIVES.iter().find(|(hive, ..)| *hive == self.hive).ok_or(fmt::Error)?;
        write!(f, r"{short}:\{}", self.subkey)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::sample::select;

    use super::*;
    use crate::registry::seeded;

    #[test]
    fn slashes_separate_only_where_no_backslash_does() {
        assert_eq!("HKCU:/Software/App/".parse::<KeyPath>().unwrap().subkey, r"Software\App");
        assert_eq!(r"HKCR:\MIME\image/png".parse::<KeyPath>().unwrap().subkey, r"MIME\image/png");
    }

    #[test]
    fn paths_outside_the_registry_are_refused() {
        for path in
            ["", r"C:\Users", r"\\server\share", "~", r"Env:\PATH", r"HK*:\x", "HKCU:\\a\0b"]
        {
            assert_eq!(path.parse::<KeyPath>().unwrap_err().code, Code::InvalidArgument, "{path}");
        }
    }

    #[test]
    fn roots_and_the_keys_that_hold_everything_are_vital() {
        let is_vital = |path: &str| path.parse::<KeyPath>().unwrap().is_vital();
        assert!(
            ["HKCU:", r"HKLM:\\", r"hkcu\SOFTWARE\", r"HKU:\S-1-5-18"].map(is_vital) == [true; 4]
        );
        assert!(!is_vital(r"HKCU:\Software\App"));
    }

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn every_spelling_of_a_path_names_the_same_key(
            (hive, short, long) in select(HIVES.to_vec()),
            names in prop::collection::vec(r"[^\\\x00]{1,12}", 0..4),
        ) {
            let expected = KeyPath { hive, subkey: names.join(r"\") };
            let subkey = &expected.subkey;
            for spelling in [
                expected.to_string(),
                format!(r"{}\{subkey}\", short.to_lowercase()),
                format!(r"Computer\{long}\{subkey}"),
                format!(r"Microsoft.PowerShell.Core\Registry::{long}\\{subkey}"),
            ] {
                prop_assert_eq!(spelling.parse(), Ok(expected.clone()));
            }
        }

        #[test]
        fn whatever_parses_prints_as_the_same_key(text in r"(HKCU|Registry::|Comp)?[:/\\]?.{0,20}") {
            if let Ok(path) = text.parse::<KeyPath>() {
                prop_assert_eq!(path.to_string().parse(), Ok(path));
            }
        }
    }
}
