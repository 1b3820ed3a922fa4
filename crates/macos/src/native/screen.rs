//! The session and its displays.

use desktop::{Code, Display, Image, Rect, Result, Screen, Workspace};
use objc2::MainThreadMarker;
use objc2_app_kit::NSScreen;
use objc2_core_graphics::CGSessionCopyCurrentDictionary;
use serde_json::Value;

use super::convert::{json, rect, string};
use super::{capture, main_thread, undocumented};
use crate::{coordinates, records};

/// The desktop is counted in points, which macOS has already scaled.
const UNSCALED_DPI: u32 = 96;

pub struct Displays;

impl Screen for Displays {
    fn check_available(&self) -> Result<()> {
        check_session()
    }

    fn displays(&self) -> Result<Vec<Display>> {
        displays()
    }

    fn workspaces(&self) -> Vec<Workspace> {
        records::workspaces(&undocumented::display_spaces())
    }

    fn capture(&self, area: Rect) -> Result<Image> {
        capture::capture(area)
    }

    fn capture_method(&self) -> &'static str {
        "screencapturekit"
    }
}

pub fn session() -> Value {
    CGSessionCopyCurrentDictionary().map_or(Value::Null, |session| json(&session))
}

pub fn check_session() -> Result<()> {
    records::check_session(&session())
}

/// AppKit lists the primary display first.
pub fn displays() -> Result<Vec<Display>> {
    let displays: Vec<_> = main_thread::now(|main| {
        let display = |(index, screen): (usize, &NSScreen)| Display {
            device: string(&screen.localizedName()),
            primary: index == 0,
            bounds: flipped(rect(screen.frame()), main),
            work_area: flipped(rect(screen.visibleFrame()), main),
            dpi: UNSCALED_DPI,
        };
        NSScreen::screens(main).to_vec().iter().map(|it| &**it).enumerate().map(display).collect()
    });
    if displays.is_empty() {
        return Err(Code::DesktopUnavailable.because("no display is on; connect or wake one"));
    }
    Ok(displays)
}

/// From our space to AppKit's, or back.
pub fn flipped(area: Rect, main: MainThreadMarker) -> Rect {
    let primary = NSScreen::screens(main).firstObject();
    coordinates::flipped(area, primary.map_or(0, |screen| rect(screen.frame()).height()))
}
