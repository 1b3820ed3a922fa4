//! Virtual desktops, from Explorer's record of them in the registry. The interfaces that list them
//! are private, and change from build to build.

use desktop::Workspace;
use windows_core::GUID;
use windows_registry::CURRENT_USER;

use super::session;

const EXPLORER: &str = r"Software\Microsoft\Windows\CurrentVersion\Explorer";

/// Empty until the person first makes a second desktop.
pub fn list() -> Vec<Workspace> {
    let root = format!(r"{EXPLORER}\VirtualDesktops");
    // Windows 10 keeps the current one for each session.
    let of_session = || Some(format!(r"{EXPLORER}\SessionInfo\{}\VirtualDesktops", session::id()?));
    let current = bytes(&root, "CurrentVirtualDesktop")
        .or_else(|| bytes(&of_session()?, "CurrentVirtualDesktop"));
    let name = |id: GUID| {
        CURRENT_USER.open(format!(r"{root}\Desktops\{{{id:?}}}")).ok()?.get_string("Name").ok()
    };
    describe(&bytes(&root, "VirtualDesktopIDs").unwrap_or_default(), current.as_deref(), name)
}

fn bytes(key: &str, value: &str) -> Option<Vec<u8>> {
    Some(CURRENT_USER.open(key).ok()?.get_value(value).ok()?.to_vec())
}

/// A session that has never switched has no current id, and is on the first desktop.
fn describe(
    ids: &[u8],
    current: Option<&[u8]>,
    name: impl Fn(GUID) -> Option<String>,
) -> Vec<Workspace> {
    let ids = ids.as_chunks::<16>().0;
    let active = ids.iter().position(|id| Some(id.as_slice()) == current).unwrap_or(0);
    let workspace = |(index, &id)| Workspace {
        name: (name(guid(id)).filter(|name| !name.is_empty()))
            .unwrap_or_else(|| format!("Desktop {}", index + 1)),
        active: index == active,
    };
    ids.iter().enumerate().map(workspace).collect()
}

fn guid([a, b, c, d, e, f, g, h, rest @ ..]: [u8; 16]) -> GUID {
    let (second, third) = (u16::from_le_bytes([e, f]), u16::from_le_bytes([g, h]));
    GUID::from_values(u32::from_le_bytes([a, b, c, d]), second, third, rest)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn desktops_have_their_own_name_or_a_number() {
        let ids: Vec<u8> = (0..32).collect();
        let name = |id: GUID| {
            (format!("{id:?}") == "13121110-1514-1716-1819-1A1B1C1D1E1F").then(|| "Büro".into())
        };
        let expected = [
            Workspace { name: "Desktop 1".into(), active: false },
            Workspace { name: "Büro".into(), active: true },
        ];
        assert_eq!(describe(&ids, Some(&ids[16..]), name), expected);
        assert!(describe(&ids, None, name)[0].active);
    }
}
