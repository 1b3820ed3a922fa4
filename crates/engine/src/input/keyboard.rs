//! Keys for one window, which stop as soon as another would get them.

use desktop::{Code, Key, Result, WindowId, WindowKind};

use crate::context::{Devices, InputTarget};
use crate::model::chord::tap;

pub(crate) struct Keyboard<'a> {
    target: InputTarget<'a>,
    devices: Devices<'a>,
}

impl<'a> Keyboard<'a> {
    /// `target` has the keys.
    pub fn new(target: InputTarget<'a>) -> Result<Self> {
        Ok(Self { devices: target.devices()?, target })
    }

    pub fn target(&self) -> &InputTarget<'a> {
        &self.target
    }

    /// Taps `keys`, and waits until the app has taken them.
    pub fn tap(&self, keys: &[Key]) -> Result<()> {
        self.tap_last(keys)?;
        self.target.await_input_taken()
    }

    /// Taps `keys`, and leaves the waiting to the caller.
    pub fn tap_last(&self, keys: &[Key]) -> Result<()> {
        self.check_focus()?;
        self.devices.send(&tap(keys))
    }

    /// Types `text`, and leaves the waiting to the caller.
    pub fn type_text(&self, text: &str) -> Result<()> {
        while let Some(holder) = self.check_focus()? {
            if self.devices.type_text_in(holder, text)? {
                return Ok(());
            }
        }
        self.devices.type_text(text)
    }

    /// Fails if the keys would go to another window, be it the same app's dialog. Returns the window
    /// that has them.
    pub fn check_focus(&self) -> Result<Option<WindowId>> {
        let (context, Some(own)) = (self.target.context, self.target.window()) else {
            return Ok(None);
        };
        let windows = &context.backend.windows;
        // The focus passes through nowhere on its way from one window to another, or back.
        let focused = context.wait(context.settings.short_timeout(), || windows.foreground())?;
        if focused == Some(own.id) {
            return Ok(focused);
        }
        let own_title = context.title(own);
        let what = match focused.map_or(Ok(None), |id| windows.describe(id))? {
            Some(list) if list.kind == WindowKind::Popup && list.app.pid == own.app.pid => {
                return Ok(focused);
            }
            Some(other) => format!("{} took the focus from {own_title}", context.title(&other)),
            None => format!("{own_title} lost the focus"),
        };
        Err(Code::NotForeground.because(format!("{what}, so typing stopped")))
    }
}
