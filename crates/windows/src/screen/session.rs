//! Whether this process can reach the desktop that the person sees.

use desktop::{Code, Result};
use windows::Win32::Foundation::HANDLE;
use windows::Win32::System::RemoteDesktop::{
    ProcessIdToSessionId, WTS_CURRENT_SESSION, WTS_SESSIONSTATE_LOCK, WTSDisconnected,
    WTSFreeMemory, WTSINFOEX_LEVEL1_W, WTSINFOEXW, WTSQuerySessionInformationW, WTSSessionInfoEx,
};
use windows::Win32::System::StationsAndDesktops::{
    CloseDesktop, DESKTOP_CONTROL_FLAGS, DESKTOP_READOBJECTS, GetThreadDesktop,
    GetUserObjectInformationW, HDESK, OpenInputDesktop, UOI_NAME,
};
use windows::Win32::System::Threading::GetCurrentThreadId;
use windows_core::PWSTR;

use crate::wide;

/// What Windows says about our session.
#[derive(Clone, Debug)]
struct Facts {
    id: Option<u32>,
    disconnected: bool,
    locked: bool,
    own_desktop: Option<String>,
    /// The desktop that gets input. `None` when we may not even open it.
    input_desktop: Option<String>,
}

/// Gives `DESKTOP_UNAVAILABLE`, naming the state, unless input and capture can work.
pub fn check() -> Result<()> {
    let info = session_info();
    let facts = Facts {
        id: id(),
        disconnected: info.is_some_and(|info| info.SessionState == WTSDisconnected),
        locked: info.is_some_and(|info| info.SessionFlags.cast_unsigned() == WTS_SESSIONSTATE_LOCK),
        // SAFETY: the calls take no pointers, and this handle needs no closing.
        own_desktop: unsafe { GetThreadDesktop(GetCurrentThreadId()) }.ok().and_then(name),
        input_desktop: input_desktop(),
    };
    obstacle(&facts).map_or(Ok(()), |why| Err(Code::DesktopUnavailable.because(why)))
}

/// The number of our session.
pub fn id() -> Option<u32> {
    let mut id = 0;
    // SAFETY: `id` outlives the call.
    unsafe { ProcessIdToSessionId(std::process::id(), &mut id) }.ok().map(|()| id)
}

/// The most telling reason comes first, since each of them also puts the input desktop out of reach.
fn obstacle(facts: &Facts) -> Option<&'static str> {
    Some(if facts.id == Some(0) {
        "deskhand is in session 0, as a service or an SSH login is, and that has no desktop; start \
         it in the person's own session, for example with `deskhand install`"
    } else if facts.disconnected {
        "the session is disconnected, so Windows draws nothing; ask the person to reconnect"
    } else if facts.locked {
        "the screen is locked; ask the person to unlock it"
    } else if facts.input_desktop.is_none() {
        "a secure desktop is showing, such as a UAC prompt or the Ctrl+Alt+Del screen; only the \
         person can answer it"
    } else if facts.input_desktop != facts.own_desktop {
        "another desktop is showing, such as a screen saver; ask the person to leave it"
    } else {
        return None;
    })
}

fn session_info() -> Option<WTSINFOEX_LEVEL1_W> {
    let (mut buffer, mut length) = (PWSTR::null(), 0);
    // SAFETY: on success Windows allocates `length` bytes, which we read only if they hold the
    // structure, and then free. Level 1 is the only one that there is.
    unsafe {
        let class = WTSSessionInfoEx;
        WTSQuerySessionInformationW(None, WTS_CURRENT_SESSION, class, &mut buffer, &mut length)
            .ok()?;
        let info = (length as usize >= size_of::<WTSINFOEXW>())
            .then(|| buffer.0.cast::<WTSINFOEXW>().read_unaligned().Data.WTSInfoExLevel1);
        WTSFreeMemory(buffer.0.cast());
        info
    }
}

fn input_desktop() -> Option<String> {
    // SAFETY: the calls take no pointers, and the handle is ours to close.
    unsafe {
        let desktop =
            OpenInputDesktop(DESKTOP_CONTROL_FLAGS(0), false, DESKTOP_READOBJECTS).ok()?;
        let name = name(desktop);
        let _ = CloseDesktop(desktop);
        name
    }
}

fn name(desktop: HDESK) -> Option<String> {
    let mut name = [0; 256];
    let (start, size) = (name.as_mut_ptr().cast(), size_of_val(&name) as u32);
    // SAFETY: `size` is the room at `start`.
    unsafe { GetUserObjectInformationW(HANDLE(desktop.0), UOI_NAME, Some(start), size, None) }
        .ok()?;
    Some(wide::until_null(&name))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_unusable_desktop_is_named_by_its_root_cause() {
        let usable = Facts {
            id: Some(1),
            disconnected: false,
            locked: false,
            own_desktop: Some("Default".into()),
            input_desktop: Some("Default".into()),
        };
        assert_eq!(obstacle(&usable), None);
        let secure = Facts { input_desktop: None, ..usable.clone() };
        for (facts, word) in [
            (Facts { id: Some(0), disconnected: true, ..secure.clone() }, "session 0"),
            (Facts { disconnected: true, locked: true, ..secure.clone() }, "disconnected"),
            (Facts { locked: true, ..usable.clone() }, "locked"),
            (Facts { input_desktop: Some("Screen-saver".into()), ..usable }, "screen saver"),
            (secure, "UAC"),
        ] {
            assert!(obstacle(&facts).unwrap().contains(word), "{facts:?}");
        }
    }
}
