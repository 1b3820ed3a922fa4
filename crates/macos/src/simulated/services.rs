//! The rest of the system: captures, launching and the clipboard. It has no person and no OCR.

use std::path::PathBuf;
use std::thread;
use std::time::{Duration, Instant};

use desktop::{
    App, Apps, Clipboard, Code, Error, Image, InstalledApp, Loan, Ocr, Overlay, PersonEvent,
    Presence, Rect, Result, Sprite, TextLine,
};
use serde_json::{Value, json};

use super::Mac;
use crate::permission::{self, Permission};
use crate::screen::Camera;
use crate::system::System;

/// How long a capture takes, so that two can overlap.
const EXPOSURE: Duration = Duration::from_millis(5);

#[derive(Default)]
pub struct Shutter {
    pub is_refused: bool,
    /// Whether the system claims so, which it may when it is not.
    pub is_called_refused: bool,
    is_open: bool,
}

impl System for Mac {}

impl Mac {
    /// A file in a folder that lasts as long as the test.
    pub fn path(&self, name: &str) -> PathBuf {
        self.world().folder.as_ref().unwrap().path().join(name)
    }
}

impl Camera for Mac {
    fn session(&self) -> Value {
        json!({"kCGSSessionOnConsoleKey": true})
    }

    fn spaces(&self) -> Value {
        let spaces = [0, 1].map(|id| json!({"id64": id, "type": 0}));
        json!([{"Current Space": {"id64": self.space()}, "Spaces": spaces}])
    }

    /// All is white. A capture that overlaps another never comes.
    fn shoot(&self, place: Rect, _: Instant) -> Result<Image> {
        if self.world().camera.is_refused {
            return Err(Code::Io.because("the user declined"));
        }
        if std::mem::replace(&mut self.world().camera.is_open, true) {
            return Err(Code::Timeout.because("no capture came"));
        }
        thread::sleep(EXPOSURE);
        self.world().camera.is_open = false;
        Ok(Image::filled(place.width() as u32, place.height() as u32, [255; 4]))
    }

    fn missing_permission(&self) -> Option<Error> {
        let refusal = || permission::refusal(&[Permission::ScreenRecording], None);
        self.world().camera.is_called_refused.then(refusal)
    }

    fn capture_lock(&self) -> PathBuf {
        self.path("capture.lock")
    }
}

impl Apps for Mac {
    fn installed(&self, _: Instant) -> Result<Vec<InstalledApp>> {
        let entry = |name: &str| InstalledApp {
            name: name.into(),
            id: name.into(),
            ..InstalledApp::default()
        };
        Ok(self.world().installed.iter().map(|(name, _)| entry(name)).collect())
    }

    fn launch(&self, app: &InstalledApp, deadline: Instant) -> Result<Option<u32>> {
        let pid = self.launch_behind(app, deadline)?;
        self.program(&app.name).inspect(|program| program.activate());
        Ok(pid)
    }

    fn launch_behind(&self, app: &InstalledApp, _: Instant) -> Result<Option<u32>> {
        let (_, start) = *self.world().installed.iter().find(|it| it.0 == app.name).unwrap();
        Ok(Some(self.program(&app.name).unwrap_or_else(|| start(self)).app.pid))
    }

    fn spawn(&self, _: &desktop::Program) -> Result<u32> {
        Err(absent())
    }

    fn open(&self, _: &str, _: Instant) -> Result<()> {
        Err(absent())
    }

    fn opener(&self, _: &str) -> Option<App> {
        None
    }
}

impl Clipboard for Mac {
    fn lend(&self, text: &str, _: u32) -> Result<Box<dyn Loan>> {
        let kept = std::mem::replace(&mut self.world().clipboard, text.into());
        Ok(Box::new(Kept(self.clone(), kept)))
    }
}

struct Kept(Mac, String);

impl Loan for Kept {
    fn is_taken(&self) -> Option<bool> {
        None
    }

    fn end(self: Box<Self>) -> Result<()> {
        self.0.world().clipboard = self.1;
        Ok(())
    }
}

impl Ocr for Mac {
    fn recognize(&self, _: &Image, _: Instant) -> Result<Vec<TextLine>> {
        Err(absent())
    }
}

impl Presence for Mac {
    fn watch(&self, _: Box<dyn Fn(PersonEvent) + Send + Sync>) -> Result<()> {
        Ok(())
    }

    fn anything_held(&self) -> bool {
        false
    }
}

impl Overlay for Mac {
    fn show(&self, _: Vec<Sprite>) {}

    fn flash(&self, _: Vec<Sprite>, _: Duration) {}
}

fn absent() -> Error {
    Code::Unsupported.because("the simulated Mac has no such thing")
}
