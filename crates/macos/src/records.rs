//! Reads the dictionaries that the window server answers with. `native` hands them over as JSON.

use desktop::{Code, Result, WindowId, Workspace};
use serde_json::Value;

use crate::coordinates;
use crate::windows::Surface;

/// The `type` of a Space that is a desktop, and not one app in full screen.
const DESKTOP_SPACE: i64 = 0;

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

/// Flags come as booleans or as numbers.
fn is_set(flag: &Value) -> bool {
    *flag == true || *flag == 1
}

/// From `CGWindowListCopyWindowInfo`, whose order means something only for the list of those that
/// are `on_screen`.
pub fn surfaces(on_screen: &Value, all: &Value) -> Vec<Surface> {
    let mut surfaces: Vec<_> = items(on_screen).filter_map(surface).collect();
    let is_new = |it: &Surface| surfaces.iter().all(|shown| shown.id != it.id);
    let rest: Vec<_> = items(all).filter_map(surface).filter(is_new).collect();
    surfaces.extend(rest);
    surfaces
}

fn surface(record: &Value) -> Option<Surface> {
    let frame = ["X", "Y", "Width", "Height"].map(|side| record["kCGWindowBounds"][side].as_f64());
    Some(Surface {
        id: WindowId(record["kCGWindowNumber"].as_u64()?),
        pid: record["kCGWindowOwnerPID"].as_u64()?.try_into().ok()?,
        level: record["kCGWindowLayer"].as_i64()?.try_into().ok()?,
        bounds: coordinates::rounded(frame.map(|side| side.unwrap_or(f64::NAN))),
        title: record["kCGWindowName"].as_str().unwrap_or_default().to_owned(),
        is_on_screen: is_set(&record["kCGWindowIsOnscreen"]),
        is_transparent: record["kCGWindowAlpha"].as_f64() == Some(0.0),
    })
}

/// From `CGSessionCopyCurrentDictionary`, which gives nothing outside a graphical session.
pub fn check_graphical(session: &Value) -> Result<()> {
    if session.is_null() {
        return Err(Code::DesktopUnavailable.because(
            "there is no graphical session here, as over SSH; log in at the Mac and start deskhand \
             there, or run `deskhand install`",
        ));
    }
    Ok(())
}

/// As [`check_graphical`], and the session has to be showing and unlocked.
pub fn check_session(session: &Value) -> Result<()> {
    check_graphical(session)?;
    let state = if !is_set(&session["kCGSSessionOnConsoleKey"]) {
        "another user, or the login window, has the screen; the user has to switch back"
    } else if is_set(&session["CGSSessionScreenIsLocked"]) {
        "the screen is locked; the user has to unlock it"
    } else {
        return Ok(());
    };
    Err(Code::DesktopUnavailable.because(state))
}

fn is_showing(displays: &Value, space: &Value) -> bool {
    items(displays).any(|display| display["Current Space"]["id64"] == *space)
}

/// From `CGSCopyManagedDisplaySpaces`, numbered across displays as Mission Control does.
pub fn workspaces(displays: &Value) -> Vec<Workspace> {
    let mut desktops = 0;
    let workspace = |space: &Value| {
        let name = if space["type"] == DESKTOP_SPACE {
            desktops += 1;
            format!("Desktop {desktops}")
        } else {
            "Full Screen".to_owned()
        };
        Workspace { name, active: is_showing(displays, &space["id64"]) }
    };
    items(displays).flat_map(|display| items(&display["Spaces"])).map(workspace).collect()
}

/// Whether a window is on some `spaces`, none of which shows. One that was put away is on none.
pub fn is_elsewhere(displays: &Value, spaces: &Value) -> bool {
    let is_told = items(displays).next().is_some() && items(spaces).next().is_some();
    is_told && !items(spaces).any(|space| is_showing(displays, space))
}

#[cfg(test)]
mod tests {
    use desktop::Rect;
    use serde_json::json;

    use super::*;

    fn record(number: u32) -> Value {
        json!({
            "kCGWindowNumber": number, "kCGWindowOwnerPID": 70, "kCGWindowLayer": 0,
            "kCGWindowAlpha": 1, "kCGWindowBounds": {"X": -10, "Y": 25.0, "Width": 30, "Height": 5},
        })
    }

    fn two_displays() -> Value {
        json!([
            {"Current Space": {"id64": 3}, "Spaces": [{"id64": 1, "type": 0}, {"id64": 3, "type": 4}]},
            {"Current Space": {"id64": 8}, "Spaces": [{"id64": 8, "type": 0}]},
        ])
    }

    #[test]
    fn surfaces_on_screen_come_first_and_once() {
        let mut shown = record(2);
        shown["kCGWindowIsOnscreen"] = true.into();
        let read = surfaces(&json!([shown]), &json!([record(1), {"broken": 1}, shown]));
        let summary: Vec<_> = read.iter().map(|it| (it.id.0, it.is_on_screen)).collect();
        assert_eq!(summary, [(2, true), (1, false)]);
        assert_eq!(read[0].bounds, Rect::new(-10, 25, 20, 30));
    }

    #[test]
    fn each_unusable_session_is_named() {
        let refusal = |session| check_session(&session).unwrap_err().message;
        assert!(refusal(Value::Null).contains("SSH"));
        assert!(refusal(json!({"kCGSSessionOnConsoleKey": false})).contains("another user"));
        let locked = json!({"kCGSSessionOnConsoleKey": true, "CGSSessionScreenIsLocked": 1});
        assert!(refusal(locked).contains("locked"));
        assert_eq!(check_session(&json!({"kCGSSessionOnConsoleKey": true})), Ok(()));
    }

    #[test]
    fn a_full_screen_app_takes_no_desktop_number() {
        let read: Vec<_> = workspaces(&two_displays());
        let read: Vec<_> = read.iter().map(|it| (it.name.as_str(), it.active)).collect();
        assert_eq!(read, [("Desktop 1", false), ("Full Screen", true), ("Desktop 2", true)]);
    }

    #[test]
    fn only_a_window_on_spaces_that_do_not_show_is_elsewhere() {
        assert!(is_elsewhere(&two_displays(), &json!([1])));
        assert!(!is_elsewhere(&two_displays(), &json!([1, 8])));
        assert!(!is_elsewhere(&two_displays(), &json!([])));
        assert!(!is_elsewhere(&Value::Null, &json!([1])));
    }
}
