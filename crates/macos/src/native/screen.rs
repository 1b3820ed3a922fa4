//! The session and its displays.

use std::path::PathBuf;
use std::time::Instant;

use desktop::{Code, Display, Error, Image, Rect, Result};
use objc2::MainThreadMarker;
use objc2_app_kit::NSScreen;
use objc2_core_graphics::CGSessionCopyCurrentDictionary;
use serde_json::Value;

use super::convert::{json, rect, string};
use super::{Native, capture, main_thread, privacy, undocumented};
use crate::screen::Camera;
use crate::{coordinates, records};

/// The desktop is counted in points, which macOS has already scaled.
const UNSCALED_DPI: u32 = 96;

impl Camera for Native {
    fn session(&self) -> Value {
        session()
    }

    fn spaces(&self) -> Value {
        undocumented::display_spaces()
    }

    fn shoot(&self, place: Rect, deadline: Instant) -> Result<Image> {
        capture::shoot(place, deadline)
    }

    fn missing_permission(&self) -> Option<Error> {
        privacy::check_screen_recording().err()
    }

    fn capture_lock(&self) -> PathBuf {
        super::shared_file("deskhand-capture.lock")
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
