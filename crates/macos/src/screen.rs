//! Displays and their pixels.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use desktop::{Code, Display, Error, Image, Rect, Result, Screen, WindowId, Workspace};
use serde_json::Value;

use crate::windows::{WindowServer, level};
use crate::{lock, mosaic, records};

const TIMEOUT: Duration = Duration::from_secs(10);

/// How often a capture is made again because an overlay appeared in the middle of it.
const RETAKES: usize = 2;

/// The session, and ScreenCaptureKit.
pub trait Camera: Send + Sync + 'static {
    /// What `CGSessionCopyCurrentDictionary` gives.
    fn session(&self) -> Value;

    /// What `CGSCopyManagedDisplaySpaces` gives.
    fn spaces(&self) -> Value;

    /// The pixels of `place`, which lies on one display, without any overlay.
    fn shoot(&self, place: Rect, deadline: Instant) -> Result<Image>;

    /// What to tell the user, if the system says that Screen Recording is not granted.
    fn missing_permission(&self) -> Option<Error>;

    /// The file that the user's deskhand servers take turns by.
    fn capture_lock(&self) -> PathBuf;
}

pub struct Displays<S>(pub S);

impl<S: Camera + WindowServer> Displays<S> {
    fn attempt(&self, area: Rect, deadline: Instant) -> Result<Image> {
        let places = self.areas()?.into_iter().filter_map(|display| display.intersection(area));
        let pieces = places.map(|place| Ok((place, self.0.shoot(place, deadline)?)));
        // The system denies that a command-line program has the permission even where it has, so
        // its word only explains a failure.
        let explain = |failure: Error| match failure.code {
            Code::Unsupported => failure,
            _ => self.0.missing_permission().unwrap_or(failure),
        };
        let pieces = pieces.collect::<Result<Vec<_>>>();
        Ok(mosaic::join(area, &pieces.map_err(explain)?))
    }

    /// Those that show now, of every deskhand server.
    fn overlays(&self) -> Result<Vec<WindowId>> {
        let shown = self.0.surfaces()?.into_iter().filter(|it| it.is_on_screen);
        Ok(shown.filter(|it| it.level == level::OVERLAY).map(|it| it.id).collect())
    }
}

impl<S: Camera + WindowServer> Screen for Displays<S> {
    fn check_available(&self) -> Result<()> {
        records::check_session(&self.0.session())
    }

    fn displays(&self) -> Result<Vec<Display>> {
        self.0.displays()
    }

    fn workspaces(&self) -> Vec<Workspace> {
        records::workspaces(&self.0.spaces())
    }

    fn capture(&self, area: Rect) -> Result<Image> {
        let deadline = Instant::now() + TIMEOUT;
        // Captures that overlap can hang, even those of two processes.
        let _turn = lock::take(&self.0.capture_lock(), "capturing the screen", deadline)?;
        for _ in 0..RETAKES {
            let left_out = self.overlays()?;
            let image = self.attempt(area, deadline)?;
            if self.overlays()?.iter().all(|overlay| left_out.contains(overlay)) {
                return Ok(image);
            }
        }
        self.attempt(area, deadline)
    }

    fn capture_method(&self) -> &'static str {
        "screencapturekit"
    }
}
